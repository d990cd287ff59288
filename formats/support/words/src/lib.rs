//! The syntax that DeuTex and SWANTBLS files share: words between white space, and comments from
//! `;` or `#` to the end of the line.
//!
//! Two additions let such a file hold all of a lump. A comment that begins `; lumpkit:` holds
//! `key=value` settings, which other tools skip. A name in double quotes is exact, with `\xNN`
//! for odd bytes.
//!
//! ```
//! let mut words = lumpkit_words::Words::new(b"wall 64 # wide\r\n; lumpkit: flags=1")?;
//! assert_eq!(words.name::<8>("a name")?.name(), b"WALL");
//! assert_eq!(words.number::<i16>("the width")?, 64);
//! assert_eq!(words.key(), Some(&b"flags"[..]));
//! assert_eq!(words.number::<u16>("`flags`")?, 1);
//! assert!(words.is_done());
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod read;
mod write;

pub use read::Words;
pub use write::{settings, spell};

/// Begins a comment that holds settings.
const SETTINGS: &str = "; lumpkit:";
