//! Removes and moves lumps.

use lumpkit_core::{Error, Namespace, Result, Role};

use super::dependents::Meanings;
use crate::{Anchor, Document, Entry, Match, folder::move_in_manifest, select::extent};

impl Document {
    /// Removes all that the selectors match, and gives the number of lumps.
    pub fn remove(&mut self, selectors: &[impl AsRef<str>]) -> Result<usize> {
        let found = self.select_all(selectors)?;
        let mut edited = self.clone();
        // From the end, so that the indices of the rest still hold.
        for together in found.chunk_by(|one, next| one.route == next.route).rev() {
            edited.edit_at(&together[0].route, |document| {
                let going = together.iter().map(|found| document.entry(found.lumps.start));
                let meanings = Meanings::before_changing(going)?;
                document.edit(|archive| {
                    let mut is_kept = vec![true; archive.lumps.len()];
                    together.iter().for_each(|found| is_kept[found.lumps.clone()].fill(false));
                    let mut is_kept = is_kept.into_iter();
                    archive.lumps.retain(|_| is_kept.next().unwrap_or(true));
                    Ok(())
                })?;
                meanings.warn(document)
            })?;
        }
        *self = edited;
        Ok(found.iter().map(|found| found.lumps.len()).sum())
    }

    /// Moves all that a selector matches to one place, in order. Maps move whole.
    pub fn move_to(&mut self, selector: &str, anchor: &Anchor) -> Result<()> {
        let found = self.select_all(&[selector])?;
        let (route, at) = self.locate(anchor)?;
        if found.iter().any(|found| found.route != route) {
            return Err(
                Error::invalid("lumps move only inside their own archive").within(self.label())
            );
        }
        self.edit_at(&route, |document| {
            if !document.archive().capabilities().keeps_order {
                return Err(Error::invalid(
                    "a folder's files have no order but that of their paths",
                )
                .suggest("use {command rename}")
                .within(document.label()));
            }
            let mut is_moved = vec![false; document.archive().lumps.len()];
            for Match { lumps, .. } in &found {
                let entry = document.entry(lumps.start);
                if entry.map().is_some() && entry.place().role != Role::MapMarker {
                    return Err(entry.locate(Error::invalid("a map moves only as a whole")));
                }
                is_moved[extent(entry)].fill(true);
            }
            let goes_before = matches!(anchor, Anchor::Before(_));
            let beside = document.entry(if goes_before { at } else { at - 1 });
            let markers_of = |it: &Entry<'_>| match it.place().namespace {
                Namespace::Maps => Namespace::Global,
                other => other.in_wad(),
            };
            let is_beside =
                |it: &Entry<'_>| is_moved[it.index()] && markers_of(it) == markers_of(&beside);
            let moved = document.entries().filter(is_beside).map(|it| it.name().clone()).collect();
            let beside = beside.has_path().then(|| beside.name().clone());
            document.edit(|archive| {
                if let Some(beside) = &beside {
                    move_in_manifest(archive, &moved, beside, goes_before)?;
                }
                let mut numbered: Vec<_> = archive.lumps.drain(..).enumerate().collect();
                numbered.sort_by_key(
                    |&(index, _)| if is_moved[index] { 1 } else { 2 * u8::from(index >= at) },
                );
                archive.lumps.extend(numbered.into_iter().map(|(_, lump)| lump));
                Ok(())
            })
        })
    }
}
