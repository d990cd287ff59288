//! Merges one archive after another into a first, each in a time that depends on its own size.

use lumpkit_core::{Namespace, Result, Stage};

use super::pair::{Order, Override, merge_pair};
use crate::{Document, Editor, Entry, editor::Wanted, loading::Stack, select::Key};

pub(super) struct Growing {
    merged: Editor,
    /// The keys of the lumps so far that refer to each other by number.
    linked: Vec<Key>,
    overrides: Vec<Override>,
}

fn linked_in(document: &Document) -> Vec<Key> {
    let is_linked = |entry: &Entry<'_>| {
        (entry.place().namespace, entry.place().map) == (Namespace::Global, None)
            && matches!(entry.format(), Ok(Some(it)) if it.info().stage != Stage::Ordinary)
    };
    document.entries().filter(is_linked).map(|entry| Key::asked(entry.place().name)).collect()
}

impl From<Document> for Growing {
    fn from(first: Document) -> Self {
        Self { linked: linked_in(&first), merged: Editor::new(first), overrides: Vec::new() }
    }
}

impl Growing {
    pub(super) fn take_in(&mut self, later: &Document, order: Order, stack: &Stack) -> Result<()> {
        let (mut wanted, linked) = (Wanted::default(), linked_in(later));
        if !linked.is_empty() {
            self.linked.retain(|key| !linked.contains(key));
            self.linked.extend(linked);
            wanted.keys.extend(&self.linked);
        }
        // In a WAD, a lump that engines read every one of has no rivals.
        let contenders = later.units().filter(|entry| entry.has_path() || !entry.is_cumulative());
        wanted.keys.extend(contenders.flat_map(|entry| Key::of_rivals(entry.place())));
        let overrides = self.merged.edit_wanted(Some(wanted), |earlier| {
            let (archive, overrides) = merge_pair(earlier.document, later, order, stack)?;
            earlier.document.replace_archive(archive);
            Ok(overrides)
        })?;
        self.overrides.extend(overrides);
        Ok(())
    }

    pub(super) fn finish(mut self) -> (Document, Vec<Override>) {
        (self.merged.document().clone(), self.overrides)
    }
}
