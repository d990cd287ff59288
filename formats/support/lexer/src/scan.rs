//! Cuts text into tokens as the script scanners of the ZDoom family do.

use std::ops::Range;

use lumpkit_core::{Finding, text::BYTE_ORDER_MARK};
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{
        is_not, tag, tag_no_case, take, take_till, take_until, take_while, take_while1,
    },
    character::complete::{char, one_of, space1},
    combinator::{not, opt, peek, recognize, rest, value, verify},
    multi::{many0_count, many1_count},
};

use crate::{Kind, Token};

/// The result of a nom parser of bytes.
pub type Scanned<'a, T> = IResult<&'a [u8], T, ()>;

/// The ways in which one language's tokens differ from another's.
#[derive(Debug, Clone, Copy)]
pub struct Syntax {
    /// A bit for each character that stands alone. A semicolon that is not among them starts a comment.
    symbols: u128,
    /// Whether k8vavoom's `/+ +/` comments are read.
    has_nesting_comments: bool,
    has_single_quotes: bool,
    /// Whether a state's frames may end in `\`, which is then no escape.
    has_states: bool,
}

impl Syntax {
    /// ZDoom's plain scripts, such as `S_SKIN` and DECALDEF.
    pub const ZDOOM: Self = Self {
        symbols: bits("{}|="),
        has_nesting_comments: false,
        has_single_quotes: false,
        has_states: false,
    };
    /// Those with commas between their values, such as MAPINFO and TEXTURES.
    pub const LISTS: Self = Self { symbols: bits("{}|=,"), ..Self::ZDOOM };
    /// All that either GZDoom or k8vavoom takes.
    pub const TERRAIN: Self =
        Self { has_nesting_comments: true, has_single_quotes: true, ..Self::ZDOOM };
    /// Enough of DECORATE to find actors and their properties.
    pub const DECORATE: Self =
        Self { symbols: bits("{}|=;:,()"), has_states: true, ..Self::TERRAIN };
    /// Enough of ZScript to find classes, states, calls and strings.
    pub const ZSCRIPT: Self = Self { has_nesting_comments: false, ..Self::DECORATE };

    fn is_symbol(self, byte: u8) -> bool {
        byte.is_ascii() && self.symbols >> byte & 1 == 1
    }

    fn symbol(self, input: &[u8]) -> Scanned<'_, &[u8]> {
        verify(take(1_usize), |first: &[u8]| self.is_symbol(first[0])).parse(input)
    }
}

const fn bits(characters: &str) -> u128 {
    let (mut bits, mut rest) = (0, characters.as_bytes());
    while let [first, after @ ..] = rest {
        (bits, rest) = (bits | 1 << *first, after);
    }
    bits
}

/// Something in the text that not every engine reads the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// A comment that runs to the end of the text.
    UnclosedComment,
    /// A quote with no partner. The token ends with its line.
    UnclosedString,
    /// k8vavoom's `/+ +/`.
    NestingComment,
    /// k8vavoom's `'text'`.
    SingleQuotes,
    /// GZDoom's `#region` or `#endregion`.
    Region,
}

impl Mark {
    /// The finding for a mark that is a mistake in every engine.
    pub fn mistake(self) -> Option<Finding> {
        match self {
            Self::UnclosedComment => Some(Finding::warning("this comment is never closed")),
            Self::UnclosedString => Some(Finding::error("this quote is never closed")),
            _ => None,
        }
    }
}

/// A whole text as tokens.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Tokens {
    /// In order, each with what precedes it.
    pub tokens: Vec<Token>,
    /// The spaces and comments after the last token.
    pub tail: Vec<u8>,
    /// Each mark, with the bytes that open it.
    pub marks: Vec<(Mark, Range<usize>)>,
}

impl Tokens {
    /// Cuts up a text. Any bytes will do, and none is left out.
    pub fn of(text: &[u8], syntax: Syntax) -> Self {
        let offset = |rest: &[u8]| text.len() - rest.len();
        let mut scanned = Self::default();
        let (mut input, mut lead_start) = (text, 0);
        loop {
            let start = offset(input);
            let mark;
            if let Ok((rest, found)) = trivia(input, syntax) {
                (input, mark) = (rest, found);
            } else if let Ok((rest, (kind, found))) = token(input, syntax) {
                scanned.tokens.push(Token::new(kind, text, lead_start, start..offset(rest)));
                (input, mark, lead_start) = (rest, found, offset(rest));
            } else {
                scanned.tail = text[lead_start..].to_vec();
                return scanned;
            }
            scanned.marks.extend(mark.map(|mark| (mark, start..start + 1)));
        }
    }
}

/// Spaces, control characters and byte-order marks.
pub fn blank(input: &[u8]) -> Scanned<'_, &[u8]> {
    alt((take_while1(|byte| byte <= b' '), tag(BYTE_ORDER_MARK))).parse(input)
}

/// A comment from `//` or `;` to the end of its line.
pub fn line_comment(input: &[u8]) -> Scanned<'_, &[u8]> {
    recognize((alt((tag("//"), tag(";"))), rest_of_line)).parse(input)
}

/// All that comes before the next line break.
pub fn rest_of_line(input: &[u8]) -> Scanned<'_, &[u8]> {
    take_till(|byte| byte == b'\n' || byte == b'\r').parse(input)
}

fn trivia(input: &[u8], syntax: Syntax) -> Scanned<'_, Option<Mark>> {
    // Most tokens begin with none of these, and need try no more.
    verify(take(1_usize), |first: &[u8]| first[0] <= b' ' || b"/;#\xEF".contains(&first[0]))
        .parse(input)?;
    let region = (alt((tag_no_case("#region"), tag_no_case("#endregion"))), rest_of_line);
    alt((
        value(None, blank),
        value(None, (not(|input| syntax.symbol(input)), line_comment)),
        value(None, (tag("/*"), take_until("*/"), tag("*/"))),
        value(Some(Mark::UnclosedComment), (tag("/*"), rest)),
        value(Some(Mark::Region), region),
        |input| nesting_comment(input, syntax),
    ))
    .parse(input)
}

fn nesting_comment(input: &[u8], syntax: Syntax) -> Scanned<'_, Option<Mark>> {
    let (mut input, _) = verify(tag("/+"), |_: &[u8]| syntax.has_nesting_comments).parse(input)?;
    let mut depth = 1_isize;
    while depth > 0 {
        let mut step = alt((value(1, tag("/+")), value(-1, tag("+/")), value(0, take(1_usize))));
        let found: Scanned<'_, isize> = step.parse(input);
        let Ok((rest, change)) = found else { return Ok((input, Some(Mark::UnclosedComment))) };
        (input, depth) = (rest, depth + change);
    }
    Ok((input, Some(Mark::NestingComment)))
}

fn token(input: &[u8], syntax: Syntax) -> Scanned<'_, (Kind, Option<Mark>)> {
    let inside = alt((is_not("\\\""), recognize((char('\\'), opt(take(1_usize))))));
    let double_quoted = (char('"'), many0_count(inside), char('"'));
    let single_quote = verify(char('\''), |_| syntax.has_single_quotes);
    let single_quoted = (single_quote, opt(is_not("'\r\n")), char('\''));
    alt((
        value((Kind::Symbol, None), |input| syntax.symbol(input)),
        value((Kind::Quoted, None), verify(frames_to_backslash, |_: &[u8]| syntax.has_states)),
        value((Kind::Quoted, None), double_quoted),
        value((Kind::Quoted, Some(Mark::UnclosedString)), (char('"'), rest_of_line)),
        value((Kind::Quoted, Some(Mark::SingleQuotes)), single_quoted),
        value((Kind::Word, None), |input| word(input, syntax)),
    ))
    .parse(input)
}

/// Frames in quotes, such as `"Z[\"`, and then their duration.
fn frames_to_backslash(input: &[u8]) -> Scanned<'_, &[u8]> {
    let letters = take_while(|byte: u8| byte.is_ascii_alphabetic() || b"[]#".contains(&byte));
    let duration = peek((space1, one_of("-0123456789")));
    recognize((char('"'), letters, tag("\\\""), duration)).parse(input)
}

fn word(input: &[u8], syntax: Syntax) -> Scanned<'_, usize> {
    let is_plain =
        |byte| byte > b' ' && !matches!(byte, b'"' | b';' | b'/') && !syntax.is_symbol(byte);
    let comment_starts = if syntax.has_nesting_comments { "/*+" } else { "/*" };
    let slash = recognize((char('/'), not(one_of(comment_starts))));
    many1_count(alt((take_while1(is_plain), slash))).parse(input)
}
