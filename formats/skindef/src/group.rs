//! Edits to the entries of sections that count as one.

use std::collections::HashMap;

use lumpkit_core::{Error, Result, text::Printable};
use lumpkit_lexer::Edits;

use crate::tree::{Entry, Section};

/// Sections with their entries indexed, so that one pass can edit any number of keys.
#[derive(Default)]
pub(crate) struct Group<'a> {
    sections: Vec<&'a Section>,
    by_key: HashMap<String, Vec<&'a Entry>>,
}

impl<'a> Group<'a> {
    pub(crate) fn of(section: &'a Section) -> Self {
        let mut group = Self::default();
        group.push(section);
        group
    }

    pub(crate) fn push(&mut self, section: &'a Section) {
        self.sections.push(section);
        for entry in &section.entries {
            self.by_key.entry(entry.key.text().to_ascii_lowercase()).or_default().push(entry);
        }
    }

    /// Sets keys to values that are ready to be written. A new key is placed by the last entry,
    /// so the same `edits` must not remove that.
    pub(crate) fn set(&self, edits: &mut Edits<'_>, values: &[(&str, String)]) {
        let mut added = Vec::new();
        for (key, spelled) in values {
            match self.entries(key).last() {
                Some(old) if old.values.is_empty() => {
                    edits.replace(old.key.span().end..old.span().end, format!(" = {spelled}"))
                }
                Some(old) => edits.replace(old.value_span().start..old.span().end, &**spelled),
                None => added.push(format!("{key} = {spelled}")),
            }
        }
        let last_entry = self.sections.iter().rev().find_map(|section| section.entries.last());
        let last_header = || Some(self.sections.last()?.header.as_ref()?.span());
        let anchor = last_entry.map(Entry::span).or_else(last_header);
        for line in added {
            match &anchor {
                Some(anchor) => edits.insert_after(anchor.clone(), &line),
                None => edits.append(&line),
            }
        }
    }

    pub(crate) fn remove_key(&self, edits: &mut Edits<'_>, key: &str) -> Result<()> {
        let old = self.entries(key);
        old.iter().for_each(|entry| edits.remove(entry.span()));
        if old.is_empty() { Err(absent(key)) } else { Ok(()) }
    }

    pub(crate) fn remove_sections(&self, edits: &mut Edits<'_>) {
        for section in &self.sections {
            edits.remove(section.header_span());
            section.entries.iter().for_each(|entry| edits.remove(entry.span()));
        }
    }

    fn entries(&self, key: &str) -> &[&'a Entry] {
        self.by_key.get(&key.to_ascii_lowercase()).map_or(&[], Vec::as_slice)
    }
}

pub(crate) fn absent(what: &str) -> Error {
    Error::not_found(format_args!("there is no `{}`", Printable(what)))
}
