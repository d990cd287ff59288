//! Translates things.

use lumpkit_core::Result;
use lumpkit_map::{DoomLinedef, Vertex};
use lumpkit_things::{DoomThing, HexenThing};

use super::{meaning::Meaning, source::Source};
use crate::levels::Level;

/// The thing id that ZDoom gives to teleport destinations in sectors that have no tag.
pub(super) const UNTAGGED_DESTINATION: u16 = 1;
const DESTINATIONS: [u16; 3] = [14, 9043, 9044];

/// The three skills and ambush, which both formats keep in the same bits.
const COMMON_FLAGS: u16 = 0x000F;
const ALL_PLAYER_CLASSES: u16 = 0x00E0;
/// Doom's bit that keeps a thing out of a mode, and Hexen's that puts it in: single player,
/// deathmatch and cooperative.
const MODES: [(u16, u16); 3] = [(0x0010, 0x0100), (0x0020, 0x0400), (0x0040, 0x0200)];
const FRIENDLY: (u16, u16) = (0x0080, 0x2000);
/// Old editors set every unused bit. This one tells engines to keep only Doom's own five.
const RESERVED: u16 = 0x0100;

/// A Doom thing as a Hexen one.
pub(crate) fn widen(&DoomThing { x, y, angle, kind, flags }: &DoomThing) -> HexenThing {
    let old = if flags & RESERVED == 0 { flags } else { flags & 0x001F };
    let modes = MODES.iter().filter(|(absent, _)| old & absent == 0).map(|(_, present)| present);
    let friendly = if old & FRIENDLY.0 != 0 { FRIENDLY.1 } else { 0 };
    let flags = old & COMMON_FLAGS | ALL_PLAYER_CLASSES | modes.sum::<u16>() | friendly;
    HexenThing { x, y, angle, kind, flags, ..HexenThing::default() }
}

/// Whether it leads to any one of the destinations in sectors that have no tag.
pub(super) fn teleports_at_random(tag: u16, meaning: &Meaning) -> bool {
    tag == 0 && meaning.is(&["Teleport", "Teleport_NoFog"])
}

pub(super) fn translate(level: &Level, source: &Source) -> Result<Vec<HexenThing>> {
    let mut things: Vec<_> = level.read()?.iter().map(widen).collect();
    if source.specials().any(|(_, line, meaning)| teleports_at_random(line.tag, meaning)) {
        for (thing, _) in untagged_destinations(level, source)? {
            things[thing].tid = UNTAGGED_DESTINATION;
        }
    }
    Ok(things)
}

/// The index of each teleport destination in a sector that has no tag, and of that sector.
pub(crate) fn untagged_destinations(level: &Level, source: &Source) -> Result<Vec<(usize, usize)>> {
    let vertices = level.read::<Vertex>()?;
    let place = |(index, thing): (usize, &DoomThing)| {
        let sector =
            DESTINATIONS.contains(&thing.kind).then(|| sector_under(thing, source, &vertices));
        sector.flatten().filter(|&at| source.sectors[at].tag == 0).map(|sector| (index, sector))
    };
    Ok(level.read()?.iter().enumerate().filter_map(place).collect())
}

/// The sector on the near side of the first line that lies due east of a thing.
fn sector_under(thing: &DoomThing, source: &Source, vertices: &[Vertex]) -> Option<usize> {
    // Half a unit to the north, the ray meets no vertex.
    let (x, y) = (f64::from(thing.x), f64::from(thing.y) + 0.5);
    let crossing = |line: &DoomLinedef| {
        let point = |index| vertices.get(usize::from(index)).map(|it| [it.x, it.y].map(f64::from));
        let ([x1, y1], [x2, y2]) = (point(line.start)?, point(line.end)?);
        let meets = ((y1 < y) != (y2 < y)).then(|| x1 + (x2 - x1) * (y - y1) / (y2 - y1))?;
        (meets > x).then_some((meets, if y2 < y1 { line.front } else { line.back }))
    };
    let (_, side) = source.lines.iter().filter_map(crossing).min_by(|a, b| a.0.total_cmp(&b.0))?;
    source.sector_at(side)
}
