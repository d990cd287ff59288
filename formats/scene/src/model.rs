//! What a scene says, without how it is spelled.

use std::fmt;

use indexmap::IndexMap;
use lumpkit_core::json::Json;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Kind, schema::Type};

/// An element, with its attributes typed as the engine reads them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Untyped")]
#[non_exhaustive]
pub struct Element {
    /// What it is.
    #[serde(rename = "element")]
    pub kind: Kind,
    /// In the order written.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub attributes: IndexMap<String, Value>,
    /// The words between its tags, which only elements of one game have. Each line is trimmed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// The elements inside it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Element>,
}

impl Element {
    /// An empty element.
    pub fn new(kind: Kind) -> Self {
        Self { kind, attributes: IndexMap::new(), text: String::new(), children: Vec::new() }
    }

    /// Its first child of a kind.
    pub fn child(&self, kind: &Kind) -> Option<&Element> {
        self.children.iter().find(|child| child.kind == *kind)
    }
}

/// The value of an attribute. Numbers are numbers in JSON, and the rest is text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Integer(i32),
    /// A number with a fraction.
    Number(f64),
    /// A share of the screen, as in `50%`.
    Percent(f64),
    /// The whole texture.
    Auto,
    /// One bit for each collision layer.
    Layers(u32),
    /// A name or a path, and whatever has no type or does not fit its type.
    Text(String),
}

impl Value {
    pub(crate) fn of(kind: &Kind, attribute: &str, text: &str) -> Self {
        kind.type_of(attribute)
            .and_then(|kind| kind.read(text))
            .unwrap_or_else(|| Self::Text(text.into()))
    }
}

impl Type {
    pub(crate) fn read(self, text: &str) -> Option<Value> {
        // The engine knows neither exponents nor `inf`.
        let decimal = |text: &str| {
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            number.filter(|_| !text.contains(['e', 'E']))
        };
        let integer = text.parse().ok().map(Value::Integer);
        match self {
            Self::Text => Some(Value::Text(text.into())),
            Self::Integer => integer,
            Self::Length => {
                integer.or_else(|| decimal(text.strip_suffix('%')?).map(Value::Percent))
            }
            Self::Extent if text == "auto" => Some(Value::Auto),
            Self::Number | Self::Extent => {
                let number = decimal(text)?;
                Some(number.to_string().parse().map_or(Value::Number(number), Value::Integer))
            }
            Self::Layers => u32::from_str_radix(text.strip_prefix("0b").unwrap_or(text), 2)
                .ok()
                .map(Value::Layers),
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Integer => "a whole number",
            Self::Number => "a number",
            Self::Length => "a whole number or a percentage",
            Self::Extent => "a number or `auto`",
            Self::Layers => "binary digits",
            Self::Text => "text",
        }
    }
}

/// As it is written in a scene.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Percent(percent) => write!(f, "{percent}%"),
            Self::Auto => f.write_str("auto"),
            Self::Layers(bits) => write!(f, "{bits:08b}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Integer(integer) => serializer.serialize_i32(integer),
            Self::Number(number) => serializer.serialize_f64(number),
            _ => serializer.collect_str(self),
        }
    }
}

/// JSON cannot say which type an attribute has. Its element does.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Untyped {
    element: Kind,
    #[serde(default)]
    attributes: IndexMap<String, Json>,
    #[serde(default)]
    text: String,
    #[serde(default)]
    children: Vec<Element>,
}

impl TryFrom<Untyped> for Element {
    type Error = String;

    fn try_from(
        Untyped { element: kind, attributes, text, children }: Untyped,
    ) -> Result<Self, String> {
        let typed = attributes.into_iter().map(|(name, json)| {
            let text = match json {
                Json::String(text) => text,
                Json::Bool(flag) => flag.to_string(),
                _ => json
                    .as_f64()
                    .ok_or_else(|| format!("{name:?} must be a number or a string"))?
                    .to_string(),
            };
            let value = Value::of(&kind, &name, &text);
            Ok((name, value))
        });
        Ok(Self { attributes: typed.collect::<Result<_, String>>()?, kind, text, children })
    }
}
