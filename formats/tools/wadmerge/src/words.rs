//! Cuts a line into words, and puts the script's arguments into them.

use std::path::Path;

use lumpkit_core::{Error, Result};
use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take_till1, take_while, take_while_m_n},
    character::complete::{anychar, char, digit1, none_of},
    combinator::{all_consuming, cut, map_opt},
    multi::many0,
    sequence::{preceded, terminated},
};

type Parsed<'a, T> = IResult<&'a str, T, ()>;

pub(crate) fn of(line: &str, arguments: &[String]) -> Result<Vec<String>> {
    let bare = take_till1(char::is_whitespace).map(String::from);
    let word = terminated(alt((quoted, bare)), take_while(char::is_whitespace));
    let (_, words) = all_consuming(many0(word)).parse(line).map_err(|_| {
        Error::malformed("a quote is not closed, or holds a backslash that begins no escape")
            .advise("in quotes, write a backslash twice")
    })?;
    Ok(words.iter().map(|word| with_arguments(word, arguments)).collect())
}

fn quoted(input: &str) -> Parsed<'_, String> {
    let inside = many0(alt((preceded(char('\\'), cut(escape)), none_of("\""))));
    preceded(char('"'), cut(terminated(inside, char('"')))).map(String::from_iter).parse(input)
}

fn escape(input: &str) -> Parsed<'_, char> {
    let code = |letter, len| {
        let digits = take_while_m_n(len, len, |it: char| it.is_ascii_hexdigit());
        map_opt(preceded(char(letter), digits), |it| {
            char::from_u32(u32::from_str_radix(it, 16).ok()?)
        })
    };
    let letter = |letter| match letter {
        '"' | '\\' => Some(letter),
        'b' => Some('\x08'),
        't' => Some('\t'),
        'n' => Some('\n'),
        'f' => Some('\x0C'),
        'r' => Some('\r'),
        _ => None,
    };
    alt((code('x', 2), code('u', 4), map_opt(anychar, letter))).parse(input)
}

/// Whether a path still has a `$1` or the like in it.
pub(crate) fn lacks_argument(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    bytes.windows(2).any(|pair| matches!(pair, [b'$', b'0'..=b'9']))
}

/// An argument that was not given stays as it is written.
fn with_arguments(word: &str, arguments: &[String]) -> String {
    let given = |number: &str| arguments.get(number.parse::<usize>().ok()?).cloned();
    let argument = map_opt(preceded(char('$'), digit1), given);
    let piece = alt((tag("$$").map(|_| "$".into()), argument, anychar.map(String::from)));
    let pieces: Parsed<'_, Vec<String>> = many0(piece).parse(word);
    pieces.map_or_else(|_| word.into(), |(_, pieces)| pieces.concat())
}
