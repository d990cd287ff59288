//! What is done to any archive through a [`Registry`](lumpkit_core::Registry): open, select,
//! extract, pack, edit, merge, compare, check and verify.
//!
//! A [`Dispatcher`] holds the registry and the settings, and opens files as [`Document`]s. No
//! code here names a format.

mod check;
mod convert;
mod diff;
mod disk;
mod dispatcher;
mod document;
mod edit;
mod editor;
mod entry;
mod folder;
pub mod index;
mod loading;
mod loose;
mod measure;
mod merge;
mod nesting;
pub mod operation;
mod output;
mod select;
mod shrink;
mod trim;
mod verify;

pub use check::{Check, CheckPolicy, Problem, Report};
pub use diff::{Change, ChangeKind};
#[doc(hidden)]
pub use disk::real_path;
pub use disk::{Turn, abandon_writes};
pub use dispatcher::Dispatcher;
#[doc(hidden)]
pub use dispatcher::PendingFile;
pub use document::Document;
pub use edit::{AddOptions, Anchor, NewFile, Renamed, Unsure};
#[doc(hidden)]
pub use editor::{Editor, Excerpt};
pub use entry::Entry;
pub use folder::{Destination, Existing, ExtractOptions, Extracted, MapStyle};
pub use merge::{MergeOptions, Merged, NewName, OnClash, Override};
#[doc(hidden)]
pub use output::Snapshot;
pub use output::Staged;
pub use select::Match;
pub use verify::Verdict;

/// Registers the commands that know no format.
pub fn register_operations(operations: &mut operation::Operations) -> lumpkit_core::Result<()> {
    loading::register_operations(operations)?;
    index::register_operations(operations)?;
    operations.register(edit::Convert)?;
    operations.register(edit::Offsets)?;
    operations.register(trim::Trim)
}
