//! ENDOOM and its kin: the text screen that a game leaves behind.
//!
//! ```
//! use lumpkit_core::{Codec, Editable, Scope};
//! use lumpkit_endoom::Endoom;
//!
//! let scope = Scope::default();
//! let art = Editable::file("ans", b"\x1b[1;33;41mHi".to_vec());
//! let lump = Endoom.encode(&Endoom.import(&art, &scope.context())?, &scope.context())?;
//! assert_eq!(lump[..4], [b'H', 0x4E, b'i', 0x4E]);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod ansi;
mod codec;
mod glyphs;
mod screen;
mod svg;

pub use codec::Endoom;
use lumpkit_core::{Registry, Result};
pub use screen::{Cell, TextScreen};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Endoom)
}
