use std::{fmt, str::FromStr};

use lumpkit_core::{Error, Result};

/// A program that reads TERRAIN. Each has its own keywords, defaults and override rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// GZDoom 4.14 and later.
    GzDoom,
    /// k8vavoom as of 2023.
    K8Vavoom,
    /// ZDoom 2.8, which has the footstep keys that GZDoom has since replaced.
    ZDoom,
}

impl Engine {
    /// Every engine.
    pub const ALL: &[Self] = &[Self::GzDoom, Self::K8Vavoom, Self::ZDoom];

    /// Its name on the command line.
    pub fn id(self) -> &'static str {
        ["gzdoom", "k8vavoom", "zdoom"][self as usize]
    }

    pub(crate) fn is_vavoom(self) -> bool {
        self == Self::K8Vavoom
    }
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self> {
        lumpkit_lexer::one_of("engine that reads TERRAIN", id, Self::ALL, Self::id)
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["GZDoom", "k8vavoom", "ZDoom 2.8"][*self as usize])
    }
}
