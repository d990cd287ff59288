//! DECORATE: includes, and actors with their properties and states.

use lumpkit_core::{
    Need::{Required, Wanted},
    ReferenceKind::{Class, EditorNumber},
    Relation,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    actor::{Actor, State},
    code,
    cursor::is_any,
    reader::{Braces, Reader, find_key},
};

pub(crate) const LANGUAGE: Language =
    Language { lumps: &["DECORATE"], syntax: Syntax::DECORATE, braces: Braces::Paired, read };

const STATEMENTS: &[&str] =
    &["actor", "#include", "const", "enum", "damagetype", "pickup", "breakable", "projectile"];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    code::calls(reader, tokens, Wanted);
    while let Some(keyword) = tokens.advance() {
        match &*keyword.text().to_ascii_lowercase() {
            "#include" => reader.includes(tokens.value()),
            "actor" => {
                Actor::after_keyword(&mut tokens).into_iter().for_each(|it| actor(reader, it))
            }
            "const" => _ = tokens.until(|token| token.is_symbol(b';')),
            "enum" | "damagetype" => _ = tokens.head_and_block(),
            // Outside a block it ends a constant, or begins a comment.
            ";" => _ = tokens.until(|token| token.starts_line() || is_any(token, STATEMENTS)),
            "pickup" | "breakable" | "projectile" => {
                tokens.value().into_iter().for_each(|name| decoration(reader, name, &mut tokens));
            }
            _ if tokens.peek().is_some_and(|next| next.is_symbol(b'{')) => {
                decoration(reader, keyword, &mut tokens);
            }
            _ => reader.unknown(keyword, STATEMENTS),
        }
    }
}

fn actor(reader: &mut Reader<'_>, actor: Actor<'_>) {
    reader.add(Class, actor.name, Relation::Defines(String::new()), Wanted);
    if let Some(parent) = actor.parent {
        reader.add(Class, parent, Relation::UsesEarlier, Required);
    }
    if let Some(replaced) = actor.replaces {
        reader.add(Class, replaced, Relation::Replaces, Wanted);
    }
    if let Some(number) = actor.number {
        let class = actor.name.text().to_ascii_lowercase();
        reader.add(EditorNumber, number, Relation::Defines(class), Wanted);
    }
    for properties in actor.properties() {
        reader.read_keys(code::PROPERTIES, Cursor(properties));
        // A value needs no quotes here.
        let values = properties
            .iter()
            .skip(1)
            .filter(|it| !it.starts_line() && find_key(code::PROPERTIES, it).is_none());
        values.for_each(|value| reader.mention(value));
    }
    for state in actor.states() {
        if let State::Frames { sprite, letters, rest } = state {
            code::frames(reader, sprite, letters, rest);
        }
    }
}

/// The form that came before actors, which has a sprite in place of states.
fn decoration(reader: &mut Reader<'_>, name: &Token, tokens: &mut Cursor<'_>) {
    reader.add(Class, name, Relation::Defines(String::new()), Wanted);
    for pair in tokens.block().unwrap_or_default().0.windows(2) {
        if pair[0].is("sprite") {
            reader.shows(&pair[1], b"", Wanted);
        } else if pair[0].is("doomednum") {
            let class = name.text().to_ascii_lowercase();
            reader.add(EditorNumber, &pair[1], Relation::Defines(class), Wanted);
        }
    }
}
