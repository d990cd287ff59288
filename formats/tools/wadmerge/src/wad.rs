//! A WAD that a script is working on.

use std::path::PathBuf;

use lumpkit_core::{Archive, Container, Data, Error, Limit, Limits, Lump, Result, text::Printable};
use lumpkit_wad::Wad;

use crate::{command::Selection, names};

#[derive(Default)]
pub(crate) struct WorkingWad {
    lumps: Vec<Lump>,
    size: u64,
    pub(crate) is_iwad: bool,
    /// The file that it is kept in, which has it whether or not it is saved.
    pub(crate) file: Option<PathBuf>,
    limits: Limits,
}

/// A lump under a name that WadMerge allows.
pub(crate) fn lump(name: &str, data: impl Into<Data>) -> Lump {
    Lump::new(names::valid(name), data)
}

pub(crate) fn marker(name: &str) -> Lump {
    lump(name, Data::default())
}

impl WorkingWad {
    pub(crate) fn new(is_iwad: bool, file: Option<PathBuf>, limits: Limits) -> Self {
        Self { is_iwad, file, limits, ..Self::default() }
    }

    pub(crate) fn read(data: &Data, limits: Limits) -> Result<Self> {
        let archive = Wad.skim(data, &limits)?;
        let mut wad = Self::new(data.head(4)?.starts_with(b"IWAD"), None, limits);
        wad.append(
            archive.lumps.into_iter().map(|it| lump(&it.name.to_text(), it.data)).collect(),
        )?;
        Ok(wad)
    }

    pub(crate) fn to_data(&self) -> Result<Data> {
        let mut archive = Archive::with_lumps(&Wad, self.lumps.clone());
        if self.is_iwad {
            Wad::mark_as_iwad(&mut archive);
        }
        Ok(archive.to_bytes()?.into())
    }

    pub(crate) fn lumps(&self) -> &[Lump] {
        &self.lumps
    }

    /// WadMerge takes the first lump of a name, where engines take the last.
    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.lumps.iter().position(|lump| lump.name.is(name))
    }

    pub(crate) fn data(&self, name: &str) -> Option<&Data> {
        Some(&self.lumps[self.position(name)?].data)
    }

    pub(crate) fn clear(&mut self) {
        (self.lumps, self.size) = (Vec::new(), 0);
    }

    pub(crate) fn append(&mut self, lumps: Vec<Lump>) -> Result<()> {
        self.insert(self.lumps.len(), lumps)
    }

    pub(crate) fn insert(&mut self, at: usize, lumps: Vec<Lump>) -> Result<()> {
        self.size += lumps.iter().map(|lump| lump.data.len()).sum::<u64>();
        self.limits.check(Limit::Size, self.size)?;
        self.limits.check(Limit::Lumps, (self.lumps.len() + lumps.len()) as u64)?;
        self.lumps.splice(at..at, lumps);
        Ok(())
    }

    /// Takes the first lump of its name away, and puts it at the end.
    pub(crate) fn renew(&mut self, lump: Lump) -> Result<()> {
        if let Some(old) = self.position(&lump.name.to_text()) {
            self.size -= self.lumps.remove(old).data.len();
        }
        self.append(vec![lump])
    }

    /// Adds the two markers of a namespace, and gives the place between them.
    pub(crate) fn add_namespace(&mut self, name: &str) -> Result<usize> {
        self.append(vec![marker(&format!("{name}_START")), marker(&format!("{name}_END"))])?;
        Ok(self.lumps.len() - 1)
    }

    /// Copies of some of its lumps, under their new names.
    pub(crate) fn select(&self, selection: &Selection) -> Result<Vec<Lump>> {
        let find = |name: &str| {
            let missing = || Error::invalid(format_args!("it has no `{}`", Printable(name)));
            self.position(name).ok_or_else(missing)
        };
        match selection {
            Selection::All => Ok(self.lumps.clone()),
            Selection::Entry { new, old } => {
                Ok(vec![lump(new, self.lumps[find(old)?].data.clone())])
            }
            Selection::Namespace { name, .. } => {
                let between = find(&format!("{name}_START"))? + 1..find(&format!("{name}_END"))?;
                let reversed = || Error::invalid("the namespace ends before it starts");
                self.lumps.get(between).map(Vec::from).ok_or_else(reversed)
            }
            Selection::Map { new, old } => {
                let (first, rest) = self.lumps.split_at(find(old)? + 1);
                let count = rest.iter().take_while(|lump| names::is_of_map(&lump.name)).count();
                if count == 0 {
                    return Err(Error::invalid(format_args!("`{}` is not a map", Printable(old))));
                }
                Ok([&[lump(new, first[first.len() - 1].data.clone())], &rest[..count]].concat())
            }
        }
    }
}
