//! Replacing a file on Windows, where an open file resists it.

use std::{
    fs::{self, File},
    io,
    os::windows::fs::OpenOptionsExt,
    path::Path,
    thread,
    time::Duration,
};

use tempfile::Builder;

const ERROR_ACCESS_DENIED: i32 = 5;
const ERROR_SHARING_VIOLATION: i32 = 32;
/// The access right that renaming a file needs.
const DELETE: u32 = 0x1_0000;

/// A virus scanner or an indexer holds a new file for a moment.
const WAITS_IN_MILLISECONDS: [u64; 5] = [10, 40, 100, 250, 600];

/// Renames a file or folder, over any file that has the new name.
pub(crate) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    patiently(|| match fs::rename(new, target) {
        Err(error) if is_refusal(&error) && target.is_file() => replace_in_two_steps(new, target),
        result => result,
    })
}

/// Fails if [`replace`] would, because another program has the file open.
pub(crate) fn ensure_not_in_use(target: &Path) -> io::Result<()> {
    patiently(|| File::options().access_mode(DELETE).open(target).map(drop))
}

/// An archive that is edited in place is still open, for its lumps are read when they are needed.
/// NTFS lets a new file take its name all the same. FAT, some shared folders and Wine only let
/// it be renamed. Its new name is a visible one, in case the power fails between the two steps.
fn replace_in_two_steps(new: &Path, target: &Path) -> io::Result<()> {
    let mut prefix = target.file_name().unwrap_or_default().to_owned();
    prefix.push(".");
    let folder = super::parent_of(target);
    let mut builder = Builder::new();
    builder.prefix(&prefix).suffix(".old");
    let mut old = builder.make_in(folder, |aside| fs::rename(target, aside))?.into_temp_path();
    fs::rename(new, target).inspect_err(|_| {
        // If the old file cannot go back, it must stay where it is.
        old.disable_cleanup(true);
        let _ = fs::rename(&old, target);
    })
}

fn patiently(attempt: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let mut waits = WAITS_IN_MILLISECONDS.into_iter();
    loop {
        let Err(error) = attempt() else { return Ok(()) };
        match waits.next().filter(|_| is_refusal(&error)) {
            Some(wait) => thread::sleep(Duration::from_millis(wait)),
            None if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => {
                let message = "another program has the file open; close that, and try again";
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, message));
            }
            None => return Err(error),
        }
    }
}

fn is_refusal(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// Opens a file that no other process can open, and that goes when it is closed.
pub(super) fn try_lock(path: &Path) -> io::Result<File> {
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let open = || {
        let mut options = File::options();
        options.create(true).append(true).share_mode(0).custom_flags(DELETE_ON_CLOSE).open(path)
    };
    // Access is also denied for the instant in which the last holder's file is being removed.
    let mut waits = WAITS_IN_MILLISECONDS[..3].iter();
    loop {
        let error = match open() {
            Err(error) if is_refusal(&error) => error,
            opened => return opened,
        };
        match (error.raw_os_error(), waits.next()) {
            (Some(ERROR_SHARING_VIOLATION), _) => return Err(io::ErrorKind::WouldBlock.into()),
            (_, Some(&wait)) => thread::sleep(Duration::from_millis(wait)),
            (_, None) => return Err(error),
        }
    }
}
