//! Keeps the meaning of lumps that refer to another by number, as TEXTURE1 does to PNAMES.

use lumpkit_core::{Data, Finding, Handler, Namespace, Result, ShortName, Stage, json::Json};

use crate::{Document, Entry, merge::dependents};

/// What such lumps mean before an edit.
#[derive(Default)]
pub(super) struct Meanings(Vec<(ShortName, Data, Json)>);

pub(super) fn provides(format: Option<&Handler>) -> bool {
    format.is_some_and(|format| format.info().stage == Stage::Provides)
}

/// The value without the codec's notes, which are about a lump that the user did not name.
fn meaning(entry: Entry<'_>) -> Option<Json> {
    entry.codec().ok()?.decode_json(&entry.read().ok()?, &entry.context()).ok()
}

impl Meanings {
    /// Nothing, unless other lumps may look up one of those that are about to change.
    pub(super) fn before_changing<'d>(
        mut entries: impl Iterator<Item = Entry<'d>>,
    ) -> Result<Self> {
        let is_provider = |entry: &Entry<'_>| {
            (entry.place().namespace, entry.place().map) == (Namespace::Global, None)
                && entry.format().is_ok_and(provides)
        };
        // Asking the scope for the archive tells an `Editor` that all of it is needed.
        let provider = entries.find(is_provider).filter(|it| it.document().scope().top().is_some());
        let Some(provider) = provider else { return Ok(Self::default()) };
        let record = |it: Entry<'_>| Some((it.place().name, it.data().clone(), meaning(it)?));
        Ok(Self(dependents(provider.document())?.into_iter().filter_map(record).collect()))
    }

    /// The index of each lump that has its old bytes and another meaning, and what it meant.
    fn changed_in(self, document: &Document) -> Result<Vec<(usize, Json)>> {
        let now = if self.0.is_empty() { Vec::new() } else { dependents(document)? };
        let changed = |(name, data, meant): (ShortName, Data, Json)| {
            let entry = *now.iter().find(|entry| entry.place().name == name)?;
            let is_untouched = entry.data().same_bytes(&data).unwrap_or(false);
            (is_untouched && meaning(entry).as_ref() != Some(&meant))
                .then_some((entry.index(), meant))
        };
        Ok(self.0.into_iter().filter_map(changed).collect())
    }

    /// Encodes anew each lump whose meaning the edit has changed.
    pub(super) fn restore(self, document: &mut Document) -> Result<()> {
        for (index, meant) in self.changed_in(document)? {
            document
                .recode(index, None, |codec, _, context| codec.encode_json(meant, None, context))?;
            let note = Finding::note("it is encoded anew, so that it means what it did");
            document.dispatcher.note(note.within(document.entry(index)).within(document.label()));
        }
        Ok(())
    }

    /// For an edit that takes away what they would need.
    pub(super) fn warn(self, document: &Document) -> Result<()> {
        for (index, _) in self.changed_in(document)? {
            let warning = Finding::warning("it refers by number to a lump that is now gone");
            document
                .dispatcher
                .note(warning.within(document.entry(index)).within(document.label()));
        }
        Ok(())
    }
}

impl Document {
    /// Makes a change to a lump, and then any that others need to mean the same.
    pub(super) fn keeping_meanings(
        &mut self,
        meanings: Meanings,
        change: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut edited = self.clone();
        change(&mut edited)?;
        meanings.restore(&mut edited)?;
        *self = edited;
        Ok(())
    }
}
