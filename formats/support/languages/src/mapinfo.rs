//! MAPINFO and ZMAPINFO, with braces or in Hexen's style.

use lumpkit_core::{
    Need::{self, Optional, Required, Wanted},
    Reference,
    ReferenceKind::{
        Class, EditorNumber, File, Flat, Graphic, Lump, Map, Music, SoundName, Texture,
    },
    Relation, ShortName,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::{is_any, is_bare, is_number, meaning},
    reader::{Braces, Key, Reader, find_key, key},
};

pub(crate) const LANGUAGE: Language = Language {
    lumps: &["MAPINFO", "ZMAPINFO"],
    syntax: Syntax::LISTS,
    braces: Braces::Paired,
    read,
};

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "map", "include", "defaultmap", "adddefaultmap", "gamedefaults", "cluster", "clusterdef",
    "episode", "clearepisodes", "skill", "clearskills", "gameinfo", "intermission", "doomednums",
    "damagetype", "spawnnums", "conversationids", "automap", "automap_overlay",
];

/// Keys whose first value is a name.
#[rustfmt::skip]
const KEYS: &[Key] = &[
    key(&["sky1", "sky2", "skybox"], Texture, Wanted),
    key(&["flat", "borderflat", "finaleflat", "bordertexture"], Flat, Wanted),
    key(&[
        "titlepatch", "exitpic", "enterpic", "interpic", "f1", "pic", "picname", "titlepage",
        "background", "draw",
    ], Graphic, Wanted),
    key(&["music", "intermusic", "titlemusic", "finalemusic", "intermissionmusic"], Music, Wanted),
    key(&["next", "secretnext", "secret"], Map, Wanted),
    key(&["sound", "quitsound", "chatsound"], SoundName, Wanted),
    key(&["statusbarclass", "castclass", "backpacktype"], Class, Wanted),
];

/// Keys whose every value is one.
#[rustfmt::skip]
const LISTS: &[Key] = &[
    key(&["eventhandlers", "addeventhandlers"], Class, Required),
    key(&["playerclasses", "addplayerclasses", "replaceactor"], Class, Wanted),
    key(&["precacheclasses"], Class, Optional),
    key(&["precachetextures"], Texture, Optional),
    key(&["precachesounds"], SoundName, Optional),
    key(&["creditpage", "addcreditpage", "infopage", "addinfopage", "finalepage"], Graphic, Wanted),
];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    let has_braces = tokens.0.iter().any(|token| token.is_symbol(b'{'));
    while let Some(keyword) = tokens.advance() {
        if keyword.is("include") {
            reader.includes(tokens.value());
        } else if !has_braces {
            // Nothing ends a statement, and a key has no `=`.
            match tokens.peek() {
                Some(name) if is_bare(keyword, "map") => map(reader, name, Optional),
                _ => property(
                    reader,
                    keyword,
                    tokens.0.get(..tokens.0.len().min(2)).unwrap_or_default(),
                ),
            }
        } else if !is_any(keyword, STATEMENTS) {
            reader.unknown(keyword, STATEMENTS);
            tokens.block();
        } else if !is_any(keyword, &["clearepisodes", "clearskills"]) {
            let (head, body) = tokens.head_and_block();
            statement(reader, keyword, head, body);
        }
    }
}

fn statement(reader: &mut Reader<'_>, keyword: &Token, head: Cursor<'_>, mut body: Cursor<'_>) {
    match head.peek() {
        Some(name) if keyword.is("map") => map(reader, name, Optional),
        Some(name) if keyword.is("episode") => {
            let may_lack = body.0.iter().any(|it| is_any(it, &["optional", "remove", "extended"]));
            map(reader, name, if may_lack { Optional } else { Wanted });
        }
        _ => {}
    }
    let is_table = is_any(keyword, &["doomednums", "spawnnums", "conversationids"]);
    while let Some(key) = body.advance() {
        if !body.skip("=") {
            continue;
        }
        let mut values = Vec::from_iter(body.value().cloned());
        while body.skip(",") {
            values.extend(body.value().cloned());
        }
        match values.first() {
            Some(class) if is_table => {
                reader.uses(Class, class, Required);
                if keyword.is("doomednums") {
                    reader.add(EditorNumber, key, Relation::Defines(meaning(&values)), Wanted);
                }
            }
            _ => {
                property(reader, key, &values);
                values.iter().for_each(|value| reader.mention(value));
            }
        }
    }
}

/// A map's name, unless it is one of the words for an ending, or Hexen's number.
fn map(reader: &mut Reader<'_>, name: &Token, need: Need) {
    #[rustfmt::skip]
    const ENDINGS: &[&str] = &[
        "endgame", "endpic", "endsequence", "endtitle", "endbunny", "endcast", "enddemon",
        "endchess", "endbuystrife", "&wt@",
    ];
    let text = name.text().to_ascii_lowercase();
    if !is_number(name) && !ENDINGS.iter().any(|ending| text.starts_with(ending)) {
        reader.uses(Map, name, need);
    }
}

fn property(reader: &mut Reader<'_>, key: &Token, values: &[Token]) {
    let Some(first) = values.first() else { return };
    let includes =
        |language| Relation::Includes { language: Some(ShortName::new(language)), is_once: true };
    if is_bare(key, "statusbarclass") {
        reader.push(Reference::new(Lump, "SBARINFO", Relation::Replaces).with_need(Optional));
    }
    match (find_key(KEYS, key), values) {
        (Some(Key { kind: Map, .. }), [ending, picture, ..]) if ending.is("endpic") => {
            reader.uses(Graphic, picture, Wanted);
        }
        (Some(Key { kind: Map, need, .. }), _) => map(reader, first, need),
        // The picture between maps may be a script, which names pictures in its turn.
        (Some(Key { kind: Graphic, .. }), _) if first.inner().starts_with(b"$") => {
            let span = first.inner_span();
            let script = Reference::new(File, &first.inner()[1..], includes(""));
            reader.push(script.spanning(span.start + 1..span.end).with_need(Optional));
        }
        (Some(key), _) => reader.uses(key.kind, first, key.need),
        (None, [_, song, ..]) if is_bare(key, "mapintermusic") => reader.uses(Music, song, Wanted),
        (None, _) if is_bare(key, "sndinfo") || is_bare(key, "soundinfo") => {
            reader.add(File, first, includes("SNDINFO"), Wanted);
        }
        (None, _) => {
            let Some(key) = find_key(LISTS, key) else { return };
            values.iter().for_each(|value| reader.uses(key.kind, value, key.need));
        }
    }
}
