//! Which engine loads the archives, and for which game.

use std::{fmt, str::FromStr};

use crate::{Error, Outline, Result, Role, ShortName, text::Printable};

/// An engine and a game.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// Whose rules apply.
    pub family: Family,
    /// The game. Without one, every filter passes.
    pub game: Option<Game>,
    /// Takes a skin's WAD as any other, as a codec must for the archive that it is in.
    pub shows_private: bool,
}

/// Engines that load archives by the same rules.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Family {
    /// GZDoom and its kin.
    #[default]
    ZDoom,
    /// Boom and its heirs, such as dsda-doom.
    Boom,
    /// The original program, and Chocolate Doom.
    Vanilla,
}

/// A game, by the name that GZDoom's `filter/` folders use, such as `doom.freedoom.phase2`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Game(String);

/// Each game, after the lumps that tell its IWAD from those further down.
const IWADS: [(&[&str], &str); 15] = [
    (&["MAP01", "FREEDM"], "doom.freedoom.freedm"),
    (&["MAP01", "FREEDOOM"], "doom.freedoom.phase2"),
    (&["E1M1", "FREEDOOM"], "doom.freedoom.phase1"),
    (&["E1M1", "BLASPHEM"], "blasphemer"),
    (&["E1M1", "CYCLA1", "FLMBA1"], "chex.chex3"),
    (&["E1M1", "W94_1", "POSSH0M0"], "chex.chex1"),
    (&["MAP01", "ENDSTRF"], "strife.strife"),
    (&["MAP01", "WINNOWR"], "hexen.hexen"),
    (&["MUS_E1M1", "EXTENDED"], "heretic.shadow"),
    (&["MUS_E1M1"], "heretic.heretic"),
    (&["MAP01", "REDTNT2"], "doom.id.doom2.tnt"),
    (&["MAP01", "CAMO1"], "doom.id.doom2.plutonia"),
    (&["MAP01"], "doom.id.doom2.commercial"),
    (&["E4M1"], "doom.id.doom1.ultimate"),
    (&["E1M1"], "doom.id.doom1.registered"),
];

impl Setup {
    /// An engine that plays a game.
    pub fn new(family: Family, game: Game) -> Self {
        Self { family, game: Some(game), shows_private: false }
    }

    /// The ZDoom family, with nothing out of sight.
    pub fn showing_all() -> Self {
        Self { family: Family::ZDoom, game: None, shows_private: true }
    }

    /// Where a filter's files come among the others', or `None` if they are left out.
    pub(super) fn rank_of(&self, filter: &[u8]) -> Option<usize> {
        let Some(game) = &self.game else { return Some(0) };
        game.filters().position(|own| own.as_bytes() == filter)
    }
}

impl Family {
    /// The names that users give engines.
    pub const NAMES: &[&str] =
        &["gzdoom", "zdoom", "k8vavoom", "boom", "mbf21", "legacy", "vanilla"];
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.trim().to_ascii_lowercase() {
            "gzdoom" | "zdoom" | "k8vavoom" => Ok(Self::ZDoom),
            "boom" | "mbf21" | "legacy" => Ok(Self::Boom),
            "vanilla" => Ok(Self::Vanilla),
            _ => Err(Error::invalid(format_args!("no engine is called `{}`", Printable(name)))
                .advise(format_args!("there are {}", Self::NAMES.join(", ")))),
        }
    }
}

impl Game {
    /// The kinds of game. Each has filters of its own, such as `game-heretic`.
    pub const KINDS: [&str; 5] = ["doom", "heretic", "hexen", "strife", "chex"];

    /// The game that an IWAD is.
    pub fn of_iwad(outline: &Outline) -> Option<Self> {
        let has = |name: &&str| {
            let name = ShortName::new(name);
            outline.places.iter().any(|place| place.name == name && place.role != Role::Marker)
        };
        let found = IWADS.iter().find(|(lumps, _)| lumps.iter().all(has));
        found.map(|(_, name)| Self((*name).into()))
    }

    /// Games that a filter lets its files through for, one of each kind.
    pub fn passing(filter: &[u8]) -> Vec<Self> {
        let name = String::from_utf8_lossy(filter).to_lowercase();
        match name.starts_with("game-") {
            true => Self::KINDS
                .map(|kind| Self(kind.into()))
                .into_iter()
                .filter(|it| it.passes(&name))
                .collect(),
            false => vec![Self(name.replacen("doom.doom", "doom.id.doom", 1))],
        }
    }

    /// Its kind, one of [`KINDS`](Self::KINDS). A game that we do not know is taken for Doom.
    pub fn kind(&self) -> &'static str {
        let first = if self.0 == "blasphemer" { "heretic" } else { &self.0 };
        Self::KINDS.into_iter().find(|kind| first.starts_with(kind)).unwrap_or("doom")
    }

    /// Whether it is the first Doom, which lacks some of Doom II's things and textures.
    pub fn is_first_doom(&self) -> bool {
        self.passes("doom.id.doom1") || self.passes("doom.freedoom.phase1")
    }

    fn passes(&self, filter: &str) -> bool {
        self.filters().any(|own| own == filter)
    }

    /// The filters that it passes, in the order that their files are loaded.
    fn filters(&self) -> impl Iterator<Item = String> {
        let shared: &[&str] = match self.kind() {
            "heretic" | "hexen" => &["raven"],
            "strife" => &["doomstrifechex"],
            _ => &["doomstrifechex", "doomchex"],
        };
        let kinds = shared.iter().copied().chain([self.kind()]).map(|name| format!("game-{name}"));
        // Doom's filters once had no `id`, and those spellings still pass.
        let older = self.0.strip_prefix("doom.id.doom").map(|rest| format!("doom.doom{rest}"));
        let prefixes = |name: String| {
            let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
            ends.map(|end| name[..end].to_owned()).collect::<Vec<_>>()
        };
        kinds.chain([self.0.clone()].into_iter().chain(older).flat_map(prefixes))
    }
}

impl Default for Game {
    /// Doom II.
    fn default() -> Self {
        Self("doom.id.doom2.commercial".into())
    }
}

impl FromStr for Game {
    type Err = Error;

    /// Takes a kind of game, `doom1`, `doom2`, or a filter's whole name.
    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_lowercase() {
            name if name == "doom" || name == "doom2" => Ok(Self::default()),
            name if name == "doom1" => Ok(Self("doom.id.doom1.ultimate".into())),
            name if ["heretic", "hexen", "strife"].contains(&&*name) => Ok(Self(format!("{name}.{name}"))),
            name if name == "chex" || name == "blasphemer" || name.contains('.') => Ok(Self(name)),
            _ => Err(Error::invalid(format_args!("no game is called `{}`", Printable(name)))
                .advise("there are doom, doom1, heretic, hexen, strife and chex, and filter names such as doom.freedoom")),
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.0).fmt(f)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::ZDoom => "GZDoom",
            Self::Boom => "Boom-family engines",
            Self::Vanilla => "vanilla Doom",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wider_filters_load_before_narrower_ones() {
        let filters =
            |name: &str| name.parse::<Game>().unwrap().filters().collect::<Vec<_>>().join(" ");
        assert_eq!(filters("hexen"), "game-raven game-hexen hexen hexen.hexen");
        assert_eq!(
            filters("doom.id.doom2"),
            "game-doomstrifechex game-doomchex game-doom doom doom.id doom.id.doom2 doom doom.doom2"
        );
        assert_eq!(
            Game::passing(b"game-raven").iter().map(Game::kind).collect::<Vec<_>>(),
            ["heretic", "hexen"]
        );
    }
}
