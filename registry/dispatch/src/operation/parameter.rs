//! An operation's options: how they are declared, and how what users give is checked.

use std::{fmt, str::FromStr};

use lumpkit_core::{
    Error, Result, ResultExt,
    json::Json,
    text::{Printable, nearest},
};
use serde::{Deserialize, Deserializer, de};

/// One option of an operation.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in a script and in the operation's options: lower case, with `_` between words.
    pub name: &'static str,
    /// What help calls its value.
    pub value_name: &'static str,
    /// What it does, in one line.
    pub help: &'static str,
    /// What a value of it is.
    pub kind: ValueKind,
    /// How a command line gives it.
    pub form: Form,
    /// Whether it must be given.
    pub is_required: bool,
    /// Whether it takes a list. One value is a list too, and none is an empty list.
    pub is_list: bool,
    /// Its value if none is given.
    pub default: Option<&'static str>,
}

/// What a value of a [`Parameter`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind {
    /// True, or else false.
    Switch,
    /// Text. Use [`Parsed`] for a type that is read from text.
    Text,
    /// A whole number from the first to the second. A list of them is typed with commas.
    Number(i64, i64),
    /// A path, to be [resolved](super::Call::resolve).
    Path,
    /// A map from text to text, typed as `KEY=VALUE` for each pair.
    Pairs,
}

/// How a command line gives a [`Parameter`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// After a flag of its name.
    Named,
    /// After a flag of this other name.
    NamedAs(&'static str),
    /// By its position before the input.
    Leading,
    /// By its position after the input.
    Positional,
    /// After everything else, and after `--`.
    Trailing,
}

impl Parameter {
    /// Lets a conversion go on although it loses something.
    pub const LOSSY: Self =
        Self::switch("lossy", "Leave out what the target cannot hold, instead of stopping");

    /// An option that takes a value, and may be left out.
    pub const fn new(
        name: &'static str,
        value_name: &'static str,
        kind: ValueKind,
        help: &'static str,
    ) -> Self {
        let form = Form::Named;
        Self {
            name,
            value_name,
            help,
            kind,
            form,
            is_required: false,
            is_list: false,
            default: None,
        }
    }

    /// An option that takes text.
    pub const fn text(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self::new(name, value_name, ValueKind::Text, help)
    }

    /// An option that is on or off.
    pub const fn switch(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "", ValueKind::Switch, help)
    }

    /// Sets [`is_required`](Self::is_required).
    #[must_use]
    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    /// Sets [`is_list`](Self::is_list).
    #[must_use]
    pub const fn list(self) -> Self {
        Self { is_list: true, ..self }
    }

    /// Sets [`form`](Self::form).
    #[must_use]
    pub const fn with_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Sets [`default`](Self::default).
    #[must_use]
    pub const fn with_default(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    /// The value that the operation gets, for the one that was given.
    fn settle(&self, given: Json) -> Result<Json> {
        let given = match self.default {
            Some(default) if given.is_null() => default.into(),
            _ => given,
        };
        let name = self.name;
        match (self.kind, given) {
            (ValueKind::Pairs, given) => pairs(given, self.value_name).within(name),
            (ValueKind::Switch, Json::Null) => Ok(false.into()),
            (_, given) if self.is_list => {
                let settle =
                    |(at, item)| self.settle_one(item).within(format_args!("{name}[{at}]"));
                items(given).into_iter().enumerate().map(settle).collect()
            }
            (_, Json::Null) => Ok(Json::Null),
            (_, given) => self.settle_one(given).within(name),
        }
    }

    fn settle_one(&self, given: Json) -> Result<Json> {
        let wrong = |wanted: &dyn fmt::Display| {
            let shown = given.as_str().map_or_else(|| given.to_string(), String::from);
            Error::invalid(format_args!("`{}` is not {wanted}", Printable(shown)))
        };
        match (self.kind, &given) {
            (ValueKind::Number(least, most), _) => {
                let number = given.as_i64().or_else(|| given.as_str()?.trim().parse().ok());
                let number = number.filter(|number| (least..=most).contains(number));
                let range = format!("a whole number from {least} to {most}");
                number.map(Json::from).ok_or_else(|| wrong(&range))
            }
            (ValueKind::Switch, Json::Bool(_)) => Ok(given),
            (ValueKind::Switch, _) => Err(wrong(&"true or false")),
            (_, Json::String(_)) => Ok(given),
            (ValueKind::Text, Json::Number(number)) => Ok(number.to_string().into()),
            _ => Err(wrong(&"text")),
        }
    }
}

/// Checks what a user gave, and gives an object with a value for every parameter.
pub(super) fn settle(parameters: &[Parameter], given: Json) -> Result<Json> {
    let mut given = match given {
        Json::Object(fields) => fields,
        Json::Null => Default::default(),
        _ => return Err(Error::invalid("the options must be a map")),
    };
    let names = || parameters.iter().map(|parameter| parameter.name);
    if let Some(unknown) = given.keys().find(|key| names().all(|name| name != *key)) {
        let error =
            Error::invalid(format_args!("unknown field `{}` in the options", Printable(unknown)));
        return Err(match nearest(unknown, names()) {
            Some(near) => error.advise(format_args!("did you mean `{near}`?")),
            None if parameters.is_empty() => error,
            None => error.advise(format_args!("there are {}", Vec::from_iter(names()).join(", "))),
        });
    }
    let mut settle = |parameter: &Parameter| {
        let (name, value) = (parameter.name, given.remove(parameter.name).unwrap_or_default());
        if parameter.is_required && items(value.clone()).is_empty() {
            return Err(Error::invalid(format_args!("missing field `{name}` in the options")));
        }
        Ok((name, parameter.settle(value)?))
    };
    parameters.iter().map(&mut settle).collect()
}

fn items(given: Json) -> Vec<Json> {
    match given {
        Json::Null => Vec::new(),
        Json::Array(items) => items,
        one => vec![one],
    }
}

fn pairs(given: Json, value_name: &str) -> Result<Json> {
    if given.is_object() {
        return Ok(given);
    }
    let pair = |item: Json| match item.as_str().and_then(|text| text.split_once('=')) {
        Some((key, value)) => Ok((key.trim().to_owned(), value.trim().to_owned())),
        None => Err(Error::invalid(format_args!("write each as {value_name}"))),
    };
    items(given).into_iter().map(pair).collect()
}

/// A field of an operation's options that is read from text, by [`FromStr`].
#[derive(Debug, Clone, Copy)]
pub struct Parsed<T>(pub T);

impl<T> Parsed<T> {
    /// The value.
    pub fn get(self) -> T {
        self.0
    }
}

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use lumpkit_core::json::json;

    use super::*;

    const PARAMETERS: &[Parameter] = &[
        Parameter::text("map", "NAME", "").list(),
        Parameter::new("args", "N", ValueKind::Number(0, 255), "").list(),
        Parameter::new("delay", "MS", ValueKind::Number(1, 999), "").with_default("100"),
        Parameter::new("classes", "NUMBER=NAME", ValueKind::Pairs, ""),
        Parameter::text("on", "TRIGGER", "").required(),
        Parameter::LOSSY,
    ];

    #[test]
    fn typed_words_and_a_scripts_values_settle_alike() {
        let typed =
            json!({ "map": ["MAP01"], "args": [" 1", "16"], "classes": ["5 = Ogre"], "on": "7" });
        let scripted =
            json!({ "map": "MAP01", "args": [1, 16], "classes": { "5": "Ogre" }, "on": 7 });
        let settled = json!({
            "map": ["MAP01"], "args": [1, 16], "delay": 100, "classes": { "5": "Ogre" }, "on": "7",
            "lossy": false,
        });
        assert_eq!(settle(PARAMETERS, typed).unwrap(), settled);
        assert_eq!(settle(PARAMETERS, scripted).unwrap(), settled);
    }

    #[test]
    fn a_mistake_names_its_option() {
        for (given, message) in [
            (
                json!({ "on": "x", "losy": true }),
                "unknown field `losy` in the options; did you mean `lossy`?",
            ),
            (
                json!({ "on": "x", "args": [256] }),
                "args[0]: `256` is not a whole number from 0 to 255",
            ),
            (json!({ "on": "x", "lossy": "no" }), "lossy: `no` is not true or false"),
            (json!({ "on": "x", "classes": "Ogre" }), "classes: write each as NUMBER=NAME"),
            (json!({ "on": ["x"] }), "on: `[\"x\"]` is not text"),
            (json!({}), "missing field `on` in the options"),
        ] {
            assert_eq!(settle(PARAMETERS, given).unwrap_err().to_string(), message);
        }
    }
}
