//! Which game a map is for.

use std::{collections::HashSet, ops::RangeInclusive};

use bstr::ByteSlice;
use lumpkit_core::{Error, MapFormat, Namespace, Result, ShortName};
use lumpkit_lexer::Game;
use lumpkit_map::{Sector, Sidedef};
use lumpkit_udmf::Value;

use crate::{globals::Globals, levels::Level, roster::Roster};

/// Lumps that only one game's IWAD has, and its mods.
const TELLTALES: [(&str, Game); 5] = [
    ("WINNOWR", Game::Hexen),
    ("MUS_E1M1", Game::Heretic),
    ("M_HTIC", Game::Heretic),
    ("ENDSTRF", Game::Strife),
    ("M_DOOM", Game::Doom),
];

/// The game that some archives' global lumps show.
pub(crate) fn by_lumps(has: impl Fn(&str) -> bool) -> Option<Game> {
    TELLTALES.into_iter().find_map(|(lump, game)| has(lump).then_some(game))
}

/// How the names of Doom's textures and flats begin. `#` is a digit, `@` a letter and `$` the end.
#[rustfmt::skip]
const DOOM_NAMES: &[&str] = &[
    "ASHWALL", "BIGBRIK", "BIGDOOR", "BLOOD#", "BRICK#", "BRONZE", "BROVINE", "BROWN", "BSTONE",
    "CEIL#_", "CEMENT", "COMPB", "COMPS", "COMPT", "COMPW", "CONS1_", "CRATOP", "DEM1_", "DOOR#$",
    "DOORSTOP", "DOORTRAK", "EXIT", "FLAT#$", "FLAT##$", "FLAT#_", "FLOOR#_", "FWATER", "GATE#$",
    "GRASS#$", "GRAY", "GSTON", "GSTVINE", "ICKWALL", "LITE", "MARBLE", "METAL", "MFLR8_",
    "MODWALL", "NUKAGE", "PANEL", "PIPE#$", "RROCK", "SFLR#_", "SHAWN", "SILVER#$", "SKIN",
    "SLADWALL", "SLIME##", "SP_", "SPACEW", "STAR", "STEP", "STONE#$", "STONE$", "SUPPORT", "TEK",
    "TLITE6_", "WOOD#$", "WOOD$", "ZIMMER",
];

/// What tells another game's maps from Doom's.
struct Rival {
    game: Game,
    /// Editor numbers that it has and Doom lacks.
    types: &'static [RangeInclusive<u16>],
    /// Doom's that it lacks.
    lacks: &'static [RangeInclusive<u16>],
    names: &'static [&'static str],
}

#[rustfmt::skip]
const RIVALS: [Rival; 3] = [
    Rival {
        game: Game::Heretic,
        types: &[90..=90, 92..=92, 94..=96, 1200..=1209],
        lacks: &[
            57..=63, 67..=67, 71..=72, 77..=78, 88..=89, 2006..=2028, 2045..=2049, 3001..=3006,
        ],
        names: &[
            "BANNER#", "BRWNRCKS", "CELTIC", "CHAINMAN", "CHAINSD", "CSTL", "CTYST", "DMNMSK",
            "DOOREXIT", "DOORSTON", "DOORWOOD", "DRIPWALL", "FLAT5##", "FLATHUH", "FLOOR##$", "FLT",
            "GATMETL", "GRNBLOK", "GRSKULL", "GRSTNPB", "LAVAFL", "LOOSERCK", "METL#", "MOSAIC",
            "MOSSRCK", "ORNGRAY", "RCKSNMUD", "ROOTWALL", "SANDSQ", "SKULLSB", "SND", "SQPEB",
            "STNGLS", "SW#OFF", "SW#ON$", "TMBSTON", "TRISTON", "WATRWAL", "WDGAT64", "WOODWL",
        ],
    },
    Rival {
        game: Game::Hexen,
        types: &[90..=124, 8000..=8200, 8500..=8509, 10000..=10503],
        lacks: &[2001..=2049, 3003..=3006],
        names: &["F_###$", "X_###$", "F_SKY$"],
    },
    Rival {
        game: Game::Strife,
        types: &[90..=117, 119..=236, 7957..=7975],
        lacks: &[
            49..=49, 84..=84, 87..=89, 2008..=2008, 2013..=2013, 2015..=2017, 2022..=2023,
            2035..=2045, 2049..=2049,
        ],
        names: &["F_@@@", "F_SKY001"],
    },
];

/// A mod brings its own textures more often than its own editor numbers.
const WEIGHT_OF_A_TYPE: usize = 3;

fn matches(name: ShortName, patterns: &[&str]) -> bool {
    let name = name.as_bytes();
    let fits = |(index, wanted): (usize, u8)| match (wanted, name.get(index)) {
        (b'$', byte) => byte.is_none(),
        (b'#', Some(byte)) => byte.is_ascii_digit(),
        (b'@', Some(byte)) => byte.is_ascii_alphabetic() && !name.starts_with(b"F_SKY"),
        (wanted, byte) => byte == Some(&wanted),
    };
    patterns.iter().any(|pattern| pattern.bytes().enumerate().all(fits))
}

/// For each of [`RIVALS`], the signs for Doom and the signs for it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Signs([[usize; 2]; RIVALS.len()]);

impl Signs {
    /// The game other than Doom that they favour most.
    pub(crate) fn rival(self) -> Option<Game> {
        let lead = |([doom, own], rival): ([usize; 2], &Rival)| {
            (own > doom).then(|| (own - doom, rival.game))
        };
        let leads = self.0.into_iter().zip(&RIVALS).filter_map(lead);
        leads.rev().max_by_key(|&(lead, _)| lead).map(|(_, game)| game)
    }

    /// With no sign either way, only Heretic's way of naming maps leaves a doubt.
    fn favour_doom(self, map: ShortName) -> bool {
        let is_ruled_out = |([doom, own], rival): ([usize; 2], &Rival)| {
            let could_be = rival.game == Game::Heretic && matches(map, &["E#M#$"]);
            doom > own || (own == 0 && !could_be)
        };
        self.0.into_iter().zip(&RIVALS).all(is_ruled_out)
    }
}

/// Tells the game of an archive's maps.
pub(crate) struct Detective<'a> {
    /// The game that the user or the archive's own lumps name.
    pub(crate) known: Option<Game>,
    globals: &'a Globals,
    levels: &'a [Level],
    /// What the archive defines itself is no sign of any game.
    own_types: HashSet<u16>,
    own_textures: Vec<u8>,
}

impl<'a> Detective<'a> {
    pub(crate) fn new(
        chosen: Option<Game>,
        globals: &'a Globals,
        levels: &'a [Level],
    ) -> Result<Self> {
        let known = chosen.or_else(|| by_lumps(|name| globals.has_any(&[name])));
        let (mut own_types, mut own_textures) = (HashSet::new(), Vec::new());
        if known.is_none() {
            own_types = globals.mentioned_numbers()?;
            for list in
                globals.iter().filter(|it| it.name.is_any(&["TEXTURE1", "TEXTURE2", "TEXTURES"]))
            {
                own_textures.extend(globals.bytes(list)?.to_ascii_uppercase());
            }
        }
        Ok(Self { known, globals, levels, own_types, own_textures })
    }

    /// The game of a map. Unless that is known or seems to be Doom, the error has
    /// `advice` on how to name it.
    pub(crate) fn game_of(&self, level: &Level, advice: &'static str) -> Result<Game> {
        if let Some(game) = self.known {
            return Ok(game);
        }
        let signs = self.signs(level)?;
        match signs.rival() {
            Some(game) => Err(looks_like(game).suggest(advice)),
            None if signs.favour_doom(level.name) || self.others_favour_doom(level) => {
                Ok(Game::Doom)
            }
            None => Err(Error::unsupported("its things, textures and flats do not show its game")
                .suggest(advice)),
        }
    }

    /// The game, other than Doom, that a map seems to be for though nothing says so.
    pub(crate) fn suspect(&self, level: &Level) -> Result<Option<Game>> {
        Ok(if self.known.is_some() { None } else { self.signs(level)?.rival() })
    }

    /// Whether the first map of the archive that shows its game is for Doom.
    fn others_favour_doom(&self, level: &Level) -> bool {
        /// Each doubtful map asks anew, so this keeps the work in step with the archive's size.
        const MOST_ASKED: usize = 16;
        let mut all = self.levels.iter().take(MOST_ASKED).filter_map(|it| self.signs(it).ok());
        let telling = all.find(|it| it.rival().is_some() || it.favour_doom(level.name));
        telling.is_some_and(|signs| signs.favour_doom(level.name))
    }

    fn signs(&self, level: &Level) -> Result<Signs> {
        let mut types: HashSet<_> = Roster::of(level)?.members.iter().map(|it| it.kind).collect();
        types.retain(|kind| !self.own_types.contains(kind));
        let names = names_in(level)?;
        let count_names = |patterns| {
            names.iter().filter(|&&name| matches(name, patterns) && !self.defines(name)).count()
        };
        let count_types = |ranges: &[RangeInclusive<u16>]| {
            let is_among = |kind: &&u16| ranges.iter().any(|range| range.contains(kind));
            WEIGHT_OF_A_TYPE * types.iter().filter(is_among).count()
        };
        let for_doom = count_names(DOOM_NAMES);
        Ok(Signs(RIVALS.each_ref().map(|rival| {
            [
                for_doom + count_types(rival.lacks),
                count_names(rival.names) + count_types(rival.types),
            ]
        })))
    }

    fn defines(&self, name: ShortName) -> bool {
        [Namespace::Flats, Namespace::Textures].iter().any(|&it| self.globals.has_in(it, name))
            || self.own_textures.contains_str(name.as_bytes())
    }
}

pub(crate) fn looks_like(game: Game) -> Error {
    Error::unsupported(format_args!("it looks like a map for {game}, whose numbers are not Doom's"))
}

/// The textures and flats that a map uses.
fn names_in(level: &Level) -> Result<HashSet<ShortName>> {
    if level.format != MapFormat::Udmf {
        let walls =
            level.read::<Sidedef>()?.into_iter().flat_map(|it| [it.upper, it.middle, it.lower]);
        let flats =
            level.read::<Sector>()?.into_iter().flat_map(|it| [it.floor_flat, it.ceiling_flat]);
        return Ok(walls.chain(flats).map(|name| name.short()).collect());
    }
    const KEYS: [&str; 5] =
        ["texturetop", "texturemiddle", "texturebottom", "texturefloor", "textureceiling"];
    let mut names = HashSet::new();
    for block in level.textmap()?.blocks() {
        for value in block?.get(KEYS) {
            if let Some(Value::Text(name)) = value
                && name.len() <= 8
            {
                names.insert(ShortName::new(name));
            }
        }
    }
    Ok(names)
}
