use std::{borrow::Cow, fmt, ops::Range};

use bstr::ByteSlice;
use lumpkit_core::{Error, Result, text::Printable};

use crate::{Syntax, Tokens};

/// A piece of text, with the spaces and comments before it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// The lead, then the token itself.
    bytes: Box<[u8]>,
    lead_len: usize,
    start: usize,
    kind: Kind,
}

/// The class of a [`Token`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A keyword, number or bare name.
    Word,
    /// A string in quotes.
    Quoted,
    /// A character that always stands alone.
    Symbol,
}

impl Token {
    /// The token at `span` of `source`, whose lead begins at `lead_start`.
    pub fn new(kind: Kind, source: &[u8], lead_start: usize, span: Range<usize>) -> Self {
        let bytes = source[lead_start..span.end].into();
        Self { bytes, lead_len: span.start - lead_start, start: span.start, kind }
    }

    /// Its class.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The spaces and comments before it.
    pub fn lead(&self) -> &[u8] {
        &self.bytes[..self.lead_len]
    }

    /// Its spelling, quotes included.
    pub fn raw(&self) -> &[u8] {
        &self.bytes[self.lead_len..]
    }

    /// What it says, with U+FFFD for bytes that are not UTF-8.
    pub fn text(&self) -> Cow<'_, str> {
        let text = String::from_utf8_lossy(self.inner());
        match self.kind == Kind::Quoted && text.contains("\\\"") {
            true => text.replace("\\\"", "\"").into(),
            false => text,
        }
    }

    /// Its spelling without any quotes.
    pub fn inner(&self) -> &[u8] {
        match (self.kind, self.raw()) {
            (Kind::Quoted, [open, rest @ ..]) => rest.strip_suffix(&[*open]).unwrap_or(rest),
            (_, raw) => raw,
        }
    }

    /// Whether it says this, in any letter case. Engines take a keyword in quotes, too.
    pub fn is(&self, word: &str) -> bool {
        self.inner().eq_ignore_ascii_case(word.as_bytes())
    }

    /// Whether it is this symbol, outside quotes.
    pub fn is_symbol(&self, symbol: u8) -> bool {
        self.kind == Kind::Symbol && self.raw() == [symbol]
    }

    /// Whether a line break comes between it and the token before.
    pub fn starts_line(&self) -> bool {
        self.lead().find_byteset(b"\r\n").is_some()
    }

    /// Where it is in the text, without its lead.
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.raw().len()
    }

    /// Where what it says is in the text: its span without any quotes.
    pub fn inner_span(&self) -> Range<usize> {
        let start = self.start + usize::from(self.kind == Kind::Quoted);
        start..start + self.inner().len()
    }

    /// Appends its lead and itself.
    pub fn print(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(&self.bytes);
    }
}

/// What it says, safe for a terminal.
impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(self.inner()).fmt(f)
    }
}

/// Puts text in quotes, so that it reads back as one token that says the same.
pub fn quote(text: &str) -> Result<String> {
    let quoted = format!("\"{}\"", text.replace('"', "\\\""));
    if text.contains(char::is_control) || !is_one_token(&quoted, text, Kind::Quoted) {
        return Err(Error::invalid(format_args!("no string can hold `{}`", Printable(text))));
    }
    Ok(quoted)
}

/// As [`quote`], but leaves the quotes off where no engine needs them.
pub fn word_or_quote(text: &str) -> Result<String> {
    match is_one_token(text, text, Kind::Word) {
        true => Ok(text.into()),
        false => quote(text),
    }
}

fn is_one_token(spelling: &str, text: &str, kind: Kind) -> bool {
    let Tokens { tokens, marks, .. } = Tokens::of(spelling.as_bytes(), Syntax::TERRAIN);
    marks.is_empty() && matches!(&tokens[..], [only] if only.kind == kind && only.text() == text)
}
