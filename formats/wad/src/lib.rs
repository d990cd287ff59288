//! The WAD container: IWAD and PWAD files, read and written without losing a byte.
//!
//! ```
//! use lumpkit_core::{Archive, Container, Limits, Lump};
//! use lumpkit_wad::Wad;
//!
//! let bytes = Archive::with_lumps(&Wad, vec![Lump::new("README", "hello")]).to_bytes()?;
//! let archive = Wad.read(&bytes.clone().into(), &Limits::default())?;
//! assert!(archive.lumps[0].name.is("readme"));
//! assert_eq!(archive.to_bytes()?, bytes);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod admit;
mod directory;
mod layout;
mod load;
mod maps;
mod markers;
mod read;
mod survey;
mod write;

use lumpkit_core::{
    Archive, Candidate, Claim, Confidence, Container, Data, Error, Format, FormatInfo, Limits,
    Lump, Name, Naming, Outline, Place, Registry, Result, Role, ShortName, Sink, WriteOptions,
    load::{Setup, Visible},
};

/// Registers the WAD container.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_container(&Wad)
}

/// The WAD container.
#[derive(Debug, Clone, Copy)]
pub struct Wad;

impl Wad {
    /// Makes an archive be written as an IWAD, a whole game, instead of a PWAD.
    pub fn mark_as_iwad(archive: &mut Archive) {
        archive.properties.set(key::IWAD, true);
    }
}

/// The keys of the properties that record a WAD's layout.
mod key {
    /// Archive: the signature is `IWAD`.
    pub(crate) const IWAD: &str = "iwad";
    /// Archive: the numbers of the header and the directory have their high byte first.
    pub(crate) const BIG_ENDIAN: &str = "big_endian";
    /// Archive: lumps and the directory start at multiples of this.
    pub(crate) const ALIGN: &str = "align";
    /// Archive: the bytes that pad to that, where they are not zeros.
    pub(crate) const FILLER: &str = "filler";
    /// Archive: the bytes after everything else.
    pub(crate) const TRAILING: &str = "trailing";
    /// Archive: unused bytes after the header.
    pub(crate) const AFTER_HEADER: &str = "after_header";
    /// Archive: unused bytes after the directory.
    pub(crate) const AFTER_DIRECTORY: &str = "after_directory";
    /// Archive: where the directory was, in a file that is not stored in order.
    pub(crate) const DIRECTORY_AT: &str = "directory_at";
    /// Lump: where it was, in a file that is not stored in order.
    pub(crate) const AT: &str = "at";
    /// Lump: its size when it was there.
    pub(crate) const SIZE: &str = "size";
    /// Lump: unused bytes after it.
    pub(crate) const AFTER: &str = "after";
    /// Empty lump: its offset, where that is not the end of the lump before.
    pub(crate) const OFFSET: &str = "offset";
    /// Empty lump, or an archive with an empty directory: an offset to write as it is.
    pub(crate) const STRAY_OFFSET: &str = "stray_offset";
    /// Lump: the bytes of its name field after the NUL.
    pub(crate) const NAME_TAIL: &str = "name_tail";

    pub(crate) const ALL: &[&str] = &[
        IWAD,
        BIG_ENDIAN,
        ALIGN,
        FILLER,
        TRAILING,
        AFTER_HEADER,
        AFTER_DIRECTORY,
        DIRECTORY_AT,
        AT,
        SIZE,
        AFTER,
        OFFSET,
        STRAY_OFFSET,
        NAME_TAIL,
    ];
}

impl Format for Wad {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("wad", "WAD archive (IWAD or PWAD)")
            .with_extension("wad")
            .with_keys(key::ALL)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        // Text can begin with these letters too; the lump count's top byte is zero in a WAD.
        let signed = matches!(lump.head, [b'I' | b'P', b'W', b'A', b'D', ..]);
        let is_text =
            lump.head.len() > 4 && !lump.head.iter().any(|byte| matches!(byte, 0..9 | 0xF8..));
        Confidence::Signature.when(signed && !is_text, "begins with IWAD or PWAD")
    }
}

impl Container for Wad {
    fn extensions(&self) -> &'static [&'static str] {
        &["wad", "iwad", "gwa"]
    }

    fn naming(&self) -> Naming {
        Naming::Short
    }

    fn read(&self, data: &Data, limits: &Limits) -> Result<Archive> {
        read::read(data, limits)
    }

    fn skim(&self, data: &Data, limits: &Limits) -> Result<Archive> {
        Ok(read::skim(data, limits)?.0)
    }

    fn salvage(&self, data: &Data, limits: &Limits) -> Result<(Archive, Vec<Error>)> {
        read::salvage(data, limits)
    }

    fn write(&self, archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
        write::write(archive, out, options)
    }

    fn outline(&self, lumps: &[Lump]) -> Outline {
        let mut outline = Outline::default();
        let place =
            |lump: &Lump| Place::new(ShortName::new(&lump.name), <_>::default(), Role::Content);
        outline.places = lumps.iter().map(place).collect();
        maps::find(lumps, &mut outline);
        markers::find(&mut outline);
        outline
    }

    fn load(&self, archive: &Archive, outline: &Outline, _: &str, setup: &Setup) -> Vec<Visible> {
        load::load(archive, outline, setup)
    }

    fn admit(&self, archive: &mut Archive, files: Vec<Lump>, limits: &Limits) -> Result<()> {
        admit::admit(archive, files, limits)
    }

    fn rename(&self, archive: &mut Archive, index: usize, name: Name) -> Result<()> {
        admit::rename(archive, index, name)
    }
}
