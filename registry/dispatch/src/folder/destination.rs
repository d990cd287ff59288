//! Fills a folder out of sight, and moves the files into place when all are written.

use std::{
    fs::{self, File},
    io,
    path::{Component, Path, PathBuf},
};

use lumpkit_core::{Data, Error, Result, ResultExt};

use crate::disk::{Temporary, ensure_not_in_use, make_parent, parent_of, replace, uninterrupted};

/// What to do about files that a [`Destination`] already has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Existing {
    /// Refuse a folder that is not empty.
    RefuseAny,
    /// Refuse to replace a file.
    Keep,
    /// Replace files of the same name.
    Replace,
}

/// A folder that is being written. Dropping it leaves the target as it was.
#[derive(Debug)]
pub struct Destination {
    target: PathBuf,
    staging: Temporary,
    existing: Existing,
    is_new: bool,
}

impl Destination {
    /// Prepares to write into `target`.
    pub fn new(target: &Path, existing: Existing) -> Result<Self> {
        let prepare = || -> Result<Self> {
            let is_new = match has_files(target) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => true,
                Err(error) => return Err(error.into()),
                Ok(true) if existing == Existing::RefuseAny => {
                    return Err(Error::invalid("the folder is not empty").suggest(FORCE));
                }
                Ok(_) => false,
            };
            let staging = Temporary::folder_in(if is_new { parent_of(target) } else { target })?;
            Ok(Self { target: target.into(), staging, existing, is_new })
        };
        prepare().within(target.display())
    }

    /// Writes one file, by a relative path. A path that ends in a slash makes a folder.
    pub fn put(&self, path: &str, data: &Data) -> Result<()> {
        if !Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(Error::invalid("the path leads out of the folder").within(path));
        }
        let staged = self.staging.path().join(path);
        let locate = |error: io::Error| Error::from(error).within(self.target.join(path).display());
        uninterrupted(|| {
            if path.ends_with('/') {
                return fs::create_dir_all(&staged).map_err(locate);
            }
            let file = File::create_new(&staged).or_else(|_| {
                make_parent(&staged)?;
                File::create_new(&staged)
            });
            data.copy_to(&mut file.map_err(locate)?)
        })
    }

    /// Whether the target had anything in it.
    pub(crate) fn has_other_files(&self) -> bool {
        !self.is_new && has_files(&self.target).unwrap_or(false)
    }

    /// Moves everything into place.
    pub fn commit(self) -> Result<()> {
        uninterrupted(|| {
            self.moves()?.iter().try_for_each(|(from, to)| replace(from, to).within(to.display()))
        })
    }

    /// Fails if anything is known to stand in the way of [`commit`](Self::commit).
    pub(crate) fn ensure_unobstructed(&self) -> Result<()> {
        self.moves().map(drop)
    }

    fn moves(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        // Another of a script's outputs may have made the folder meanwhile.
        if self.is_new && !self.target.exists() {
            return Ok(vec![(self.staging.path().into(), self.target.clone())]);
        }
        let mut moves = Vec::new();
        self.plan_moves(self.staging.path(), &self.target, &mut moves)?;
        Ok(moves)
    }

    /// Finds every obstacle before the first file is moved. A link is replaced or refused, and
    /// never written through.
    fn plan_moves(
        &self,
        from: &Path,
        to: &Path,
        moves: &mut Vec<(PathBuf, PathBuf)>,
    ) -> Result<()> {
        for file in fs::read_dir(from)? {
            let file = file?;
            let (from, to) = (file.path(), to.join(file.file_name()));
            let refuse = |error: Error| Err(error.within(to.display()));
            match (file.file_type()?.is_dir(), fs::symlink_metadata(&to)) {
                (_, Err(_)) => moves.push((from, to)),
                (true, Ok(old)) if old.is_dir() => self.plan_moves(&from, &to, moves)?,
                (true, Ok(old)) if old.is_symlink() => {
                    return refuse(Error::invalid(
                        "this is a link, and nothing is written through one",
                    ));
                }
                (true, Ok(_)) => {
                    return refuse(Error::invalid("a folder must go where this file is"));
                }
                (false, Ok(old)) if old.is_dir() => {
                    return refuse(Error::invalid("a file must go where this folder is"));
                }
                (false, Ok(_)) if self.existing != Existing::Replace => {
                    return refuse(Error::invalid("the file exists").suggest(FORCE));
                }
                (false, Ok(_)) => {
                    ensure_not_in_use(&to).within(to.display())?;
                    moves.push((from, to));
                }
            }
        }
        Ok(())
    }
}

/// What a kill has left of an earlier try does not count.
fn has_files(folder: &Path) -> io::Result<bool> {
    let mut names = fs::read_dir(folder)?.flatten().map(|file| file.file_name());
    Ok(names.any(|name| !Temporary::is_named(name.as_encoded_bytes())))
}

const FORCE: &str = "add {option force} to write there all the same";
