//! Finds the files that tests read.
//!
//! Tests on other people's files are `#[ignore]`d. When they are asked for and the files are
//! absent, these functions panic, so that no test passes for want of input.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// A path below `testdata/`.
pub fn testdata(path: &str) -> PathBuf {
    existing(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata").join(path))
}

/// A path below the corpus of real files, which `LUMPKIT_CORPUS` names.
pub fn corpus(path: &str) -> PathBuf {
    existing(from_variable("LUMPKIT_CORPUS").join(path))
}

/// One of the free IWADs, from the folder that `DOOMWADDIR` names.
pub fn iwad(name: &str) -> PathBuf {
    existing(from_variable("DOOMWADDIR").join(name))
}

/// All three free IWADs.
pub fn iwads() -> [PathBuf; 3] {
    ["freedoom1.wad", "freedoom2.wad", "freedm.wad"].map(iwad)
}

/// A data file of the game Asylum, from `ASYLUM_DATA` or where Debian's `asylum-data` puts it.
pub fn asylum(path: &str) -> PathBuf {
    let folder = env::var_os("ASYLUM_DATA").unwrap_or_else(|| "/usr/share/games/asylum".into());
    existing(Path::new(&folder).join(path))
}

/// A Python that has the packages of `.ci/requirements.txt`, which `LUMPKIT_PYTHON` names.
pub fn python() -> PathBuf {
    existing(from_variable("LUMPKIT_PYTHON"))
}

/// GZDoom 4.14, which `LUMPKIT_GZDOOM` names. No package has it, so CI runs no test that needs it.
pub fn gzdoom() -> PathBuf {
    existing(from_variable("LUMPKIT_GZDOOM"))
}

/// lumpkit as built for Windows, which `LUMPKIT_EXE` names.
pub fn windows_program() -> PathBuf {
    existing(from_variable("LUMPKIT_EXE"))
}

/// The files of a folder, sorted. There is at least one.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|e| panic!("{}: {e}", folder.display()));
    let paths = entries.map(|entry| entry.expect("the folder can be listed").path());
    let mut files: Vec<_> = paths.filter(|path| path.is_file()).collect();
    assert!(!files.is_empty(), "{} has no files", folder.display());
    files.sort();
    files
}

fn from_variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("this test needs {name} to be set")).into()
}

fn existing(path: PathBuf) -> PathBuf {
    assert!(path.exists(), "this test needs {}", path.display());
    path
}
