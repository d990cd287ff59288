//! Hexen's action specials.

use std::{fmt, str::FromStr};

use binrw::{BinRead, BinWrite};
use lumpkit_core::{
    Error, Finding, Result,
    records::fit,
    text::{Printable, nearest},
};
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Row, special_names::NAMES};

/// The number of an action special, such as 11 for `Door_Open`. Zero does nothing.
///
/// JSON holds the number. A name is accepted too, there and by [`FromStr`].
#[derive(BinRead, BinWrite, Serialize, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Special(pub u8);

impl Special {
    /// Its name, if the ZDoom family knows it.
    pub fn name(self) -> Option<&'static str> {
        let index = NAMES.binary_search_by_key(&self.0, |&(number, _)| number).ok()?;
        Some(NAMES[index].1)
    }

    /// A warning if no engine would act on it.
    pub fn check(self) -> Option<Finding> {
        (self.0 != 0 && self.name().is_none()).then(|| {
            Finding::warning(format_args!("special {} is unknown", self.0))
                .with_code(lumpkit_core::code::UNKNOWN_SPECIAL)
        })
    }
}

impl FromStr for Special {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(number) = text.parse::<i64>() {
            return fit(number, "the special").map(Self);
        }
        if let Some(&(number, _)) = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self(number));
        }
        let error = Error::invalid(format_args!("no special is called `{}`", Printable(text)));
        Err(match nearest(text, NAMES.iter().map(|&(_, name)| name)) {
            Some(name) => error.advise(format_args!("did you mean {name}?")),
            None => error.advise("give a number, or a name such as Door_Open"),
        })
    }
}

impl fmt::Display for Special {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => self.0.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for Special {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NumberOrName;

        impl de::Visitor<'_> for NumberOrName {
            type Value = Special;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a special's name, or its number from 0 to 255")
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Special, E> {
                fit(number, "the special").map(Special).map_err(E::custom)
            }

            fn visit_u64<E: de::Error>(self, number: u64) -> Result<Special, E> {
                fit(number, "the special").map(Special).map_err(E::custom)
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Special, E> {
                text.parse().map_err(E::custom)
            }
        }

        deserializer.deserialize_any(NumberOrName)
    }
}

/// A special and its five arguments. It prints as `Door_Open(1, 16)`.
#[derive(BinRead, BinWrite, Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Action {
    /// What to do.
    pub special: Special,
    /// Its arguments. With special 0 they are the settings of a light, a bridge or the like.
    pub args: [u8; 5],
}

impl Action {
    /// An action whose missing arguments are zero. More than five is an error.
    pub fn new(special: Special, given: &[u8]) -> Result<Self> {
        let mut args = [0; 5];
        let too_many = || {
            Error::invalid(format_args!("a special takes at most 5 arguments, not {}", given.len()))
        };
        args.get_mut(..given.len()).ok_or_else(too_many)?.copy_from_slice(given);
        Ok(Self { special, args })
    }

    /// Whether all six bytes are zero.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Puts it in a row by name, in place of the `special` and `args` fields.
    pub fn shown_in(self, mut row: Row) -> Row {
        row.shift_remove("special");
        row.shift_remove("args");
        if !self.is_empty() {
            row.insert("special".into(), self.to_string().into());
        }
        row
    }

    /// Reads up to five arguments, for serde's `deserialize_with`.
    pub fn deserialize_args<'de, D: Deserializer<'de>>(from: D) -> Result<[u8; 5], D::Error> {
        let action = Self::new(Special(0), &Vec::deserialize(from)?);
        action.map(|action| action.args).map_err(de::Error::custom)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let used = self.args.iter().rposition(|&arg| arg != 0).map_or(0, |last| last + 1);
        let args: Vec<_> = self.args[..used].iter().map(u8::to_string).collect();
        f.pad(&format!("{}({})", self.special, args.join(", ")))
    }
}
