//! The disk as a script sees it: with what it has saved, though nothing is written yet.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{self, Path, PathBuf},
};

use indexmap::IndexMap;
use lumpkit_core::{Data, Error, Result, ResultExt};

use crate::Setting;

pub(crate) struct Files<'s> {
    folder: &'s Path,
    /// By absolute path. `None` is for a file that is gone.
    changed: BTreeMap<PathBuf, Option<Data>>,
    /// By absolute path, what the script has saved and how it spelt the path.
    saved: IndexMap<PathBuf, (PathBuf, Data)>,
}

/// A file or folder in a folder.
pub(crate) struct Child {
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
}

impl<'s> Files<'s> {
    pub(crate) fn new(setting: &Setting<'s>) -> Self {
        let changed = setting.pending.iter().cloned().collect();
        Self { folder: setting.folder, changed, saved: IndexMap::new() }
    }

    fn absolute(&self, path: &Path) -> Result<PathBuf> {
        path::absolute(self.folder.join(path)).within(path.display())
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Data> {
        match self.changed.get(&self.absolute(path)?) {
            Some(Some(data)) => Ok(data.clone()),
            Some(None) => {
                Err(Error::from(io::Error::from(io::ErrorKind::NotFound)).within(path.display()))
            }
            None => Data::open(self.folder.join(path))?.load(),
        }
    }

    pub(crate) fn save(&mut self, path: &Path, data: Data) -> Result<()> {
        let absolute = self.absolute(path)?;
        self.changed.insert(absolute.clone(), Some(data.clone()));
        self.saved.insert(absolute, (self.folder.join(path), data));
        Ok(())
    }

    /// Its files and then its folders, each in the order of their names, with capitals first.
    pub(crate) fn children(&self, folder: &Path) -> Result<Vec<Child>> {
        let (root, mut found) = (self.absolute(folder)?, BTreeMap::new());
        let below = self.changed.range(root.clone()..).take_while(|(it, _)| it.starts_with(&root));
        match fs::read_dir(&root) {
            Err(_) if below.clone().next().is_some() => {}
            listing => {
                for child in listing.within(folder.display())? {
                    let child = child.within(folder.display())?;
                    found.insert(child.file_name(), child.path().is_dir());
                }
            }
        }
        for (path, data) in below {
            let mut parts = path.iter().skip(root.iter().count());
            match (parts.next(), parts.next(), data) {
                (Some(name), deeper, Some(_)) => _ = found.insert(name.into(), deeper.is_some()),
                (Some(name), None, None) => _ = found.remove(name),
                _ => {}
            }
        }
        let child = |(name, is_folder)| Child { path: folder.join(name), is_folder };
        let mut children = Vec::from_iter(found.into_iter().map(child));
        children.sort_by_key(|child| child.is_folder);
        Ok(children)
    }

    pub(crate) fn into_saved(self) -> IndexMap<PathBuf, Data> {
        self.saved.into_values().collect()
    }
}
