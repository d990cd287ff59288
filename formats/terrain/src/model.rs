//! What a lump says, without how it is spelled.

use std::fmt;

use indexmap::IndexMap;
use lumpkit_core::text::Printable;
use lumpkit_lexer::{Game, Token};
use serde::{Deserialize, Serialize};

use crate::{
    keywords::{Block, Keyword, Shape},
    parse::{float, integer},
    tree::Node,
};

/// One top-level statement. In JSON, `keyword` tells which.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "keyword", rename_all = "lowercase", deny_unknown_fields)]
#[non_exhaustive]
pub enum Statement {
    /// What flies up when something lands in a liquid.
    Splash(Definition),
    /// What a floor does to those who stand on it.
    Terrain(Definition),
    /// The prints that a player leaves after stepping in something.
    Bootprint(Definition),
    /// Gives one flat a terrain.
    Floor {
        /// The flat.
        flat: String,
        /// Its terrain.
        terrain: String,
        /// Whether GZDoom keeps quiet if there is no such flat.
        #[serde(default, skip_serializing_if = "is_false")]
        optional: bool,
    },
    /// The obsolete way to give a terrain to the flats that match a pattern.
    FloorGlob {
        /// The pattern.
        flat: String,
        /// Their terrain.
        terrain: String,
    },
    /// Names the terrain of flats that have none.
    DefaultTerrain {
        /// The terrain.
        name: String,
        /// Its definition, which only k8vavoom takes here.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        properties: Option<Properties>,
    },
    /// Gives flats a terrain, or takes theirs away if the name is empty.
    #[serde(rename = "assign_terrain")]
    AssignTerrain(Assignment),
    /// Gives flats a bootprint.
    #[serde(rename = "assign_bootprint")]
    AssignBootprint(Assignment),
    /// `ifdoom` and its like, which open a section for one game.
    If {
        /// The game.
        game: Game,
    },
    /// Closes that section.
    EndIf,
    /// Turns k8vavoom's locking of definitions on or off.
    K8vavoom {
        /// `GlobalDisableOverride` or `GlobalEnableOverride`.
        properties: Properties,
    },
}

/// A named block of properties.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    /// Its name, in any letter case.
    pub name: String,
    /// Whether it changes an earlier definition, and does not start from the defaults.
    #[serde(default, skip_serializing_if = "is_false")]
    pub modify: bool,
    /// What it sets.
    #[serde(default)]
    pub properties: Properties,
}

/// A name, and the patterns of the flats that get it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    /// The terrain or bootprint.
    pub name: String,
    /// The patterns.
    pub flats: Vec<String>,
}

/// Values by keyword, in the order in which they take effect.
pub type Properties = IndexMap<String, Value>;

/// The value of a property.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a flag, number, name, pair of numbers, list of patterns or block")]
#[non_exhaustive]
pub enum Value {
    /// A keyword that stands alone.
    Flag(bool),
    /// A whole number.
    Integer(i32),
    /// A number with a fraction.
    Number(f64),
    /// A name, a colour, or a word such as `default`.
    Text(String),
    /// The ends of a random range.
    Range([f64; 2]),
    /// Patterns for flats.
    Patterns(Vec<String>),
    /// The `k8vavoom` block, or `{"flatpic": true, "maxout": N}` for a shade.
    Block(Properties),
}

fn is_false(flag: &bool) -> bool {
    !flag
}

impl Value {
    /// The number, whole or not.
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Integer(integer) => Some(integer.into()),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(crate) fn flatpic(maxout: i32) -> Self {
        let parts = [("flatpic", Self::Flag(true)), ("maxout", Self::Integer(maxout))];
        Self::Block(parts.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// The `maxout` of a shade that [`flatpic`](Self::flatpic) made.
    pub(crate) fn maxout(&self) -> Option<i32> {
        let Self::Block(parts) = self else { return None };
        let &Self::Integer(maxout) = parts.get("maxout")? else { return None };
        (*self == Self::flatpic(maxout)).then_some(maxout)
    }
}

/// One spelling for each number, so that 10 and 10.0 compare equal.
impl From<f64> for Value {
    fn from(number: f64) -> Self {
        let whole = number as i32;
        if f64::from(whole) == number { Self::Integer(whole) } else { Self::Number(number) }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// For people, and safe for a terminal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => Printable(text).fmt(f),
            Self::Range([least, most]) => write!(f, "{least} to {most}"),
            Self::Patterns(patterns) => Printable(patterns.join(" ")).fmt(f),
            Self::Block(properties) => f.write_str(&describe(properties)),
        }
    }
}

/// Properties on one line, for people.
pub(crate) fn describe(properties: &Properties) -> String {
    let parts = properties.iter().map(|(key, value)| match value {
        Value::Flag(true) => key.clone(),
        Value::Block(_) => format!("{key} ({value})"),
        _ => format!("{key} {value}"),
    });
    parts.collect::<Vec<_>>().join(", ")
}

/// What a top-level node says, unless it is broken.
pub(crate) fn statement(node: &Node) -> Option<Statement> {
    let keyword = node.keyword.filter(|_| node.problems.is_empty())?;
    let text = |index: usize| Some(node.operands().get(index)?.text().into_owned());
    let definition = || {
        Some(Definition {
            name: text(0)?,
            modify: node.modifier().is_some(),
            properties: properties(node),
        })
    };
    let assignment = || {
        let patterns = node.children().iter().filter_map(|child| child.arguments.first());
        Some(Assignment { name: text(0)?, flats: patterns.map(|t| t.text().into()).collect() })
    };
    Some(match keyword.shape {
        Shape::Definition(Block::Splash) => Statement::Splash(definition()?),
        Shape::Definition(Block::Terrain) => Statement::Terrain(definition()?),
        Shape::Definition(_) => Statement::Bootprint(definition()?),
        Shape::Floor => {
            let optional = node.arguments.len() > node.operands().len();
            Statement::Floor { flat: text(0)?, terrain: text(1)?, optional }
        }
        Shape::FloorGlob => Statement::FloorGlob { flat: text(0)?, terrain: text(1)? },
        Shape::Default => {
            let properties = node.body.is_some().then(|| properties(node));
            Statement::DefaultTerrain { name: text(0)?, properties }
        }
        Shape::Assign if node.is("assign_terrain") => Statement::AssignTerrain(assignment()?),
        Shape::Assign => Statement::AssignBootprint(assignment()?),
        Shape::If(game) => Statement::If { game },
        Shape::EndIf => Statement::EndIf,
        _ => Statement::K8vavoom { properties: properties(node) },
    })
}

/// A terrain's `k8vavoom` blocks become one. A key that comes again moves to its last place.
fn properties(node: &Node) -> Properties {
    let (mut outer, mut extension) = (Properties::new(), None);
    for child in node.children() {
        if child.body.is_none() {
            // With the blocks merged, only this can say that the later flag wins.
            if let (Some(keyword), Some(extension)) = (child.keyword, &mut extension) {
                forget_opposites(extension, keyword);
            }
            add(&mut outer, child);
            continue;
        }
        let extension = extension.get_or_insert_default();
        child.children().iter().for_each(|grandchild| add(extension, grandchild));
    }
    outer.extend(extension.map(|extension| ("k8vavoom".into(), Value::Block(extension))));
    outer
}

fn forget_opposites(extension: &mut Properties, keyword: &Keyword) {
    let opposes = |other: &Keyword| other.clears && other.overlaps(keyword);
    extension.retain(|key, _| !Block::Extension.find(key).is_some_and(opposes));
}

fn add(properties: &mut Properties, node: &Node) {
    let (Some(keyword), Some(value)) = (node.keyword, value(node)) else { return };
    match (properties.get_mut(keyword.name), value) {
        (Some(Value::Patterns(known)), Value::Patterns(more)) => known.extend(more),
        (_, value) => {
            properties.shift_remove(keyword.name);
            properties.insert(keyword.name.into(), value);
        }
    }
}

/// The value of a property's node, unless it is broken.
pub(crate) fn value(node: &Node) -> Option<Value> {
    let shape = node.shape().filter(|_| node.problems.is_empty())?;
    let word =
        |token: &Token, words: &[&str]| words.iter().find(|w| token.is(w)).map(|&w| w.into());
    Some(match (shape, &node.arguments[..]) {
        (Shape::Flag, []) => Value::Flag(true),
        (Shape::Integer, [number]) => Value::Integer(integer(number)?),
        (Shape::Float | Shape::Alpha, [number]) => float(number)?.into(),
        (Shape::Name, [name]) => Value::Text(name.text().into()),
        (Shape::Glob, [pattern]) => Value::Patterns(vec![pattern.text().into()]),
        (Shape::Time, [_]) => "default".into(),
        (Shape::Time, [least, most]) | (Shape::Alpha, [_, least, most]) => {
            Value::Range([float(least)?, float(most)?])
        }
        (Shape::Shade, [shade]) => word(shade, &["flatpic", "fromdecal"])
            .unwrap_or_else(|| Value::Text(shade.text().into())),
        (Shape::Shade, [_, _, maxout]) => Value::flatpic(integer(maxout)?),
        _ => return None,
    })
}
