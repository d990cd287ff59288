//! Lists things with their specials.

use lumpkit_core::{Archive, Limits, MapFormat, Result, ResultExt};
use lumpkit_specials::Table;
use lumpkit_things::{DoomThing, ExtendedThing};

use crate::{
    bake::stock,
    levels::{Level, Levels},
    tables,
};

/// The things of one map.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Listing {
    /// The map's name, after the path of its WAD if that is in a PK3.
    pub map: String,
    /// Its format.
    pub format: MapFormat,
    /// Its things in order, or why they cannot be listed.
    pub things: Result<Vec<Listed>>,
}

/// One thing, in the same shape whatever the format of its map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// Its fields. The flags are as stored, and those that its format lacks are zero.
    pub thing: ExtendedThing,
    /// Its specials. A Hexen thing's own special is in the death slot.
    pub table: Table,
}

impl Listed {
    /// The class that has its editor number in Doom.
    pub fn doom_class(&self) -> Option<&'static str> {
        stock::name_of(self.thing.kind)
    }
}

/// Lists the things of the maps with these names, or of all maps if there are no names.
pub fn list(archive: &Archive, maps: &[String], limits: &Limits) -> Result<Vec<Listing>> {
    let levels = Levels::open(archive, limits)?;
    let listing = |level: &Level| Listing {
        map: level.to_string(),
        format: level.format,
        things: things_of(level).within(level),
    };
    Ok(levels.select(maps)?.into_iter().map(|index| listing(&levels.all[index])).collect())
}

fn things_of(level: &Level) -> Result<Vec<Listed>> {
    let mut entries = tables::read(level)?;
    if level.format == MapFormat::Doom {
        for ((thing, _), stored) in entries.iter_mut().zip(level.read::<DoomThing>()?) {
            thing.flags = stored.flags;
        }
    }
    Ok(entries.into_iter().map(|(thing, table)| Listed { thing, table }).collect())
}
