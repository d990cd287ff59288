//! Changes to an archive's lumps, and what the kinds of change share.

mod add;
mod arrange;
mod convert;
mod dependents;
mod intake;
mod lists;
mod offsets;
mod pattern;
mod rename;
mod rename_uses;
mod replace;
mod rewrite;
mod slot;
mod value;

use std::{collections::HashMap, path::Path};

use lumpkit_core::{Data, Error, Finding, Lump, Name, Outline, Result, text::Printable};

pub use self::add::AddOptions;
pub(crate) use convert::Convert;
pub(crate) use lists::{PatchNumbers, is_list};
pub(crate) use offsets::Offsets;
pub use rename_uses::{Renamed, Unsure};
pub(crate) use rewrite::Rewrites;

use rayon::prelude::*;

use crate::{Document, Entry, Match, folder::apply_amendments, loose};

/// A file on its way into an archive.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewFile {
    /// Its file name. The extension helps to choose a conversion.
    pub file_name: Name,
    /// Its content.
    pub data: Data,
    /// Takes the bytes as they are, where a PNG or WAV would be converted.
    pub raw: bool,
    /// A program made the bytes for the lump, so they are not refused where they do not convert.
    pub is_trusted: bool,
}

impl NewFile {
    /// Bytes under a file name.
    pub fn new(file_name: impl Into<Name>, data: impl Into<Data>) -> Self {
        Self { file_name: file_name.into(), data: data.into(), raw: false, is_trusted: false }
    }

    /// A file on disk.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(loose::file_name(path.as_ref()), Data::open(path)?.load()?))
    }
}

/// A place beside what a selector matches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Anchor {
    /// Just before it.
    Before(String),
    /// Just after it.
    After(String),
}

impl Document {
    fn store(&mut self, index: usize, data: Data, amendments: Vec<Lump>) -> Result<()> {
        let limits = *self.dispatcher.limits();
        let is_loose = self.is_loose();
        self.edit(|archive| {
            if let (true, Some(needed)) = (is_loose, amendments.first()) {
                return Err(Error::lossy(format_args!(
                    "this would need a change to {}",
                    needed.name
                )));
            }
            archive.lumps[index].data = data;
            apply_amendments(archive, amendments, &limits)
        })
    }

    /// Lets `change` give new bytes to the lumps that selectors match, on all cores. It gives
    /// what `change` said of each lump that it did not pass over.
    fn change_each<T: Send>(
        &mut self,
        selectors: &[String],
        change: impl Fn(Entry<'_>) -> Result<Option<(Vec<u8>, T)>> + Sync,
    ) -> Result<Vec<T>> {
        let (found, mut edited, mut results) =
            (self.select_all(selectors)?, self.clone(), Vec::new());
        for together in found.chunk_by(|one, next| one.route == next.route) {
            edited.edit_at(&together[0].route, |document| {
                let indices: Vec<_> = together.iter().flat_map(|it| it.lumps.clone()).collect();
                let changes: Vec<_> =
                    indices.par_iter().map(|&at| change(document.entry(at))).collect();
                let mut archive = document.archive().clone();
                for (index, changed) in indices.into_iter().zip(changes) {
                    let changed = changed.map_err(|error| document.entry(index).locate(error))?;
                    if let Some((bytes, result)) = changed {
                        archive.lumps[index].data = bytes.into();
                        results.push(result);
                    }
                }
                document.replace_archive(archive);
                Ok(())
            })?;
        }
        *self = edited;
        Ok(results)
    }

    /// Warns of each map's name that an edit has given to one more map.
    fn warn_of_repeated_maps(&self, before: &Outline) {
        let counts = |outline: &Outline| {
            let mut counts = HashMap::<_, usize>::new();
            outline.maps.iter().for_each(|map| *counts.entry(map.name).or_default() += 1);
            counts
        };
        let (old, mut new) = (counts(before), counts(self.outline()));
        for name in self.outline().maps.iter().map(|map| map.name) {
            let had = old.get(&name).copied().unwrap_or(0);
            if let Some(count) = new.remove(&name).filter(|&count| count > had.max(1)) {
                let message =
                    format!("{count} maps are now called {name}, and engines play the last");
                self.dispatcher.note(Finding::warning(message).within(self.label()));
            }
        }
    }

    /// The route and index at which lumps go in.
    fn locate(&self, anchor: &Anchor) -> Result<(Vec<usize>, usize)> {
        let (Anchor::Before(selector) | Anchor::After(selector)) = anchor;
        let Match { route, lumps } = self.select_one(selector)?;
        let at = if matches!(anchor, Anchor::Before(_)) { lumps.start } else { lumps.end };
        let document = self.follow(&route)?;
        if let Some(map) =
            document.outline().maps.iter().find(|map| map.lumps.start < at && at < map.lumps.end)
        {
            let message =
                format!("the place beside `{}` is inside {}", Printable(selector), map.name);
            return Err(Error::invalid(message)
                .advise("go before or after the whole map")
                .within(document.label()));
        }
        Ok((route, at))
    }
}
