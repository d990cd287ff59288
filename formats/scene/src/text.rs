//! A whole scene, and the ways between its bytes and its elements.

use lumpkit_core::{Error, Finding, Result, Severity};
use lumpkit_lexer::error_at;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{
    Element,
    parse::{self, Parsed},
    tree::{Node, Tag, tags},
    write,
};

/// A scene or prefab, with its spacing, spelling and mistakes. Its serde form is its root
/// [`Element`].
#[derive(Debug, Clone)]
pub struct SceneText {
    pub(crate) nodes: Vec<Node>,
    /// What is wrong with the markup. Errors leave the text without a model.
    pub(crate) problems: Vec<Finding>,
}

impl SceneText {
    /// Reads a scene. Any bytes will do: what makes no sense is kept, for a check to report.
    pub fn parse(text: &[u8]) -> Self {
        let Parsed { nodes, problems } = parse::nodes(text);
        Self { nodes, problems }
    }

    /// Writes an element as tidy text.
    pub fn from_root(root: &Element) -> Result<Self> {
        let document = Self::parse((write::element(root)? + "\n").as_bytes());
        document.root_tag().map_err(|error| Error::invalid(error.message()))?;
        Ok(document)
    }

    /// Prints the tree.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.nodes.iter().for_each(|node| node.print(&mut out));
        out
    }

    /// What it says. Broken markup is an error; a value of the wrong type stays text.
    pub fn root(&self) -> Result<Element> {
        self.root_tag().map(Tag::element)
    }

    pub(crate) fn root_tag(&self) -> Result<&Tag> {
        match self.problems.iter().find(|problem| problem.severity == Severity::Error) {
            Some(problem) => Err(error_at(problem, &self.to_bytes())),
            None => tags(&self.nodes).next().ok_or_else(|| Error::malformed(parse::NO_ROOT)),
        }
    }
}

impl Serialize for SceneText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.root().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SceneText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_root(&Element::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
