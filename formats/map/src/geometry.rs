//! The records that every binary map lays out in the same way.

use binrw::{BinRead, BinWrite};
use lumpkit_core::{Context, Finding, FormatInfo, Reference, records::NameField};
use serde::{Deserialize, Serialize};

use crate::{Record, record::past_end, references};

/// A point that lines begin and end at.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[serde(deny_unknown_fields)]
pub struct Vertex {
    /// Map units east.
    pub x: i16,
    /// Map units north.
    pub y: i16,
}

impl Record for Vertex {
    const INFO: FormatInfo = FormatInfo::new("vertexes", "Vertices of a map");
    const LUMP: &'static str = "VERTEXES";
    const NOUN: &'static str = "vertex";
    const SIZE: usize = 4;
}

/// One face of a line.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct Sidedef {
    /// How far the textures are shifted along the line.
    #[serde(default)]
    pub x_offset: i16,
    /// How far they are shifted up.
    #[serde(default)]
    pub y_offset: i16,
    /// The texture above the neighbour's ceiling, or `-`.
    pub upper: NameField,
    /// The texture below the neighbour's floor, or `-`.
    pub lower: NameField,
    /// The texture between them, or `-`.
    pub middle: NameField,
    /// The index of the sector that it faces.
    pub sector: u16,
}

impl Record for Sidedef {
    const INFO: FormatInfo = FormatInfo::new("sidedefs", "Faces of a map's lines");
    const LUMP: &'static str = "SIDEDEFS";
    const NOUN: &'static str = "side";
    const SIZE: usize = 30;

    fn check(all: &[Self], context: &Context<'_>) -> Vec<Finding> {
        let sectors = Sector::count_in(context);
        Self::check_each(all, |side| past_end::<Sector>("sector", side.sector, sectors))
    }

    fn references(all: &[Self], context: &Context<'_>) -> Vec<Reference> {
        references::of_sides(all, context)
    }
}

/// An area with one floor and one ceiling.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct Sector {
    /// The floor's height.
    pub floor: i16,
    /// The ceiling's height.
    pub ceiling: i16,
    /// The floor's flat.
    pub floor_flat: NameField,
    /// The ceiling's flat.
    pub ceiling_flat: NameField,
    /// Brightness, from 0 to 255.
    pub light: i16,
    /// Its effect. Doom-format and Hexen-format maps number these differently.
    #[serde(default)]
    pub special: u16,
    /// What specials call it.
    #[serde(default)]
    pub tag: u16,
}

impl Record for Sector {
    const INFO: FormatInfo = FormatInfo::new("sectors", "Floors and ceilings of a map");
    const LUMP: &'static str = "SECTORS";
    const NOUN: &'static str = "sector";
    const SIZE: usize = 26;

    fn references(all: &[Self], context: &Context<'_>) -> Vec<Reference> {
        references::of_sectors(all, context)
    }
}
