//! Counts what a map holds, as its game's own program does.

use indexmap::IndexMap;
use lumpkit_core::{MapFormat, Result, ResultExt};
use lumpkit_lexer::Game;
use lumpkit_map::{
    Sector,
    vanilla::{self, MOST_RECORDS},
};
use lumpkit_things::DoomThing;
use lumpkit_udmf::{ThingSpecials, Value};
use serde::Serialize;

use crate::{
    levels::{Level, TEXTMAP},
    tables,
};

#[derive(Serialize)]
pub(crate) struct MapStats {
    pub(crate) map: String,
    pub(crate) format: String,
    pub(crate) monsters: BySkill,
    pub(crate) items: BySkill,
    pub(crate) secrets: usize,
    pub(crate) starts: Starts,
    pub(crate) size: IndexMap<&'static str, Size>,
}

/// In a game of one player.
#[derive(Serialize)]
pub(crate) struct BySkill {
    pub(crate) easy: usize,
    pub(crate) medium: usize,
    pub(crate) hard: usize,
}

#[derive(Serialize)]
pub(crate) struct Starts {
    /// How many players have a start. A second start of one player is not counted.
    pub(crate) players: usize,
    pub(crate) deathmatch: usize,
}

#[derive(Serialize, Clone, Copy)]
pub(crate) struct Size {
    pub(crate) count: usize,
    pub(crate) limit: usize,
}

const DEATHMATCH_START: u16 = 11;
/// ZDoom's thing that counts as a secret.
const SECRET_TRIGGER: u16 = 9046;

/// The editor numbers that a game counts.
struct Counted {
    monsters: &'static [u16],
    items: &'static [u16],
    players_five_to_eight: u16,
}

#[rustfmt::skip]
fn counted_in(game: Game) -> Counted {
    match game {
        Game::Heretic => Counted {
            monsters: &[5, 6, 7, 9, 15, 45, 46, 64, 65, 66, 68, 69, 70, 90, 92],
            items: &[8, 30, 32, 33, 34, 35, 36, 75, 82, 83, 84, 86],
            players_five_to_eight: 4001,
        },
        Game::Hexen => Counted {
            monsters: &[
                9, 31, 34, 107, 114, 115, 120, 121, 254, 8020, 8080, 10011, 10030, 10060, 10080,
                10100, 10101, 10102, 10200,
            ],
            items: &[],
            players_five_to_eight: 9100,
        },
        Game::Strife => Counted {
            monsters: &[
                9, 12, 16, 27, 58, 64, 65, 66, 67, 71, 75, 76, 85, 128, 129, 130, 131, 132, 133,
                134, 135, 136, 137, 141, 142, 143, 144, 145, 146, 147, 148, 149, 150, 151, 155,
                156, 157, 158, 167, 168, 169, 172, 173, 174, 175, 176, 177, 178, 179, 180, 181,
                186, 187, 199, 200, 201, 204, 231, 232, 3001, 3002, 3003, 3004, 3005, 3006,
            ],
            items: &[],
            players_five_to_eight: 5,
        },
        _ => Counted {
            monsters: &[7, 9, 16, 58, 64, 65, 66, 67, 68, 69, 71, 72, 84, 3001, 3002, 3003, 3004, 3005],
            items: &[83, 2013, 2014, 2015, 2022, 2023, 2024, 2026, 2045],
            players_five_to_eight: 4001,
        },
    }
}

/// A map in one shape, whatever its format.
#[derive(Default)]
struct Contents {
    things: Vec<Placed>,
    sector_specials: Vec<i64>,
    has_zdoom_specials: bool,
    counts: IndexMap<&'static str, usize>,
}

struct Placed {
    kind: u16,
    /// Whether a game of one player has it, from easy to hard.
    skills: [bool; 3],
    is_secret: bool,
}

pub(crate) fn of(level: &Level, game: Game) -> Result<MapStats> {
    level.format.ensure_decoded()?;
    let contents = match level.format {
        MapFormat::Udmf => read_text(level).within(TEXTMAP)?,
        _ => read_binary(level)?,
    };
    let (counted, things) = (counted_in(game), &contents.things);
    let by_skill = |kinds: &[u16]| {
        let on = |skill: usize| {
            things.iter().filter(|it| it.skills[skill] && kinds.contains(&it.kind)).count()
        };
        BySkill { easy: on(0), medium: on(1), hard: on(2) }
    };
    let players = (1..=4).chain((counted.players_five_to_eight..).take(4));
    let starts = Starts {
        players: players.filter(|&kind| things.iter().any(|it| it.kind == kind)).count(),
        deathmatch: things.iter().filter(|it| it.kind == DEATHMATCH_START).count(),
    };
    let is_secret = |special: &&i64| match contents.has_zdoom_specials {
        true => *special & 1024 != 0,
        // The second is Boom's flag.
        false => **special == 9 || *special & 128 != 0,
    };
    let size = |(&name, &count)| {
        (
            name,
            Size { count, limit: if name == "blockmap" { 2 * MOST_RECORDS } else { MOST_RECORDS } },
        )
    };
    Ok(MapStats {
        map: level.name.to_string(),
        format: level.format.to_string().to_lowercase(),
        monsters: by_skill(counted.monsters),
        items: by_skill(counted.items),
        secrets: contents.sector_specials.iter().filter(is_secret).count()
            + things.iter().filter(|it| it.is_secret).count(),
        starts,
        size: contents.counts.iter().map(size).collect(),
    })
}

fn read_binary(level: &Level) -> Result<Contents> {
    const DOOM_NOT_SINGLE: u16 = 16;
    const HEXEN_SINGLE: u16 = 256;
    let is_doom = level.format == MapFormat::Doom;
    let placed = |kind, flags: u16| {
        let is_single =
            if is_doom { flags & DOOM_NOT_SINGLE == 0 } else { flags & HEXEN_SINGLE != 0 };
        let skills = [1, 2, 4].map(|skill| is_single && flags & skill != 0);
        Placed { kind, skills, is_secret: kind == SECRET_TRIGGER }
    };
    let things = match is_doom {
        true => level.read::<DoomThing>()?.iter().map(|it| placed(it.kind, it.flags)).collect(),
        false => tables::read(level)?.iter().map(|(it, _)| placed(it.kind, it.flags)).collect(),
    };

    let mut tables = Vec::from(vanilla::drawn_tables(level.format));
    let bytes = |lump| level.bytes(lump).unwrap_or_default();
    let are_extended = vanilla::are_extended_nodes(&bytes("NODES"), &bytes("SSECTORS"));
    if !are_extended && level.len_of("SEGS") > 0 {
        tables.extend(vanilla::NODE_TABLES);
    }
    let counts = tables.iter().map(|it| (it.plural, level.len_of(it.lump) / it.record_len));
    Ok(Contents {
        things,
        sector_specials: level.read::<Sector>()?.iter().map(|it| it.special.into()).collect(),
        has_zdoom_specials: !is_doom,
        counts: counts.chain([("blockmap", level.len_of("BLOCKMAP"))]).collect(),
    })
}

fn read_text(level: &Level) -> Result<Contents> {
    const BLOCKS: [(&str, &str); 4] =
        [("lines", "linedef"), ("sides", "sidedef"), ("vertices", "vertex"), ("sectors", "sector")];
    let map = level.textmap()?;
    let mut contents = Contents {
        has_zdoom_specials: map.thing_specials() == ThingSpecials::Hexen,
        counts: BLOCKS.iter().map(|&(name, _)| (name, 0)).collect(),
        ..Contents::default()
    };
    let integer = |value: Option<Value>| value.and_then(|it| it.as_integer()).unwrap_or(0);
    for block in map.blocks() {
        let block = block?;
        if let Some(at) = BLOCKS.iter().position(|(_, kind)| block.is(kind)) {
            contents.counts[at] += 1;
        }
        if block.is("sector") {
            contents.sector_specials.extend(block.get(["special"]).map(integer));
        } else if block.is("thing") {
            let [kind, flags @ ..] =
                block.get(["type", "single", "countsecret", "skill2", "skill3", "skill4"]);
            let [is_single, is_secret, skills @ ..] =
                flags.map(|it| matches!(it, Some(Value::Bool(true))));
            let (kind, skills) = (integer(kind) as u16, skills.map(|it| it && is_single));
            let is_secret = is_secret || kind == SECRET_TRIGGER;
            contents.things.push(Placed { kind, skills, is_secret });
        }
    }
    Ok(contents)
}
