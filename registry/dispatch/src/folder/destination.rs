//! Fills a folder out of sight, and moves the files into place when all are written.

use std::{
    fs::{self, File},
    io,
    path::{Component, Path, PathBuf},
};

use lumpkit_core::{Data, Error, Result, ResultExt};
use tempfile::TempDir;

use crate::disk::{ensure_not_in_use, make_parent, replace, temporary_folder_in};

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
    staging: TempDir,
    existing: Existing,
    is_new: bool,
}

impl Destination {
    /// Prepares to write into `target`.
    pub fn new(target: &Path, existing: Existing) -> Result<Self> {
        let prepare = || -> Result<Self> {
            let is_new = match fs::read_dir(target).map(|mut files| files.next()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => true,
                Err(error) => return Err(error.into()),
                Ok(Some(_)) if existing == Existing::RefuseAny => {
                    return Err(Error::invalid("the folder is not empty").suggest(FORCE));
                }
                Ok(_) => false,
            };
            let staging = temporary_folder_in(if is_new { make_parent(target)? } else { target })?;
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
        if path.ends_with('/') {
            return fs::create_dir_all(&staged).map_err(locate);
        }
        let file = File::create_new(&staged).or_else(|_| {
            make_parent(&staged)?;
            File::create_new(&staged)
        });
        data.copy_to(&mut file.map_err(locate)?)
    }

    /// Whether the target had anything in it.
    pub(crate) fn has_other_files(&self) -> bool {
        !self.is_new && fs::read_dir(&self.target).is_ok_and(|files| files.count() > 1)
    }

    /// Moves everything into place.
    pub fn commit(self) -> Result<()> {
        // Another of a script's outputs may have made the folder meanwhile.
        if self.is_new && !self.target.exists() {
            return replace(self.staging.path(), &self.target).within(self.target.display());
        }
        let mut moves = Vec::new();
        self.plan_moves(self.staging.path(), &self.target, &mut moves)?;
        moves.iter().try_for_each(|(from, to)| replace(from, to).within(to.display()))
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

const FORCE: &str = "add {option force} to write there all the same";
