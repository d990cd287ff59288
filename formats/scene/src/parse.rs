//! Builds the tree from quick-xml's events.

use std::ops::Range;

use lumpkit_core::{
    Finding,
    text::{Printable, without_mark},
};
use lumpkit_lexer::encoding_problem;
use quick_xml::{
    Reader,
    events::{BytesStart, Event, attributes::AttrError},
};

use crate::{
    Kind,
    tree::{self, Attribute, Node, Piece, Tag},
};

pub(crate) const NO_ROOT: &str = "a scene begins with <gc_scene>, and a prefab with <gc_entities>";

/// Far more than any scene needs, and few enough that walking the tree cannot exhaust the stack.
const DEEPEST: usize = 48;

/// The top-level nodes of a text, and what is wrong with its markup.
pub(crate) struct Parsed {
    pub(crate) nodes: Vec<Node>,
    pub(crate) problems: Vec<Finding>,
}

pub(crate) fn nodes(text: &[u8]) -> Parsed {
    if let Some(problem) = encoding_problem(text) {
        return Parsed { nodes: vec![Node::Other(text.into())], problems: vec![problem] };
    }
    // quick-xml wants UTF-8 and decodes entities, while the engine takes bytes as they are. So it
    // reads a stand-in of the same length, and the tree is cut from the real text.
    let stand_in: String = text
        .iter()
        .map(|&byte| if byte.is_ascii() && byte != b'&' { byte.into() } else { '_' })
        .collect();
    let mut reader = Reader::from_str(&stand_in);
    reader.config_mut().check_end_names = false;
    reader.config_mut().allow_unmatched_ends = true;

    let mut builder = Builder {
        text,
        stand_in: &stand_in,
        open: Vec::new(),
        nodes: Vec::new(),
        problems: Vec::new(),
    };
    let mut start = 0;
    while start < text.len() {
        let event = reader.read_event();
        let span = start..reader.buffer_position() as usize;
        match event {
            Ok(Event::Start(_)) if builder.open.len() >= DEEPEST => {
                return builder
                    .give_up(start, format_args!("elements nest more than {DEEPEST} deep"));
            }
            Ok(Event::Start(tag)) => {
                let tag = builder.tag(&tag, span.clone(), ">");
                builder.open.push(tag);
            }
            Ok(Event::Empty(tag)) => {
                let tag = builder.tag(&tag, span.clone(), "/>");
                builder.add(Node::Tag(tag.into()));
            }
            Ok(Event::End(_)) => builder.close(span.clone()),
            Ok(Event::Text(_)) => builder.words(span.clone()),
            Ok(Event::Eof) => return builder.give_up(start, "the text ends inside this markup"),
            Ok(other) => builder.other(span.clone(), matches!(other, Event::Decl(_))),
            Err(error) => return builder.give_up(start, error),
        }
        start = span.end;
    }
    builder.finish(true)
}

struct Builder<'a> {
    text: &'a [u8],
    stand_in: &'a str,
    /// The elements that await their closing tags, outermost first.
    open: Vec<Tag>,
    nodes: Vec<Node>,
    problems: Vec<Finding>,
}

impl Builder<'_> {
    fn add(&mut self, node: Node) {
        self.open.last_mut().map_or(&mut self.nodes, |parent| &mut parent.children).push(node);
    }

    fn piece(&self, lead_start: usize, span: Range<usize>) -> Piece {
        Piece {
            lead: self.text[lead_start..span.start].into(),
            start: span.start,
            bytes: self.text[span].into(),
        }
    }

    /// Where a slice that quick-xml lent lies in the text.
    fn span_of(&self, slice: &str) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.stand_in.as_ptr().addr();
        start..start + slice.len()
    }

    fn tag(&mut self, event: &BytesStart<'_>, span: Range<usize>, ending: &str) -> Tag {
        let name = self.piece(span.start, self.span_of(event.name().into_inner()));
        let (mut attributes, mut done) = (Vec::new(), name.span().end);
        for attribute in event.attributes().with_checks(false) {
            match attribute {
                Ok(attribute) => {
                    let (key, value) =
                        (self.span_of(attribute.key.into_inner()), self.span_of(&attribute.value));
                    let quote = self.text[value.end];
                    attributes.push(Attribute {
                        name: self.piece(done, key.clone()),
                        value: self.piece(key.end, value.clone()),
                        quote,
                    });
                    done = value.end + 1;
                }
                Err(error) => {
                    let (offset, cause) = match error {
                        AttrError::ExpectedEq(offset) => (offset, "an attribute lacks its `=`"),
                        AttrError::UnquotedValue(offset) => (offset, "this value lacks its quotes"),
                        _ => (done - span.start - 1, "an attribute lacks its value"),
                    };
                    let at = (span.start + 1 + offset).min(span.end - 1);
                    self.problems.push(Finding::error(cause).spanning(at..at + 1));
                }
            }
        }
        let end = self.piece(done, (span.end - ending.len()).max(done)..span.end);
        Tag { kind: name.text().into(), name, attributes, end, children: Vec::new(), close: None }
    }

    fn close(&mut self, span: Range<usize>) {
        let name = self.text[span.start + 2..span.end - 1].trim_ascii();
        let is_slip = |tag: &Tag| {
            lumpkit_lexer::nearest(&String::from_utf8_lossy(name), [tag.kind.as_str()]).is_some()
        };
        let exact = self.open.iter().rposition(|tag| tag.name.bytes == name);
        if exact.is_none() {
            let mut problem = Finding::error(format_args!("</{}> closes nothing", Printable(name)))
                .spanning(span.clone());
            let meant = self.open.last().filter(|tag| is_slip(tag));
            if let Some(tag) = meant {
                problem = problem.with_help(format_args!("did you mean </{}>?", tag.kind));
            }
            self.problems.push(problem);
            if meant.is_none() {
                return self.add(Node::Other(self.text[span].into()));
            }
        }
        self.abandon(exact.map_or(self.open.len(), |depth| depth + 1), true);
        if let Some(mut tag) = self.open.pop() {
            tag.close = Some(self.piece(span.start, span));
            self.add(Node::Tag(tag.into()));
        }
    }

    /// Ends the elements that are open below a depth. What they held becomes their parent's, for
    /// the usual cause is a missing `/`.
    fn abandon(&mut self, depth: usize, is_mistake: bool) {
        while self.open.len() > depth
            && let Some(mut tag) = self.open.pop()
        {
            let mut children = Vec::new();
            if is_mistake {
                self.problems.push(
                    Finding::error(format_args!("<{}> is never closed", tag.kind))
                        .spanning(tag.name.span()),
                );
                if tree::tags(&tag.children)
                    .next()
                    .is_some_and(|first| !tag.kind.children().contains(&first.kind))
                {
                    children = std::mem::take(&mut tag.children);
                }
            }
            self.add(Node::Tag(tag.into()));
            children.into_iter().for_each(|child| self.add(child));
        }
    }

    fn words(&mut self, span: Range<usize>) {
        let bytes = &self.text[span.clone()];
        if self.open.is_empty()
            && bytes.iter().skip(bytes.len() - without_mark(bytes).len()).any(|&byte| byte > b' ')
        {
            self.problems
                .push(Finding::error("this text is outside the root element").spanning(span));
        }
        self.add(Node::Text(bytes.into()));
    }

    fn other(&mut self, span: Range<usize>, is_prolog: bool) {
        if !is_prolog || span.start > 0 {
            let message = "Gamacon reads no comments or declarations, apart from `<?xml ?>` at the very start";
            self.problems.push(Finding::warning(message).spanning(span.clone()));
        }
        self.add(Node::Other(self.text[span].into()));
    }

    fn give_up(mut self, start: usize, cause: impl std::fmt::Display) -> Parsed {
        self.problems.push(Finding::error(Printable(cause.to_string())).spanning(start..start + 1));
        self.add(Node::Other(self.text[start..].into()));
        self.finish(false)
    }

    fn finish(mut self, is_whole: bool) -> Parsed {
        self.abandon(0, is_whole);
        let Self { nodes, mut problems, .. } = self;
        let mut roots = tree::tags(&nodes);
        match roots.next() {
            Some(root) if matches!(root.kind, Kind::Scene | Kind::Entities) => {}
            None if !is_whole => {}
            root => problems
                .push(Finding::error(NO_ROOT).spanning(root.map_or(0..0, |root| root.name.span()))),
        }
        problems.extend(roots.map(|root| {
            Finding::error("there is one root element only").spanning(root.name.span())
        }));
        Parsed { nodes, problems }
    }
}
