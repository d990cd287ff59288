//! The map as it is before the upgrade.

use lumpkit_core::{Finding, Result};
use lumpkit_map::{DoomLinedef, Sector, SideIndex, Sidedef};

use super::{generalised, line_types, meaning::Meaning};
use crate::levels::Level;

/// A Doom-format map, and what its lines mean.
pub(super) struct Source {
    pub(super) lines: Vec<DoomLinedef>,
    /// One for each line. A line with no type, or one that we do not know, has none.
    pub(super) meanings: Vec<Option<Meaning>>,
    pub(super) sides: Vec<Sidedef>,
    pub(super) sectors: Vec<Sector>,
}

impl Source {
    pub(super) fn read(level: &Level) -> Result<Self> {
        let lines = level.read::<DoomLinedef>()?;
        let meanings = lines.iter().map(|line| meaning_of(line.kind)).collect();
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

fn meaning_of(line_type: u16) -> Option<Meaning> {
    line_types::meaning(line_type).or_else(|| generalised::meaning(line_type))
}

/// Reports something that a line does and Hexen format cannot.
pub(super) fn line_loss(index: usize, message: impl std::fmt::Display) -> Finding {
    Finding::error(message).within(format_args!("line {index}"))
}
