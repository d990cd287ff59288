use std::{fmt, str::FromStr};

use lumpkit_core::{Context, Error, FormatOption, Result};
use serde::{Deserialize, Serialize};

/// A game that text lumps can tell from the others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Game {
    /// Doom, Doom II and the games built on them.
    #[default]
    Doom,
    /// Heretic.
    Heretic,
    /// Hexen.
    Hexen,
    /// Strife.
    Strife,
}

impl Game {
    /// Every game.
    pub const ALL: &[Self] = &[Self::Doom, Self::Heretic, Self::Hexen, Self::Strife];

    /// The option that [`chosen`](Self::chosen) reads.
    pub const OPTION: FormatOption = FormatOption::one_of(
        "game",
        &["doom", "doom1", "doom2", "heretic", "hexen", "strife", "chex"],
        "The game, for formats that depend on it",
    );

    /// The game that the user chose, if any.
    pub fn chosen(context: &Context<'_>) -> Result<Option<Self>> {
        context.option("game").map(str::parse).transpose()
    }

    /// Its name in lower case.
    pub fn as_str(self) -> &'static str {
        ["doom", "heretic", "hexen", "strife"][self as usize]
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        // `doom2` and `chex` are Doom here, as they are to the engines.
        let name = if name.eq_ignore_ascii_case("chex") { "doom" } else { name };
        let family = name.strip_suffix(['1', '2']).unwrap_or(name);
        crate::one_of("game", family, Self::ALL, Self::as_str)
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
