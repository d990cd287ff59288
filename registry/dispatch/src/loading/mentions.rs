//! The words and paths in a mod's texts and scripts.
//!
//! A script can ask for any lump by any name or path. So wherever it matters whether something is
//! asked for, a word that could name it counts as asking.

use std::collections::HashSet;

use lumpkit_core::{Name, Namespace, Result, Role, ShortName, Stage, paths};

use crate::{Document, Entry, folder::is_private};

#[derive(Default)]
pub(super) struct Mentions(HashSet<Vec<u8>>);

impl Mentions {
    /// It works on one thread, because the others may all be waiting for it.
    pub(super) fn of(documents: &[Document]) -> Result<Self> {
        let mut mentions = Self::default();
        for document in documents {
            document.visit_all(&mut |document| {
                for entry in document.entries() {
                    mentions.0.extend(words_of(entry).map_err(|error| entry.locate(error))?);
                }
                Ok(())
            })?;
        }
        Ok(mentions)
    }

    pub(super) fn has(&self, word: &[u8]) -> bool {
        self.0.contains(paths::fold(&word.into()).as_bytes())
    }
}

fn words_of(entry: Entry<'_>) -> Result<HashSet<Vec<u8>>> {
    use Namespace::{Acs, Global, Other};
    let place = entry.place();
    let may_be_script =
        matches!(place.namespace, Global | Other | Acs) && place.role == Role::Content;
    let is_read = may_be_script && !is_private(entry.name()) && !is_for_people(entry.name());
    let format = if is_read { entry.format()? } else { None };
    let Some(info) = format.map(|format| format.info()) else { return Ok(HashSet::new()) };
    let mut words = HashSet::new();
    let mut keep = |word: &[u8]| {
        // ZScript includes files relative to its own.
        let word = word.strip_prefix(b"./").unwrap_or(word);
        if word.iter().any(u8::is_ascii_alphabetic) {
            words.insert(paths::fold(&word.into()).as_bytes().to_vec());
        }
    };
    if info.is_text {
        scan(&entry.read()?, &mut keep);
    } else if entry.data().head(3)?.starts_with(b"ACS") {
        entry.read()?.split(|&byte| byte < b' ').for_each(keep);
    } else if let (Stage::Provides, Some(format)) = (info.stage, format) {
        let references = format.format().references(place.name, entry.data(), &entry.context());
        references.unwrap_or_default().iter().for_each(|used| keep(used.name.as_bytes()));
    }
    Ok(words)
}

/// A mod's own manual names its files, and asks for none.
fn is_for_people(path: &Name) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(b"md"))
        || ShortName::of_path(path).is_any(&["README", "CREDITS", "LICENSE", "CHANGELO"])
}

/// Gives each quoted string whole, and each word outside comments.
fn scan(mut text: &[u8], keep: &mut dyn FnMut(&[u8])) {
    let is_gap = |byte: &u8| *byte <= b' ' || b"\"',;:=(){}|".contains(byte);
    let after = |text: &[u8], end: &[u8]| {
        text.windows(end.len()).position(|it| it == end).map_or(text.len(), |at| at + end.len())
    };
    while !text.is_empty() {
        let len = match text {
            [b'/', b'/', ..] => after(text, b"\n"),
            [b'/', b'*', rest @ ..] => 2 + after(rest, b"*/"),
            [b'"', rest @ ..] => {
                let len = rest.iter().position(|byte| b"\"\n".contains(byte)).unwrap_or(rest.len());
                keep(&rest[..len]);
                text.len().min(len + 2)
            }
            [first, ..] if is_gap(first) => 1,
            _ => {
                let len = text.iter().position(is_gap).unwrap_or(text.len());
                keep(&text[..len]);
                len
            }
        };
        text = &text[len..];
    }
}
