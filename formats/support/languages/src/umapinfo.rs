//! UMAPINFO: `map NAME { key = value, value }`, in which every engine stops at any slip.

use lumpkit_core::{
    Need::{Optional, Wanted},
    ReferenceKind::{Class, Graphic, Map, Music, Texture},
    load::Family,
};
use lumpkit_lexer::{Kind, Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::{is_any, is_bare, is_number},
    reader::{Braces, Key, Reader, find_key, key},
};

pub(crate) const LANGUAGE: Language =
    Language { lumps: &["UMAPINFO"], syntax: Syntax::ZSCRIPT, braces: Braces::Paired, read };

const LUMP_KEYS: &[Key] = &[
    key(&["next", "nextsecret"], Map, Wanted),
    key(&["levelpic", "endpic", "exitpic", "enterpic", "interbackdrop"], Graphic, Wanted),
    key(&["skytexture"], Texture, Wanted),
    key(&["music", "intermusic"], Music, Wanted),
];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    while let Some(keyword) = tokens.advance() {
        let name = tokens.advance_if(|name| name.kind() == Kind::Word);
        let (true, Some(name), Some(mut body)) = (is_bare(keyword, "map"), name, tokens.block())
        else {
            reader.mistake(keyword, "expected `map`, a name without quotes, and `{`");
            continue;
        };
        reader.uses(Map, name, Optional);
        check_map_name(reader, name);
        while let Some(key) = body.advance() {
            property(reader, key, &mut body);
        }
    }
}

fn property(reader: &mut Reader<'_>, key: &Token, body: &mut Cursor<'_>) {
    if key.kind() != Kind::Word || !body.skip("=") {
        return reader.mistake(key, format_args!("expected a key and `=`, and found `{key}`"));
    }
    let Some(first) = body.value() else {
        return reader.mistake(key, format_args!("`{key}` has no value"));
    };
    while body.skip(",") && body.value().is_some() {}
    let (lump_key, is_text) = (find_key(LUMP_KEYS, key), first.kind() == Kind::Quoted);
    let wanted = match lump_key {
        Some(_) if !is_text || first.inner().len() > 8 => "a name of up to 8 characters in quotes",
        _ if is_any(key, &["levelname", "author"]) && !is_text => "text in quotes",
        _ if key.is("partime") && (is_text || !is_number(first)) => "a number",
        _ if is_any(key, &["endgame", "endbunny", "endcast", "nointermission"])
            && !is_bare(first, "true")
            && !is_bare(first, "false") =>
        {
            "`true` or `false`"
        }
        _ => "",
    };
    if !wanted.is_empty() {
        reader.mistake(first, format_args!("`{key}` takes {wanted}"));
    }
    match lump_key {
        Some(key) => reader.uses(key.kind, first, key.need),
        None if key.is("episode") && is_text => reader.uses(Graphic, first, Wanted),
        None if key.is("bossaction") && !first.is("clear") => reader.uses(Class, first, Wanted),
        None => {}
    }
    if lump_key.is_some_and(|key| key.kind == Map) {
        check_map_name(reader, first);
    }
}

/// Boom's heirs number their maps, so they take no other names than the games' own.
fn check_map_name(reader: &mut Reader<'_>, name: &Token) {
    let text = name.text().to_ascii_uppercase();
    let is_numeral = |digits: &str| digits.parse::<u32>().is_ok();
    let episode = text.strip_prefix('E').and_then(|rest| rest.split_once('M'));
    let is_usual = text.strip_prefix("MAP").is_some_and(|it| it.len() > 1 && is_numeral(it))
        || episode.is_some_and(|(episode, map)| is_numeral(episode) && is_numeral(map));
    if reader.family == Family::Boom && !is_usual {
        reader.mistake(name, format_args!("`{name}` is not a name such as MAP01 or E1M1"));
    }
}
