//! Changes names inside lumps, and no other byte.

use std::{collections::BTreeMap, ops::Range};

use lumpkit_core::{
    Data, Error, Result,
    text::{Printable, splice},
};

use crate::{Document, Entry};

/// New names for spans of lumps, by the route to each lump's archive and then by its index.
#[derive(Default)]
pub(crate) struct Rewrites(BTreeMap<Vec<usize>, BTreeMap<usize, Changes>>);

/// The end and the new bytes of each span, by its start.
type Changes = BTreeMap<usize, (usize, Vec<u8>)>;

impl Rewrites {
    /// Gives whether the span is new: one word can be several references.
    pub(crate) fn add(
        &mut self,
        entry: Entry<'_>,
        span: Range<usize>,
        name: &[u8],
        is_text: bool,
    ) -> Result<bool> {
        let mut new = name.to_vec();
        if !is_text {
            if name.len() > span.len() {
                let message = format!(
                    "`{}` is longer than the {} bytes that a name has here",
                    Printable(name),
                    span.len()
                );
                return Err(entry.locate(Error::invalid(message)));
            }
            new.resize(span.len(), 0);
        }
        let lumps = self.0.entry(entry.document().nesting.route().into()).or_default();
        Ok(lumps.entry(entry.index()).or_default().insert(span.start, (span.end, new)).is_none())
    }

    /// Each lump that was added must be in this document, or nested in it.
    pub(crate) fn apply(self, document: &mut Document) -> Result<()> {
        let depth = document.nesting.route().len();
        let mut archives = self
            .0
            .into_iter()
            .map(|(route, lumps)| (route[depth..].to_vec(), lumps))
            .collect::<Vec<_>>();
        apply_below(document, &mut archives, 0)
    }
}

/// Each archive is written once, however many of those inside it change.
fn apply_below(
    document: &mut Document,
    archives: &mut [(Vec<usize>, BTreeMap<usize, Changes>)],
    depth: usize,
) -> Result<()> {
    let mut changed: Vec<(usize, Data)> = Vec::new();
    for together in archives.chunk_by_mut(|(one, _), (next, _)| one.get(depth) == next.get(depth)) {
        if let Some(&index) = together[0].0.get(depth) {
            let mut inner = document.follow(&[index])?;
            apply_below(&mut inner, together, depth + 1)?;
            changed.push((index, inner.to_bytes()?.into()));
            continue;
        }
        for (index, changes) in std::mem::take(&mut together[0].1) {
            let changes =
                changes.into_iter().map(|(start, (end, new))| (start..end, new)).collect();
            changed.push((index, splice(&document.entry(index).read()?, changes).into()));
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    document.edit(|archive| {
        changed.into_iter().for_each(|(index, data)| archive.lumps[index].data = data);
        Ok(())
    })
}
