//! What one run of a script has loaded, and what it wants written.

use std::path::{self, Path, PathBuf};

use indexmap::IndexMap;
use lumpkit_core::{Data, Error, Result, WriteOptions};
use lumpkit_dispatch::{Destination, Dispatcher, Document, NewFile, PendingFile, Staged};

pub(crate) struct Session {
    pub(crate) dispatcher: Dispatcher,
    pub(crate) folder: PathBuf,
    /// By absolute path. A later save of a path takes the earlier one's place.
    outputs: IndexMap<PathBuf, Output>,
}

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

impl Session {
    pub(crate) fn new(dispatcher: &Dispatcher, folder: &Path) -> Self {
        Self { dispatcher: dispatcher.clone(), folder: folder.into(), outputs: IndexMap::new() }
    }

    pub(crate) fn resolve(&self, path: &str) -> PathBuf {
        self.folder.join(path)
    }

    pub(crate) fn write(
        &mut self,
        path: PathBuf,
        content: Content,
        position: rhai::Position,
    ) -> Result<()> {
        self.outputs.insert(path::absolute(&path)?, Output { path, content, position });
        Ok(())
    }

    /// What the script has written to a path, which it must see though the disk does not yet.
    pub(crate) fn written(&self, path: &Path) -> Option<&Content> {
        Some(&self.outputs.get(&path::absolute(path).ok()?)?.content)
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Document> {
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

    /// The files at or below a path that the script has written or removed.
    pub(crate) fn pending_below(&self, path: &Path) -> Result<Vec<PendingFile>> {
        let (root, mut files) = (path::absolute(path)?, Vec::new());
        let is_near = |it: &PathBuf| it.starts_with(&root) || root.starts_with(it);
        for (target, output) in self.outputs.iter().filter(|(target, _)| is_near(target)) {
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
            files.push(staged.map_err(|it| crate::at(Error::new(it.kind(), it), position))?);
        }
        folders.into_iter().try_for_each(Destination::commit)?;
        files.into_iter().try_for_each(Staged::commit)
    }
}
