//! Finds what an engine would trip over.

use std::collections::HashMap;

use lumpkit_core::{
    Finding, Handler, Namespace, Result, Role, ShortName,
    load::{Setup, Standing},
    paths,
};

use crate::{Document, Entry, verify::ensure_readable};

/// One finding of a [check](Document::check).
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Problem<'a> {
    /// The archive or file.
    pub document: &'a Document,
    /// The lump, unless the finding is about the archive's structure.
    pub entry: Option<Entry<'a>>,
    /// What is wrong.
    pub finding: &'a Finding,
}

impl Document {
    /// Checks the structure and every lump, nested archives too, and reports in order.
    pub fn check(&self, report: &mut dyn FnMut(Problem<'_>)) {
        for finding in &self.outline().findings {
            report(Problem { document: self, entry: None, finding });
        }
        let checked = self.map_entries(|entry| {
            check_lump(entry).unwrap_or_else(|error| (vec![error.into()], false))
        });
        let mut clashes = clashes(self);
        for (entry, (mut findings, is_archive)) in self.entries().zip(checked) {
            findings.extend(clashes.remove(&entry.index()));
            let nested = if is_archive { entry.nested() } else { Ok(None) };
            let nested = nested.map_err(|error| findings.push(error.into())).ok().flatten();
            for finding in &findings {
                report(Problem { document: self, entry: Some(entry), finding });
            }
            nested.into_iter().for_each(|inner| inner.check(report));
        }
    }
}

/// The findings, and whether the lump is an archive.
fn check_lump(entry: Entry<'_>) -> Result<(Vec<Finding>, bool)> {
    let format = entry.format()?;
    let findings = match format.and_then(Handler::codec) {
        Some(codec) => codec.check_lump(&entry.read()?, &entry.context()),
        None if format.is_none() && entry.document().is_loose() => {
            let unchecked = Finding::warning("its format is not known, so nothing was checked");
            vec![unchecked.suggest("name one with {option format}")]
        }
        None => ensure_readable(entry).map(|()| Vec::new())?,
    };
    Ok((findings, format.is_some_and(|format| format.container().is_some())))
}

/// The lumps that an engine never sees, because a later one has the same name.
fn clashes(document: &Document) -> HashMap<usize, Finding> {
    let mut later: HashMap<(Namespace, ShortName), Entry<'_>> = HashMap::new();
    let mut clashes = HashMap::new();
    let visible = document.visible(&Setup::showing_all());
    let named = visible.iter().rev().filter(|it| it.standing != Standing::Embedded);
    for entry in named.map(|it| document.entry(it.index)) {
        let Some(key) = contested_name(entry) else { continue };
        let winner = *later.entry(key).or_insert(entry);
        // The container reports a path that is repeated exactly.
        let is_repeated_path = entry.has_path() && winner.name().is(entry.name());
        if winner.index() != entry.index() && !is_repeated_path && !entry.is_cumulative() {
            let message =
                format!("@{} {winner} has the same lump name, and hides it", winner.index());
            clashes.insert(entry.index(), Finding::warning(message));
        }
    }
    clashes
}

/// The namespace and name under which a lump or map competes with others.
pub(crate) fn contested_name(entry: Entry<'_>) -> Option<(Namespace, ShortName)> {
    let place = entry.place();
    let is_filtered = entry.path().is_some_and(|it| paths::split_filter(it.as_bytes()).0.is_some());
    match place.role {
        Role::MapMarker => Some((Namespace::Maps, place.name)),
        Role::Content if place.map.is_none() && place.namespace != Namespace::Other => {
            (!is_filtered).then_some((place.namespace, place.name))
        }
        _ => None,
    }
}
