//! What one run of a script has loaded, and what it wants written.

use std::{
    collections::{BTreeSet, HashMap},
    path::{self, Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use indexmap::IndexMap;
use lumpkit_core::{Data, Error, Result, ResultExt, WriteOptions, text};
use lumpkit_dispatch::{
    Destination, Dispatcher, Document, NewFile, PendingFile, Snapshot, Staged, real_path,
};

pub(crate) struct Session {
    pub(crate) dispatcher: Dispatcher,
    pub(crate) folder: PathBuf,
    /// By absolute path. A later save of a path takes the earlier one's place.
    outputs: IndexMap<PathBuf, Output>,
    /// The same paths, so that those in a folder are together.
    sorted: BTreeSet<PathBuf>,
    /// By real path, the path that a file was first written by, and how often it has been.
    writes: HashMap<PathBuf, (PathBuf, Version)>,
    /// By real path, what each file held when the script first asked.
    seen: Mutex<HashMap<PathBuf, Snapshot>>,
}

/// How many times the script has written a file.
pub(crate) type Version = usize;

struct Output {
    path: PathBuf,
    content: Content,
    position: rhai::Position,
}

pub(crate) enum Content {
    Archive(Box<Document>, WriteOptions),
    Bytes(Data),
    Folder(Destination),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    pub(crate) fn new(dispatcher: &Dispatcher, folder: &Path) -> Self {
        let (outputs, sorted, writes, seen) = Default::default();
        Self {
            dispatcher: dispatcher.clone(),
            folder: folder.into(),
            outputs,
            sorted,
            writes,
            seen,
        }
    }

    /// A file that has been written keeps the spelling that it was written by.
    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        self.respell(self.folder.join(path))
    }

    pub(crate) fn respell(&self, path: PathBuf) -> PathBuf {
        let real = (!self.writes.is_empty()).then(|| real_path(&path).ok()).flatten();
        real.and_then(|real| self.writes.get(&real)).map_or(path, |(first, _)| first.clone())
    }

    pub(crate) fn version(&self, path: &Path) -> Version {
        let writes = real_path(path).ok().and_then(|real| self.writes.get(&real));
        writes.map_or(0, |&(_, version)| version)
    }

    /// Has the script fail if it writes a file that another program has changed since now.
    pub(crate) fn watch(&self, path: &Path) {
        if let Ok(real) = real_path(path) {
            lock(&self.seen).entry(real).or_insert_with(|| Snapshot::of(path));
        }
    }

    pub(crate) fn write(
        &mut self,
        path: PathBuf,
        content: Content,
        position: rhai::Position,
    ) -> Result<()> {
        let (path, version) = self.writes.entry(real_path(&path)?).or_insert((path, 0));
        *version += 1;
        self.sorted.insert(path::absolute(&path)?);
        self.outputs
            .insert(path::absolute(&path)?, Output { path: path.clone(), content, position });
        Ok(())
    }

    /// What the script has written to a path, which it must see though the disk does not yet.
    pub(crate) fn written(&self, path: &Path) -> Option<&Content> {
        Some(&self.outputs.get(&path::absolute(path).ok()?)?.content)
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Document> {
        self.watch(path);
        match self.written(path) {
            Some(Content::Archive(document, _)) => Ok((**document).clone()),
            Some(Content::Bytes(data)) => self.dispatcher.open_data(path, data.clone()),
            _ => self.dispatcher_for(path)?.open_file_or_folder(path),
        }
    }

    /// One that reads a folder with what the script has written in it.
    pub(crate) fn dispatcher_for(&self, folder: &Path) -> Result<Dispatcher> {
        Ok(self.dispatcher.with_pending_files(self.pending_below(folder)?))
    }

    /// Every file that the script has written or removed.
    pub(crate) fn all_pending(&self) -> Result<Vec<PendingFile>> {
        let roots: BTreeSet<_> =
            self.sorted.iter().filter_map(|it| it.ancestors().last()).collect();
        let below = roots.into_iter().map(|root| self.pending_below(root));
        Ok(below.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The files at or below a path that the script has written or removed.
    pub(crate) fn pending_below(&self, path: &Path) -> Result<Vec<PendingFile>> {
        let (root, mut files) = (path::absolute(path)?, Vec::new());
        let below = self.sorted.range(root.clone()..).take_while(|it| it.starts_with(&root));
        let near = root.ancestors().skip(1).chain(below.map(PathBuf::as_path));
        let mut near: Vec<_> = near.filter_map(|it| self.outputs.get_full(it)).collect();
        near.sort_by_key(|&(order, ..)| order);
        for (_, target, output) in near {
            match &output.content {
                Content::Archive(document, _) => match document.pending_files_in(&output.path)? {
                    Some(changed) => files.extend(changed),
                    None => files.push((target.clone(), Some(document.to_bytes()?.into()))),
                },
                Content::Bytes(data) => files.push((target.clone(), Some(data.clone()))),
                Content::Folder(_) => {}
            }
        }
        files.retain(|(file, _)| file.starts_with(&root));
        Ok(files)
    }

    pub(crate) fn exists(&self, path: &Path) -> Result<bool> {
        self.watch(path);
        if self.written(path).is_some() {
            return Ok(true);
        }
        Ok(match self.pending_below(path)?.last() {
            Some((_, Some(_))) => true,
            Some((_, None)) => path.is_dir(),
            None => path.exists(),
        })
    }

    pub(crate) fn file(&self, path: &str) -> Result<NewFile> {
        let path = self.resolve(path);
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let own = path::absolute(&path)?;
        match self.pending_below(&path)?.into_iter().rfind(|(file, _)| *file == own) {
            Some((_, Some(data))) => Ok(NewFile::new(name, data)),
            Some((_, None)) => {
                Err(Error::not_found("the script has removed it").within(path.display()))
            }
            None => NewFile::open(&path),
        }
    }

    pub(crate) fn read_text(&self, path: &str) -> Result<String> {
        self.watch(&self.resolve(path));
        Ok(text::utf8(&self.file(path)?.data.bytes()?).within(path)?.into())
    }

    pub(crate) fn output_paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs.values().map(|output| &*output.path)
    }

    /// A folder's edit can reach a file that the script also writes by its own path.
    fn ensure_each_file_is_written_once(&self) -> Result<()> {
        for Output { path, content, position } in self.outputs.values() {
            let Content::Archive(document, _) = content else { continue };
            // Whatever else is wrong with the edit is reported when it is staged.
            let files = document.pending_files_in(path).ok().flatten().unwrap_or_default();
            if let Some(other) = files.iter().find_map(|(file, _)| self.outputs.get(file)) {
                let error = Error::invalid("the script writes it twice, once through its folder");
                return Err(crate::at(error.within(other.path.display()), *position));
            }
        }
        Ok(())
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.ensure_each_file_is_written_once()?;
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for Output { path, content, position } in self.outputs.into_values() {
            let staged = match content {
                Content::Archive(document, options) => document.stage(&path, &options),
                Content::Bytes(data) => Staged::write(&path, |out| data.copy_to(out)),
                Content::Folder(folder) => {
                    folders.push(folder);
                    continue;
                }
            };
            let staged = staged.map_err(|it| crate::at(Error::new(it.kind(), it), position))?;
            let seen = lock(&self.seen).remove(&real_path(&path)?);
            files.push(seen.into_iter().fold(staged, Staged::replacing));
        }
        Staged::commit_all(files, folders)
    }
}
