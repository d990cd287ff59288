//! Finds a renamed class's name in code, where only a compiler could tell it from a variable's.

use std::collections::HashSet;

use lumpkit_core::{ReferenceKind, Result, text::Lines};

use super::{Plan, Unsure};
use crate::loading::scan_words;

impl Plan<'_> {
    pub(super) fn list_class_names_in_code(&mut self) -> Result<()> {
        let renamed = self.definitions.keys().map(|&at| self.index.site(at).reference());
        let classes = renamed.filter(|it| it.kind == ReferenceKind::Class);
        let old: HashSet<_> = classes.map(|it| it.name.as_bytes().to_ascii_lowercase()).collect();
        if old.is_empty() {
            return Ok(());
        }
        let known: HashSet<_> = self
            .index
            .sites()
            .filter_map(|it| Some((it.source_number()?, it.reference().span.as_ref()?.start)))
            .collect();
        for (number, entry) in self.index.class_scripts() {
            let text = entry.read()?;
            let lines = Lines::of(&text);
            for (start, name) in identifiers(&text) {
                if old.contains(&name.to_ascii_lowercase()) && !known.contains(&(number, start)) {
                    self.done.unsure.push(Unsure {
                        archive: entry.document().label().into(),
                        name: entry.to_string(),
                        line: Some(lines.number(start)),
                        text: String::from_utf8_lossy(name).into(),
                    });
                }
            }
        }
        Ok(())
    }
}

/// Those outside comments and strings, each with where it begins.
fn identifiers(text: &[u8]) -> Vec<(usize, &[u8])> {
    let mut found = Vec::new();
    scan_words(text, &mut |mut start, word| {
        if text[..start].ends_with(b"\"") {
            return;
        }
        for name in word.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_') {
            found.push((start, &text[start..start + name.len()]));
            start += name.len() + 1;
        }
    });
    found
}
