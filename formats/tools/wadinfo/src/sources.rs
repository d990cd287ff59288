//! Finds the file of an entry, in any letter case.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use lumpkit_core::{Data, Error, Limit, Limits, Result, ResultExt, text::Printable};

/// The files of one folder.
pub(crate) struct Folder {
    path: PathBuf,
    /// By [`key`].
    files: HashMap<Vec<u8>, PathBuf>,
}

/// A file that was found.
pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    pub(crate) extension: &'static str,
}

/// A name as DeuTex spells it on disk.
fn key(name: &[u8]) -> Vec<u8> {
    name.iter().map(|&byte| if byte == b'\\' { b'^' } else { byte.to_ascii_lowercase() }).collect()
}

impl Folder {
    pub(crate) fn list(path: &Path) -> Result<Self> {
        let listed = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let names = fs::read_dir(listed).and_then(|files| {
            files.map(|file| Ok(file?.file_name())).collect::<io::Result<Vec<_>>>()
        });
        let mut names = names.within(listed.display())?;
        // Of names that differ only in case, the lower-case one comes last and wins.
        names.sort();
        let files = names.iter().map(|name| (key(name.as_encoded_bytes()), path.join(name)));
        Ok(Self { path: path.into(), files: files.collect() })
    }

    /// A folder in this one, which is empty if it does not exist.
    pub(crate) fn enter(&self, name: &str) -> Result<Self> {
        match self.files.get(name.as_bytes()) {
            Some(path) => Self::list(path),
            None => Ok(Self { path: self.path.join(name), files: HashMap::new() }),
        }
    }

    pub(crate) fn find(&self, stem: &[u8], extensions: &[&'static str]) -> Result<Source<'_>> {
        // DeuTex reads only eight characters of a stem.
        let found = [&stem[..stem.len().min(8)], stem].into_iter().find_map(|stem| {
            extensions.iter().find_map(|&extension| {
                let path = self.files.get(&key(&[stem, b".", extension.as_bytes()].concat()))?;
                Some(Source { path, extension })
            })
        });
        found.ok_or_else(|| {
            let path = self.path.join(Printable(key(stem)).to_string());
            let extensions = extensions.join(" or .");
            Error::invalid(format_args!("there is no {}.{extensions}", path.display()))
        })
    }
}

impl Source<'_> {
    /// Its content, which is read when the WAD is written.
    pub(crate) fn data(&self) -> Result<Data> {
        let metadata = fs::metadata(self.path)?;
        if !metadata.is_file() {
            return Err(Error::invalid("this is not a file"));
        }
        Ok(Data::at_path(self.path.into(), &metadata))
    }

    pub(crate) fn read(&self, limits: &Limits) -> Result<Vec<u8>> {
        let data = self.data()?;
        limits.check(Limit::LumpSize, data.len())?;
        Ok(data.bytes()?.into_owned())
    }
}
