//! DECALDEF: marks on walls, groups of them, and the actors that leave them.

use lumpkit_core::{
    Need::{Optional, Required, Wanted},
    ReferenceKind::{Class, Decal, Graphic},
    Relation,
};
use lumpkit_lexer::Syntax;

use crate::{
    Cursor, Language,
    cursor::{is_any, meaning},
    reader::{Braces, Key, Reader, key},
};

pub(crate) const LANGUAGE: Language =
    Language { lumps: &["DECALDEF"], syntax: Syntax::ZDOOM, braces: Braces::Paired, read };

const STATEMENTS: &[&str] = &[
    "decal",
    "decalgroup",
    "generator",
    "fader",
    "stretcher",
    "slider",
    "combiner",
    "colorchanger",
];

const KEYS: &[Key] = &[key(&["pic"], Graphic, Wanted), key(&["lowerdecal"], Decal, Wanted)];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    while let Some(keyword) = tokens.advance() {
        if keyword.is("generator") {
            let need = if tokens.skip("optional") { Optional } else { Required };
            let (Some(class), Some(decal)) = (tokens.value(), tokens.value()) else { return };
            reader.uses(Class, class, need);
            reader.add(Decal, decal, Relation::UsesEarlier, need);
            continue;
        }
        if !is_any(keyword, STATEMENTS) {
            reader.unknown(keyword, STATEMENTS);
            tokens.block();
            continue;
        }
        let (head, body) = tokens.head_and_block();
        if keyword.is("decalgroup") {
            // Each decal is followed by its weight.
            for member in body.0.iter().step_by(2) {
                reader.add(Decal, member, Relation::UsesEarlier, Required);
            }
        } else if keyword.is("decal") {
            reader.read_keys(KEYS, body);
        } else {
            continue;
        }
        if let Some(name) = head.peek() {
            reader.add(Decal, name, Relation::Defines(meaning(body.0)), Wanted);
        }
    }
}
