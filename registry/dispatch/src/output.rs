//! Atomic writes: beside the target, then a rename.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter, Cursor},
    path::{self, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use lumpkit_core::{Data, Error, ErrorKind, Lump, Result, ResultExt, Sink, WriteOptions};

use crate::{
    Destination, Document, PendingFile, Turn,
    disk::{Temporary, follow_links, is_same_path, parent_of, replace, uninterrupted},
    folder::{FolderChanges, FolderEdit},
    measure::written_size,
};

/// A file that is written in full and not yet in place. Dropping it leaves the target as it was.
#[derive(Debug)]
#[must_use = "nothing is in place until it is committed"]
pub struct Staged {
    /// As the user gave it.
    path: PathBuf,
    content: Content,
    /// What the target held when it was read, if the output is made from it.
    replaces: Option<Snapshot>,
}

/// What a path held at one moment.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct Snapshot {
    path: PathBuf,
    /// `None` if there was no file.
    data: Option<Data>,
}

impl Snapshot {
    /// Looks at the path now.
    pub fn of(path: &Path) -> Self {
        let file = fs::metadata(path).ok().filter(fs::Metadata::is_file);
        Self { path: path.into(), data: file.map(|file| Data::at_path(path.into(), &file)) }
    }

    pub(crate) fn absent(path: &Path) -> Self {
        Self { path: path.into(), data: None }
    }

    pub(crate) fn ensure_unchanged(&self) -> Result<()> {
        match &self.data {
            Some(data) => data.ensure_unchanged(),
            None if self.path.is_file() => Err(Error::invalid("another program has made the file")
                .advise("run the command again")
                .within(self.path.display())),
            None => Ok(()),
        }
    }
}

#[derive(Debug)]
enum Content {
    File {
        written: Temporary,
        /// Where the path leads, if it is a link.
        target: PathBuf,
    },
    /// Changes to the files of a folder.
    Folder(FolderEdit),
    /// For a pipe or device, which can be neither renamed over nor sought in.
    Stream(Vec<u8>),
}

impl Staged {
    /// Writes a new file beside `path`, making folders as needed.
    ///
    /// A symbolic link is followed, a file that is replaced keeps its permissions, and a
    /// read-only one is refused.
    pub fn write(path: &Path, write: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Self> {
        Self::write_unnamed(path, write).within(path.display())
    }

    /// [`write`](Self::write) for bytes at hand.
    pub fn bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        Self::write(path, |out| Ok(out.write_all(bytes)?))
    }

    fn write_unnamed(path: &Path, write: impl FnOnce(&mut dyn Sink) -> Result<()>) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        match &existing {
            Some(existing) if existing.is_dir() => {
                return Err(Error::invalid("this is a folder, and a file name is needed"));
            }
            Some(existing) if !existing.is_file() => {
                let mut out = Cursor::new(Vec::new());
                write(&mut out)?;
                let content = Content::Stream(out.into_inner());
                return Ok(Self { path: path.into(), content, replaces: None });
            }
            Some(existing) if existing.permissions().readonly() => {
                let kind = ErrorKind::Io(io::ErrorKind::PermissionDenied);
                return Err(Error::new(kind, "the file is read-only"));
            }
            _ => {}
        }

        let target = follow_links(path)?;
        let (written, file) = Temporary::file_in(parent_of(&target))?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        let mut out = BufWriter::with_capacity(1 << 18, file);
        write(&mut out)?;
        out.into_inner().map_err(io::IntoInnerError::into_error)?.sync_all()?;
        Ok(Self { path: path.into(), content: Content::File { written, target }, replaces: None })
    }

    /// Makes it an error to commit unless the path still holds the same.
    #[doc(hidden)]
    pub fn replacing(self, seen: Snapshot) -> Self {
        Self { replaces: Some(seen), ..self }
    }

    /// Puts the file in place, unless the one it was made from has changed meanwhile.
    pub fn commit(self) -> Result<()> {
        Self::commit_all(vec![self], Vec::new())
    }

    /// Puts files and folders in place, or none if it is known that one cannot be.
    pub fn commit_all(mut files: Vec<Self>, folders: Vec<Destination>) -> Result<()> {
        /// A turn holds a file open, so any more are taken one at a time.
        const MOST_TURNS: usize = 200;
        /// Turns are between processes, and this is between threads.
        static COMMITTING: Mutex<()> = Mutex::new(());
        // In one order for all, so that no two wait for each other.
        files.sort_by_cached_key(|file| crate::real_path(&file.path).ok());
        let _turns: Vec<_> = files.iter().take(MOST_TURNS).map(Self::turn).collect();
        let _alone = COMMITTING.lock().unwrap_or_else(PoisonError::into_inner);
        files.iter().try_for_each(Self::ensure_unchanged)?;
        folders.iter().try_for_each(Destination::ensure_unobstructed)?;
        uninterrupted(|| {
            folders.into_iter().try_for_each(Destination::commit)?;
            files.into_iter().enumerate().try_for_each(|(number, file)| {
                let turn = (number >= MOST_TURNS).then(|| file.turn());
                turn.iter().try_for_each(|_| file.ensure_unchanged())?;
                file.put_in_place()
            })
        })
    }

    fn turn(&self) -> Turn {
        Turn::take(&self.path, || ())
    }

    fn ensure_unchanged(&self) -> Result<()> {
        match &self.content {
            Content::Folder(edit) => edit.ensure_unchanged(),
            _ => self.replaces.iter().try_for_each(Snapshot::ensure_unchanged),
        }
    }

    fn put_in_place(self) -> Result<()> {
        let committed = match self.content {
            Content::File { written, target } => replace(written.path(), &target),
            Content::Folder(edit) => return edit.commit(),
            Content::Stream(bytes) => File::options()
                .write(true)
                .open(&self.path)
                .and_then(|mut stream| io::Write::write_all(&mut stream, &bytes)),
        };
        committed.within(self.path.display())
    }
}

impl Document {
    /// Writes it back to the file that it came from, if anything has changed.
    pub fn save(&self) -> Result<()> {
        let origin = self.origin.as_ref().ok_or_else(|| {
            Error::invalid(
                "it cannot be edited in place, because it is an extracted folder or has no file",
            )
            .suggest("edit its files, or write the result elsewhere with {option output}")
            .within(self.label())
        })?;
        match self.is_changed {
            true => self.stage(&origin.path, &WriteOptions::default())?.commit(),
            false => Ok(()),
        }
    }

    /// Writes it to a file, as the kind of archive that it is now.
    pub fn save_as(&self, path: impl AsRef<Path>, options: &WriteOptions) -> Result<()> {
        self.stage(path.as_ref(), options)?.commit()
    }

    /// Goes through a write that keeps nothing, and gives the file's size.
    pub fn measure(&self, options: &WriteOptions) -> Result<u64> {
        match self.path().map(|path| self.changes_in(path)).transpose()?.flatten() {
            Some(changes) => Ok(changes.incoming.iter().map(|(_, data)| data.len()).sum()),
            None => written_size(self.archive(), options).within(self.label()),
        }
    }

    /// Does all of [`save_as`](Self::save_as) but the last step, so that several files can be
    /// put in place together.
    pub fn stage(&self, path: &Path, options: &WriteOptions) -> Result<Staged> {
        self.ensure_may_be_saved_as(path)?;
        self.unresolved.settle(self, false)?;
        if let Some(changes) = self.changes_in(path)? {
            let edit = FolderEdit::stage(path, changes).within(path.display())?;
            return Ok(Staged {
                path: path.into(),
                content: Content::Folder(edit),
                replaces: None,
            });
        }
        let source = self.origin.as_ref().filter(|it| it.files.is_none()).map(|it| &it.data);
        let is_copy = !self.is_changed && options.level.is_none() && !options.compact;
        let mut options = options.clone();
        options.progress = self.dispatcher.progress().clone();
        options.progress.begin(self.archive().size());

        let written = Staged::write(path, |out| match source {
            Some(source) if is_copy => source.copy_to(out),
            _ => self.archive().container().write(self.archive(), out, &options),
        });
        self.ensure_source_unchanged()?;
        let mut staged = written?;
        let read = source.filter(|_| self.came_from(path)).cloned();
        staged.replaces = read.map(|data| Snapshot { path: path.into(), data: Some(data) });
        Ok(staged)
    }

    /// Makes it an error to save it over the file that it came from, for this reason.
    pub fn protect_source(&mut self, reason: &'static str) {
        self.source_protection = Some(reason);
    }

    /// Refuses the file that it came from, if that is [protected](Self::protect_source).
    pub fn ensure_may_be_saved_as(&self, path: &Path) -> Result<()> {
        match self.source_protection {
            Some(reason) if self.came_from(path) => Err(Error::lossy(reason)
                .advise("the output must name another file")
                .within(path.display())),
            _ => Ok(()),
        }
    }

    /// What saving it there would do, if `path` is the plain folder that it came from.
    #[doc(hidden)]
    pub fn pending_files_in(&self, path: &Path) -> Result<Option<Vec<PendingFile>>> {
        let Some(FolderChanges { outgoing, incoming }) = self.changes_in(path)? else {
            return Ok(None);
        };
        let written: HashSet<_> = incoming.iter().map(|(path, _)| path.clone()).collect();
        let gone = outgoing.into_iter().filter(|(path, _)| !written.contains(path));
        let files = gone.map(|(path, _)| (path, None));
        let files = files.chain(incoming.into_iter().map(|(path, data)| (path, Some(data))));
        files.map(|(path, data)| Ok((path::absolute(path)?, data))).collect::<Result<_>>().map(Some)
    }

    fn changes_in(&self, path: &Path) -> Result<Option<FolderChanges>> {
        let (new, excluded) = (&self.archive().lumps, &self.dispatcher.exclusions);
        let old = self.folder_files().filter(|_| self.is_folder_at(path));
        old.map(|old| FolderChanges::of(path, old, new, excluded))
            .transpose()
            .within(path.display())
    }

    /// The files that it had when it was read, if it was read from a plain folder.
    fn folder_files(&self) -> Option<&[Lump]> {
        Some(&self.origin.as_ref()?.files.as_ref()?.0.lumps)
    }

    pub(crate) fn is_folder_at(&self, path: &Path) -> bool {
        !self.archive().capabilities().keeps_order
            && self.folder_files().is_some()
            && self.came_from(path)
    }

    fn came_from(&self, path: &Path) -> bool {
        self.path().is_some_and(|origin| is_same_path(origin, path))
    }
}
