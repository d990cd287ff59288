use binrw::{BinRead, BinWrite};
use lumpkit_core::{Context, FormatInfo, MapFormat, Reference};
use lumpkit_map::{Record, references};
use serde::{Deserialize, Serialize};

use crate::{HexenThing, SKILLS};

/// A thing of a Doom-format map.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct DoomThing {
    /// Map units east.
    pub x: i16,
    /// Map units north.
    pub y: i16,
    /// Degrees anticlockwise from east.
    pub angle: i16,
    /// Its editor number.
    #[serde(rename = "type")]
    pub kind: u16,
    /// The skills and game modes that it appears in.
    pub flags: u16,
}

impl Record for DoomThing {
    const INFO: FormatInfo = FormatInfo::new("things", "Things of a Doom-format map");
    const LUMP: &'static str = "THINGS";
    const NOUN: &'static str = "thing";
    const SIZE: usize = 10;
    const MAPS: &'static [MapFormat] = &[MapFormat::Doom];
    const RIVAL_SIZE: Option<usize> = Some(HexenThing::SIZE);

    fn references(all: &[Self], context: &Context<'_>) -> Vec<Reference> {
        references::of_things(all.iter().map(|it| (it.kind, it.flags & SKILLS != 0)), context)
    }
}
