//! The files that a pack may use. A manifest reaches nothing else, so it cannot name a file
//! outside its folder.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    path::Path,
};

use lumpkit_core::{
    Data, Error, Finding, Limit, Lump, Name, Registry, Result, ResultExt, ShortName, paths,
    text::{Printable, counted},
};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::{
    MANIFEST, PRIVATE,
    left_out::{Exclusions, Verdict, is_hidden, is_packed_from, is_whole_archive},
    names::composed,
};
use crate::{Dispatcher, PendingFile};

#[derive(Default)]
pub(crate) struct Tree {
    /// By [`key`], so a folder packs alike on every system.
    files: BTreeMap<Vec<u8>, Vec<File>>,
}

struct File {
    path: Name,
    /// A file that cannot be used is an error only if it is needed.
    data: Result<Data>,
    is_taken: bool,
    verdict: Verdict,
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
        let (limits, exclusions) =
            (dispatcher.limits(), Exclusions::of(root, &dispatcher.exclusions)?);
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
                    let verdict = match exclusions.own_verdict(&path, true) {
                        Verdict::Excluded => Verdict::Excluded,
                        _ => exclusions.verdict(&path),
                    };
                    tree.insert(path, Err(Error::from(std::io::Error::from(error))), verdict);
                    continue;
                }
            };
            let path = relative(root, found.path());
            let is_outside = found.path_is_symlink()
                && !fs::canonicalize(found.path()).is_ok_and(|real| real.starts_with(&real_root));
            // As in git, nothing in a folder that is left out can be taken in again.
            let verdict = match found.path().parent() {
                Some(parent) if excluded_folders.contains(parent) => Verdict::Excluded,
                _ => exclusions.own_verdict(&path, found.file_type().is_dir()),
            };
            if found.file_type().is_dir() {
                let is_excluded = verdict == Verdict::Excluded;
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
            files.push((path, found, is_outside, verdict));
        }
        let described =
            |(path, found, is_outside, verdict)| (path, data_of(found, is_outside), verdict);
        let files: Vec<_> = files.into_par_iter().map(described).collect();
        files.into_iter().for_each(|(path, data, verdict)| tree.insert(path, data, verdict));
        tree.add_pending(&std::path::absolute(root)?, &dispatcher.pending_files, &exclusions);
        Ok(tree)
    }

    fn add_pending(&mut self, root: &Path, pending: &[PendingFile], exclusions: &Exclusions) {
        for (path, data) in pending.iter().filter(|(it, _)| it.starts_with(root) && it != root) {
            let path = relative(root, path);
            let rivals = self.files.get_mut(&key(path.as_bytes()));
            let old = rivals.into_iter().flatten().find(|file| file.path == path);
            match (old, data.clone()) {
                (Some(old), Some(data)) => old.data = Ok(data),
                (Some(old), None) => old.verdict = Verdict::Excluded,
                (None, Some(data)) => {
                    self.insert(path.clone(), Ok(data), exclusions.verdict(&path))
                }
                (None, None) => {}
            }
        }
    }

    /// Leaves out each archive that was packed from the folder's other files.
    pub(crate) fn leave_out_earlier_outputs(&mut self, dispatcher: &Dispatcher) {
        let (registry, limits) = (dispatcher.registry(), dispatcher.limits());
        let files =
            self.files.values().flatten().filter(|it| it.is_unasked() && !it.path.is(MANIFEST));
        let (archives, others): (Vec<_>, Vec<_>) =
            files.partition(|file| is_whole_archive(&file.path, registry));
        let others = others.into_iter().filter(|_| !archives.is_empty());
        let others: HashMap<_, _> = others
            .filter_map(|file| Some((ShortName::of_path(&file.path), file.data.as_ref().ok()?)))
            .collect();
        let earlier_output = |file: &File| {
            let data = file.data.as_ref().ok()?;
            let archive = registry.container_of(data).ok()??.read(data, limits).ok()?;
            is_packed_from(&archive, &others).then(|| file.path.clone())
        };
        let outputs: HashSet<_> = archives.into_iter().filter_map(earlier_output).collect();
        self.leave_out_as_outputs(|path| outputs.contains(path));
    }

    /// Leaves out every archive but the maps: in a WAD, no engine would open one.
    pub(crate) fn leave_out_archives(&mut self, folder: &str, registry: &Registry) {
        let named_from_folder =
            |path: &Name| path.as_bytes().strip_prefix(folder.as_bytes()).map(Name::from);
        self.leave_out_as_outputs(|path| {
            named_from_folder(path).is_some_and(|path| is_whole_archive(&path, registry))
        });
    }

    fn leave_out_as_outputs(&mut self, is_output: impl Fn(&Name) -> bool) {
        let files = self.files.values_mut().flatten();
        files
            .filter(|file| file.is_unasked() && is_output(&file.path))
            .for_each(|file| file.verdict = Verdict::EARLIER_OUTPUT);
    }

    pub(crate) fn of_lumps(lumps: impl IntoIterator<Item = Lump>) -> Self {
        let mut tree = Self::default();
        lumps.into_iter().for_each(|lump| tree.insert(lump.name, Ok(lump.data), Verdict::Taken));
        tree
    }

    fn insert(&mut self, path: Name, data: Result<Data>, verdict: Verdict) {
        let rivals = self.files.entry(key(path.as_bytes())).or_default();
        let at = rivals.partition_point(|rival| rival.path <= path);
        rivals.reserve_exact(1);
        rivals.insert(at, File { path, data, is_taken: false, verdict });
    }

    /// Takes a file if it is there. Letter case counts only where two files differ by it alone.
    pub(crate) fn take(&mut self, path: &str) -> Result<Option<Data>> {
        let path = normal(path);
        let Some(rivals) = self.files.get_mut(&key(path.as_bytes())) else { return Ok(None) };
        let exact = rivals.iter().position(|file| file.path.as_bytes() == path.as_bytes());
        rivals[exact.unwrap_or(0)].take().map(|lump| Some(lump.data))
    }

    pub(crate) fn require(&mut self, path: &str) -> Result<Data> {
        self.take(path)?.ok_or_else(|| {
            Error::invalid(format_args!("{} is listed, and is not in the folder", Printable(path)))
        })
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.files.contains_key(&key(normal(path).as_bytes()))
    }

    pub(crate) fn data_mut(&mut self, path: &str) -> Option<&mut Data> {
        let rivals = self.files.get_mut(&key(normal(path).as_bytes()))?;
        rivals.first_mut()?.data.as_mut().ok()
    }

    pub(crate) fn remove(&mut self, path: &str) {
        self.files.remove(&key(normal(path).as_bytes()));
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
        let mut prefix = key(normal(folder).as_bytes());
        if !prefix.is_empty() && !prefix.ends_with(b"/") {
            prefix.push(b'/');
        }
        let below = self
            .files
            .range_mut(prefix.clone()..)
            .take_while(|(path, _)| path.starts_with(&prefix));
        let rest = below.flat_map(|(_, rivals)| rivals).filter(|file| {
            let is_left_out = match file.verdict {
                Verdict::Excluded => !is_listed,
                other => other.leaves_out(),
            };
            !file.is_taken && !is_hidden(&file.path) && !is_left_out
        });
        let depth = paths::depth_of(&prefix);
        let shorten = |lump: Lump| Lump::new(paths::below(&lump.name, depth), lump.data);
        rest.map(|file| file.take().map(shorten)).collect()
    }

    /// The paths of the files that would be packed.
    pub(crate) fn visible(&self) -> impl Iterator<Item = &Name> {
        self.untaken().filter(|path| !is_hidden(path))
    }

    /// A note for each kind of stray file that is left out, and if asked for hidden files too.
    pub(crate) fn notes_of_left_out(&self, with_hidden: bool) -> Vec<Finding> {
        let is_tools =
            |part: &[u8]| part.starts_with(PRIVATE.as_bytes()) || part.starts_with(b".git");
        let mut kinds = BTreeMap::<_, Vec<_>>::new();
        for file in self.files.values().flatten().filter(|file| !file.is_taken) {
            let kind = match file.verdict {
                Verdict::Excluded => None,
                _ if parts(&file.path).any(is_tools) => None,
                _ if is_hidden(&file.path) => with_hidden.then_some("hidden file"),
                Verdict::Stray(kind) => Some(kind),
                _ => None,
            };
            kind.into_iter().for_each(|kind| kinds.entry(kind).or_default().push(&file.path));
        }
        let note = |(kind, paths): (_, Vec<&Name>)| {
            let (count, first) = (counted(paths.len(), kind), paths[0]);
            let note = Finding::note(format_args!("left out {count}, such as {first}"));
            match is_hidden(first) {
                true => note,
                false => note.with_help("to pack one, put `!` and its name in .lumpkitignore"),
            }
        };
        kinds.into_iter().map(note).collect()
    }

    pub(crate) fn untaken(&self) -> impl Iterator<Item = &Name> {
        let files = self.files.values().flatten();
        files.filter(|file| !file.is_taken && !file.verdict.leaves_out()).map(|file| &file.path)
    }
}

impl File {
    /// Whether it would be packed only because it is there.
    fn is_unasked(&self) -> bool {
        self.verdict == Verdict::Taken && !self.is_taken && !is_hidden(&self.path)
    }

    fn take(&mut self) -> Result<Lump> {
        self.is_taken = true;
        Ok(Lump::new(self.path.clone(), self.data.clone().within(&self.path)?))
    }
}

/// A path in lower case, and with its accents spelt one way.
fn key(path: &[u8]) -> Vec<u8> {
    composed(path).to_ascii_lowercase()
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
