//! The types of the standard fields.

use lumpkit_core::{Error, Result, json::Json, text::Printable};

use crate::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Integer,
    Real,
    Bool,
    Text,
}

impl Type {
    /// The type of a key, in lower case, that has the same one in every block and namespace.
    pub(crate) fn of(key: &str) -> Option<Self> {
        let stem = key.trim_end_matches(|last: char| last.is_ascii_digit());
        Some(match key {
            _ if stem != key && matches!(stem, "skill" | "class") => Self::Bool,
            "id" | "type" | "angle" | "special" | "arg0" | "arg1" | "arg2" | "arg3" | "arg4"
            | "v1" | "v2" | "sidefront" | "sideback" | "sector" | "lightlevel" => Self::Integer,
            "x" | "y" | "height" | "heightfloor" | "heightceiling" | "zfloor" | "zceiling"
            | "offsetx" | "offsety" => Self::Real,
            "ambush" | "single" | "coop" | "dm" | "dormant" | "friend" | "standing"
            | "blocking" | "blockmonsters" | "twosided" | "dontpegtop" | "dontpegbottom"
            | "secret" | "blocksound" | "dontdraw" | "mapped" | "passuse" | "playeruse"
            | "playercross" | "playerpush" | "monsteruse" | "monstercross" | "monsterpush"
            | "impact" | "missilecross" | "repeatspecial" => Self::Bool,
            "texturetop" | "texturemiddle" | "texturebottom" | "texturefloor"
            | "textureceiling" | "arg0str" | "arg1str" | "moreids" | "comment" => Self::Text,
            _ => return None,
        })
    }

    pub(crate) fn admits(self, value: &Value) -> bool {
        matches!(
            (self, value),
            (Self::Integer | Self::Real, Value::Integer(_))
                | (Self::Real, Value::Real(_))
                | (Self::Bool, Value::Bool(_))
                | (Self::Text, Value::Text(_))
        )
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Integer => "a whole number",
            Self::Real => "a number",
            Self::Bool => "true or false",
            Self::Text => "a string",
        }
    }
}

/// What a user means by the text that they give a key. Strings need no quotes.
pub(crate) fn typed_value(key: &str, old: Option<&Value>, text: &str) -> Result<Value> {
    let was_text = matches!(old, Some(Value::Text(_))) || key.starts_with("lumpkit_");
    let wanted = Type::of(key).or(was_text.then_some(Type::Text));
    let is_one_word = !text.trim().contains(char::is_whitespace);
    // In the map, 045 would be octal.
    let value = text.trim().parse().map(Value::Integer);
    match (wanted, value.unwrap_or_else(|_| Value::parse(text.trim().as_bytes()))) {
        (Some(Type::Text) | None, quoted @ Value::Text(_)) => Ok(quoted),
        (Some(Type::Text), _) | (None, Value::Keyword(_)) => Ok(text.into()),
        (None, value) => Ok(if is_one_word { value } else { text.into() }),
        (Some(wanted), value) if is_one_word && wanted.admits(&value) => Ok(value),
        (Some(wanted), _) => Err(mismatch(key, wanted, text)),
    }
}

/// Refuses a value of the wrong type for a standard field.
pub(crate) fn admit(key: &str, value: &Json) -> Result<()> {
    match Type::of(&key.to_ascii_lowercase()) {
        Some(wanted) if !wanted.admits(&Value::from_json(value)?) => {
            Err(mismatch(key, wanted, &value.to_string()))
        }
        _ => Ok(()),
    }
}

fn mismatch(key: &str, wanted: Type, given: &str) -> Error {
    Error::invalid(format_args!("`{key}` is {}, not `{}`", wanted.noun(), Printable(given)))
}
