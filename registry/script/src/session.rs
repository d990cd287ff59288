//! What one run of a script has loaded, and what it wants written.

use std::path::{self, Path, PathBuf};

use indexmap::IndexMap;
use lumpkit_core::{Data, Error, Result, WriteOptions};
use lumpkit_dispatch::{Destination, Dispatcher, Document, NewFile, Staged};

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
            _ => self.dispatcher.open_file_or_folder(path),
        }
    }

    pub(crate) fn file(&self, path: &str) -> Result<NewFile> {
        let path = self.resolve(path);
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        match self.written(&path) {
            Some(Content::Archive(document, _)) => Ok(NewFile::new(name, document.to_bytes()?)),
            Some(Content::Bytes(data)) => Ok(NewFile::new(name, data.clone())),
            _ => NewFile::open(&path),
        }
    }

    pub(crate) fn output_paths(&self) -> impl Iterator<Item = &Path> {
        self.outputs.values().map(|output| &*output.path)
    }

    pub(crate) fn commit(self) -> Result<()> {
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
