//! GLDEFS and its kin for each game: lights, brightmaps, materials, skyboxes and shaders.

use lumpkit_core::{
    Need::{self, Optional, Wanted},
    ReferenceKind::{Class, File, Flat, Graphic, Light, Sprite, Surface, Texture},
    Relation, ShortName,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::{is_any, meaning},
    reader::{Braces, Key, Reader, key},
};

pub(crate) const LANGUAGE: Language = Language {
    lumps: &["GLDEFS", "DOOMDEFS", "HTICDEFS", "HEXNDEFS", "STRFDEFS", "CHEXDEFS"],
    syntax: Syntax::LISTS,
    braces: Braces::Paired,
    read,
};

const GAMES: [(&str, &str); 5] = [
    ("DOOMDEFS", "doom"),
    ("HTICDEFS", "heretic"),
    ("HEXNDEFS", "hexen"),
    ("STRFDEFS", "strife"),
    ("CHEXDEFS", "chex"),
];

const LIGHTS: &[&str] =
    &["pointlight", "pulselight", "flickerlight", "flickerlight2", "sectorlight"];

#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "pointlight", "pulselight", "flickerlight", "flickerlight2", "sectorlight", "object", "skybox",
    "glow", "brightmap", "material", "hardwareshader", "shader", "detail", "colorization",
    "#include", "clearlights", "clearshaders", "disable_fullbright", "lightsizefactor",
];

const LAYERS: &[Key] = &[key(
    &["map", "brightmap", "normal", "specular", "metallic", "roughness", "ao"],
    Graphic,
    Wanted,
)];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    reader.is_skipped =
        GAMES.iter().any(|&(lump, game)| reader.lump == lump && !reader.may_play(game));
    while let Some(keyword) = tokens.advance() {
        if keyword.is("#include") {
            reader.includes(tokens.value());
        } else if keyword.is("lightsizefactor") {
            tokens.value();
        } else if !is_any(keyword, STATEMENTS) {
            reader.unknown(keyword, STATEMENTS);
            tokens.block();
        } else if !is_any(keyword, &["clearlights", "clearshaders", "disable_fullbright"]) {
            let (head, body) = tokens.head_and_block();
            statement(reader, keyword, head, body);
        }
    }
}

fn statement(reader: &mut Reader<'_>, keyword: &Token, head: Cursor<'_>, body: Cursor<'_>) {
    match (&*keyword.text().to_ascii_lowercase(), head.0) {
        (_, [name, ..]) if is_any(keyword, LIGHTS) => {
            let text = format!("{keyword} {}", meaning(body.0)).to_ascii_lowercase();
            reader.add(Light, name, Relation::Defines(text), Wanted);
        }
        ("object", [class, ..]) => {
            reader.uses(Class, class, Wanted);
            object(reader, body);
        }
        ("skybox", [name, ..]) => {
            reader.add(Surface, name, Relation::Declares, Optional);
            body.0.iter().for_each(|face| reader.uses(Texture, face, Wanted));
        }
        ("glow", _) => glow(reader, body),
        ("hardwareshader", [kind, _]) if kind.is("postprocess") => layers(reader, body, false),
        // An engine passes over a brightmap for a picture that it lacks.
        ("brightmap", _) => material(reader, head, body, Optional),
        ("material", _) => material(reader, head, body, Wanted),
        ("hardwareshader", _) => material(reader, head, body, Wanted),
        _ => head.0.iter().chain(body.0).for_each(|token| reader.mention(token)),
    }
}

fn object(reader: &mut Reader<'_>, mut body: Cursor<'_>) {
    while let Some(word) = body.advance() {
        if word.is("frame")
            && let Some(frame) = body.value()
        {
            reader.shows(frame, frame.inner().get(4..5).unwrap_or_default(), Optional);
        } else if word.is("light") {
            body.value().into_iter().for_each(|light| reader.uses(Light, light, Wanted));
        }
    }
}

fn glow(reader: &mut Reader<'_>, mut body: Cursor<'_>) {
    while let Some(word) = body.advance() {
        let kind = if word.is("walls") { Texture } else { Flat };
        if let Some(names) = body.block() {
            names.0.iter().for_each(|name| reader.uses(kind, name, Optional));
        } else if word.is("texture") {
            body.value().into_iter().for_each(|name| reader.uses(kind, name, Optional));
        }
    }
}

fn material(reader: &mut Reader<'_>, head: Cursor<'_>, body: Cursor<'_>, need: Need) {
    let Some(subject) = head.0.last() else { return };
    let kind = match head.0 {
        [kind, _] if kind.is("sprite") => Sprite,
        [kind, _] if kind.is("flat") => Flat,
        _ => Texture,
    };
    reader.uses(kind, subject, need);
    if body.0.iter().any(|word| word.is("thiswad")) {
        reader.add(Surface, subject, Relation::AltersOwn, Optional);
    }
    // A hardware shader's `material` is followed by words that are layers elsewhere.
    layers(reader, body, !body.0.iter().any(|word| word.is("material")));
}

fn layers(reader: &mut Reader<'_>, body: Cursor<'_>, has_named_layers: bool) {
    for at in 0..body.0.len() {
        match &body.0[at..] {
            [key, path, ..] if key.is("shader") => {
                let any_text =
                    Relation::Includes { language: Some(ShortName::default()), is_once: true };
                reader.add(File, path, any_text, Wanted);
            }
            [key, _, picture, ..] if key.is("texture") => reader.uses(Graphic, picture, Wanted),
            _ => {}
        }
    }
    if has_named_layers {
        reader.read_keys(LAYERS, body);
    }
}
