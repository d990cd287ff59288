//! The PK7 container: 7z files whose folders are namespaces.
//!
//! ```
//! use lumpkit_core::{Archive, Container, Limits, Lump};
//! use lumpkit_pk7::Pk7;
//!
//! let bytes = Archive::with_lumps(&Pk7, vec![Lump::new("music/title.txt", "la")]).to_bytes()?;
//! let archive = Pk7.read(&bytes.into(), &Limits::default())?;
//! assert_eq!(*archive.lumps[0].data.bytes()?, *b"la");
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod block;
mod read;
mod write;

use lumpkit_core::{
    Archive, Candidate, Claim, Confidence, Container, Data, Format, FormatInfo, Limits, Lump, Name,
    Naming, Outline, Registry, Result, Sink, WriteOptions, paths,
};

/// Registers the PK7 container.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_container(&Pk7)
}

/// The PK7 container.
#[derive(Debug, Clone, Copy)]
pub struct Pk7;

impl Format for Pk7 {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("pk7", "PK7 or 7z archive").with_extension("pk7")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        Confidence::Signature
            .when(lump.head.starts_with(b"7z\xBC\xAF\x27\x1C"), "begins as 7z does")
    }
}

impl Container for Pk7 {
    fn extensions(&self) -> &'static [&'static str] {
        &["pk7", "7z", "ipk7"]
    }

    fn naming(&self) -> Naming {
        Naming::Paths
    }

    fn read(&self, data: &Data, limits: &Limits) -> Result<Archive> {
        Ok(Archive::with_lumps(&Pk7, read::lumps(data, limits)?))
    }

    fn write(&self, archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
        write::write(&archive.lumps, out, options)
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
