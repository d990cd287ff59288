//! Files that are in no archive, held as one so that every command can treat them alike.

use std::path::Path;

use lumpkit_core::{
    Archive, Candidate, Claim, Container, Data, Error, Format, FormatInfo, Limits, Lump, Name,
    Namespace, Naming, Outline, Place, Result, Role, ShortName, Sink, WriteOptions,
};

pub(crate) struct Loose;

const ID: &str = "loose";

pub(crate) fn of_file(path: &Path, data: Data) -> Archive {
    Archive::with_lumps(&Loose, vec![Lump::new(file_name(path), data)])
}

pub(crate) fn file_name(path: &Path) -> Name {
    path.file_name().unwrap_or_default().as_encoded_bytes().into()
}

pub(crate) fn is_loose(archive: &Archive) -> bool {
    archive.container().info().id == ID
}

fn not_an_archive() -> Error {
    Error::invalid("this is a loose file, and an archive is needed")
}

impl Format for Loose {
    fn info(&self) -> FormatInfo {
        FormatInfo::new(ID, "A file in no archive")
    }

    fn detect(&self, _: &Candidate<'_>) -> Option<Claim> {
        None
    }
}

impl Container for Loose {
    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn naming(&self) -> Naming {
        Naming::Paths
    }

    fn read(&self, _: &Data, _: &Limits) -> Result<Archive> {
        Err(not_an_archive())
    }

    fn write(&self, archive: &Archive, out: &mut dyn Sink, _: &WriteOptions) -> Result<()> {
        match &archive.lumps[..] {
            [file] => file.data.copy_to(out),
            _ => Err(not_an_archive()),
        }
    }

    fn outline(&self, files: &[Lump]) -> Outline {
        let place = |Lump { name, .. }: &Lump| {
            Place::new(ShortName::of_path(name), Namespace::of_path(name), Role::Content)
        };
        let mut outline = Outline::default();
        outline.places = files.iter().map(place).collect();
        outline
    }

    fn admit(&self, _: &mut Archive, _: Vec<Lump>, _: &Limits) -> Result<()> {
        Err(not_an_archive())
    }

    fn rename(&self, _: &mut Archive, _: usize, _: Name) -> Result<()> {
        Err(not_an_archive())
    }
}
