//! Temporary files, and putting them in place on every system.

mod temporary;
mod turn;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub use temporary::abandon_writes;
pub(crate) use temporary::{Temporary, uninterrupted};
pub use turn::Turn;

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

/// The folder that a path is in.
pub(crate) fn parent_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn make_parent(path: &Path) -> io::Result<()> {
    fs::create_dir_all(parent_of(path))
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

/// One spelling for all the paths that lead to a file, which need not exist yet.
#[doc(hidden)]
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(follow_links(path)?)?;
    let real = |known: &Path| {
        let mut real = fs::canonicalize(known).ok()?;
        real.extend(path.strip_prefix(known).ok()?);
        Some(real)
    };
    Ok(path.ancestors().find_map(real).unwrap_or_else(|| path.clone()))
}

/// Whether two paths lead to one existing file, however they are spelt.
pub(crate) fn is_same_path(one: &Path, other: &Path) -> bool {
    match (fs::canonicalize(one), fs::canonicalize(other)) {
        (Ok(one), Ok(other)) => one == other,
        // Some of Windows' RAM disks and shared folders give no canonical path.
        _ => one == other && one.exists(),
    }
}
