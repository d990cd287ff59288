//! Lists things with their specials.

use lumpkit_core::{Archive, Limits, MapFormat, Result, ResultExt};
use lumpkit_specials::Table;
use lumpkit_things::{DoomThing, ExtendedThing};
use lumpkit_udmf::{OwnSpecial, Thing, Value};

use crate::{
    bake::stock,
    levels::{Level, Levels, TEXTMAP},
    roster::Member,
    tables,
    to_udmf::HEXEN_THING,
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
    /// One for each thing of a UDMF map.
    pub(crate) exact: Vec<Exact>,
}

/// What a UDMF thing may have that a binary one cannot hold.
#[derive(Debug, Clone)]
pub(crate) struct Exact {
    pub(crate) tid: i64,
    /// `x`, `y`, `height` and `angle`.
    pub(crate) place: [f64; 4],
    pub(crate) own: Option<OwnSpecial>,
}

/// One thing, in the same shape whatever the format of its map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed {
    /// Its fields. The flags are as stored, and those that its format lacks are zero. A UDMF
    /// thing has Hexen format's flags, and the nearest numbers that the fields can hold.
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
    let listing = |level: &Level| {
        let (things, exact) = match things_of(level).within(level) {
            Ok((things, exact)) => (Ok(things), exact),
            Err(error) => (Err(error), Vec::new()),
        };
        Listing { map: level.to_string(), format: level.format, things, exact }
    };
    Ok(levels.select(maps)?.into_iter().map(|index| listing(&levels.all[index])).collect())
}

fn things_of(level: &Level) -> Result<(Vec<Listed>, Vec<Exact>)> {
    if level.format == MapFormat::Udmf {
        return Ok(level.textmap()?.things().within(TEXTMAP)?.iter().map(from_text).unzip());
    }
    let mut entries = tables::read(level)?;
    if level.format == MapFormat::Doom {
        for ((thing, _), stored) in entries.iter_mut().zip(level.read::<DoomThing>()?) {
            thing.flags = stored.flags;
        }
    }
    Ok((entries.into_iter().map(|(thing, table)| Listed { thing, table }).collect(), Vec::new()))
}

fn from_text(thing: &Thing<'_>) -> (Listed, Exact) {
    let Member { kind, tid, table, .. } = Member::of_text(thing);
    let place = thing.block.get(["x", "y", "height", "angle"]);
    let place = place.map(|value| value.and_then(|value| value.as_real()).unwrap_or(0.0));
    let [x, y, z, angle] = place.map(|number| number.round() as i16);
    let set = thing.block.values().filter(|(_, value)| *value == Value::Bool(true));
    let bit = |(key, _): (&str, _)| HEXEN_THING.iter().find(|it| it.1.eq_ignore_ascii_case(key));
    let flags = set.filter_map(bit).fold(0, |flags, (bit, _)| flags | bit);
    let nearest_tid = tid.clamp(0, u16::MAX.into()) as u16;
    let record = ExtendedThing { tid: nearest_tid, x, y, z, angle, kind, flags, ..<_>::default() };
    (Listed { thing: record, table }, Exact { tid, place, own: thing.own.clone() })
}
