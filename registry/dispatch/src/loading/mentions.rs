//! The words and paths in a mod's texts and scripts.
//!
//! A script can ask for any lump by any name or path. So wherever it matters whether something is
//! asked for, a word that could name it counts as asking.

use std::collections::HashSet;

use lumpkit_core::{ErrorKind, Name, Namespace, Result, Role, ShortName, Stage, paths};

use crate::{Document, Entry, folder::is_private};

#[derive(Default)]
pub(super) struct Mentions {
    words: HashSet<Vec<u8>>,
    /// The names and paths of which a script reads every lump, and not only the last.
    walked: HashSet<Vec<u8>>,
}

impl Mentions {
    /// It works on one thread, because the others may all be waiting for it.
    pub(super) fn of(documents: &[Document]) -> Result<Self> {
        let mut mentions = Self::default();
        documents.iter().try_for_each(|document| mentions.add_all(document))?;
        Ok(mentions)
    }

    fn add_all(&mut self, document: &Document) -> Result<()> {
        for entry in document.entries() {
            self.add(entry).map_err(|error| entry.locate(error))?;
            match entry.nested() {
                Ok(inner) => inner.iter().try_for_each(|inner| self.add_all(inner))?,
                // No engine can run a script out of a damaged archive.
                Err(error) if error.kind() == ErrorKind::Malformed => {}
                Err(error) => return Err(entry.locate(error)),
            }
        }
        Ok(())
    }

    pub(super) fn has(&self, word: &[u8]) -> bool {
        self.words.contains(&folded(word))
    }

    pub(super) fn walks(&self, word: &[u8]) -> bool {
        self.walked.contains(&folded(word))
    }

    fn add(&mut self, entry: Entry<'_>) -> Result<()> {
        use Namespace::{Acs, Global, Other};
        let place = entry.place();
        let may_be_script =
            matches!(place.namespace, Global | Other | Acs) && place.role == Role::Content;
        let is_read = may_be_script && !is_private(entry.name()) && !is_for_people(entry.name());
        let Some(format) = (if is_read { entry.format()? } else { None }) else { return Ok(()) };
        let mut follows_a_walk = false;
        let mut keep = |word: &[u8]| {
            // ZScript includes files relative to its own.
            let word = folded(word.strip_prefix(b"./").unwrap_or(word));
            if follows_a_walk {
                self.walked.insert(word.clone());
            }
            follows_a_walk = matches!(&*word, b"wads.findlump" | b"wads.findlumpfullname");
            if word.iter().any(u8::is_ascii_alphabetic) {
                self.words.insert(word);
            }
        };
        if format.info().is_text {
            scan_words(&entry.read()?, &mut |_, word| keep(word));
        } else if entry.data().head(3)?.starts_with(b"ACS") {
            entry.read()?.split(|&byte| byte < b' ').for_each(keep);
        } else if format.info().stage == Stage::Provides {
            let references = format.format().references(place.name, entry.data(), &entry.context());
            references.unwrap_or_default().iter().for_each(|used| keep(used.name.as_bytes()));
        }
        Ok(())
    }
}

fn folded(word: &[u8]) -> Vec<u8> {
    paths::fold(&word.into()).as_bytes().to_vec()
}

/// A mod's own manual names its files, and asks for none.
pub(crate) fn is_for_people(path: &Name) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(b"md") || it.eq_ignore_ascii_case(b"license"))
        || ShortName::of_path(path)
            .is_any(&["README", "CREDITS", "LICENSE", "LICENCE", "COPYING", "CHANGELO"])
}

/// Gives each quoted string whole, and each word outside comments, with where it begins.
pub(crate) fn scan_words(whole: &[u8], keep: &mut dyn FnMut(usize, &[u8])) {
    let mut text = whole;
    let is_gap = |byte: &u8| *byte <= b' ' || b"\"',;:=(){}|".contains(byte);
    let after = |text: &[u8], end: &[u8]| {
        text.windows(end.len()).position(|it| it == end).map_or(text.len(), |at| at + end.len())
    };
    while !text.is_empty() {
        let start = whole.len() - text.len();
        let len = match text {
            [b'/', b'/', ..] => after(text, b"\n"),
            [b'/', b'*', rest @ ..] => 2 + after(rest, b"*/"),
            [b'"', rest @ ..] => {
                let len = rest.iter().position(|byte| b"\"\n".contains(byte)).unwrap_or(rest.len());
                keep(start + 1, &rest[..len]);
                text.len().min(len + 2)
            }
            [first, ..] if is_gap(first) => 1,
            _ => {
                let len = text.iter().position(is_gap).unwrap_or(text.len());
                keep(start, &text[..len]);
                len
            }
        };
        text = &text[len..];
    }
}
