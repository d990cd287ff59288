use binrw::{BinRead, BinWrite};
use lumpkit_core::{Context, Finding, FormatInfo, MapFormat, Reference, Result};
use lumpkit_map::{Action, Record, Row, Special, references};
use serde::{Deserialize, Serialize};

use crate::{ExtendedThing, SKILLS};

/// A thing of a Hexen-format map.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct HexenThing {
    /// What specials and scripts call it.
    #[serde(default)]
    pub tid: u16,
    /// Map units east.
    pub x: i16,
    /// Map units north.
    pub y: i16,
    /// Height above the floor.
    #[serde(default)]
    pub z: i16,
    /// Degrees anticlockwise from east.
    pub angle: i16,
    /// Its editor number.
    #[serde(rename = "type")]
    pub kind: u16,
    /// The skills and game modes that it appears in.
    pub flags: u16,
    /// What its death or pickup does.
    #[serde(default)]
    pub special: Special,
    /// The special's arguments, or the thing's own settings.
    #[serde(default, deserialize_with = "Action::deserialize_args")]
    pub args: [u8; 5],
}

impl HexenThing {
    /// Its special and arguments.
    pub fn action(&self) -> Action {
        Action { special: self.special, args: self.args }
    }

    /// The same thing with the number of a table in place of its special.
    pub fn with_table(self, table: u16) -> ExtendedThing {
        let Self { tid, x, y, z, angle, kind, flags, .. } = self;
        ExtendedThing { tid, x, y, z, angle, kind, flags, table, reserved: [0; 4] }
    }
}

impl Record for HexenThing {
    const INFO: FormatInfo = FormatInfo::new("things-hexen", "Things of a Hexen-format map");
    const LUMP: &'static str = "THINGS";
    const NOUN: &'static str = "thing";
    const SIZE: usize = 20;
    const MAPS: &'static [MapFormat] = &[MapFormat::Hexen];
    const RIVAL_SIZE: Option<usize> = Some(ExtendedThing::SIZE);
    const TELLTALE: Option<&'static str> = Some("special");

    fn references(all: &[Self], context: &Context<'_>) -> Vec<Reference> {
        references::of_things(all.iter().map(|it| (it.kind, it.flags & SKILLS != 0)), context)
    }

    fn check(all: &[Self], _: &Context<'_>) -> Vec<Finding> {
        Self::check_each(all, |thing| thing.special.check())
    }

    fn rows(all: &[Self], _: &Context<'_>) -> Result<Vec<Row>> {
        all.iter().map(|thing| Ok(thing.action().shown_in(thing.fields()?))).collect()
    }
}
