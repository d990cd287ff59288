//! The fixed vocabulary of skins.

use std::{fmt, str::FromStr};

use lumpkit_core::{Error, Result};
use serde::{Deserialize, Serialize};

/// An enum whose variants have names that are read in any letter case.
macro_rules! words {
    ($(#[$doc:meta])* $kind:ident, $noun:literal { $($variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(into = "&str", try_from = "String")]
        #[non_exhaustive]
        pub enum $kind {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl $kind {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// Its name in a SKINDEF.
            pub fn as_str(self) -> &'static str {
                [$($name,)*][self as usize]
            }
        }

        impl FromStr for $kind {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                lumpkit_lexer::one_of($noun, name, Self::ALL, Self::as_str)
            }
        }

        impl TryFrom<String> for $kind {
            type Error = Error;

            fn try_from(name: String) -> Result<Self> {
                name.parse()
            }
        }

        impl From<$kind> for &'static str {
            fn from(word: $kind) -> Self {
                word.as_str()
            }
        }

        impl fmt::Display for $kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(self.as_str())
            }
        }
    };
}

words! {
    /// Chooses the sounds that a skin does not replace.
    Gender, "gender" { Male "male", Female "female", Neutral "neutral", Cyborg "cyborg", }
}

words! {
    /// Something that a player does, and that a skin can animate.
    Action, "animation" {
        Idle "Idle", Running "Running", Attacking "Attacking", Firing "Firing",
        Climbing "Climbing", Crouching "Crouching", Crawling "Crawling",
        JumpUp "JumpUp", Falling "Falling", Landing "Landing", Swimming "Swimming",
        Death "Death", ExtremeDeath "ExtremeDeath", BurnDeath "BurnDeath",
        FreezeDeath "FreezeDeath", HeadFlying "HeadFlying", HeadOnGround "HeadOnGround",
    }
}

words! {
    /// A player sound that a skin can replace.
    Sound, "player sound" {
        Death1 "death1", Death2 "death2", Death3 "death3", Death4 "death4",
        XDeath1 "xdeath1", XDeath2 "xdeath2", XDeath3 "xdeath3",
        WimpyDeath "wimpydeath", CrazyDeath "crazydeath", BurnDeath "burndeath",
        Pain100A "pain100_1", Pain100B "pain100_2", Pain75A "pain75_1", Pain75B "pain75_2",
        Pain50A "pain50_1", Pain50B "pain50_2", Pain25A "pain25_1", Pain25B "pain25_2",
        Grunt "grunt1", Land "land1", Jump "jump1", Gibbed "gibbed", Fist "fist",
        UseFail "usefail", PuzzFail "puzzfail", WeaponLaugh "weaponlaugh",
        EvilLaugh "evillaugh", Poison "poison", Falling "falling", Splat "splat",
    }
}

impl Action {
    /// Whether it is one of the four ways to die.
    pub fn is_death(self) -> bool {
        matches!(self, Self::Death | Self::ExtremeDeath | Self::BurnDeath | Self::FreezeDeath)
    }
}

impl Sound {
    /// The name that ZDoom has for it and its random alternatives, without the `*`.
    pub(crate) fn family(self) -> &'static str {
        let name = self.as_str();
        match name.split_once('_') {
            Some((family, _)) => family,
            None => name.trim_end_matches(|last: char| last.is_ascii_digit()),
        }
    }
}

/// Doom Legacy's sound keys, and the families that ZDoom gives each.
pub(crate) const LEGACY_SOUNDS: [(&str, &[&str]); 8] = [
    ("dsplpain", &["pain100", "pain75", "pain50", "pain25", "poison"]),
    ("dsoof", &["grunt", "land"]),
    ("dspldeth", &["death", "wimpydeath"]),
    ("dspdiehi", &["xdeath", "crazydeath"]),
    ("dsnoway", &["usefail", "puzzfail"]),
    ("dsslop", &["gibbed", "splat"]),
    ("dspunch", &["fist"]),
    ("dsjump", &["jump"]),
];

/// Sound keys that only Doom Legacy reads.
pub(crate) const LEGACY_ONLY_SOUNDS: [&str; 2] = ["dsradio", "dsouch"];
