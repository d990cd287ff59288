//! Builds the tree from tokens. After a mistake it finds its feet again, so that one run reports
//! every mistake once.

use std::collections::VecDeque;

use lumpkit_core::Finding;
use lumpkit_lexer::{Kind, Token, nearest, number};

use crate::{
    keywords::{Block, Keyword, Shape},
    tree::{Body, Node},
};

pub(crate) fn nodes(tokens: Vec<Token>) -> Vec<Node> {
    let mut parser = Parser(tokens.into());
    std::iter::from_fn(|| parser.node(Block::Top)).collect()
}

/// An integer argument, which GZDoom also lets be `MAXINT`.
pub(crate) fn integer(token: &Token) -> Option<i32> {
    if token.is("MAXINT") { Some(i32::MAX) } else { number::integer(&token.text()) }
}

pub(crate) fn float(token: &Token) -> Option<f64> {
    number::float(&token.text())
}

struct Parser(VecDeque<Token>);

impl Parser {
    fn take_if(&mut self, wanted: impl FnOnce(&Token) -> bool) -> Option<Token> {
        if wanted(self.0.front()?) { self.0.pop_front() } else { None }
    }

    fn is_at(&self, symbol: u8) -> bool {
        self.0.front().is_some_and(|token| token.is_symbol(symbol))
    }

    fn node(&mut self, block: Block) -> Option<Node> {
        let key = self.0.pop_front()?;
        let keyword = block.find_token(&key);
        let mut node =
            Node { key, keyword, arguments: Vec::new(), body: None, problems: Vec::new() };
        match keyword.or_else(|| unknown(&mut node, block)) {
            Some(keyword) => self.complete(&mut node, keyword.shape, block),
            None => self.skip(&mut node, block),
        }
        Some(node)
    }

    fn complete(&mut self, node: &mut Node, shape: Shape, block: Block) {
        if let Some(sign) = self.take_if(|token| token.is_symbol(b'=')) {
            let problem = Finding::error("TERRAIN has no `=` between a keyword and its value");
            node.problems.push(problem.spanning(sign.span()));
            node.arguments.push(sign);
        }
        let (float, integer) = (Shape::Float, Shape::Integer);
        let wanted: &[Shape] = match shape {
            Shape::Flag | Shape::If(_) | Shape::EndIf | Shape::Group(_) => &[],
            Shape::Integer => &[integer],
            Shape::Time if self.word(node, "default") => &[],
            Shape::Time => &[float, float],
            Shape::Alpha if self.word(node, "random") => &[float, float],
            Shape::Alpha | Shape::Float => &[float],
            Shape::Shade if self.word(node, "flatpic") => match self.word(node, "maxout") {
                true => &[integer],
                false => &[],
            },
            Shape::Floor | Shape::FloorGlob => {
                if shape == Shape::Floor {
                    self.word(node, "optional");
                }
                &[Shape::Name, Shape::Name]
            }
            _ => &[Shape::Name],
        };
        wanted.iter().try_for_each(|&shape| self.argument(node, shape, block));
        if let Shape::Definition(_) = shape {
            self.word(node, "modify");
        }
        if let Some(inner) = shape.block().filter(|_| shape != Shape::Default || self.is_at(b'{')) {
            self.body(node, inner);
        }
    }

    fn word(&mut self, node: &mut Node, word: &str) -> bool {
        self.take_if(|token| token.is(word)).map(|token| node.arguments.push(token)).is_some()
    }

    /// Takes one argument, or gives `None` if the statement ends before it.
    fn argument(&mut self, node: &mut Node, shape: Shape, block: Block) -> Option<()> {
        let (noun, fits): (_, fn(&Token) -> bool) = match shape {
            Shape::Integer => ("a whole number", |token| integer(token).is_some()),
            Shape::Float => ("a number", |token| float(token).is_some()),
            _ => ("a name", |token| token.kind() != Kind::Symbol),
        };
        let Some(token) = self.take_if(|token| fits(token) || is_stray(token, block)) else {
            let problem = Finding::error(format_args!("`{}` lacks {noun}", node.key));
            node.problems.push(problem.spanning(node.head_span()));
            return None;
        };
        if !fits(&token) {
            let problem = Finding::error(format_args!("`{token}` is not {noun}"));
            node.problems.push(problem.spanning(token.span()));
        }
        node.arguments.push(token);
        Some(())
    }

    fn body(&mut self, node: &mut Node, block: Block) {
        if self.0.get(1).is_some_and(|next| next.is_symbol(b'{'))
            && let Some(extra) = self.take_if(|token| is_stray(token, block))
        {
            let problem = Finding::error(format_args!("`{extra}` stands where `{{` belongs"));
            let problem = lumpkit_lexer::suggest(problem, &extra.text(), ["modify"]);
            node.problems.push(problem.spanning(extra.span()));
            node.arguments.push(extra);
        }
        let open = self.take_if(|token| token.is_symbol(b'{'));
        // k8vavoom lets a bootprint do without its opening brace.
        if open.is_none() && block != Block::Bootprint {
            let problem = Finding::error(format_args!("`{}` lacks its `{{`", node.key));
            node.problems.push(problem.spanning(node.head_span()));
        }
        let mut nodes = Vec::new();
        while !self.is_at(b'}') && !self.is_at_statement(block) {
            let Some(child) = self.node(block) else { break };
            nodes.push(child);
        }
        let close = self.take_if(|token| token.is_symbol(b'}'));
        // Whether the end of the text closes a block depends on the engine.
        if close.is_none() && !self.0.is_empty() && node.problems.is_empty() {
            node.problems.push(never_closed(node));
        }
        node.body = Some(Box::new(Body { block, open, nodes, close }));
    }

    /// Whether a top-level statement begins here, which shows that a `}` is missing.
    fn is_at_statement(&self, block: Block) -> bool {
        let Some(keyword) = self.0.front().and_then(|key| Block::Top.find_token(key)) else {
            return false;
        };
        match keyword.shape {
            Shape::Definition(_) => {
                self.0.get(2).is_some_and(|third| third.is_symbol(b'{') || third.is("modify"))
                    && !self.0[1].is("k8vavoom")
            }
            Shape::Group(_) => block == Block::Extension,
            _ => true,
        }
    }

    /// Gives an unknown key the rest of its line, and any braces that follow.
    fn skip(&mut self, node: &mut Node, block: Block) {
        node.arguments.extend(std::iter::from_fn(|| self.take_if(|token| is_stray(token, block))));
        let mut depth = usize::from(node.key.is_symbol(b'{'));
        while let Some(token) = self.take_if(|token| depth > 0 || token.is_symbol(b'{')) {
            depth = depth + usize::from(token.is_symbol(b'{')) - usize::from(token.is_symbol(b'}'));
            node.arguments.push(token);
        }
    }
}

pub(crate) fn never_closed(node: &Node) -> Finding {
    Finding::error(format_args!("this `{}` block lacks its `}}`", node.key))
        .spanning(node.head_span())
}

/// Whether a token goes on its line without beginning anything new.
fn is_stray(token: &Token, block: Block) -> bool {
    let is_brace = token.is_symbol(b'{') || token.is_symbol(b'}');
    !token.starts_line() && !is_brace && block.find_token(token).is_none()
}

/// Reports an unknown key, and guesses which was meant.
fn unknown(node: &mut Node, block: Block) -> Option<&'static Keyword> {
    let key = &node.key;
    let mut problem = match key.kind() {
        Kind::Symbol => Finding::error(format_args!("this `{key}` belongs to nothing")),
        _ => Finding::error(format_args!("`{key}` is no {} keyword", block.noun())),
    };
    let blocks = [Block::Terrain, Block::Extension, Block::Splash, Block::Bootprint];
    let right_block = blocks.into_iter().find(|other| other.find_token(key).is_some());
    let mut meant = None;
    if let Some(right_block) = right_block {
        problem = problem.with_help(format_args!("it belongs in a `{}` block", right_block.noun()));
    } else if key.is("basedecal") {
        problem = problem.with_help("k8vavoom retired it in 2021");
    } else if let Some(near) = nearest(&key.text(), block.names()) {
        problem = problem.with_help(format_args!("did you mean `{near}`?"));
        meant = block.find(near);
    }
    node.problems.push(problem.spanning(key.span()));
    meant
}
