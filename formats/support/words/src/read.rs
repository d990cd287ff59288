use bstr::ByteVec;
use lumpkit_core::{
    Error, Result,
    records::{NameField, fit},
    text::{self, Printable},
};
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_a, is_not, tag, tag_no_case, take_till},
    character::complete::{i64 as integer, one_of},
    combinator::{all_consuming, recognize},
    multi::many0_count,
    sequence::{delimited, preceded, terminated},
};

use crate::SETTINGS;

type Parsed<'a, T = &'a [u8]> = IResult<&'a [u8], T, ()>;

/// DOS editors end a file with 0x1A.
const SPACE: &str = " \t\r\n\x0B\x0C\x1A";

/// A text that is being read word by word. Each `what` names the expected word in an error.
#[derive(Debug, Clone)]
pub struct Words<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    /// The offset of the word last read.
    last: usize,
}

fn gap(input: &[u8]) -> Parsed<'_, usize> {
    let comment = preceded(one_of(";#"), take_till(|byte| matches!(byte, b'\r' | b'\n')));
    many0_count(alt((is_a(SPACE), tag_no_case(SETTINGS), comment))).parse(input)
}

fn is_boundary(byte: u8) -> bool {
    matches!(byte, b';' | b'#') || SPACE.as_bytes().contains(&byte)
}

fn word(input: &[u8]) -> Parsed<'_> {
    alt((recognize(quoted), take_till(is_boundary))).parse(input)
}

fn quoted(input: &[u8]) -> Parsed<'_> {
    delimited(tag("\""), alt((is_not("\"\r\n"), tag(""))), tag("\"")).parse(input)
}

fn key(input: &[u8]) -> Parsed<'_> {
    terminated(take_till(|byte: u8| !byte.is_ascii_alphabetic() && byte != b'_'), tag("="))
        .parse(input)
}

impl<'a> Words<'a> {
    /// Begins reading. Text with a NUL in it is an error.
    pub fn new(text: &'a [u8]) -> Result<Self> {
        if text.contains(&0) {
            return Err(Error::malformed("this is UTF-16, or not text").advise("save it as UTF-8"));
        }
        let mut words = Self { text, rest: text, last: 0 };
        words.advance(text::without_mark(text));
        Ok(words)
    }

    /// Whether every word has been read.
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Reads `prefix` if it comes next, in any letter case, even as the start of a word.
    pub fn eat(&mut self, prefix: &str) -> bool {
        let found: Parsed<'_> = tag_no_case(prefix).parse(self.rest);
        found.map(|(rest, _)| self.advance(rest)).is_ok()
    }

    /// Reads `key=` if a setting comes next. The caller reads its value.
    pub fn key(&mut self) -> Option<&'a [u8]> {
        let (rest, key) = key(self.rest).ok()?;
        self.advance(rest);
        Some(key)
    }

    /// Reads any word.
    pub fn word(&mut self, what: &str) -> Result<&'a [u8]> {
        match word(self.rest) {
            Ok((rest, word)) if !word.is_empty() => {
                self.advance(rest);
                Ok(word)
            }
            _ => Err(self.error(format_args!("the text ends before {what}"))),
        }
    }

    /// Reads a decimal number that fits `T`.
    pub fn number<T: TryFrom<i64>>(&mut self, what: &str) -> Result<T> {
        let word = self.word(what)?;
        let parsed: Parsed<'_, i64> = all_consuming(integer).parse(word);
        let (_, number) = parsed.map_err(|_| {
            self.error(format_args!("{what} must be a whole number, not `{}`", Printable(word)))
        })?;
        fit(number, what).map_err(|error| self.error(error))
    }

    /// Reads a name: in upper case, unless it is quoted.
    pub fn name<const N: usize>(&mut self, what: &str) -> Result<NameField<N>> {
        let word = self.word(what)?;
        let bytes = match quoted(word).map(|(_, inner)| str::from_utf8(inner)) {
            Ok(Ok(inner)) => Vec::unescape_bytes(inner),
            _ if word.iter().all(|&byte| byte.is_ascii_graphic() && byte != b'"') => {
                // A field of nine bytes has room for a NUL, not for a longer name.
                NameField::<8>::new(word).map_err(|error| self.error(error))?;
                word.to_ascii_uppercase()
            }
            _ => return Err(self.error(format_args!("`{}` cannot be {what}", Printable(word)))),
        };
        NameField::new(bytes).map_err(|error| self.error(error))
    }

    /// An error at the word last read.
    pub fn error(&self, message: impl std::fmt::Display) -> Error {
        Error::invalid(message).at_position(text::position(self.text, self.last))
    }

    /// The error for a [`key`](Self::key) that means nothing where it stands.
    pub fn unknown(&self, key: &[u8]) -> Error {
        self.error(format_args!("`{}` is not a setting here", Printable(key)))
    }

    fn advance(&mut self, rest: &'a [u8]) {
        self.last = self.text.len() - self.rest.len();
        self.rest = gap(rest).map_or(rest, |(rest, _)| rest);
    }
}
