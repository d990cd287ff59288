//! Lets processes that write one path take turns.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, Weak},
    thread,
    time::Duration,
};

use super::{Temporary, parent_of, real_path};

const PAUSE: Duration = Duration::from_millis(5);
/// How many pauses go by before the user is told.
const QUIET_PAUSES: usize = 400;

/// The locks that this process has, by their files.
static HELD: Mutex<BTreeMap<PathBuf, Weak<Lock>>> = Mutex::new(BTreeMap::new());

/// The right to write a path. Until it is dropped, other processes that want it wait.
///
/// Every save takes one for its last step. Take it before reading a file that is to be edited,
/// and another process's edit cannot make that save fail.
#[derive(Debug)]
#[must_use = "the turn ends when it is dropped"]
pub struct Turn {
    _lock: Option<Arc<Lock>>,
}

/// A hidden file beside the path. The system frees it if the process is killed.
#[derive(Debug)]
struct Lock {
    // In this order, so that the name is gone before the next process gets the lock.
    _name: Temporary,
    _file: File,
}

impl Turn {
    /// Waits for the turn, and calls `on_long_wait` if that takes seconds.
    ///
    /// Where no lock can be made, as in a read-only folder, it does not wait.
    pub fn take(path: &Path, on_long_wait: impl FnOnce()) -> Self {
        let is_stream = path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let lock = real_path(path).ok().filter(|_| !is_stream).and_then(|real| {
            let name = real.file_name()?.to_string_lossy().to_lowercase();
            let name = format!(".lumpkit-{:08x}.lock", crc32fast::hash(name.as_bytes()));
            wait_for(&real.with_file_name(name), on_long_wait)
        });
        Self { _lock: lock }
    }
}

fn wait_for(path: &Path, on_long_wait: impl FnOnce()) -> Option<Arc<Lock>> {
    let mut on_long_wait = Some(on_long_wait);
    for pauses in 0.. {
        let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
        held.retain(|_, lock| lock.strong_count() > 0);
        if let Some(own) = held.get(path).and_then(Weak::upgrade) {
            return Some(own);
        }
        match Temporary::made_in(parent_of(path), || Ok((path.into(), try_lock(path)?))) {
            Ok((_name, _file)) => {
                let lock = Arc::new(Lock { _name, _file });
                held.insert(path.into(), Arc::downgrade(&lock));
                return Some(lock);
            }
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => drop(held),
            Err(_) => break,
        }
        on_long_wait.take_if(|_| pauses == QUIET_PAUSES).into_iter().for_each(|tell| tell());
        thread::sleep(PAUSE);
    }
    None
}

#[cfg(unix)]
fn try_lock(path: &Path) -> io::Result<File> {
    use std::{fs, os::unix::fs::MetadataExt};
    if path.is_symlink() {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    let file = File::options().create(true).append(true).open(path)?;
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => return Err(io::ErrorKind::WouldBlock.into()),
        // A drive that has no locks still gets its file removed.
        Ok(()) | Err(fs::TryLockError::Error(_)) => {}
    }
    // Its last holder may have removed it since it was opened.
    let locked = file.metadata()?.ino();
    match path.metadata().is_ok_and(|named| named.ino() == locked) {
        true => Ok(file),
        false => Err(io::ErrorKind::WouldBlock.into()),
    }
}

#[cfg(windows)]
use super::windows::try_lock;
