use std::str::FromStr;

use lumpkit_core::{Error, Result};
use lumpkit_lexer::one_of;

/// The engine that a map is converted or baked for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// ZDoom 2.8, and all that descend from it.
    #[default]
    ZDoom,
    /// GZDoom alone.
    GzDoom,
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let name_of = |engine| if engine == Self::GzDoom { "gzdoom" } else { "zdoom" };
        one_of("engine", name.trim(), &[Self::ZDoom, Self::GzDoom], name_of)
    }
}
