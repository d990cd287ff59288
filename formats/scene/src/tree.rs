//! The tree that holds every byte of a scene.

use std::ops::Range;

use crate::{Element, Kind, Value};

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Tag(Box<Tag>),
    Text(Vec<u8>),
    /// A prolog, a comment, or markup that makes no sense.
    Other(Vec<u8>),
}

/// An element as it is written.
#[derive(Debug, Clone)]
pub(crate) struct Tag {
    pub(crate) kind: Kind,
    pub(crate) name: Piece,
    pub(crate) attributes: Vec<Attribute>,
    /// The `>` or `/>`.
    pub(crate) end: Piece,
    pub(crate) children: Vec<Node>,
    pub(crate) close: Option<Piece>,
}

#[derive(Debug, Clone)]
pub(crate) struct Attribute {
    pub(crate) name: Piece,
    /// Its lead ends in the opening quote.
    pub(crate) value: Piece,
    pub(crate) quote: u8,
}

/// A name or a value, with the punctuation before it.
#[derive(Debug, Clone)]
pub(crate) struct Piece {
    pub(crate) lead: Vec<u8>,
    pub(crate) bytes: Vec<u8>,
    pub(crate) start: usize,
}

pub(crate) fn tags(nodes: &[Node]) -> impl DoubleEndedIterator<Item = &Tag> {
    nodes.iter().filter_map(|node| if let Node::Tag(tag) = node { Some(&**tag) } else { None })
}

fn join_trimmed<'a>(parts: impl Iterator<Item = &'a [u8]>, between: u8) -> Vec<u8> {
    let parts: Vec<_> = parts.map(<[u8]>::trim_ascii).filter(|part| !part.is_empty()).collect();
    parts.join(&between)
}

impl Node {
    pub(crate) fn print(&self, out: &mut Vec<u8>) {
        let tag = match self {
            Self::Text(bytes) | Self::Other(bytes) => return out.extend_from_slice(bytes),
            Self::Tag(tag) => tag,
        };
        tag.name.print(out);
        for Attribute { name, value, quote } in &tag.attributes {
            name.print(out);
            value.print(out);
            out.push(*quote);
        }
        tag.end.print(out);
        tag.children.iter().for_each(|child| child.print(out));
        tag.close.iter().for_each(|close| close.print(out));
    }
}

impl Tag {
    pub(crate) fn tags(&self) -> impl DoubleEndedIterator<Item = &Tag> {
        tags(&self.children)
    }

    /// The first of a name, which is the one that the engine finds.
    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name.bytes == name.as_bytes())
    }

    pub(crate) fn opening(&self) -> Range<usize> {
        self.name.lead_start()..self.end.span().end
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.name.lead_start()..self.close.as_ref().unwrap_or(&self.end).span().end
    }

    pub(crate) fn text(&self) -> String {
        let texts = self
            .children
            .iter()
            .filter_map(|child| if let Node::Text(bytes) = child { Some(bytes) } else { None });
        let words = join_trimmed(texts.map(Vec::as_slice), b' ');
        // Indentation and line ends are layout, which changes when the element is written anew.
        let lines = join_trimmed(words.split(|byte| b"\r\n".contains(byte)), b'\n');
        String::from_utf8_lossy(&lines).into()
    }

    pub(crate) fn element(&self) -> Element {
        let mut element = Element::new(self.kind.clone());
        for Attribute { name, value, .. } in &self.attributes {
            let value = Value::of(&self.kind, &name.text(), &value.text());
            element.attributes.entry(name.text()).or_insert(value);
        }
        element.text = self.text();
        element.children = self.tags().map(Self::element).collect();
        element
    }
}

impl Piece {
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into()
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.start..self.start + self.bytes.len()
    }

    pub(crate) fn lead_start(&self) -> usize {
        self.start - self.lead.len()
    }

    fn print(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.lead);
        out.extend_from_slice(&self.bytes);
    }
}
