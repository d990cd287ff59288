//! A map's things, in one shape whatever its format.

use lumpkit_core::{MapFormat, Result, ResultExt};
use lumpkit_specials::Table;
use lumpkit_udmf::{Thing, ThingSpecials};

use crate::{
    levels::{Level, TEXTMAP},
    tables::{self, Entry},
};

/// What editing and baking need to know of a thing.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Member {
    pub(crate) kind: u16,
    pub(crate) tid: i64,
    pub(crate) table: Table,
    /// Whether it has a special or settings of its own beside its table, as only UDMF allows.
    pub(crate) has_own: bool,
    pub(crate) has_reserved_data: bool,
}

pub(crate) struct Roster {
    pub(crate) members: Vec<Member>,
    /// What engines make of a thing's own special in this map.
    pub(crate) specials: ThingSpecials,
    /// Whether the map has tables that engines do not read.
    pub(crate) needs_baking: bool,
}

impl Roster {
    pub(crate) fn of(level: &Level) -> Result<Self> {
        if level.format != MapFormat::Udmf {
            return Ok(Self {
                members: tables::read(level)?.iter().map(Member::of_entry).collect(),
                specials: ThingSpecials::Hexen,
                needs_baking: level.format == MapFormat::Extended,
            });
        }
        let map = level.textmap()?;
        let things = map.things().within(TEXTMAP)?;
        Ok(Self {
            members: things.iter().map(Member::of_text).collect(),
            specials: map.thing_specials(),
            needs_baking: things.iter().any(|thing| thing.has_table_fields),
        })
    }
}

/// Whether a map may have tables. It is quick, and a mistake in the map does not stop it.
pub(crate) fn may_have_tables(level: &Level) -> bool {
    let has_fields = |text: Vec<u8>| text.windows(8).any(|it| it.eq_ignore_ascii_case(b"lumpkit_"));
    level.format == MapFormat::Extended || level.bytes(TEXTMAP).is_ok_and(has_fields)
}

impl Member {
    fn of_entry(entry @ (thing, table): &Entry) -> Self {
        Self {
            kind: thing.kind,
            tid: thing.tid.into(),
            table: *table,
            has_own: false,
            has_reserved_data: tables::has_reserved_data(entry),
        }
    }

    pub(crate) fn of_text(thing: &Thing<'_>) -> Self {
        let [kind, tid] = thing.block.get(["type", "id"]).map(integer);
        // Engines keep 16 bits of a type.
        let (kind, has_own) = (kind as u16, thing.own.is_some());
        Self { kind, tid, table: thing.table, has_own, has_reserved_data: false }
    }
}

/// The number in a field, which is 0 unless it is given.
fn integer(value: Option<lumpkit_udmf::Value>) -> i64 {
    value.and_then(|value| value.as_integer()).unwrap_or(0)
}
