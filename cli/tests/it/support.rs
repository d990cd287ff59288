//! Runs the binary in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use lumpkit_core::{Archive, Container, Lump};
use lumpkit_dispatch::{Dispatcher, Document};
use tempfile::TempDir;

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_lumpkit");

pub(crate) struct Sandbox(TempDir);

pub(crate) struct Run {
    pub(crate) status: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Copies its files to a folder that stays, for looking into a failure.
    pub(crate) fn keep_copy(&self) -> PathBuf {
        let kept = TempDir::new().unwrap().keep();
        for file in lumpkit_testkit::files_in(self.0.path()) {
            fs::copy(&file, kept.join(file.file_name().unwrap())).unwrap();
        }
        kept
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn copy(&self, from: &Path, name: &str) {
        self.write(name, fs::read(from).unwrap());
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Writes an archive of these names and contents.
    pub(crate) fn archive(
        &self,
        name: &str,
        container: &'static dyn Container,
        lumps: &[(&str, &[u8])],
    ) {
        let lumps = lumps.iter().map(|&(name, bytes)| Lump::new(name, bytes)).collect();
        self.write(name, Archive::with_lumps(container, lumps).to_bytes().unwrap());
    }

    pub(crate) fn open(&self, name: &str) -> Document {
        Dispatcher::new(lumpkit_builtin::registry()).open(self.path(name)).unwrap()
    }

    /// An archive's names and contents, in order.
    pub(crate) fn lumps(&self, name: &str) -> Vec<(Vec<u8>, Vec<u8>)> {
        let document = self.open(name);
        document
            .entries()
            .map(|entry| (entry.name().as_bytes().into(), entry.read().unwrap().into()))
            .collect()
    }

    /// An archive's names, separated by spaces.
    pub(crate) fn names(&self, name: &str) -> String {
        self.open(name)
            .entries()
            .map(|entry| entry.name().to_string())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Writes a WAD of lumps that each hold their name and a mark. Markers are empty.
    pub(crate) fn wad(&self, name: &str, mark: &str, names: &str) {
        let lump = |name: &str| match name.ends_with("_START")
            || name.ends_with("_END")
            || name.starts_with("MAP0")
        {
            true => Lump::empty(name),
            false => Lump::new(name, format!("{name}{mark}").as_str()),
        };
        let lumps = names.split(' ').map(lump).collect();
        self.write(name, Archive::with_lumps(&lumpkit_wad::Wad, lumps).to_bytes().unwrap());
    }

    /// A sandbox that holds `demo.wad`.
    pub(crate) fn with_demo() -> Self {
        let sandbox = Self::new();
        sandbox.copy(&lumpkit_testkit::testdata("demo.wad"), "demo.wad");
        sandbox
    }

    /// A sandbox that holds `s.wad`, with a lump of every format.
    pub(crate) fn with_samples() -> Self {
        let sandbox = Self::new();
        sandbox.copy(&lumpkit_testkit::testdata("samples.wad"), "s.wad");
        sandbox
    }

    /// Changes the first place in a text file that has `old`.
    #[track_caller]
    pub(crate) fn edit(&self, name: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(name)).unwrap();
        assert!(text.contains(old), "{name} has no `{old}`");
        self.write(name, text.replacen(old, new, 1));
    }

    /// The names in its own folder, separated by spaces.
    pub(crate) fn files(&self) -> String {
        let names = fs::read_dir(&self.0).unwrap().map(|it| it.unwrap().file_name());
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names.join(" ")
    }

    /// Runs arguments that are separated by spaces.
    pub(crate) fn run(&self, arguments: &str) -> Run {
        let output =
            Command::new(BINARY).args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let status = output.status.code().unwrap_or_else(|| panic!("`{arguments}` was killed"));
        Run { status, stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// Runs a command that must end with this status.
    #[track_caller]
    pub(crate) fn expect(&self, status: i32, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.status, status, "`{arguments}`:\n{}{}", run.stdout, run.stderr);
        run
    }

    /// Runs a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> Run {
        self.expect(0, arguments)
    }

    /// Runs a command that must fail, with a message that holds this text.
    #[track_caller]
    pub(crate) fn fails(&self, arguments: &str, message: &str) {
        let run = self.expect(2, arguments);
        assert!(run.stderr.contains(message), "`{arguments}` said: {}", run.stderr);
    }
}
