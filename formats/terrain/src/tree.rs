//! The tree that holds every byte of a lump.

use std::ops::Range;

use lumpkit_core::Finding;
use lumpkit_lexer::Token;

use crate::keywords::{Block, Keyword, Shape};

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

    pub(crate) fn print(&self, out: &mut Vec<u8>) {
        self.key.print(out);
        self.arguments.iter().for_each(|token| token.print(out));
        if let Some(body) = &self.body {
            body.open.iter().for_each(|token| token.print(out));
            body.nodes.iter().for_each(|node| node.print(out));
            body.close.iter().for_each(|token| token.print(out));
        }
    }
}
