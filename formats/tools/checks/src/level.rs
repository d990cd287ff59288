//! The lumps of a binary map that a classic engine would open.

use lumpkit_core::{MapFormat, load::Family};
use lumpkit_dispatch::{Entry, index::Index};
use lumpkit_map::{DoomLinedef, HexenLinedef, Record};

#[derive(Clone, Copy)]
pub(crate) struct Level<'i> {
    pub(crate) marker: Entry<'i>,
    pub(crate) format: MapFormat,
}

/// The format of the maps that the game's own program reads.
pub(crate) fn native_format(index: &Index<'_>) -> MapFormat {
    if index.game().kind() == "hexen" { MapFormat::Hexen } else { MapFormat::Doom }
}

/// There are none for ZDoom, which builds nodes and has no such limits.
pub(crate) fn classic_levels<'i>(index: &'i Index<'_>) -> impl Iterator<Item = Level<'i>> {
    let level = |marker: Entry<'i>| Some(Level { marker, format: marker.map()?.format });
    let maps = index.maps().filter(|_| index.family() != Family::ZDoom);
    maps.filter_map(level).filter(|level| level.format == native_format(index))
}

impl<'i> Level<'i> {
    pub(crate) fn lump(&self, name: &str) -> Option<Entry<'i>> {
        let document = self.marker.document();
        Some(document.entry(document.outline().find_in_map(self.marker.map()?, name)?))
    }

    /// A lump that cannot be read has none. Its own check reports that.
    pub(crate) fn records<R: Record>(&self) -> Option<Vec<R>> {
        R::read_all(&self.lump(R::LUMP)?.read().ok()?).ok()
    }

    /// Hexen's are given without their specials.
    pub(crate) fn lines(&self) -> Option<Vec<DoomLinedef>> {
        if self.format == MapFormat::Doom {
            return self.records();
        }
        let plain = |HexenLinedef { start, end, flags, front, back, .. }| DoomLinedef {
            start,
            end,
            flags,
            kind: 0,
            tag: 0,
            front,
            back,
        };
        Some(self.records()?.into_iter().map(plain).collect())
    }

    /// A lump as rows of `N` unsigned 16-bit numbers.
    pub(crate) fn rows<const N: usize>(&self, name: &str) -> Option<Vec<[u16; N]>> {
        let bytes = self.lump(name)?.read().ok()?;
        let numbers: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect();
        Some(numbers.as_chunks().0.to_vec())
    }
}
