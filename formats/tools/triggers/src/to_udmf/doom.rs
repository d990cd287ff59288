//! A Doom-format map, of any game.

use std::collections::BTreeSet;

use lumpkit_core::{Finding, Result};
use lumpkit_lexer::Game;
use lumpkit_map::DoomLinedef;
use lumpkit_things::DoomThing;
use lumpkit_udmf::Value;

use super::{
    flags::{self, BLOCKS_LAND_MONSTERS, DOOM_LINE, EVERY_LINE, SECRET, STRIFE_LINE, STRIFE_THING},
    geometry::{Fields, Line, Map, lines_where, thing_fields, unless_zero},
};
use crate::{
    Engine,
    levels::Level,
    upgrade::{Call, Source, call_of, untagged_destinations, widen},
};

/// Doom format has things for every player class. Editors write this many.
const FURTHER_CLASSES: [&str; 5] = ["class4", "class5", "class6", "class7", "class8"];
/// Old editors set every unused bit of a line. In Doom this one tells engines to ignore them all.
const RESERVED: u16 = 0x0800;
/// The thing that stands for a record of Eternity's ExtraData.
const EXTRA_DATA: u16 = 5004;
/// In Doom format, engines lower Strife's laser beams by this much.
const LASER_OFFSET: i16 = 102;

pub(super) fn read(level: &Level, game: Game, findings: &mut Vec<Finding>) -> Result<Map> {
    let (mut source, things) = (Source::read(level, Engine::GzDoom)?, level.read::<DoomThing>()?);
    if things.iter().any(|thing| thing.kind == EXTRA_DATA) {
        findings.push(Finding::error("it has ExtraData things, which only Doom format can have"));
    }
    if game != Game::Strife
        && source.lines.iter().any(|line| line.kind == 272)
        && level.has_fragglescript()?
    {
        findings.push(Finding::error("type 272 runs its FraggleScript only in Doom format"));
    }
    findings.extend(secret_doors(&source.lines, game));
    findings.extend(land_barriers(&source.lines, game));
    tag_teleports(level, &mut source, game, findings)?;
    for side in source.sides.iter_mut().filter(|side| side.middle.name() == b"LASERB01") {
        let offset = if game == Game::Strife { LASER_OFFSET } else { 0 };
        side.y_offset = side.y_offset.wrapping_add(offset);
    }
    Ok(Map {
        namespace: "ZDoomTranslated",
        things: things.iter().map(|it| thing(it, game)).collect(),
        vertices: level.read()?,
        lines: source.lines.iter().map(|it| line(it, game)).collect(),
        sides: source.sides,
        sectors: source.sectors,
        floors_hold_things: true,
    })
}

fn thing(thing: &DoomThing, game: Game) -> Fields {
    let wide = match game {
        Game::Strife => {
            // Only the skills and the bit for multiplayer are as in Doom.
            let mut wide = widen(&DoomThing { flags: thing.flags & 0x0017, ..*thing });
            let set = STRIFE_THING.iter().filter(|(bit, _)| thing.flags & bit != 0);
            wide.flags |= set.map(|(_, bit)| bit).sum::<u16>();
            wide
        }
        _ => widen(thing),
    };
    let mut fields = thing_fields(&wide.with_table(0));
    fields.extend(FURTHER_CLASSES.map(|key| (key, Value::Bool(true))));
    fields
}

fn line(
    &DoomLinedef { start, end, flags, kind, tag, front, back }: &DoomLinedef,
    game: Game,
) -> Line {
    let later = match game {
        Game::Doom if flags & RESERVED != 0 => &[],
        Game::Doom => DOOM_LINE,
        Game::Strife => STRIFE_LINE,
        _ => &DOOM_LINE[..2],
    };
    // A tag is the line's id too, and even 0 is one that a scroller can ask for.
    let tag = tag.cast_signed();
    let mut fields =
        Fields::from_iter(unless_zero("special", kind).into_iter().chain(unless_zero("arg0", tag)));
    fields.extend(flags::fields(flags, EVERY_LINE).chain(flags::fields(flags, later)));
    let call = call_of(kind, tag.into())
        .filter(|it| game != Game::Strife && it.name() == "TranslucentLine");
    let translucency = call.map(|Call { args: [id, opacity, additive, ..], .. }| {
        [id, opacity, additive].map(i64::from)
    });
    Line { ends: [start, end], sides: [front, back], id: Some(tag.into()), translucency, fields }
}

/// Only in Doom format does the secret flag keep monsters from using a line that they could.
fn secret_doors(lines: &[DoomLinedef], game: Game) -> Option<Finding> {
    let for_monsters: &[u16] = match game {
        Game::Strife => &[1, 31, 144],
        _ => &[1, 174, 195, 209, 210],
    };
    let is_affected =
        |line: &DoomLinedef| line.flags & SECRET != 0 && for_monsters.contains(&line.kind);
    let message = "in UDMF the secret flag does not keep monsters from opening this door";
    Some(Finding::warning(message).within(lines_where(lines, is_affected)?))
}

/// GZDoom reads this field, and clears it again as it translates the line's type.
fn land_barriers(lines: &[DoomLinedef], game: Game) -> Option<Finding> {
    let is_affected = |line: &DoomLinedef| {
        game == Game::Doom && line.flags & (RESERVED | BLOCKS_LAND_MONSTERS) == BLOCKS_LAND_MONSTERS
    };
    let message = "in UDMF, GZDoom 4.14 lets walking monsters cross a line that should block them";
    Some(Finding::warning(message).within(lines_where(lines, is_affected)?))
}

/// Only in Doom format does a teleport with no tag lead to the destinations in sectors with none.
/// Here they get one.
fn tag_teleports(
    level: &Level,
    source: &mut Source,
    game: Game,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let teleports: &[u16] = match game {
        Game::Strife => &[39, 97, 125, 126, 185, 195, 231],
        _ => &[39, 97, 125, 126, 174, 195, 207, 208, 209, 210, 268, 269],
    };
    let lacks_tag = |line: &DoomLinedef| line.tag == 0 && teleports.contains(&line.kind);
    if !source.lines.iter().any(lacks_tag) {
        return Ok(());
    }
    let destinations = untagged_destinations(level, source)?;
    let tags = source.sectors.iter().map(|it| it.tag).chain(source.lines.iter().map(|it| it.tag));
    let taken: BTreeSet<_> = tags.collect();
    let spare = (10_000..=32_767).find(|tag| !taken.contains(tag));
    let Some((&(_, sector), tag)) = destinations.first().zip(spare) else { return Ok(()) };
    source.sectors[sector].tag = tag;
    source.lines.iter_mut().filter(|line| lacks_tag(line)).for_each(|line| line.tag = tag);
    let change = format!("teleports with no tag now lead to sector {sector}, by tag {tag}");
    findings.push(match destinations.len() {
        1 => Finding::note(change),
        count => Finding::warning(format_args!("{change}, and not to any of {count} destinations")),
    });
    Ok(())
}
