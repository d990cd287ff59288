//! k8vavoom's patterns for flats: `*`, `?`, `[a-z]`, `[^a-z]` and backslash escapes, in any case.

use lumpkit_lexer::scan::Scanned;
use nom::{
    Parser,
    branch::alt,
    character::complete::char,
    combinator::{all_consuming, opt, value, verify},
    multi::{many0, many1},
    number::complete::be_u8,
    sequence::{delimited, preceded},
};

#[derive(Debug, Clone)]
pub(crate) struct Glob(Vec<Part>);

#[derive(Debug, Clone)]
enum Part {
    Run,
    Literal(u8),
    Class { is_negated: bool, ranges: Vec<(u8, u8)> },
}

impl Glob {
    /// `None` if a bracket or an escape is left unfinished.
    pub(crate) fn new(pattern: &str) -> Option<Self> {
        // In a string, k8vavoom reads two backslashes as one before it sees a pattern.
        let pattern = pattern.trim().to_ascii_uppercase().replace("\\\\", "\\");
        Some(Self(all_consuming(many0(part)).parse(pattern.as_bytes()).ok()?.1))
    }

    /// The pattern that matches this name alone.
    pub(crate) fn escape(name: &str) -> String {
        let escaped = name.chars().map(|character| match character {
            '*' | '?' | '[' => format!("\\{character}"),
            '\\' => character.to_string().repeat(4),
            _ => character.into(),
        });
        escaped.collect()
    }

    /// The one name that it matches, if it has no wildcard.
    pub(crate) fn literal(&self) -> Option<String> {
        let byte = |part: &Part| if let Part::Literal(byte) = part { Some(*byte) } else { None };
        String::from_utf8(self.0.iter().map(byte).collect::<Option<_>>()?).ok()
    }

    /// Whether it matches an upper-case name.
    pub(crate) fn matches(&self, name: &str) -> bool {
        let (name, mut part, mut at) = (name.as_bytes(), 0, 0);
        // Only the last `*` ever needs to take more, which keeps the time polynomial.
        let mut last_run = None;
        while at < name.len() {
            match (self.0.get(part), last_run) {
                (Some(Part::Run), _) => (last_run, part) = (Some((part, at)), part + 1),
                (Some(one), _) if one.takes(name[at]) => (part, at) = (part + 1, at + 1),
                (_, Some((run, from))) => {
                    (last_run, part, at) = (Some((run, from + 1)), run + 1, from + 1)
                }
                (_, None) => return false,
            }
        }
        self.0[part..].iter().all(|part| matches!(part, Part::Run))
    }
}

impl Part {
    fn takes(&self, byte: u8) -> bool {
        match self {
            Self::Run => true,
            Self::Literal(own) => *own == byte,
            Self::Class { is_negated, ranges } => {
                ranges.iter().any(|&(low, high)| (low..=high).contains(&byte)) != *is_negated
            }
        }
    }
}

fn part(input: &[u8]) -> Scanned<'_, Part> {
    // nom's `anychar` and `none_of` step too far on bytes that are not ASCII.
    let plain = |special: &'static str| {
        alt((preceded(char('\\'), be_u8), verify(be_u8, |byte| !special.as_bytes().contains(byte))))
    };
    let range = (plain("]\\"), opt(preceded(char('-'), plain("]\\"))));
    let ranges = many1(range.map(|(low, high)| (low, high.unwrap_or(low))));
    let class = delimited(char('['), (opt(char('^')), ranges), char(']'));
    alt((
        value(Part::Run, char('*')),
        value(Part::Class { is_negated: true, ranges: Vec::new() }, char('?')),
        class.map(|(caret, ranges)| Part::Class { is_negated: caret.is_some(), ranges }),
        plain("[\\").map(Part::Literal),
    ))
    .parse(input)
}
