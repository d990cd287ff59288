//! The files that a pack may use. A manifest reaches nothing else, so it cannot name a file
//! outside its folder.

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::Path,
};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use lumpkit_core::{
    Data, Error, Limit, Lump, Name, Position, Result, ResultExt,
    text::{self, Printable},
};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{MANIFEST, PRIVATE};
use crate::{Dispatcher, PendingFile};

/// Patterns for files that are no part of the mod, as in `.gitignore`.
const IGNORE_FILE: &str = ".lumpkitignore";

/// Files that desktops leave in folders, in lower case.
const LITTER: [&[u8]; 2] = [b"thumbs.db", b"desktop.ini"];

#[derive(Default)]
pub(crate) struct Tree {
    /// By path in lower case, so a folder packs alike on every system.
    files: BTreeMap<Vec<u8>, Vec<File>>,
}

struct File {
    path: Name,
    /// A file that cannot be used is an error only if it is needed.
    data: Result<Data>,
    is_taken: bool,
    /// It is used only if a manifest lists it.
    is_excluded: bool,
}

impl Tree {
    /// Lists a folder to a depth, and its private folder in full.
    pub(crate) fn of_folder(root: &Path, depth: usize, dispatcher: &Dispatcher) -> Result<Self> {
        let real_root = fs::canonicalize(root).within(root.display())?;
        if !real_root.is_dir() {
            return Err(
                Error::invalid("this is a file, and a folder is needed").within(root.display())
            );
        }
        let (limits, exclusions) = (dispatcher.limits(), exclusions(root, &dispatcher.exclusions)?);
        let has_manifest = root.join(MANIFEST).exists();
        let mut excluded_folders = HashSet::new();
        let mut tree = Self::default();
        let mut walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        let (mut count, mut files) = (0, Vec::new());
        while let Some(found) = walk.next() {
            count += 1;
            limits.check(Limit::Lumps, count).within(root.display())?;
            let found = match found {
                Ok(found) => found,
                Err(error) => {
                    let path = relative(root, error.path().unwrap_or(root));
                    let is_excluded =
                        exclusions.matched_path_or_any_parents(&*path.to_text(), true).is_ignore();
                    tree.insert(path, Err(Error::from(std::io::Error::from(error))), is_excluded);
                    continue;
                }
            };
            let path = relative(root, found.path());
            let is_outside = found.path_is_symlink()
                && !fs::canonicalize(found.path()).is_ok_and(|real| real.starts_with(&real_root));
            // As in git, nothing in a folder that is left out can be taken in again.
            let is_excluded = found.path().parent().is_some_and(|it| excluded_folders.contains(it))
                || exclusions.matched(&*path.to_text(), found.file_type().is_dir()).is_ignore();
            if found.file_type().is_dir() {
                excluded_folders.extend(is_excluded.then(|| found.path().to_owned()));
                let is_private = parts(&path).any(|part| part == PRIVATE.as_bytes());
                let is_skipped = !is_private
                    && (is_hidden(&path)
                        || found.depth() >= depth
                        || (is_excluded && !has_manifest));
                if is_skipped || is_outside {
                    walk.skip_current_dir();
                }
                if is_skipped || !is_outside {
                    continue;
                }
            }
            files.push((path, found, is_outside, is_excluded));
        }
        let described = |(path, found, is_outside, is_excluded)| {
            (path, data_of(found, is_outside), is_excluded)
        };
        let files: Vec<_> = files.into_par_iter().map(described).collect();
        files
            .into_iter()
            .for_each(|(path, data, is_excluded)| tree.insert(path, data, is_excluded));
        tree.add_pending(&std::path::absolute(root)?, &dispatcher.pending_files, &exclusions);
        Ok(tree)
    }

    fn add_pending(&mut self, root: &Path, pending: &[PendingFile], exclusions: &Gitignore) {
        for (path, data) in pending.iter().filter(|(it, _)| it.starts_with(root) && it != root) {
            let path = relative(root, path);
            let rivals = self.files.get_mut(&path.as_bytes().to_ascii_lowercase());
            let old = rivals.into_iter().flatten().find(|file| file.path == path);
            match (old, data.clone()) {
                (Some(old), Some(data)) => old.data = Ok(data),
                (Some(old), None) => old.is_excluded = true,
                (None, Some(data)) => {
                    let is_excluded = is_excluded(exclusions, &path);
                    self.insert(path, Ok(data), is_excluded);
                }
                (None, None) => {}
            }
        }
    }

    pub(crate) fn of_lumps(lumps: impl IntoIterator<Item = Lump>) -> Self {
        let mut tree = Self::default();
        lumps.into_iter().for_each(|lump| tree.insert(lump.name, Ok(lump.data), false));
        tree
    }

    fn insert(&mut self, path: Name, data: Result<Data>, is_excluded: bool) {
        let rivals = self.files.entry(path.as_bytes().to_ascii_lowercase()).or_default();
        let at = rivals.partition_point(|rival| rival.path <= path);
        rivals.insert(at, File { path, data, is_taken: false, is_excluded });
    }

    /// Takes a file if it is there. Letter case counts only where two files differ by it alone.
    pub(crate) fn take(&mut self, path: &str) -> Result<Option<Data>> {
        let path = normal(path);
        let Some(rivals) = self.files.get_mut(path.to_ascii_lowercase().as_bytes()) else {
            return Ok(None);
        };
        let exact = rivals.iter().position(|file| file.path.as_bytes() == path.as_bytes());
        rivals[exact.unwrap_or(0)].take().map(|lump| Some(lump.data))
    }

    pub(crate) fn require(&mut self, path: &str) -> Result<Data> {
        self.take(path)?.ok_or_else(|| {
            Error::invalid(format_args!("{} is listed, and is not in the folder", Printable(path)))
        })
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.contains_key(normal(path).to_ascii_lowercase().as_bytes())
    }

    pub(crate) fn data_mut(&mut self, path: &str) -> Option<&mut Data> {
        let rivals = self.files.get_mut(normal(path).to_ascii_lowercase().as_bytes())?;
        rivals.first_mut()?.data.as_mut().ok()
    }

    pub(crate) fn remove(&mut self, path: &str) {
        self.files.remove(normal(path).to_ascii_lowercase().as_bytes());
    }

    /// Takes the visible files below a folder that are not taken yet, named from there, in order.
    pub(crate) fn take_rest(&mut self, folder: &str) -> Result<Vec<Lump>> {
        self.take_below(folder, false)
    }

    /// The same for a folder that a manifest lists, and so with the files that are excluded.
    pub(crate) fn take_listed_folder(&mut self, folder: &str) -> Result<Vec<Lump>> {
        self.take_below(folder, true)
    }

    fn take_below(&mut self, folder: &str, is_listed: bool) -> Result<Vec<Lump>> {
        let mut prefix = normal(folder).to_ascii_lowercase().into_bytes();
        if !prefix.is_empty() && !prefix.ends_with(b"/") {
            prefix.push(b'/');
        }
        let below = self
            .files
            .range_mut(prefix.clone()..)
            .take_while(|(path, _)| path.starts_with(&prefix));
        let rest = below.flat_map(|(_, rivals)| rivals).filter(|file| {
            !file.is_taken && !is_hidden(&file.path) && (is_listed || !file.is_excluded)
        });
        let shorten = |lump: Lump| Lump::new(&lump.name.as_bytes()[prefix.len()..], lump.data);
        rest.map(|file| file.take().map(shorten)).collect()
    }

    /// The paths of the files that would be packed.
    pub(crate) fn visible(&self) -> impl Iterator<Item = &Name> {
        self.untaken().filter(|path| !is_hidden(path))
    }

    /// The files that are neither taken nor visible, our own aside.
    pub(crate) fn left_out(&self) -> impl Iterator<Item = &Name> {
        self.untaken().filter(|path| {
            !parts(path)
                .any(|part| part.starts_with(PRIVATE.as_bytes()) || part.starts_with(b".git"))
        })
    }

    pub(crate) fn untaken(&self) -> impl Iterator<Item = &Name> {
        self.files
            .values()
            .flatten()
            .filter(|file| !file.is_taken && !file.is_excluded)
            .map(|file| &file.path)
    }
}

impl File {
    fn take(&mut self) -> Result<Lump> {
        self.is_taken = true;
        Ok(Lump::new(self.path.clone(), self.data.clone().within(&self.path)?))
    }
}

/// The folder's own patterns and then the user's. Like engines, they ignore letter case.
pub(super) fn exclusions(root: &Path, given: &[String]) -> Result<Gitignore> {
    let (mut builder, file) = (GitignoreBuilder::new(""), root.join(IGNORE_FILE));
    builder.case_insensitive(true).map_err(Error::invalid)?;
    if file.exists() {
        let bytes = fs::read(&file).within(file.display())?;
        for (line, pattern) in (1..).zip(text::utf8(&bytes).within(file.display())?.lines()) {
            let wrong =
                |error| Error::invalid(error).at_position(Position::Text { line, column: 1 });
            for pattern in pattern.split('\r') {
                builder.add_line(None, pattern).map_err(wrong).within(file.display())?;
            }
        }
    }
    for pattern in given {
        // A shell on Windows completes paths with backslashes.
        let pattern = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.clone() };
        builder
            .add_line(None, pattern.strip_prefix("./").unwrap_or(&pattern))
            .map_err(Error::invalid)?;
    }
    builder.build().map_err(Error::invalid)
}

pub(super) fn is_excluded(exclusions: &Gitignore, path: &Name) -> bool {
    exclusions.matched_path_or_any_parents(&*path.to_text(), false).is_ignore()
}

fn data_of(found: DirEntry, is_outside: bool) -> Result<Data> {
    if is_outside {
        return Err(Error::invalid("this link leads out of the folder")
            .advise("copy what it names instead"));
    }
    if !found.file_type().is_file() {
        return Err(Error::invalid("this is not a regular file"));
    }
    let metadata = fs::metadata(found.path())?;
    Ok(Data::at_path(found.into_path(), &metadata))
}

/// A path below the root, with `/` between its parts on every system.
pub(crate) fn relative(root: &Path, path: &Path) -> Name {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(|part| part.as_encoded_bytes()).collect::<Vec<_>>().join(&b'/').into()
}

/// A path as the tree spells it, from one as a person may type it.
fn normal(path: &str) -> String {
    let parts = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    parts.collect::<Vec<_>>().join("/")
}

fn parts(path: &Name) -> impl Iterator<Item = &[u8]> {
    path.as_bytes().split(|&byte| byte == b'/')
}

pub(super) fn is_hidden(path: &Name) -> bool {
    let is_litter = |part: &[u8]| LITTER.iter().any(|litter| part.eq_ignore_ascii_case(litter));
    parts(path).any(|part| part.starts_with(b".") || is_litter(part))
}
