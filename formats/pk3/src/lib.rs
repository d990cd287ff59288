//! The PK3 container: zip files whose folders are namespaces.
//!
//! The directory is read and written here, because a PK3 can repeat a path and an edit must copy
//! the other entries as they are. The `zip` crate unpacks the rarer compression methods.
//!
//! ```
//! use lumpkit_core::{Archive, Container, Limits, Lump, Namespace};
//! use lumpkit_pk3::Pk3;
//!
//! let bytes = Archive::with_lumps(&Pk3, vec![Lump::new("sprites/vile^1.png", "")]).to_bytes()?;
//! let place = Pk3.read(&bytes.into(), &Limits::default())?.outline().places[0];
//! assert_eq!((place.namespace, place.name.as_bytes()), (Namespace::Sprites, &b"VILE\\1"[..]));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod compress;
mod entry;
mod read;
mod records;
mod salvage;
mod unpack;
mod write;

use lumpkit_core::{
    Archive, Candidate, Claim, Confidence, Container, Data, Error, Format, FormatInfo, Limits,
    Lump, Name, Naming, Outline, Registry, Result, Sink, WriteOptions, paths,
};

/// Registers the PK3 container.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_container(&Pk3)
}

/// The PK3 container.
#[derive(Debug, Clone, Copy)]
pub struct Pk3;

/// The keys of the properties that record what a zip holds besides names and content.
mod key {
    /// Archive: the bytes before the first entry.
    pub(crate) const PREFIX: &str = "prefix";
    /// Archive: offsets count from the end of the prefix.
    pub(crate) const OFFSETS_SKIP_PREFIX: &str = "offsets_skip_prefix";
    /// Archive: the bytes after the end record.
    pub(crate) const TRAILING: &str = "trailing";
    /// Archive or lump: its comment.
    pub(crate) const COMMENT: &str = "comment";
    /// Lump: its MS-DOS date and time, where that is not the start of 1980.
    pub(crate) const TIME: &str = "time";
    /// Lump: its Unix mode, where that is not the usual one.
    pub(crate) const MODE: &str = "mode";
    /// Lump: it is not compressed.
    pub(crate) const STORED: &str = "stored";

    pub(crate) const ALL: &[&str] =
        &[PREFIX, OFFSETS_SKIP_PREFIX, TRAILING, COMMENT, TIME, MODE, STORED];
}

impl Format for Pk3 {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("pk3", "PK3 or zip archive").with_extension("pk3").with_keys(key::ALL)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let signed = matches!(lump.head, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..]);
        Confidence::Signature.when(signed, "begins with a zip record")
    }
}

impl Container for Pk3 {
    fn extensions(&self) -> &'static [&'static str] {
        &["pk3", "zip", "ipk3", "pke"]
    }

    fn naming(&self) -> Naming {
        Naming::Paths
    }

    fn is_embedded_in(&self, data: &Data) -> Result<bool> {
        Ok(read::find_directory(data)?.is_some())
    }

    fn read(&self, data: &Data, limits: &Limits) -> Result<Archive> {
        read::read(data, limits)
    }

    fn salvage(&self, data: &Data, limits: &Limits) -> Result<(Archive, Vec<Error>)> {
        salvage::salvage(data, limits)
    }

    fn write(&self, archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
        write::write(archive, out, options)
    }

    fn outline(&self, lumps: &[Lump]) -> Outline {
        paths::outline(lumps)
    }

    fn admit(&self, archive: &mut Archive, files: Vec<Lump>, _limits: &Limits) -> Result<()> {
        paths::admit(archive, files)
    }

    fn rename(&self, archive: &mut Archive, index: usize, name: Name) -> Result<()> {
        paths::rename(archive, index, &name)
    }
}
