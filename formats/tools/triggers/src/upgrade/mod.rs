//! Rewrites a Doom-format map in Hexen format, so that ZDoom plays it as it did before.

mod engines;
mod generalised;
mod ids;
mod line_types;
mod lines;
mod meaning;
mod script;
mod sectors;
mod source;
mod surroundings;
mod tags;
mod things;

use lumpkit_core::{Finding, Lump, Result};
use lumpkit_map::EMPTY_BEHAVIOR;
use lumpkit_things::HexenThing;

pub(crate) use self::{
    engines::call_of,
    meaning::Call,
    source::Source,
    surroundings::Surroundings,
    things::{untagged_destinations, widen},
};
use self::{script::Scripts, tags::Tags};
use crate::{Engine, levels::Level};

/// The lumps that come before BEHAVIOR, if a map has them.
const BEFORE_BEHAVIOR: &[&str] = &[
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP",
];

/// Rewrites all but THINGS, and returns what that should hold. Each loss is an error in `findings`.
pub(crate) fn upgrade(
    level: &mut Level,
    surroundings: &Surroundings,
    engine: Engine,
    findings: &mut Vec<Finding>,
) -> Result<Vec<HexenThing>> {
    let source = Source::read(level, engine)?;
    findings.extend(engines::warning(&source, engine));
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
