use std::io::{Seek, Write};

use crate::{
    Archive, Data, Error, Format, Limits, Lump, Name, Outline, Progress, Result,
    load::{self, Setup, Visible},
};

/// A kind of archive file.
pub trait Container: Format {
    /// The file extensions that select it for writing, in lower case.
    fn extensions(&self) -> &'static [&'static str];

    /// How it names lumps.
    fn naming(&self) -> Naming;

    /// What it can hold. By default that follows from its [naming](Self::naming).
    fn capabilities(&self) -> Capabilities {
        match self.naming() {
            Naming::Short => Capabilities::LIKE_WAD,
            Naming::Paths => Capabilities::LIKE_ZIP,
        }
    }

    /// The lumps that an engine sees, in the order that it loads them. `stem` is the name of the
    /// archive's file, without the extension.
    fn load(
        &self,
        archive: &Archive,
        outline: &Outline,
        stem: &str,
        setup: &Setup,
    ) -> Vec<Visible> {
        match self.capabilities().has_paths {
            true => load::of_paths(archive, stem, setup),
            false => load::of_outline(outline),
        }
    }

    /// Looks for an archive in data whose first bytes [`Format::detect`] did not claim.
    fn is_embedded_in(&self, _data: &Data) -> Result<bool> {
        Ok(false)
    }

    /// Reads the directory. Lump data stays unread.
    fn read(&self, data: &Data, limits: &Limits) -> Result<Archive>;

    /// [`read`](Self::read) for an archive that is only looked at. It may leave out the
    /// [properties](crate::Properties) that only an exact rewrite needs.
    fn skim(&self, data: &Data, limits: &Limits) -> Result<Archive> {
        self.read(data, limits)
    }

    /// Reads what is left of a damaged archive, and says what is lost.
    fn salvage(&self, data: &Data, limits: &Limits) -> Result<(Archive, Vec<Error>)> {
        Ok((self.read(data, limits)?, Vec::new()))
    }

    /// Writes an archive. The same lumps and options give the same bytes.
    fn write(&self, archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()>;

    /// Finds namespaces and maps, from the names alone.
    fn outline(&self, lumps: &[Lump]) -> Outline;

    /// Adds lumps that are named by PK3 folder convention, each where it belongs, with whatever
    /// markers that takes. Existing lumps stay.
    fn admit(&self, archive: &mut Archive, files: Vec<Lump>, limits: &Limits) -> Result<()>;

    /// Renames a lump, and any other whose name follows from it.
    fn rename(&self, archive: &mut Archive, index: usize, name: Name) -> Result<()>;
}

/// How a [`Container`] names lumps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// Bare names, with markers for namespaces and maps.
    Short,
    /// Paths, with folders for namespaces and nested archives for maps.
    Paths,
}

/// What a [`Container`] can hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// Its lumps have paths, and so it can have folders, filters and embedded archives. Engines
    /// then load them in the order of those paths, and otherwise as they are stored.
    pub has_paths: bool,
    /// Its lumps come back in the order that they were written in.
    pub keeps_order: bool,
    /// Classic engines read it, so a PNG or WAV is converted on its way in.
    pub is_for_classic_engines: bool,
    /// What is read and written again has the same bytes, and not only the same lumps.
    pub rewrites_exactly: bool,
}

impl Capabilities {
    /// Those of a WAD.
    pub const LIKE_WAD: Self = Self {
        has_paths: false,
        keeps_order: true,
        is_for_classic_engines: true,
        rewrites_exactly: true,
    };

    /// Those of a zip.
    pub const LIKE_ZIP: Self = Self {
        has_paths: true,
        keeps_order: true,
        is_for_classic_engines: false,
        rewrites_exactly: false,
    };
}

/// Where an archive is written.
pub trait Sink: Write + Seek {}

impl<T: Write + Seek> Sink for T {}

/// Choices for [`Container::write`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct WriteOptions {
    /// Compresses every entry anew at this level, from 0 (stored) to 12. Without it, entries
    /// that are already compressed are copied.
    pub level: Option<u8>,
    /// Drops dead space, and stores equal lumps once where the container can.
    pub compact: bool,
    /// Counts the lumps' bytes as they are written.
    pub progress: Progress,
}
