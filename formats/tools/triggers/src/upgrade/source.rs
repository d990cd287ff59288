//! The map as it is before the upgrade.

use lumpkit_core::{Finding, Result};
use lumpkit_map::{DoomLinedef, Sector, SideIndex, Sidedef};

use super::{engines::meaning_of, meaning::Meaning};
use crate::{Engine, levels::Level};

/// A Doom-format map, and what its lines mean.
pub(crate) struct Source {
    pub(crate) lines: Vec<DoomLinedef>,
    /// One for each line. A line with no type, or one that we do not know, has none.
    pub(super) meanings: Vec<Option<Meaning>>,
    pub(crate) sides: Vec<Sidedef>,
    pub(crate) sectors: Vec<Sector>,
}

impl Source {
    pub(crate) fn read(level: &Level, engine: Engine) -> Result<Self> {
        let lines = level.read::<DoomLinedef>()?;
        let meanings = lines.iter().map(|line| meaning_of(line.kind, engine)).collect();
        Ok(Self { lines, meanings, sides: level.read()?, sectors: level.read()? })
    }

    /// The lines that mean something.
    pub(super) fn specials(&self) -> impl Iterator<Item = (usize, &DoomLinedef, &Meaning)> {
        let all = self.lines.iter().zip(&self.meanings).enumerate();
        all.filter_map(|(index, (line, meaning))| Some((index, line, meaning.as_ref()?)))
    }

    pub(super) fn side(&self, side: SideIndex) -> Option<&Sidedef> {
        self.sides.get(usize::from(side.get()?))
    }

    /// The index of the sector that a side faces.
    pub(super) fn sector_at(&self, side: SideIndex) -> Option<usize> {
        Some(usize::from(self.side(side)?.sector)).filter(|&sector| sector < self.sectors.len())
    }
}

/// Reports something that a line does and Hexen format cannot.
pub(super) fn line_loss(index: usize, message: impl std::fmt::Display) -> Finding {
    Finding::error(message).within(format_args!("line {index}"))
}
