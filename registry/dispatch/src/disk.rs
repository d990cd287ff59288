//! Temporary files, and putting them in place on every system.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use tempfile::{Builder, TempDir, TempPath};

#[cfg(windows)]
mod windows;

#[cfg(windows)]
pub(crate) use windows::{ensure_not_in_use, replace};

/// Renames a file or folder, over any file that has the new name.
#[cfg(not(windows))]
pub(crate) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    fs::rename(new, target)
}

/// Only Windows refuses to replace a file that is open.
#[cfg(not(windows))]
pub(crate) fn ensure_not_in_use(_: &Path) -> io::Result<()> {
    Ok(())
}

fn hidden() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".lumpkit-").suffix(".tmp");
    builder
}

/// A hidden file with the usual permissions and attributes, and not tempfile's private ones.
pub(crate) fn temporary_file_in(folder: &Path) -> io::Result<(File, TempPath)> {
    Ok(hidden().make_in(folder, |path| File::create_new(path))?.into_parts())
}

pub(crate) fn temporary_folder_in(folder: &Path) -> io::Result<TempDir> {
    hidden().tempdir_in(folder)
}

pub(crate) fn make_parent(path: &Path) -> io::Result<&Path> {
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
    let parent = parent.unwrap_or(Path::new("."));
    fs::create_dir_all(parent)?;
    Ok(parent)
}

/// Follows links to the file that they name, which need not exist yet.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    /// As many as Linux follows.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path.set_file_name(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links lead in a circle"))
}

/// Whether two paths lead to one existing file, however they are spelt.
pub(crate) fn is_same_path(one: &Path, other: &Path) -> bool {
    match (fs::canonicalize(one), fs::canonicalize(other)) {
        (Ok(one), Ok(other)) => one == other,
        // Some of Windows' RAM disks and shared folders give no canonical path.
        _ => one == other && one.exists(),
    }
}
