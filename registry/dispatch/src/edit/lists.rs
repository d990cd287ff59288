//! Edits to the lumps that list textures, patches and animations, part by part.

use std::collections::HashSet;

use lumpkit_core::{Error, Finding, Handler, Result, ShortName, Side, Stage};

use super::dependents::Meanings;
use crate::{
    Document, Entry,
    document::same_lumps,
    index::{Index, Parts},
    loading::Stack,
    merge::{dependents, in_effect_where},
};

/// How the list of patches is numbered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PatchNumbers {
    AsInBase,
    /// With no name that no texture uses, where that is safe.
    Fewest,
}

/// Whether engines read a format's lumps to learn about other lumps.
pub(crate) fn is_list(format: &Handler) -> bool {
    !format.format().groups().is_empty()
}

fn with_parts(
    entry: Entry<'_>,
    name: ShortName,
    is_kept: &dyn Fn(usize) -> bool,
) -> Result<Vec<u8>> {
    let cut = || match entry.format()? {
        Some(it) => it.format().retain_parts(name, &entry.read()?, is_kept, &entry.context()),
        None => Ok(entry.read()?.into()),
    };
    cut().map_err(|error| entry.locate(error))
}

impl Document {
    /// Takes these parts out of a list that is in the language of the lump `name`.
    pub(crate) fn cut_parts(
        &mut self,
        index: usize,
        name: ShortName,
        parts: &HashSet<usize>,
    ) -> Result<()> {
        let cut = with_parts(self.entry(index), name, &|part| !parts.contains(&part))?;
        let meanings = Meanings::before_changing([self.entry(index)].into_iter())?;
        self.quietly(|it| {
            it.keeping_meanings(meanings, |it| it.store(index, cut.into(), Vec::new()))
        })
    }

    /// Puts these parts of another archive's list in place of their namesakes in a list.
    pub(crate) fn take_parts(
        &mut self,
        index: usize,
        from: Entry<'_>,
        parts: &HashSet<usize>,
    ) -> Result<()> {
        let theirs = with_parts(from, from.place().name, &|part| parts.contains(&part))?;
        let their_context = from.context();
        self.recode(index, None, |codec, own, context| {
            let theirs = Side::new(&theirs[..], &their_context);
            let combined = codec.combine_lumps(Side::new(own, context), theirs, context)?;
            Ok(combined.map_or_else(|| own.into(), |(bytes, _)| bytes))
        })
    }

    /// Makes each of its texture lists begin with the base's. Classic engines read only the last
    /// of each, and stop if the game's own textures are not in it.
    pub(crate) fn start_lists_from_base(&mut self, patches: PatchNumbers) -> Result<()> {
        let before = self.clone();
        let has_lists = |it: &&Document| dependents(it).is_ok_and(|lists| !lists.is_empty());
        let base = before.dispatcher.bases().iter().rfind(has_lists);
        let Some(base) = base.filter(|_| has_lists(&&before)) else { return Ok(()) };
        let stack = Stack::of(&before);
        let index = Index::showing_all(&stack)?;
        let parts = Parts::of(&index);
        // A list of the base's that stays in effect is read with this archive's numbers.
        let names = |it| {
            Ok::<_, Error>(HashSet::<_>::from_iter(
                dependents(it)?.iter().map(|it| it.place().name),
            ))
        };
        let keeps_numbers =
            patches == PatchNumbers::AsInBase || !names(base)?.is_subset(&names(&before)?);
        for stage in keeps_numbers.then_some(Stage::Provides).into_iter().chain([Stage::Amends]) {
            for own in lists_in(&before, stage)? {
                let is_namesake = |it: &Entry<'_>| it.place().name == own.place().name;
                let Some(theirs) = lists_in(base, stage)?.into_iter().find(is_namesake) else {
                    continue;
                };
                let new = parts.new_in(own);
                self.quietly(|it| it.start_from(own.index(), theirs, &new))?;
            }
        }
        if !same_lumps(&before.archive().lumps, &self.archive().lumps)? {
            let note = format!("the texture list begins with that of {}", base.label());
            self.dispatcher.note(Finding::note(note));
        }
        Ok(())
    }

    /// The parts that are `new` go last, and the others where the base has them.
    fn start_from(&mut self, index: usize, base: Entry<'_>, new: &HashSet<usize>) -> Result<()> {
        let (own, name) = (self.entry(index), base.place().name);
        let known = with_parts(own, name, &|part| !new.contains(&part))?;
        let rest = with_parts(own, name, &|part| new.contains(&part))?;
        let (theirs, their_context) = (base.read()?, base.context());
        self.recode(index, None, |codec, own, context| {
            let combine = |earlier, later: &[u8]| -> Result<_> {
                let combined = codec.combine_lumps(earlier, Side::new(later, context), context)?;
                Ok(combined.map_or_else(|| own.to_vec(), |(bytes, _)| bytes))
            };
            let start = combine(Side::new(&theirs[..], &their_context), &known)?;
            combine(Side::new(&start[..], context), &rest)
        })
    }

    /// Makes an edit without the notes on each step of it.
    fn quietly(&mut self, edit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.dispatcher.clone().holding_notes(|| edit(self)).0
    }
}

/// The lists in effect that are encoded at a stage.
fn lists_in(document: &Document, stage: Stage) -> Result<Vec<Entry<'_>>> {
    in_effect_where(document, |format| format.info().stage == stage && is_list(format))
}
