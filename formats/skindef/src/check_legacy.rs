//! What Doom Legacy makes of an `S_SKIN`. It has no quotes, and only `//` comments between entries.

use std::ops::Range;

use lumpkit_core::{Context, Finding, Result, text::Printable};
use lumpkit_lexer::{
    scan::{Scanned, rest_of_line},
    suggest,
};
use nom::{
    Parser,
    branch::alt,
    bytes::complete::{is_a, is_not, tag},
    combinator::recognize,
    multi::many0_count,
    sequence::preceded,
};

use crate::{
    SSkin, SSkinText, assets, check_s_skin,
    words::{LEGACY_ONLY_SOUNDS, LEGACY_SOUNDS},
};

const SEPARATORS: &str = " =\r\n";

fn key(input: &[u8]) -> Scanned<'_, &[u8]> {
    let between = alt((is_a(SEPARATORS), recognize((tag("//"), rest_of_line))));
    preceded(many0_count(between), is_not(SEPARATORS)).parse(input)
}

fn value(input: &[u8]) -> Scanned<'_, &[u8]> {
    preceded(is_a(SEPARATORS), is_not(SEPARATORS)).parse(input)
}

pub(crate) fn check(text: &[u8], context: &Context<'_>) -> Result<Vec<Finding>> {
    let span = |word: &[u8], rest: &[u8]| -> Range<usize> {
        text.len() - rest.len() - word.len()..text.len() - rest.len()
    };
    let sounds = || LEGACY_SOUNDS.map(|(key, _)| key).into_iter().chain(LEGACY_ONLY_SOUNDS);
    let keys = || ["name", "sprite", "face"].into_iter().chain(sounds());
    let (mut findings, mut skin, mut input) = (Vec::new(), SSkin::default(), text);
    while let Ok((rest, key)) = key(input) {
        let name = String::from_utf8_lossy(key).to_ascii_lowercase();
        // It drops the first two characters of a sound's key, and of its value, unseen.
        let is_sound = sounds().any(|sound| name.get(2..) == Some(&sound[2..]));
        if !is_sound && !keys().any(|known| known == name) {
            let finding = Finding::error(format_args!("Doom Legacy rejects `{}`", Printable(key)));
            let finding = match key {
                _ if key.contains(&b'\t') => finding.with_help("it takes a tab as part of a word"),
                [0xEF, 0xBB, 0xBF, ..] => {
                    finding.with_help("it takes a byte-order mark as part of a word")
                }
                [b';', ..] | [b'/', b'*', ..] => finding.with_help("its only comment is `//`"),
                _ => suggest(finding, &name, keys()),
            };
            findings.push(finding.spanning(span(key, rest)));
            input = rest_of_line(rest).map_or(rest, |(rest, _)| rest);
            continue;
        }
        let Ok((rest, word)) = value(rest) else {
            findings.push(
                Finding::error(format_args!("`{}` has no value", Printable(key)))
                    .spanning(span(key, rest)),
            );
            break;
        };
        let value = String::from_utf8_lossy(word);
        let finding = match &*name {
            _ if value.contains(['"', '\t']) => {
                Some(Finding::warning("Doom Legacy takes quotes and tabs as part of the value"))
            }
            "name" => None,
            "face" => assets::check_face(&value, context),
            "sprite" => assets::check_length("sprite", skin.sprite.insert(value.into()), 4),
            _ if !value.to_ascii_lowercase().starts_with("ds") => {
                Some(Finding::error("Doom Legacy needs the name of a sound to begin with DS"))
            }
            _ => assets::check_sound(&value, context),
        };
        findings.extend(finding.map(|finding| finding.spanning(span(word, rest))));
        input = rest;
    }
    findings.extend(check_s_skin::pictures(
        &skin,
        &SSkinText::parse(text).0.sections[0],
        false,
        context,
    )?);
    Ok(findings)
}
