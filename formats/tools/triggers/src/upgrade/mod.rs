//! Rewrites a Doom-format map in Hexen format, so that ZDoom plays it as it did before.

mod generalised;
mod ids;
mod line_types;
mod lines;
mod meaning;
mod script;
mod sectors;
mod surroundings;
mod tags;
mod things;

use lumpkit_core::{Finding, Lump, Result};
use lumpkit_map::{DoomLinedef, EMPTY_BEHAVIOR, Sector, SideIndex, Sidedef};
use lumpkit_things::HexenThing;
pub(crate) use surroundings::Surroundings;
pub(crate) use things::widen;

use self::{meaning::Meaning, script::Scripts, tags::Tags};
use crate::levels::Level;

/// The lumps that come before BEHAVIOR, if a map has them.
const BEFORE_BEHAVIOR: &[&str] = &[
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP",
];

/// A Doom-format map, and what its lines mean.
struct Source {
    lines: Vec<DoomLinedef>,
    /// One for each line. A line with no type, or one that we do not know, has none.
    meanings: Vec<Option<Meaning>>,
    sides: Vec<Sidedef>,
    sectors: Vec<Sector>,
}

impl Source {
    /// The lines that mean something.
    fn specials(&self) -> impl Iterator<Item = (usize, &DoomLinedef, &Meaning)> {
        let all = self.lines.iter().zip(&self.meanings).enumerate();
        all.filter_map(|(index, (line, meaning))| Some((index, line, meaning.as_ref()?)))
    }

    fn side(&self, side: SideIndex) -> Option<&Sidedef> {
        self.sides.get(usize::from(side.get()?))
    }

    /// The index of the sector that a side faces.
    fn sector_at(&self, side: SideIndex) -> Option<usize> {
        Some(usize::from(self.side(side)?.sector)).filter(|&sector| sector < self.sectors.len())
    }
}

/// Rewrites all but THINGS, and returns what that should hold. Each loss is an error in `findings`.
pub(crate) fn upgrade(
    level: &mut Level,
    surroundings: &Surroundings,
    findings: &mut Vec<Finding>,
) -> Result<Vec<HexenThing>> {
    let lines = level.read::<DoomLinedef>()?;
    let meanings = lines.iter().map(|line| Meaning::of(line.kind)).collect();
    let source = Source { lines, meanings, sides: level.read()?, sectors: level.read()? };
    surroundings.check(level, &source, findings)?;

    let mut scripts = Scripts::default();
    let tags = Tags::choose(&source, &surroundings.fixed_tags, findings);
    let things = things::translate(level, &source)?;
    level.write(&lines::translate(&source, &tags, &mut scripts, findings))?;
    level.write(&sectors::translate(&source, &tags, &mut scripts, findings))?;

    if scripts.is_empty() {
        level.insert_after(BEFORE_BEHAVIOR, Lump::new("BEHAVIOR", EMPTY_BEHAVIOR));
        return Ok(things);
    }
    level.insert_after(BEFORE_BEHAVIOR, Lump::new("BEHAVIOR", scripts.bytecode()));
    // Editors rebuild BEHAVIOR from SCRIPTS, so a mapper's first script would replace ours.
    if !level.has("SCRIPTS") {
        level.insert_after(&["BEHAVIOR"], Lump::new("SCRIPTS", scripts.source().into_bytes()));
    }
    Ok(things)
}

fn line_loss(index: usize, message: impl std::fmt::Display) -> Finding {
    Finding::error(message).within(format_args!("line {index}"))
}
