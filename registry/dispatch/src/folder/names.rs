//! File names that are safe and distinct on Linux, macOS and Windows.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use unicode_normalization::UnicodeNormalization;

use super::MANIFEST;

/// Leaves room for a number and an extension within the usual 255 bytes.
const LONGEST_NAME: usize = 200;
/// Folders below this depth in bytes are flattened, so that a path stays within the usual 4096.
const LONGEST_FOLDER: usize = 1024;

/// One part of a path, with whatever some system would refuse or misread replaced.
pub(crate) fn safe(name: &[u8]) -> String {
    let replace = |character: char| match character {
        '\\' => '^',
        '/' | ':' | '*' | '?' | '"' | '<' | '>' | '|' | char::REPLACEMENT_CHARACTER => '_',
        _ if character.is_control() => '_',
        _ => character,
    };
    let mut safe: String = String::from_utf8_lossy(name).chars().map(replace).collect();
    while safe.len() > LONGEST_NAME {
        safe.pop();
    }
    if safe.is_empty() || safe.ends_with(['.', ' ']) {
        safe.push('_');
    }
    if is_device(before_dot(&safe).trim_end()) || safe.eq_ignore_ascii_case(".git") {
        safe.insert(0, '_');
    }
    safe
}

fn is_device(name: &str) -> bool {
    matches!(
        name.to_ascii_uppercase().as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

fn before_dot(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

fn fold(path: &str) -> String {
    if path.is_ascii() {
        path.to_ascii_lowercase()
    } else {
        path.to_uppercase().to_lowercase().nfc().collect()
    }
}

/// A path with each accent joined to its letter, as people type it. macOS takes them apart.
pub(super) fn composed(path: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(path) {
        Ok(text) if !text.is_ascii() => text.nfc().collect::<String>().into_bytes().into(),
        _ => path.into(),
    }
}

/// Hands out paths that differ by more than letter case.
///
/// Ask for every folder first, then for every file, then for stems.
pub(crate) struct Namer {
    /// The spelling of each folder.
    folders: HashMap<String, String>,
    paths: HashSet<String>,
    /// Every path up to the first dot of its last part.
    stems: HashSet<String>,
    last_numbers: HashMap<String, usize>,
}

impl Namer {
    pub(crate) fn new() -> Self {
        let (folders, paths, stems, last_numbers) = Default::default();
        let mut namer = Self { folders, paths, stems, last_numbers };
        namer.paths.insert(MANIFEST.into());
        namer
    }

    /// The path of a folder, ending in a slash unless it is the root.
    pub(crate) fn folder<'a>(&mut self, parts: impl IntoIterator<Item = &'a [u8]>) -> String {
        let mut path = String::new();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            if path.len() > LONGEST_FOLDER {
                break;
            }
            let mut name = safe(part);
            // Hidden folders are the tools': `.git`, and our own.
            if name.starts_with('.') || name.eq_ignore_ascii_case(MANIFEST) {
                name.insert(0, '_');
            }
            self.take(&path, &name);
            let spelling = format!("{path}{name}/");
            path.clone_from(self.folders.entry(fold(&spelling)).or_insert(spelling));
        }
        path
    }

    /// The path of a file: `name`, numbered if that is taken.
    pub(crate) fn file(&mut self, folder: &str, name: &str) -> String {
        self.number(folder, name, |namer, name| {
            namer.paths.contains(&fold(&[folder, name].concat()))
                || name.eq_ignore_ascii_case(super::PRIVATE)
        })
    }

    /// A path that stays distinct whatever extension it is given.
    pub(crate) fn stem(&mut self, folder: &str, name: &str) -> String {
        self.number(folder, name, |namer, name| {
            namer.stems.contains(&fold(&[folder, before_dot(name)].concat()))
        })
    }

    fn number(
        &mut self,
        folder: &str,
        name: &str,
        is_taken: impl Fn(&Self, &str) -> bool,
    ) -> String {
        let (start, rest) = name.split_at(before_dot(name).len());
        let mut candidate = name.to_string();
        while is_taken(self, &candidate) {
            let number = self.last_numbers.entry(fold(&format!("{folder}{start}"))).or_insert(1);
            *number += 1;
            candidate = format!("{start}~{number}{rest}");
        }
        self.take(folder, &candidate);
        [folder, &candidate].concat()
    }

    fn take(&mut self, folder: &str, name: &str) {
        self.paths.insert(fold(&[folder, name].concat()));
        self.stems.insert(fold(&[folder, before_dot(name)].concat()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_a_system_would_misread_are_changed() {
        let cases: [(&[u8], &str); 8] = [
            (b"VILE\\1", "VILE^1"),
            (b"\\FLAT**", "^FLAT__"),
            (b"..", ".._"),
            (b"", "_"),
            (b"aux.txt", "_aux.txt"),
            (b"a\nb\xFF", "a_b_"),
            (b"C:", "C_"),
            (b".GIT", "_.GIT"),
        ];
        for (name, expected) in cases {
            assert_eq!(safe(name), expected);
        }
    }

    #[test]
    fn paths_differ_by_more_than_case() {
        let mut namer = Namer::new();
        assert_eq!(namer.folder([&b"Sprites"[..], b".."]), "Sprites/_.._/");
        assert_eq!(namer.folder([&b"SPRITES"[..]]), "Sprites/");
        assert_eq!(namer.file("", "sprites"), "sprites~2");
        assert_eq!(namer.file("", "LUMPKIT.toml"), "LUMPKIT~2.toml");
        assert_eq!(namer.file("", "a.png"), "a.png");
        assert_eq!(namer.file("", "a.md3"), "a.md3");
        assert_eq!(namer.file("", "A.PNG"), "A~2.PNG");
        assert_eq!(namer.stem("", "a"), "a~3");
    }
}
