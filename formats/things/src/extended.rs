use binrw::{BinRead, BinWrite};
use lumpkit_core::{
    Context, Error, Finding, FormatInfo, MapFormat, Reference, Result, records::is_default,
    text::counted,
};
use lumpkit_map::{Action, Record, Row, references};
use lumpkit_specials::Table;
use serde::{Deserialize, Serialize};

use crate::{HexenThing, SKILLS};

/// A thing of a map that has SPECIALS.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct ExtendedThing {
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
    /// The number of its table, counted from 1. Zero is none.
    #[serde(default)]
    pub table: u16,
    /// Kept as found.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reserved: [u8; 4],
}

impl ExtendedThing {
    /// The same thing with a special in place of its table and reserved bytes.
    pub fn with_action(self, Action { special, args }: Action) -> HexenThing {
        let Self { tid, x, y, z, angle, kind, flags, .. } = self;
        HexenThing { tid, x, y, z, angle, kind, flags, special, args }
    }

    /// Its table among those of its map, which is blank if it has none.
    pub fn table_in(&self, tables: &[Table]) -> Result<Table> {
        let Some(index) = usize::from(self.table).checked_sub(Table::FIRST) else {
            return Ok(Table::default());
        };
        tables.get(index).copied().ok_or_else(|| self.past_end(tables.len()))
    }

    fn past_end(&self, tables: usize) -> Error {
        let held = counted(tables, "table");
        Error::malformed(format_args!("it uses table {}, and SPECIALS holds {held}", self.table))
    }
}

impl Record for ExtendedThing {
    const INFO: FormatInfo =
        FormatInfo::new("things-extended", "Things of a map that has special tables");
    const LUMP: &'static str = "THINGS";
    const NOUN: &'static str = "thing";
    const SIZE: usize = 20;
    const MAPS: &'static [MapFormat] = &[MapFormat::Extended];
    const RIVAL_SIZE: Option<usize> = Some(HexenThing::SIZE);
    const TELLTALE: Option<&'static str> = Some("table");

    fn references(all: &[Self], context: &Context<'_>) -> Vec<Reference> {
        references::of_things(all.iter().map(|it| (it.kind, it.flags & SKILLS != 0)), context)
    }

    fn check(all: &[Self], context: &Context<'_>) -> Vec<Finding> {
        let tables = Table::count_in(context);
        Self::check_each(all, |thing| {
            let too_few = tables.filter(|&tables| usize::from(thing.table) > tables);
            too_few.map(|tables| thing.past_end(tables).into())
        })
    }

    /// Shows what each table holds in place of its number, which changes with every edit.
    fn rows(all: &[Self], context: &Context<'_>) -> Result<Vec<Row>> {
        let lump = context.map_lump(Table::LUMP).and_then(|data| data.bytes().ok());
        let tables = lump.and_then(|bytes| Table::read_all(&bytes).ok());
        let row = |thing: &Self| {
            let mut row = thing.fields()?;
            if let Some(Ok(table)) = tables.as_deref().map(|tables| thing.table_in(tables)) {
                row.shift_remove("table");
                row.extend(table.row()?);
            }
            Ok(row)
        };
        all.iter().map(row).collect()
    }
}
