//! What the rest of an archive says about its Doom-format maps.

use std::collections::{BTreeSet, HashSet};

use bstr::ByteSlice;
use lumpkit_core::{Error, Finding, Result, ShortName};
use lumpkit_lexer::{Game, Token};

use super::source::{Source, line_loss};
use crate::{
    globals::{Globals, MAP_INFO, number},
    levels::Level,
};

/// Engines act on these when bosses die.
const BOSS_TAGS: [u16; 2] = [666, 667];
/// The size of one of Boom's translucency tables.
const BLEND_TABLE_SIZE: u64 = 256 * 256;
/// Where a map's marker holds FraggleScript, it says so within this many bytes.
const MARKER_HEAD: usize = 1 << 16;

#[derive(Default)]
pub(crate) struct Surroundings {
    chosen_game: Option<Game>,
    /// The game whose IWAD this archive is, if that is not Doom.
    foreign_iwad: Option<Game>,
    /// Tags that something outside the map names, so that they cannot change.
    pub(super) fixed_tags: BTreeSet<u16>,
    blend_tables: HashSet<ShortName>,
    /// What MAPINFO asks for that would not mean the same in Hexen format.
    obstacles: BTreeSet<&'static str>,
}

impl Surroundings {
    pub(crate) fn of(globals: &Globals, chosen_game: Option<Game>) -> Result<Self> {
        let foreign_iwad = [("M_HTIC", Game::Heretic), ("ENDSTRF", Game::Strife)]
            .into_iter()
            .find_map(|(lump, game)| globals.has_any(&[lump]).then_some(game));
        let tables = globals.iter().filter(|global| global.lump.data.len() == BLEND_TABLE_SIZE);
        let blend_tables = tables.map(|it| it.name).chain([ShortName::new("TRANMAP")]).collect();

        let info = globals.tokens(MAP_INFO)?;
        let is_action = |token: &Token| token.is("specialaction") || token.is("bossaction");
        let mut fixed_tags = BTreeSet::from(BOSS_TAGS);
        for line in info.chunk_by(|_, next| !next.starts_line()) {
            fixed_tags
                .extend(line.iter().skip_while(|it| !is_action(it)).filter_map(number::<u16>));
        }
        let obstacle = |(index, token): (usize, &Token)| {
            if token.is("translator") {
                Some("MAPINFO names a translator, which gives line types other meanings")
            } else if token.is("laxmonsteractivation") {
                Some("MAPINFO lets monsters work more lines than their types allow")
            } else {
                (token.is("map") && info.get(index + 1).and_then(number::<u8>).is_some())
                    .then_some("MAPINFO is in Hexen's style, which turns ZDoom's additions off")
            }
        };
        let obstacles = info.iter().enumerate().filter_map(obstacle).collect();
        Ok(Self { chosen_game, foreign_iwad, fixed_tags, blend_tables, obstacles })
    }

    /// Refuses another game's map, and adds what else stands in the way to `findings`.
    pub(super) fn check(
        &self,
        level: &Level,
        source: &Source,
        findings: &mut Vec<Finding>,
    ) -> Result<()> {
        let game = self.chosen_game.or(self.foreign_iwad).or_else(|| game_by_flats(source));
        if let Some(game) = game.filter(|&game| game != Game::Doom) {
            let why = "whose line types, sector effects and thing flags are not numbered as Doom's";
            return Err(match self.chosen_game {
                Some(_) => Error::unsupported(format_args!("it is a map for {game}, {why}")),
                None => Error::unsupported(format_args!("it looks like a map for {game}, {why}"))
                    .suggest("if it is for Doom, set {option game} to doom"),
            });
        }
        findings.extend(self.obstacles.iter().map(Finding::error));
        if level.marker().data.head(MARKER_HEAD)?.to_ascii_lowercase().contains_str("[scripts]") {
            findings.push(Finding::error("it has FraggleScript, which may name any line or tag"));
        }
        for (index, line, _) in source.specials().filter(|(.., it)| it.is(&["TranslucentLine"])) {
            if let Some(name) = source.side(line.front).map(|side| side.middle.short())
                && self.blend_tables.contains(&name)
            {
                let message = format!("it blends by the table {name}, as only Doom format can");
                findings.push(line_loss(index, message));
            }
        }
        Ok(())
    }
}

/// The game, other than Doom, whose flats most of a map's floors have.
fn game_by_flats(source: &Source) -> Option<Game> {
    let game_of = |flat: ShortName| match flat.as_bytes() {
        [b'F', b'L', b'O', b'O', b'R', b'0'..=b'3', b'0'..=b'9']
        | [b'F', b'L', b'A', b'T', b'5', b'0'..=b'2', b'0'..=b'9'] => Some(Game::Heretic),
        [b'F', b'_', b'0'..=b'9', _, _] => Some(Game::Hexen),
        [b'F', b'_', ..] if flat != "F_SKY1" => Some(Game::Strife),
        _ => None,
    };
    let floors = || source.sectors.iter().filter_map(|sector| game_of(sector.floor_flat.short()));
    let has_most =
        |game: &Game| 2 * floors().filter(|it| it == game).count() > source.sectors.len();
    Game::ALL.iter().copied().find(has_most)
}
