//! The tree that holds every byte of a lump.

use std::ops::Range;

use lumpkit_core::{Finding, Result};
use lumpkit_lexer::{Mark, Syntax, Token, Tokens, encoding_problem, error_at};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::{
    Engine, Statement,
    keywords::{Block, Keyword, Shape},
    model, parse, write,
};

/// A TERRAIN lump, with its comments, spelling and mistakes.
///
/// Its serde form is its list of [`Statement`]s.
#[derive(Debug, Clone)]
pub struct Document {
    pub(crate) nodes: Vec<Node>,
    pub(crate) marks: Vec<(Mark, Range<usize>)>,
    pub(crate) encoding_problem: Option<Finding>,
    tail: Vec<u8>,
}

/// A keyword with what belongs to it.
#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub(crate) key: Token,
    /// `None` if the key means nothing here.
    pub(crate) keyword: Option<&'static Keyword>,
    pub(crate) arguments: Vec<Token>,
    pub(crate) body: Option<Box<Body>>,
    /// What no engine could read. The arguments fit the keyword when there is none.
    pub(crate) problems: Vec<Finding>,
}

#[derive(Debug, Clone)]
pub(crate) struct Body {
    pub(crate) block: Block,
    pub(crate) open: Option<Token>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) close: Option<Token>,
}

impl Document {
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

impl Node {
    pub(crate) fn shape(&self) -> Option<Shape> {
        Some(self.keyword?.shape)
    }

    pub(crate) fn is(&self, keyword: &str) -> bool {
        self.keyword.is_some_and(|known| known.name == keyword)
    }

    pub(crate) fn children(&self) -> &[Node] {
        self.body.as_ref().map_or(&[], |body| &body.nodes)
    }

    /// All nodes below it, in order. Blocks nest two deep at most.
    pub(crate) fn descendants(&self) -> impl Iterator<Item = &Node> {
        self.children().iter().flat_map(|child| std::iter::once(child).chain(child.children()))
    }

    /// The arguments, without the `optional` of a floor.
    pub(crate) fn operands(&self) -> &[Token] {
        match &self.arguments[..] {
            [first, rest @ ..] if self.is("floor") && first.is("optional") => rest,
            all => all,
        }
    }

    pub(crate) fn modifier(&self) -> Option<&Token> {
        self.arguments.get(1).filter(|_| matches!(self.shape(), Some(Shape::Definition(_))))
    }

    /// From the key to its last argument.
    pub(crate) fn head_span(&self) -> Range<usize> {
        self.key.span().start..self.arguments.last().unwrap_or(&self.key).span().end
    }

    pub(crate) fn span(&self) -> Range<usize> {
        let body_end = self.body.as_ref().and_then(|body| {
            let close = body.close.as_ref().map(Token::span);
            let last = close.or_else(|| body.nodes.last().map(Node::span));
            last.or_else(|| body.open.as_ref().map(Token::span))
        });
        self.key.span().start..body_end.unwrap_or_else(|| self.head_span()).end
    }

    fn print(&self, out: &mut Vec<u8>) {
        self.key.print(out);
        self.arguments.iter().for_each(|token| token.print(out));
        if let Some(body) = &self.body {
            body.open.iter().for_each(|token| token.print(out));
            body.nodes.iter().for_each(|node| node.print(out));
            body.close.iter().for_each(|token| token.print(out));
        }
    }
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.statements().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_statements(&Vec::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
