//! The tree that holds every byte of a skin lump: headers, and `key = value` entries below them.

use std::ops::Range;

use lumpkit_core::{Finding, Result, Severity};
use lumpkit_lexer::{
    Edits, Kind, Syntax, Token, Tokens, encoding_problem, error_at, no_break_space,
    scan::{Scanned, blank, line_comment},
};
use nom::{
    Parser,
    branch::alt,
    bytes::complete::{is_not, tag},
    character::complete::space1,
    combinator::{not, opt, recognize, verify},
    multi::{many0_count, many1_count},
};

#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    /// The first has no header, and holds what comes before any.
    pub(crate) sections: Vec<Section>,
    tail: Vec<u8>,
    /// Quotes and comments that are never closed.
    pub(crate) problems: Vec<Finding>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Section {
    /// `[Name]` in a SKINDEF, and either brace in a SKININFO.
    pub(crate) header: Option<Token>,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub(crate) key: Token,
    pub(crate) sign: Option<Token>,
    /// An engine reads only the first.
    pub(crate) values: Vec<Token>,
}

impl Tree {
    /// Reads SKINDEF's syntax, in which a value is the rest of its line.
    pub(crate) fn of_lines(text: &[u8]) -> Self {
        let mut cutter = Cutter { text, rest: text, lead_start: 0 };
        let mut tree = Self::new();
        loop {
            cutter.skip(many0_count(alt((blank, spaces, line_comment))));
            if let Some(header) = cutter.take(Kind::Word, header) {
                tree.sections.push(Section { header: Some(header), entries: Vec::new() });
                continue;
            }
            let Some(key) =
                cutter.take(Kind::Word, words("=")).or_else(|| cutter.take(Kind::Symbol, tag("=")))
            else {
                tree.tail = text[cutter.lead_start..].to_vec();
                return tree;
            };
            let sign = cutter.take(Kind::Symbol, tag("="));
            let quoted =
                cutter.take(Kind::Quoted, recognize((tag("\""), opt(is_not("\"\r\n")), tag("\""))));
            let values = quoted.into_iter().chain(cutter.take(Kind::Word, words(""))).collect();
            tree.push(Entry { key, sign, values });
        }
    }

    /// Reads ZDoom's tokens, in which line breaks only tell where a mistake ends.
    pub(crate) fn of_tokens(text: &[u8]) -> Self {
        let Tokens { tokens, tail, marks, .. } = Tokens::of(text, Syntax::ZDOOM);
        let problems =
            marks.into_iter().filter_map(|(mark, span)| Some(mark.mistake()?.spanning(span)));
        let problems = problems.chain(no_break_space(&tokens)).collect();
        let mut tree = Self { tail, problems, ..Self::new() };
        let is_brace = |token: &Token| token.is_symbol(b'{') || token.is_symbol(b'}');
        let before_sign: Vec<_> =
            tokens.iter().skip(1).map(|next| next.is_symbol(b'=')).chain([false]).collect();
        let mut tokens = tokens.into_iter().zip(before_sign).peekable();
        while let Some((key, _)) = tokens.next() {
            if is_brace(&key) {
                tree.sections.push(Section { header: Some(key), entries: Vec::new() });
                continue;
            }
            let sign = tokens.next_if(|(token, _)| token.is_symbol(b'=')).map(|(sign, _)| sign);
            let mut values = Vec::new();
            while let Some((value, _)) = tokens.next_if(|(token, is_key)| {
                let is_due = sign.is_some() && values.is_empty();
                !is_key && !is_brace(token) && (is_due || !token.starts_line())
            }) {
                values.push(value);
            }
            tree.push(Entry { key, sign, values });
        }
        tree
    }

    fn new() -> Self {
        Self { sections: vec![Section::default()], ..Self::default() }
    }

    fn push(&mut self, entry: Entry) {
        let last = self.sections.len() - 1;
        self.sections[last].entries.push(entry);
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        for section in &self.sections {
            let entries = section
                .entries
                .iter()
                .flat_map(|entry| [&entry.key].into_iter().chain(&entry.sign).chain(&entry.values));
            section.header.iter().chain(entries).for_each(|token| token.print(&mut out));
        }
        out.extend_from_slice(&self.tail);
        out
    }

    /// Prints the tree with one batch of changes.
    pub(crate) fn edited(
        &self,
        change: impl FnOnce(&mut Edits<'_>) -> Result<()>,
    ) -> Result<Vec<u8>> {
        let text = self.to_bytes();
        let mut edits = Edits::new(&text);
        change(&mut edits)?;
        Ok(edits.apply())
    }

    /// Fails with the first error that keeps the text from having a model.
    pub(crate) fn ensure_readable(&self, findings: &[Finding]) -> Result<()> {
        let text = self.to_bytes();
        let unreadable = encoding_problem(&text);
        let mut all = unreadable.iter().chain(&self.problems).chain(findings);
        all.find(|finding| finding.severity == Severity::Error)
            .map_or(Ok(()), |error| Err(error_at(error, &text)))
    }
}

impl Section {
    pub(crate) fn name(&self) -> String {
        let header = self.header.as_ref().map(Token::text).unwrap_or_default();
        header.strip_prefix('[').unwrap_or(&header).trim_end_matches(']').trim().into()
    }

    pub(crate) fn header_span(&self) -> Range<usize> {
        self.header.as_ref().map(Token::span).unwrap_or_default()
    }

    /// The entry that counts for a key.
    pub(crate) fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key.is(key))
    }
}

impl Entry {
    pub(crate) fn value(&self) -> String {
        self.values.first().map(Token::text).unwrap_or_default().into()
    }

    /// Where the value is, or the key if there is none.
    pub(crate) fn value_span(&self) -> Range<usize> {
        self.values.first().unwrap_or(&self.key).span()
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.key.span().start
            ..self.values.last().or(self.sign.as_ref()).unwrap_or(&self.key).span().end
    }
}

/// Takes tokens off the front of a text, and keeps what lies between them as their leads.
struct Cutter<'a> {
    text: &'a [u8],
    rest: &'a [u8],
    lead_start: usize,
}

impl<'a> Cutter<'a> {
    fn skip(&mut self, mut parser: impl Parser<&'a [u8], Error = ()>) {
        self.rest = parser.parse(self.rest).map_or(self.rest, |(rest, _)| rest);
    }

    fn take(
        &mut self,
        kind: Kind,
        mut parser: impl Parser<&'a [u8], Output = &'a [u8], Error = ()>,
    ) -> Option<Token> {
        self.skip(spaces);
        let (rest, taken) = parser.parse(self.rest).ok()?;
        let end = self.text.len() - rest.len();
        let token = Token::new(kind, self.text, self.lead_start, end - taken.len()..end);
        (self.rest, self.lead_start) = (rest, end);
        Some(token)
    }
}

/// Text that is copied from a web page has no-break spaces.
fn spaces(input: &[u8]) -> Scanned<'_, &[u8]> {
    recognize(many1_count(alt((space1, tag("\u{a0}"))))).parse(input)
}

fn header(input: &[u8]) -> Scanned<'_, &[u8]> {
    recognize((tag("["), opt(is_not("]\r\n")), opt(tag("]")))).parse(input)
}

/// Words and the spaces between them, up to a comment, the end of the line or one of `stops`.
fn words(stops: &'static str) -> impl Fn(&[u8]) -> Scanned<'_, &[u8]> {
    move |input| {
        let is_plain = |byte: &u8| *byte > b' ' && !stops.as_bytes().contains(byte);
        let byte = verify(nom::number::complete::be_u8, is_plain);
        recognize(many1_count((opt(spaces), not(alt((tag("//"), tag(";")))), byte))).parse(input)
    }
}
