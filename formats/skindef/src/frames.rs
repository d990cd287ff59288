//! The `Frames` value of an animation.

use std::ops::Range;

use lumpkit_core::{Error, Result, text::Printable};
use nom::{
    IResult, Parser,
    character::complete::{anychar, satisfy},
    combinator::map_opt,
    multi::many0,
};
use serde::{Deserialize, Serialize};

/// One picture of an animation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Frame {
    /// Its letter, from `A` to `_`.
    pub frame: char,
    /// What happens as it is shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub modifiers: Vec<Modifier>,
}

/// A sign after a frame's letter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Modifier {
    /// `*` draws it at full brightness.
    Bright,
    /// `!` plays the pain sound.
    PainSound,
    /// `@` plays the death sound.
    DeathSound,
    /// `#` lets others walk through the body.
    NonSolid,
    /// `%` pops the head off.
    PopSkull,
    /// `$` plays `misc/burn`.
    BurnSound,
    /// `^` plays the gibbed sound.
    GibSound,
    /// `(` begins a frozen death.
    Freeze,
    /// `)` ends it in shards of ice.
    Shatter,
}

impl Modifier {
    const SIGNS: [(Self, char); 9] = [
        (Self::Bright, '*'),
        (Self::PainSound, '!'),
        (Self::DeathSound, '@'),
        (Self::NonSolid, '#'),
        (Self::PopSkull, '%'),
        (Self::BurnSound, '$'),
        (Self::GibSound, '^'),
        (Self::Freeze, '('),
        (Self::Shatter, ')'),
    ];

    /// How it is written.
    pub fn sign(self) -> char {
        Self::SIGNS[self as usize].1
    }

    fn of_sign(sign: char) -> Option<Self> {
        Self::SIGNS.iter().find(|(_, known)| *known == sign).map(|&(modifier, _)| modifier)
    }
}

/// A frame takes every modifier after it, so `^` is a letter only at the start.
fn frame(input: &str) -> IResult<&str, Frame, ()> {
    let letter = satisfy(|letter| matches!(letter.to_ascii_uppercase(), 'A'..='_'));
    (letter, many0(map_opt(anychar, Modifier::of_sign)))
        .map(|(letter, modifiers)| Frame { frame: letter.to_ascii_uppercase(), modifiers })
        .parse(input)
}

/// Each frame with its place in the text, or a character that is out of place.
pub(crate) fn scan(text: &str) -> impl Iterator<Item = (Result<Frame, char>, Range<usize>)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let item;
        (rest, item) = frame(rest)
            .map_or((&rest[first.len_utf8()..], Err(first)), |(rest, frame)| (rest, Ok(frame)));
        Some((item, start..text.len() - rest.len()))
    })
}

pub(crate) fn misplaced(character: char) -> String {
    match (character, Modifier::of_sign(character)) {
        (' ' | '\t', _) => "a list of frames has no spaces".into(),
        (_, Some(_)) => format!("`{character}` must follow a frame"),
        (_, None) => {
            format!("`{}` is neither a frame nor a modifier", Printable(character.to_string()))
        }
    }
}

pub(crate) fn parse(text: &str) -> Result<Vec<Frame>> {
    scan(text)
        .map(|(item, _)| item.map_err(|character| Error::invalid(misplaced(character))))
        .collect()
}

pub(crate) fn spell(frames: &[Frame]) -> Result<String> {
    let mut text = String::new();
    for (index, Frame { frame, modifiers }) in frames.iter().enumerate() {
        match frame.to_ascii_uppercase() {
            '^' if index > 0 => {
                return Err(Error::invalid(
                    "frame `^` can only come first, for later it is the gib sound",
                ));
            }
            letter @ 'A'..='_' => text.push(letter),
            other => {
                return Err(Error::invalid(format_args!(
                    "`{}` is not a frame",
                    Printable(other.to_string())
                )));
            }
        }
        text.extend(modifiers.iter().map(|modifier| modifier.sign()));
    }
    Ok(text)
}
