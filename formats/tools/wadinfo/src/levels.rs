//! Takes a level from its WAD.

use lumpkit_core::{Container, Context, Error, Lump, Result, ShortName, text::counted};
use lumpkit_wad::Wad;

use crate::{convert::open_wad, sources::Source};

/// The map of this name, or else the first, renamed, and every lump after it in the file.
pub(crate) fn lumps(
    source: &Source<'_>,
    name: ShortName,
    context: &Context<'_>,
) -> Result<Vec<Lump>> {
    let mut wad = open_wad(source, context.limits())?;
    let maps = wad.outline().maps;
    let map = maps.iter().find(|map| map.name == name).or(maps.first());
    let map = map.ok_or_else(|| Error::invalid("it holds no map"))?;
    if let after @ 1.. = wad.lumps.len() - map.lumps.end {
        context.note(format_args!("it brings along {} after the map", counted(after, "lump")));
    }
    Wad.rename(&mut wad, map.lumps.start, name.into())?;
    Ok(wad.lumps.drain(map.lumps.start..).map(|lump| Lump::new(lump.name, lump.data)).collect())
}
