//! A folder with no manifest, as an archive whose edits land in its files.

use std::{
    collections::{HashMap, HashSet},
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use lumpkit_core::{
    Archive, Candidate, Capabilities, Claim, Container, Data, Error, Format, FormatInfo, Limits,
    Lump, Name, Naming, Outline, Result, ResultExt, Sink, WriteOptions, paths,
};

use super::{
    MANIFEST,
    left_out::{Exclusions, is_hidden},
    names::safe,
};
use crate::disk::{Temporary, ensure_not_in_use, make_parent, replace, uninterrupted};
use crate::output::Snapshot;

pub(crate) struct PlainFolder;

impl Format for PlainFolder {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("folder", "A folder of files in PK3 layout")
    }

    fn detect(&self, _: &Candidate<'_>) -> Option<Claim> {
        None
    }
}

impl Container for PlainFolder {
    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn naming(&self) -> Naming {
        Naming::Paths
    }

    fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities::LIKE_ZIP;
        capabilities.keeps_order = false;
        capabilities
    }

    fn read(&self, _: &Data, _: &Limits) -> Result<Archive> {
        Err(Error::invalid("a folder is not read from a file"))
    }

    fn write(&self, _: &Archive, _: &mut dyn Sink, _: &WriteOptions) -> Result<()> {
        Err(Error::invalid("the name does not say what kind of archive to write"))
    }

    fn outline(&self, lumps: &[Lump]) -> Outline {
        paths::outline(lumps)
    }

    fn admit(&self, archive: &mut Archive, files: Vec<Lump>, _: &Limits) -> Result<()> {
        paths::admit(archive, files)
    }

    fn rename(&self, archive: &mut Archive, index: usize, name: Name) -> Result<()> {
        paths::rename(archive, index, &name)
    }
}

/// Changes to a folder's files, written out of sight and not yet in place.
#[derive(Debug)]
pub(crate) struct FolderEdit {
    staging: Temporary,
    /// Files that are removed or replaced, each with what it held when it was read.
    outgoing: Vec<(PathBuf, Data)>,
    /// Each staged file, and where it goes.
    incoming: Vec<(PathBuf, PathBuf)>,
}

/// The lumps that are new or have other bytes, and those that are gone or replaced.
fn changes<'l>(old: &'l [Lump], new: &'l [Lump]) -> Result<[Vec<&'l Lump>; 2]> {
    let mut outgoing: HashMap<_, _> = old.iter().map(|lump| (&lump.name, lump)).collect();
    let mut incoming = Vec::new();
    for lump in new {
        match outgoing.get(&lump.name) {
            Some(was) if was.data.same_bytes(&lump.data)? => drop(outgoing.remove(&lump.name)),
            _ => incoming.push(lump),
        }
    }
    Ok([incoming, old.iter().filter(|lump| outgoing.contains_key(&lump.name)).collect()])
}

/// Changes to a folder's files that nothing is known to stand in the way of.
pub(crate) struct FolderChanges {
    /// Files that are removed or replaced, each with what it held when it was read.
    pub(crate) outgoing: Vec<(PathBuf, Data)>,
    pub(crate) incoming: Vec<(PathBuf, Data)>,
}

impl FolderChanges {
    /// `excluded` has the user's patterns for files that are left out.
    pub(crate) fn of(
        folder: &Path,
        old: &[Lump],
        new: &[Lump],
        excluded: &[String],
    ) -> Result<Self> {
        let ([incoming, outgoing], exclusions) =
            (changes(old, new)?, Exclusions::of(folder, excluded)?);
        let freed: HashSet<_> = outgoing.iter().map(|lump| paths::fold(&lump.name)).collect();
        let going = |lump: &Lump| {
            let path = folder.join(&*lump.name.to_text());
            if path.ancestors().skip(1).take_while(|it| *it != folder).any(Path::is_symlink) {
                return Err(through_a_link());
            }
            if fs::metadata(&path)?.permissions().readonly() {
                return Err(Error::invalid("the file is read-only"));
            }
            Ok((path, lump.data.clone()))
        };
        let coming = |lump: &Lump| {
            let (target, name) = (target_of(folder, &lump.name)?, paths::with_slashes(&lump.name));
            if target.is_symlink() {
                return Err(through_a_link());
            }
            if target.exists() && !freed.contains(&paths::fold(&name)) {
                let why = "the folder has a file of this name that is left out of the archive";
                return Err(Error::invalid(why));
            }
            if is_hidden(&name) || name.is(MANIFEST) || exclusions.verdict(&name).leaves_out() {
                return Err(Error::invalid("a file of this name would be left out of the archive"));
            }
            Ok((target, lump.data.clone()))
        };
        Ok(Self {
            outgoing: outgoing
                .iter()
                .map(|it| going(it).within(&it.name))
                .collect::<Result<_>>()?,
            incoming: incoming
                .iter()
                .map(|it| coming(it).within(&it.name))
                .collect::<Result<_>>()?,
        })
    }
}

fn through_a_link() -> Error {
    Error::invalid("it or its folder is a link, and nothing is written through one")
}

impl FolderEdit {
    pub(crate) fn stage(folder: &Path, changes: FolderChanges) -> Result<Self> {
        let mut edit = Self {
            staging: Temporary::folder_in(folder)?,
            outgoing: changes.outgoing,
            incoming: Vec::new(),
        };
        for (number, (target, data)) in changes.incoming.into_iter().enumerate() {
            let existing = fs::metadata(&target).ok();
            let staged = edit.staging.path().join(format!("new-{number}"));
            let mut file = uninterrupted(|| File::create_new(&staged))?;
            data.copy_to(&mut file).within(target.display())?;
            if let Some(existing) = existing.filter(|it| it.is_file()) {
                file.set_permissions(existing.permissions())?;
            }
            file.sync_all()?;
            edit.incoming.push((staged, target));
        }
        Ok(edit)
    }

    /// Fails if a file has changed since it was read, or has appeared where a new one goes.
    pub(crate) fn ensure_unchanged(&self) -> Result<()> {
        // Part by part, because Windows has two separators.
        let fold =
            |path: &Path| Vec::from_iter(path.iter().map(|it| it.to_string_lossy().to_lowercase()));
        let freed: HashSet<_> = self.outgoing.iter().map(|(path, _)| fold(path)).collect();
        for (_, path) in self.incoming.iter().filter(|(_, path)| !freed.contains(&fold(path))) {
            Snapshot::absent(path).ensure_unchanged()?;
        }
        self.outgoing.iter().try_for_each(|(_, data)| data.ensure_unchanged())
    }

    /// Moves the old files out and the new ones in. If one move fails, all are undone.
    pub(crate) fn commit(mut self) -> Result<()> {
        let mut moves = Vec::new();
        for (number, (path, _)) in self.outgoing.iter().enumerate() {
            ensure_not_in_use(path).within(path.display())?;
            let name = path.file_name().unwrap_or_default().display();
            moves.push((path.clone(), self.staging.path().join(format!("old-{number}-{name}"))));
        }
        moves.append(&mut self.incoming);
        let rename = |from: &Path, to: &Path| -> io::Result<()> {
            make_parent(to).and_then(|()| replace(from, to))
        };
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = rename(from, to) {
                let failures =
                    moves[..done].iter().rev().filter(|(from, to)| rename(to, from).is_err());
                let place = if done < self.outgoing.len() { from } else { to };
                let error = Error::from(error).within(place.display());
                return Err(match failures.count() {
                    0 => error,
                    _ => error.advise(format_args!(
                        "older files are in {}",
                        self.staging.keep().display()
                    )),
                });
            }
        }
        Ok(())
    }
}

/// Where a lump's file goes. A folder that is there keeps its own letter case.
fn target_of(folder: &Path, name: &Name) -> Result<PathBuf> {
    let path = paths::with_slashes(name);
    let parts: Vec<_> = path.as_bytes().split(|&byte| byte == b'/').collect();
    let mut target = folder.to_owned();
    for (at, part) in parts.iter().enumerate() {
        let text = safe(part);
        if text.as_bytes() != *part || text.starts_with('.') {
            return Err(Error::invalid(
                "a folder cannot have a file of this name on every system, or would hide it",
            ));
        }
        let is_parent = at + 1 < parts.len();
        let siblings = || {
            fs::read_dir(target.join(".")).into_iter().flatten().flatten().map(|it| it.file_name())
        };
        let spelling = (is_parent && !target.join(&text).exists())
            .then(|| siblings().find(|known| known.eq_ignore_ascii_case(&text)))
            .flatten();
        target.push(spelling.unwrap_or(text.into()));
        if is_parent && target.is_symlink() {
            return Err(through_a_link());
        }
        if is_parent && target.is_file() {
            return Err(Error::invalid("a file has the name of its folder"));
        }
    }
    Ok(target)
}
