//! Rewrites a binary map as UDMF, so that the ZDoom family plays it as it did before.
//!
//! A Doom-format map goes into the namespace `ZDoomTranslated`, where its line types and sector
//! effects keep their numbers and the engine reads them as its game's. The others go into `ZDoom`.

mod doom;
mod flags;
mod geometry;
mod hexen;

pub(crate) use flags::HEXEN_THING;
use lumpkit_core::{Finding, Lump, MapFormat, Result};
use lumpkit_lexer::Game;
use lumpkit_map::EMPTY_BEHAVIOR;

use crate::{
    levels::{Level, TEXTMAP},
    map_info::HexenRules,
    tables::Entry,
};

/// The lumps that TEXTMAP stands for, and those that are built from them. GL nodes go too.
const REPLACED: &[&str] = &[
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS", "SPECIALS", "SEGS", "SSECTORS",
    "NODES", "ZNODES", "REJECT", "BLOCKMAP",
];

/// Each loss is an error in `findings`.
pub(crate) fn convert(
    level: &mut Level,
    entries: &[Entry],
    game: Game,
    rules: &HexenRules,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let map = match level.format {
        MapFormat::Doom => doom::read(level, game, findings)?,
        _ => hexen::read(level, entries, game, rules, findings)?,
    };
    let text = map.into_textmap(findings)?;

    // A map with no BEHAVIOR keeps GZDoom's table of line types, which UMAPINFO needs.
    let has_scripts = level.has("BEHAVIOR") && level.bytes("BEHAVIOR")? != EMPTY_BEHAVIOR;
    let is_kept = |lump: &&Lump| match lump.name.as_bytes().to_ascii_uppercase() {
        name if name == b"BEHAVIOR" => has_scripts,
        name => !name.starts_with(b"GL_") && !REPLACED.iter().any(|it| it.as_bytes() == name),
    };
    let mut parts = vec![Lump::new(TEXTMAP, Vec::from(text))];
    parts.extend(level.parts().iter().filter(is_kept).cloned());
    parts.push(Lump::empty("ENDMAP"));
    level.set_parts(parts);
    Ok(())
}
