//! Hidden files and folders that are gone when the work is dropped or interrupted.

use std::{
    cell::Cell,
    collections::BTreeMap,
    fs::{self, File},
    io, mem,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError, RwLock},
};

use tempfile::Builder;

const PREFIX: &str = ".lumpkit-";

/// Each temporary path of the process, with the folders that were made for it, innermost first.
static LIVE: Mutex<BTreeMap<PathBuf, Vec<PathBuf>>> = Mutex::new(BTreeMap::new());
/// Shared by the steps that must not be cut short.
static GATE: RwLock<()> = RwLock::new(());

fn live() -> MutexGuard<'static, BTreeMap<PathBuf, Vec<PathBuf>>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does a step that [`abandon_writes`] waits for.
pub(crate) fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    thread_local!(static IS_INSIDE: Cell<bool> = const { Cell::new(false) });
    if IS_INSIDE.replace(true) {
        return step();
    }
    let _entered = GATE.read().unwrap_or_else(PoisonError::into_inner);
    let result = step();
    IS_INSIDE.set(false);
    result
}

/// Removes all that the process has written and not yet put in place, for when the user stops it.
///
/// Files that are being put in place get there first. Every later write waits for ever, so the
/// process must then exit.
pub fn abandon_writes() {
    mem::forget(GATE.write());
    let live = mem::take(&mut *live());
    live.keys().for_each(|path| remove(path));
    live.values().for_each(|folders| remove_if_empty(folders));
}

fn remove(path: &Path) {
    // It is gone already if it was put in place.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

fn remove_if_empty(folders: &[PathBuf]) {
    folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
}

/// A path that is removed on drop, as are the folders that were made for it and are then empty.
#[derive(Debug)]
pub(crate) struct Temporary(PathBuf);

impl Temporary {
    /// With the usual permissions and attributes, and not tempfile's private ones.
    pub(crate) fn file_in(folder: &Path) -> io::Result<(Self, File)> {
        Self::unique_in(folder, |path| File::create_new(path))
    }

    pub(crate) fn folder_in(folder: &Path) -> io::Result<Self> {
        Ok(Self::unique_in(folder, |path| fs::create_dir(path))?.0)
    }

    fn unique_in<T>(folder: &Path, make: fn(&Path) -> io::Result<T>) -> io::Result<(Self, T)> {
        Self::made_in(folder, || {
            let mut names = Builder::new();
            names.prefix(PREFIX).suffix(".tmp").disable_cleanup(true);
            let (made, path) = names.make_in(folder, make)?.into_parts();
            Ok((path.to_path_buf(), made))
        })
    }

    /// Takes charge of what `make` puts in a folder, which is made first if need be.
    pub(super) fn made_in<T>(
        folder: &Path,
        make: impl Fn() -> io::Result<(PathBuf, T)>,
    ) -> io::Result<(Self, T)> {
        let attempt = || {
            let is_missing = |it: &&Path| !it.as_os_str().is_empty() && !it.exists();
            let new: Vec<_> = folder.ancestors().take_while(is_missing).map(Into::into).collect();
            let made = fs::create_dir_all(folder).and_then(|()| make());
            let (path, made) = made.inspect_err(|_| remove_if_empty(&new))?;
            live().insert(path.clone(), new);
            Ok((Self(path), made))
        };
        uninterrupted(|| match attempt() {
            // Another process has just tidied the folder away.
            Err::<_, io::Error>(error) if error.kind() == io::ErrorKind::NotFound => attempt(),
            made => made,
        })
    }

    /// Whether a file's name is that of one of these, or of a lock.
    pub(crate) fn is_named(name: &[u8]) -> bool {
        name.starts_with(PREFIX.as_bytes())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn keep(self) -> PathBuf {
        live().remove(&self.0);
        self.0.clone()
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        uninterrupted(|| {
            let Some(folders) = live().remove(&self.0) else { return };
            remove(&self.0);
            remove_if_empty(&folders);
            // Another of ours that is still in them takes them over.
            let Some(top) = folders.last().cloned() else { return };
            if let Some((path, heir)) = live().range_mut(top.clone()..).next()
                && path.starts_with(top)
            {
                heir.extend(folders);
            }
        });
    }
}
