//! Writes a static web site that shows an archive, and works from a folder with no server.
//!
//! No code here names a format. Each lump is shown by its codec's
//! [`preview`](lumpkit_core::Codec::preview), or else by what its format says of itself.
//!
//! ```
//! use lumpkit_core::{Archive, Lump, Registry};
//! use lumpkit_dispatch::Dispatcher;
//! use lumpkit_gallery::Options;
//!
//! let archive = Archive::with_lumps(&lumpkit_wad::Wad, vec![Lump::new("README", "hello")]);
//! let document = Dispatcher::new(Registry::default()).document(archive, "mod.wad");
//! let folder = tempfile::tempdir()?;
//! assert_eq!(lumpkit_gallery::write(&document, folder.path(), &Options::default())?, 1);
//! assert!(folder.path().join("index.html").exists());
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod annotate;
mod card;
mod operation;
mod site;
mod survey;

use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;
pub use site::{FRONT_PAGE, Options, write};
pub use survey::{DrawMap, DrawText};

/// Registers the `gallery` command, which draws as these options say.
pub fn register_operations(operations: &mut Operations, options: Options) -> Result<()> {
    operations.register(operation::Gallery(options))
}
