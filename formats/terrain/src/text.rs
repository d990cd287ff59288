//! A whole lump, and the ways between its bytes and its statements.

use std::ops::Range;

use lumpkit_core::{Finding, Result};
use lumpkit_lexer::{Mark, Syntax, Tokens, encoding_problem, error_at};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{Engine, Statement, model, parse, tree::Node, write};

/// A TERRAIN lump, with its comments, spelling and mistakes.
///
/// Its serde form is its list of [`Statement`]s.
#[derive(Debug, Clone)]
pub struct TerrainText {
    pub(crate) nodes: Vec<Node>,
    pub(crate) marks: Vec<(Mark, Range<usize>)>,
    pub(crate) encoding_problem: Option<Finding>,
    tail: Vec<u8>,
}

impl TerrainText {
    /// Reads a lump. Any bytes will do: what makes no sense is kept, for a check to report.
    pub fn parse(text: &[u8]) -> Self {
        let Tokens { tokens, tail, marks, .. } = Tokens::of(text, Syntax::TERRAIN);
        Self { nodes: parse::nodes(tokens), marks, encoding_problem: encoding_problem(text), tail }
    }

    /// Writes statements as tidy text.
    pub fn from_statements(statements: &[Statement]) -> Result<Self> {
        Ok(Self::parse(write::statements(statements)?.as_bytes()))
    }

    /// Prints the tree.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.nodes.iter().for_each(|node| node.print(&mut out));
        out.extend_from_slice(&self.tail);
        out
    }

    /// What it says, in order. A syntax error anywhere is an error here.
    pub fn statements(&self) -> Result<Vec<Statement>> {
        let mut problems = self.walk().flat_map(|node| &node.problems);
        match self.encoding_problem.as_ref().or_else(|| problems.next()) {
            Some(problem) => Err(error_at(problem, &self.to_bytes())),
            None => Ok(self.nodes.iter().filter_map(model::statement).collect()),
        }
    }

    /// The engine that its keywords betray, if only one takes some of them.
    pub(crate) fn own_engine(&self) -> Option<Engine> {
        let uses = |engines: &[Engine]| {
            self.walk().any(|node| node.keyword.is_some_and(|known| known.engines == engines))
        };
        if uses(&[Engine::K8Vavoom]) {
            return Some(Engine::K8Vavoom);
        }
        (uses(&[Engine::GzDoom]) || uses(&[Engine::GzDoom, Engine::ZDoom]))
            .then_some(Engine::GzDoom)
    }

    fn walk(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().flat_map(|node| std::iter::once(node).chain(node.descendants()))
    }
}

impl Serialize for TerrainText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.statements().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TerrainText {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_statements(&Vec::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
