//! The grammar: `key = value;` fields, alone or in named blocks.

use std::{iter, ops::Range};

use lumpkit_core::{
    Finding,
    text::{Printable, without_mark},
};
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, tag_no_case, take, take_till, take_until, take_while1},
    character::complete::one_of,
    combinator::{opt, recognize, rest},
    multi::many0_count,
    sequence::{delimited, preceded, terminated},
};

use crate::Value;

/// The blocks that engines read. Any other may hold anything between balanced braces.
pub(crate) const KINDS: [&str; 5] = ["thing", "vertex", "linedef", "sidedef", "sector"];

type Parsed<'a, T = &'a [u8]> = IResult<&'a [u8], T, ()>;
type Scanned<T> = Result<T, Box<Finding>>;

fn gap(input: &[u8]) -> Parsed<'_, usize> {
    let line_start = alt((tag("//"), tag_no_case("#region"), tag_no_case("#endregion")));
    let line_comment = preceded(line_start, take_till(|byte| matches!(byte, b'\r' | b'\n')));
    let block_comment = preceded(tag("/*"), alt((terminated(take_until("*/"), tag("*/")), rest)));
    many0_count(alt((take_while1(|byte| byte <= b' '), line_comment, block_comment))).parse(input)
}

pub(crate) fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'+' | b'-')
}

fn word(input: &[u8]) -> Parsed<'_> {
    take_while1(is_in_word).parse(input)
}

fn string(input: &[u8]) -> Parsed<'_> {
    let inside = many0_count(alt((is_not("\"\\"), preceded(tag("\\"), take(1_usize)))));
    recognize(delimited(tag("\""), inside, tag("\""))).parse(input)
}

fn value(input: &[u8]) -> Parsed<'_> {
    let name = recognize(delimited(tag("'"), take_till(|byte| b"'\n".contains(&byte)), tag("'")));
    alt((recognize((opt((one_of("+-"), gap)), word)), string, name)).parse(input)
}

/// A field or a block at the top level.
pub(crate) enum Item<'a> {
    Field(Field<'a>),
    Block(Block<'a>),
}

/// One `key = value;`.
#[derive(Debug, Clone)]
pub(crate) struct Field<'a> {
    pub(crate) key: &'a str,
    pub(crate) span: Range<usize>,
    pub(crate) value_span: Range<usize>,
    pub(crate) spelling: &'a [u8],
}

impl Field<'_> {
    pub(crate) fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub(crate) fn value(&self) -> Value {
        Value::parse(self.spelling)
    }
}

/// One thing, vertex, linedef, sidedef or sector, or a block that engines do not know.
#[derive(Debug, Clone)]
pub struct Block<'a> {
    pub(crate) kind: &'a str,
    pub(crate) span: Range<usize>,
    /// Where its fields begin, just past the brace.
    pub(crate) body: usize,
    pub(crate) text: &'a [u8],
}

impl<'a> Block<'a> {
    /// Whether it is of this kind, in any letter case.
    pub fn is(&self, kind: &str) -> bool {
        self.kind.eq_ignore_ascii_case(kind)
    }

    /// The values of some keys, in any letter case. Of a key that is given twice, the last counts.
    pub fn get<const N: usize>(&self, keys: [&str; N]) -> [Option<Value>; N] {
        self.find(keys).map(|field| field.map(|field| field.value()))
    }

    /// Every key as it is spelt, with its value.
    pub fn values(&self) -> impl Iterator<Item = (&'a str, Value)> + use<'a> {
        self.fields().map(|field| (field.key, field.value()))
    }

    pub(crate) fn find<const N: usize>(&self, keys: [&str; N]) -> [Option<Field<'a>>; N] {
        let mut found = [const { None }; N];
        for field in self.fields() {
            if let Some(index) = keys.iter().position(|key| field.is(key)) {
                found[index] = Some(field);
            }
        }
        found
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = Field<'a>> + use<'a> {
        let mut cursor = Cursor { text: self.text, at: self.body };
        iter::from_fn(move || cursor.field_of_block().ok().flatten())
    }

    /// The bytes of its first word, for a finding to point at.
    pub(crate) fn heading(&self) -> Range<usize> {
        self.span.start..self.span.start + self.kind.len()
    }
}

/// The items of a text, up to and including its first mistake.
pub(crate) fn items(text: &[u8]) -> impl Iterator<Item = Scanned<Item<'_>>> {
    let mut cursor = Some(Cursor { text, at: text.len() - without_mark(text).len() });
    iter::from_fn(move || {
        let item = cursor.as_mut()?.item().transpose()?;
        cursor = cursor.filter(|_| item.is_ok());
        Some(item)
    })
}

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: &'a [u8],
    /// The end of the last token.
    at: usize,
}

impl<'a> Cursor<'a> {
    fn next_token_start(&self) -> usize {
        gap(&self.text[self.at..]).map_or(self.at, |(rest, _)| self.text.len() - rest.len())
    }

    fn take(
        &mut self,
        mut parser: impl Parser<&'a [u8], Output = &'a [u8], Error = ()>,
    ) -> Option<Range<usize>> {
        let start = self.next_token_start();
        let (_, token) = parser.parse(&self.text[start..]).ok()?;
        self.at = start + token.len();
        Some(start..self.at)
    }

    fn word(&mut self) -> Option<(&'a str, usize)> {
        let span = self.take(word)?;
        Some((str::from_utf8(&self.text[span.clone()]).ok()?, span.start))
    }

    fn is_at_end(&self) -> bool {
        self.next_token_start() == self.text.len()
    }

    fn item(&mut self) -> Scanned<Option<Item<'a>>> {
        if self.is_at_end() {
            return Ok(None);
        }
        let (name, start) = self.word().ok_or_else(|| self.expected("a key or a block's name"))?;
        if self.take(tag("{")).is_none() {
            return self.rest_of_field(name, start).map(|field| Some(Item::Field(field)));
        }
        let mut block = Block { kind: name, span: start..self.at, body: self.at, text: self.text };
        let is_closed = match KINDS.iter().any(|kind| block.is(kind)) {
            true => self.skip_fields()?,
            false => self.skip_anything(),
        };
        if !is_closed {
            let message = format!("this {} has no closing `}}`", Printable(name));
            return Err(Finding::error(message).spanning(block.heading()).into());
        }
        block.span.end = self.at;
        Ok(Some(Item::Block(block)))
    }

    fn skip_fields(&mut self) -> Scanned<bool> {
        while self.field_of_block()?.is_some() {}
        Ok(self.take(tag("}")).is_some())
    }

    fn skip_anything(&mut self) -> bool {
        let mut depth = 1_usize;
        while depth > 0
            && let Some(span) = self.take(alt((value, take(1_usize))))
        {
            match &self.text[span] {
                b"{" => depth += 1,
                b"}" => depth -= 1,
                _ => {}
            }
        }
        depth == 0
    }

    /// The next field, unless the block or the text ends here.
    fn field_of_block(&mut self) -> Scanned<Option<Field<'a>>> {
        match self.word() {
            Some((key, start)) => self.rest_of_field(key, start).map(Some),
            None if matches!(self.text.get(self.next_token_start()), None | Some(b'}')) => Ok(None),
            None => Err(self.expected("a key or `}`")),
        }
    }

    fn rest_of_field(&mut self, key: &'a str, start: usize) -> Scanned<Field<'a>> {
        self.take(tag("=")).ok_or_else(|| self.expected(&format!("`=` after `{key}`")))?;
        let value_span =
            self.take(value).ok_or_else(|| match self.text.get(self.next_token_start()) {
                Some(b'"') => self.expected("a closing `\"` for this string"),
                _ => self.expected(&format!("a value for `{key}`")),
            })?;
        if self.take(tag(";")).is_none() {
            let message = format!("expected `;` after the value of `{key}`");
            return Err(Finding::error(message).spanning(value_span).into());
        }
        let spelling = &self.text[value_span.clone()];
        Ok(Field { key, span: start..self.at, value_span, spelling })
    }

    fn expected(&self, what: &str) -> Box<Finding> {
        let start = self.next_token_start();
        let span = start..self.text.len().min(start + 1);
        Finding::error(format_args!("expected {what}")).spanning(span).into()
    }
}
