//! Doom WAD and PK3 archives, read and rewritten without losing a byte.
//!
//! This is the one crate that a program needs: it re-exports the others.
//!
//! # Change a thing
//!
//! ```
//! # let temporary = tempfile::tempdir()?;
//! # std::fs::copy(lumpkit_testkit::testdata("demo.wad"), temporary.path().join("mod.wad"))?;
//! # std::env::set_current_dir(&temporary)?;
//! use lumpkit::formats::things::HexenThing;
//!
//! let mut wad = lumpkit::open("mod.wad")?;
//! let mut things: Vec<HexenThing> = wad.value("MAP01/THINGS")?;
//! things[0].angle = 180;
//! wad.set_value("MAP01/THINGS", &things)?;
//! wad.save()?;
//! # assert_eq!(lumpkit::open("mod.wad")?.value::<Vec<HexenThing>>("MAP01/THINGS")?, things);
//! # Ok::<(), lumpkit::Error>(())
//! ```
//!
//! # Extract lumps, and pack them back
//!
//! ```
//! # let temporary = tempfile::tempdir()?;
//! # let (folder, output) = (temporary.path().join("demo"), temporary.path().join("again.wad"));
//! # let input = lumpkit_testkit::testdata("demo.wad");
//! let dispatcher = lumpkit::dispatcher();
//! dispatcher.open(&input)?.extract(&folder, &Default::default())?;
//! dispatcher.pack(&folder, &output)?.save_as(&output, &Default::default())?;
//! assert_eq!(std::fs::read(input)?, std::fs::read(output)?);
//! # Ok::<(), lumpkit::Error>(())
//! ```
//!
//! # Convert things to special tables, and repack
//!
//! ```
//! # let temporary = tempfile::tempdir()?;
//! # let (input, output) = (lumpkit_testkit::testdata("demo.wad"), temporary.path().join("a.pk3"));
//! use lumpkit::{NewFile, tools::triggers};
//!
//! let mut archive = lumpkit::open(&input)?;
//! archive.edit(|archive| triggers::convert(archive, &Default::default()))?;
//! archive.add(vec![NewFile::new("readme.txt", "Have fun.")], &Default::default())?;
//! archive.convert_for(&output, false)?;
//! archive.save_as(&output, &Default::default())?;
//! assert_eq!(lumpkit::open(&output)?.select("maps/MAP01.wad/SPECIALS")?.len(), 1);
//! # Ok::<(), lumpkit::Error>(())
//! ```
//!
//! # Features
//!
//! Both are on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | the `lumpkit` binary, and `run`, which is that binary as a function |
//! | `script` | Rhai: the `script` module, and the `run` command |

#[cfg(feature = "cli")]
mod app;
#[cfg(feature = "cli")]
mod args;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod format_options;
#[cfg(feature = "cli")]
mod help;
#[cfg(feature = "cli")]
mod interruption;
#[cfg(feature = "cli")]
mod operation_front;
#[cfg(feature = "cli")]
mod program;
#[cfg(feature = "cli")]
mod saving;
#[cfg(feature = "cli")]
mod snippet;
#[cfg(feature = "cli")]
mod table;
#[cfg(feature = "cli")]
mod wildcards;
#[cfg(feature = "cli")]
mod wording;

use std::path::Path;

pub use lumpkit_builtin::{formats, operations, registry, tools};
pub use lumpkit_core::*;
pub use lumpkit_dispatch::*;
#[cfg(feature = "script")]
pub use lumpkit_script as script;
#[cfg(feature = "cli")]
pub use program::{run, run_on, run_with};

/// A [`Dispatcher`] that knows every built-in format and check.
pub fn dispatcher() -> Dispatcher {
    lumpkit_builtin::dispatcher(registry())
}

/// Opens an archive with the built-in formats and the default limits.
pub fn open(path: impl AsRef<Path>) -> Result<Document> {
    dispatcher().open(path)
}
