use std::{fmt, str::FromStr};

use lumpkit_core::{Error, Result, text::Printable};
use serde::Serialize;

/// Something that happens to a thing, and can run a special.
#[derive(Serialize, Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Trigger {
    /// The level has loaded.
    Spawn,
    /// It has found a target.
    See,
    /// It begins a close attack.
    Melee,
    /// It begins a ranged attack.
    Missile,
    /// It flinches.
    Pain,
    /// It dies, or is picked up.
    Death,
    /// A player uses it.
    Use,
}

impl Trigger {
    /// All of them, in the order of a table's slots.
    pub const ALL: [Self; 7] =
        [Self::Spawn, Self::See, Self::Melee, Self::Missile, Self::Pain, Self::Death, Self::Use];

    /// Its name in lower case.
    pub fn as_str(self) -> &'static str {
        ["spawn", "see", "melee", "missile", "pain", "death", "use"][self as usize]
    }
}

impl FromStr for Trigger {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_named = |trigger: &Self| trigger.as_str().eq_ignore_ascii_case(text.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let names = Self::ALL.map(Self::as_str).join(", ");
            Error::invalid(format_args!("no trigger is called `{}`", Printable(text)))
                .advise(format_args!("choose from {names} (death is also pickup)"))
        })
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
