//! A binary map's things, each with its own copy of its table.

use indexmap::IndexSet;
use lumpkit_core::{Error, Lump, MapFormat, Result, ResultExt};
use lumpkit_map::Record;
use lumpkit_specials::Table;
use lumpkit_things::{DoomThing, ExtendedThing, HexenThing};

use crate::{levels::Level, upgrade};

/// A thing and its table, which is blank if it has none.
pub(crate) type Entry = (ExtendedThing, Table);

pub(crate) fn from_hexen(thing: HexenThing) -> Entry {
    (thing.with_table(0), Table::from_inline(thing.action()))
}

/// Reads the things of a binary map of any format.
pub(crate) fn read(level: &Level) -> Result<Vec<Entry>> {
    match level.format {
        MapFormat::Doom => {
            Ok(level.read::<DoomThing>()?.iter().map(upgrade::widen).map(from_hexen).collect())
        }
        MapFormat::Hexen => Ok(level.read()?.into_iter().map(from_hexen).collect()),
        MapFormat::Extended => {
            let tables = level.read::<Table>()?;
            let entry = |(index, thing): (usize, ExtendedThing)| {
                Ok((thing, thing.table_in(&tables).within(format_args!("thing {index}"))?))
            };
            level.read()?.into_iter().enumerate().map(entry).collect()
        }
        MapFormat::Udmf => Err(Error::unsupported("it is a UDMF map, which has no binary form")),
        format => {
            Err(Error::unsupported(format_args!("it is a {format} map, which is not decoded")))
        }
    }
}

/// Writes THINGS and SPECIALS, with equal tables stored once, and returns how many there are.
pub(crate) fn write(level: &mut Level, entries: &[Entry]) -> Result<usize> {
    let mut tables = IndexSet::new();
    let mut number = |&(thing, table): &Entry| {
        let number = if table == Table::default() { 0 } else { tables.insert_full(table).0 + 1 };
        let too_many = |_| Error::invalid("the map needs more than 65,535 different tables");
        Ok(ExtendedThing { table: number.try_into().map_err(too_many)?, ..thing })
    };
    let things = entries.iter().map(&mut number).collect::<Result<Vec<_>>>()?;
    if !level.has(Table::LUMP) {
        let last = if level.follows("SCRIPTS", "BEHAVIOR") { "SCRIPTS" } else { "BEHAVIOR" };
        level.insert_after(&[last], Lump::empty(Table::LUMP));
    }
    let tables = Vec::from_iter(tables);
    level.write(&things)?;
    level.write(&tables)?;
    Ok(tables.len())
}

/// Whether a thing or its table has reserved bytes, which no other format has room for.
pub(crate) fn has_reserved_data((thing, table): &Entry) -> bool {
    table.has_reserved_data() || thing.reserved != [0; 4]
}

/// How many different tables there are among these, not counting the blank one.
pub(crate) fn count(tables: impl Iterator<Item = Table>) -> usize {
    tables.filter(|table| *table != Table::default()).collect::<IndexSet<_>>().len()
}

/// Writes THINGS in Hexen's layout, and drops SPECIALS.
pub(crate) fn write_inline(level: &mut Level, things: &[HexenThing]) -> Result<()> {
    level.remove(Table::LUMP);
    level.write(things)
}
