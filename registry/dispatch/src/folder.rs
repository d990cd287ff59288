//! Archives as folders of files, and the manifest that makes the way back exact.

mod destination;
mod export;
mod extract;
mod import;
mod left_out;
mod manifest;
mod manifest_keys;
mod map_file;
mod names;
mod pack;
mod plain;
mod plan;
mod reorder;
mod rivals;
mod round_trip;
mod single;
mod spill;
mod tree;

pub use destination::{Destination, Existing};
pub(crate) use export::Export;
pub use extract::{ExtractOptions, Extracted, MapStyle};
use import::Input;
pub(crate) use import::{Import, apply_amendments};
pub(crate) use map_file::{keep_only_map, unwritten_map};
pub(crate) use names::safe;
pub(crate) use pack::Restored;
pub(crate) use plain::{FolderChanges, FolderEdit};
pub(crate) use plan::Style;
pub(crate) use reorder::move_in_manifest;
pub(crate) use tree::Tree;

/// The manifest's name in an extracted folder.
const MANIFEST: &str = "lumpkit.toml";
/// The folder for what a rebuild needs and nobody edits.
const PRIVATE: &str = ".lumpkit";

/// Whether a PK3 entry is the record of a WAD that it was made from.
pub(crate) fn is_private(path: &lumpkit_core::Name) -> bool {
    path.as_bytes().strip_prefix(PRIVATE.as_bytes()).is_some_and(|rest| rest.starts_with(b"/"))
}
