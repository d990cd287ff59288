use lumpkit_core::{Error, Finding, Result, text::position};
use lumpkit_lexer::encoding_problem;

use crate::{
    Block, Thing, ThingSpecials, Value,
    syntax::{self, Item},
};

/// The text of a UDMF map. A mistake in it is an error only to what reads that far.
///
/// Its serde form has each top-level field, and an array for each kind of block.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Textmap(Vec<u8>);

impl From<Vec<u8>> for Textmap {
    fn from(text: Vec<u8>) -> Self {
        Self(text)
    }
}

impl From<Textmap> for Vec<u8> {
    fn from(map: Textmap) -> Self {
        map.0
    }
}

impl Textmap {
    /// A map with no blocks yet.
    pub fn new(namespace: &str) -> Self {
        Self(field_text("namespace", &namespace.into()).into_iter().chain(*b"\n").collect())
    }

    /// Adds a block at the end, with a comment that gives its index.
    pub fn push<'k>(
        &mut self,
        kind: &str,
        index: usize,
        fields: impl IntoIterator<Item = (&'k str, Value)>,
    ) {
        self.0.extend(format!("\n{kind} // {index}\n{{\n").bytes());
        for (key, value) in fields {
            self.0.extend(field_text(key, &value));
            self.0.push(b'\n');
        }
        self.0.extend(b"}\n");
    }

    /// The text.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The blocks in order. A mistake ends them, with its line and column.
    pub fn blocks(&self) -> impl Iterator<Item = Result<Block<'_>>> {
        self.items().filter_map(|item| match item {
            Ok(Item::Block(block)) => Some(Ok(block)),
            Ok(Item::Field(_)) => None,
            Err(error) => Some(Err(error)),
        })
    }

    /// What its namespace makes of a thing's own special.
    pub fn thing_specials(&self) -> ThingSpecials {
        ThingSpecials::in_text(&self.0)
    }

    /// The things in order, with their special tables.
    pub fn things(&self) -> Result<Vec<Thing<'_>>> {
        let (specials, mut things) = (self.thing_specials(), Vec::new());
        for block in self.blocks() {
            let block = block?;
            if block.is("thing") {
                let thing = Thing::read(block, specials).map_err(|finding| self.error(*finding));
                things.push(thing.map_err(|it| it.within(format_args!("thing {}", things.len())))?);
            }
        }
        Ok(things)
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = Result<Item<'_>>> {
        let fault =
            |finding: Box<Finding>| self.error(encoding_problem(&self.0).unwrap_or(*finding));
        syntax::items(&self.0).map(move |item| item.map_err(fault))
    }

    fn error(&self, finding: Finding) -> Error {
        lumpkit_lexer::error_at(&finding, &self.0)
    }
}

impl Block<'_> {
    /// An error about this block, with its line and column.
    pub fn error(&self, message: &str) -> Error {
        Error::malformed(message).at_position(position(self.text, self.span.start))
    }
}

pub(crate) fn field_text(key: &str, value: &Value) -> Vec<u8> {
    [key.as_bytes(), b" = ", &value.spelling(), b";"].concat()
}
