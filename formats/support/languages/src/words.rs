//! Texts whose grammar is a list of words, or is not known.

use bstr::ByteSlice;
use lumpkit_core::{Need, Reference, ReferenceKind, Relation};
use lumpkit_lexer::{Syntax, Token, Tokens};

use crate::{
    Cursor, Language, Reading,
    cursor::{is_any, is_number},
    reader::{Braces, Reader},
};

/// Map names, each followed by numbers and their songs.
pub(crate) const MUSINFO: Language =
    Language { lumps: &["MUSINFO"], syntax: Syntax::LISTS, braces: Braces::Loose, read: musinfo };

/// A line is a sprite and its offsets. With a fourth word, it is for the game's sprite.
pub(crate) const SPROFS: Language =
    Language { lumps: &["SPROFS"], syntax: Syntax::LISTS, braces: Braces::Loose, read: sprofs };

fn musinfo(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    while let Some(token) = tokens.advance() {
        if !is_number(token) {
            reader.uses(ReferenceKind::Map, token, Need::Optional);
        } else if let Some(song) = tokens.value() {
            reader.uses(ReferenceKind::Music, song, Need::Wanted);
        }
    }
}

fn sprofs(reader: &mut Reader<'_>, tokens: Cursor<'_>) {
    for line in tokens.0.chunk_by(|_, next| !next.starts_line()) {
        let is_for_game = line.iter().any(|token| is_any(token, &["iwad", "iwadforced"]));
        let relation = if is_for_game { Relation::Uses } else { Relation::AltersOwn };
        reader.add(ReferenceKind::Sprite, &line[0], relation, Need::Optional);
    }
}

/// A mention of the text that begins at `start`, if a lump could be called so. It ends in `*` if
/// it `is_open` or has a `%` for a script to fill in.
pub(crate) fn could_be_a_name(text: &[u8], start: usize, is_open: bool) -> Option<Reference> {
    const LONGEST: usize = 255;
    let fixed = &text[..text.find_byte(b'%').unwrap_or(text.len())];
    let is_prose = fixed.contains(&b' ') && !fixed.contains(&b'/');
    let is_name = fixed.len() <= LONGEST
        && fixed.iter().any(u8::is_ascii_alphabetic)
        && !fixed.iter().any(u8::is_ascii_control);
    let ending: &[u8] = if is_open || fixed.len() < text.len() { b"*" } else { b"" };
    (is_name && !is_prose).then(|| {
        let mention =
            Reference::new(ReferenceKind::Any, [fixed, ending].concat(), Relation::Mentions);
        mention.spanning(start..start + fixed.len()).with_need(Need::Optional)
    })
}

pub(crate) fn read_any(text: &[u8]) -> Reading {
    let mention = |token: &Token| could_be_a_name(token.inner(), token.inner_span().start, false);
    let references = Tokens::of(text, Syntax::ZSCRIPT).tokens.iter().filter_map(mention).collect();
    Reading { references, ..Reading::default() }
}

/// Takes each string of a compiled script or a model for a mention. None has a span, for a string
/// of another length could not take its place.
pub fn strings_in_binary(bytes: &[u8]) -> Reading {
    const SHORTEST: usize = 3;
    let strings = bytes.split(|&byte| !(b' '..=b'~').contains(&byte));
    // A text model has a keyword before the name of its picture.
    let last_word = |line: &'_ [u8]| line.strip_prefix(b"usemtl ").unwrap_or(line).to_vec();
    let mut strings: Vec<_> = strings.filter(|it| it.len() >= SHORTEST).map(last_word).collect();
    strings.sort();
    strings.dedup();
    let mention = |string: Vec<u8>| {
        let mut mention = could_be_a_name(&string, 0, false)?;
        mention.span = None;
        Some(mention)
    };
    Reading { references: strings.into_iter().filter_map(mention).collect(), ..Reading::default() }
}
