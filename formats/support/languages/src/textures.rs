//! TEXTURES and HIRESTEX: pictures that are put together from others.

use lumpkit_core::{
    Name,
    Need::{self, Optional, Required, Wanted},
    Reference,
    ReferenceKind::{Flat, Graphic, Patch, Sprite, Surface, Texture},
    Relation,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::{is_any, is_number, meaning},
    reader::{Braces, Key, Reader, find_key, key},
};

pub(crate) const LANGUAGE: Language = Language {
    lumps: &["TEXTURES", "HIRESTEX"],
    syntax: Syntax::LISTS,
    braces: Braces::Paired,
    read,
};

const STATEMENTS: &[&str] = &[
    "texture",
    "walltexture",
    "flat",
    "sprite",
    "graphic",
    "#include",
    "remap",
    "define",
    "notrim",
];

pub(crate) const DEFINITIONS: &[Key] = &[
    key(&["texture"], Surface, Wanted),
    key(&["walltexture"], Texture, Wanted),
    key(&["flat"], Flat, Wanted),
    key(&["sprite"], Sprite, Wanted),
    key(&["graphic"], Graphic, Wanted),
];

pub(crate) const PARTS: &[Key] = &[
    key(&["patch"], Patch, Wanted),
    key(&["sprite"], Sprite, Wanted),
    key(&["graphic"], Graphic, Wanted),
];

#[rustfmt::skip]
const PROPERTIES: &[&str] = &[
    "patch", "sprite", "graphic", "xscale", "yscale", "offset", "offset2", "worldpanning",
    "nulltexture", "nodecals", "notrim",
];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    while let (all, Some(keyword)) = (tokens, tokens.advance()) {
        if let Some(key) = find_key(DEFINITIONS, keyword) {
            reader.part(all, &mut tokens, |reader, tokens| definition(reader, key, tokens));
            continue;
        }
        match &*keyword.text().to_ascii_lowercase() {
            "#include" => reader.includes(tokens.value()),
            "notrim" => tokens.value().into_iter().for_each(|it| reader.uses(Sprite, it, Required)),
            "remap" => {
                tokens.advance_if(|kind| is_any(kind, &["wall", "flat", "sprite"]));
                let (Some(old), Some(new)) = (tokens.value(), tokens.value()) else { return };
                reader.add(Surface, old, Relation::Replaces, Wanted);
                reader.uses(Graphic, new, Wanted);
            }
            "define" => {
                let Some(picture) = tokens.value() else { return };
                let stem = Name::from(picture.inner()).stem().to_vec();
                reader.uses(Graphic, picture, Wanted);
                reader.push(Reference::new(Surface, stem, Relation::Declares).with_need(Optional));
                while tokens.advance_if(|it| is_number(it) || it.is("force32bit")).is_some() {}
            }
            _ => {
                reader.unknown(keyword, STATEMENTS);
                tokens.block();
            }
        }
    }
}

/// The name that a definition begins with, and whether the definition is optional.
pub(crate) fn defined_name<'t>(tokens: &mut Cursor<'t>) -> Option<(&'t Token, bool)> {
    let is_optional =
        matches!(tokens.0, [first, next, ..] if first.is("optional") && !next.is(","));
    tokens.advance_if(|_| is_optional);
    Some((tokens.value()?, is_optional))
}

fn definition(reader: &mut Reader<'_>, key: Key, tokens: &mut Cursor<'_>) {
    let Some((name, is_optional)) = defined_name(tokens) else { return };
    let start = tokens.0;
    two_numbers(reader, name, tokens, "a width and a height");
    let body = tokens.block().unwrap_or_default();
    let text = meaning(&start[..start.len() - tokens.0.len()]);
    reader.add(key.kind, name, Relation::Defines(text), key.need);
    parts(reader, body, if is_optional { Optional } else { Wanted });
}

fn parts(reader: &mut Reader<'_>, mut body: Cursor<'_>, need: Need) {
    while let Some(word) = body.advance() {
        if let Some(key) = find_key(PARTS, word)
            && let Some(name) = body.value()
        {
            reader.uses(key.kind, name, need);
            two_numbers(reader, name, &mut body, "its position");
            body.block();
        } else if !is_any(word, PROPERTIES) && !is_number(word) && !word.is(",") {
            reader.unknown(word, PROPERTIES);
        }
    }
}

fn two_numbers(reader: &mut Reader<'_>, name: &Token, tokens: &mut Cursor<'_>, what: &str) {
    let mut number = || tokens.skip(",") && tokens.advance_if(is_number).is_some();
    if !(number() && number()) {
        reader.mistake(name, format_args!("`{name}` needs {what}, as in `, 0, 0`"));
    }
}
