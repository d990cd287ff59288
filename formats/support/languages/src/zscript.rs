//! ZScript: includes, and classes with their defaults and states.

use lumpkit_core::{
    Need::{Required, Wanted},
    ReferenceKind::{Class, File},
    Relation,
};
use lumpkit_lexer::{Kind, Syntax, Token};

use crate::{
    Cursor, Language,
    actor::{FLOW, is_at_label},
    code,
    cursor::{is_any, is_bare},
    reader::{Braces, Reader},
};

pub(crate) const LANGUAGE: Language = Language {
    lumps: &["ZSCRIPT"],
    syntax: Syntax::ZSCRIPT,
    braces: Braces::PairedWithParentheses,
    read,
};

const STATEMENTS: &[&str] =
    &["class", "#include", "version", "struct", "enum", "const", "extend", "mixin"];

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    code::calls(reader, tokens, Required);
    while let Some(keyword) = tokens.advance() {
        match &*keyword.text().to_ascii_lowercase() {
            "#include" => {
                let once = Relation::Includes { language: None, is_once: true };
                tokens
                    .value()
                    .into_iter()
                    .for_each(|it| reader.add(File, it, once.clone(), Required));
            }
            "version" => _ = tokens.value(),
            "class" => class(reader, &mut tokens),
            "extend" | "mixin" => {
                let (head, body) = head_and_body(&mut tokens);
                if let ([kind, name], true) = (head.0, keyword.is("extend"))
                    && kind.is("class")
                {
                    reader.uses(Class, name, Required);
                }
                members(reader, body);
            }
            "struct" => _ = head_and_body(&mut tokens),
            "enum" => _ = tokens.head_and_block(),
            "const" => _ = tokens.until(|token| token.is_symbol(b';')),
            ";" => {}
            _ => {
                reader.unknown(keyword, STATEMENTS);
                tokens.block();
            }
        }
    }
}

/// After a head that ends in `;`, the rest of the file is the body.
fn head_and_body<'t>(tokens: &mut Cursor<'t>) -> (Cursor<'t>, Cursor<'t>) {
    let head = tokens.until(|token| token.is_symbol(b'{') || token.is_symbol(b';'));
    (head, tokens.block().unwrap_or_else(|| std::mem::take(tokens)))
}

fn class(reader: &mut Reader<'_>, tokens: &mut Cursor<'_>) {
    let (mut head, body) = head_and_body(tokens);
    let Some(name) = head.value() else { return };
    reader.add(Class, name, Relation::Defines(String::new()), Required);
    for pair in head.0.windows(2).filter(|pair| !pair[1].raw().contains(&b'.')) {
        if pair[0].is_symbol(b':') {
            reader.uses(Class, &pair[1], Required);
        } else if pair[0].is("replaces") {
            reader.add(Class, &pair[1], Relation::Replaces, Wanted);
        }
    }
    members(reader, body);
}

fn members(reader: &mut Reader<'_>, mut body: Cursor<'_>) {
    while let Some(token) = body.peek() {
        if body.block().is_some() {
            continue;
        }
        body.advance();
        if is_bare(token, "default") {
            reader.read_keys(code::PROPERTIES, body.block().unwrap_or_default());
        } else if is_bare(token, "states") {
            body.parentheses();
            states(reader, body.block().unwrap_or_default());
        }
    }
}

fn states(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    loop {
        tokens.until(|token| token.kind() != Kind::Symbol);
        let is_label = is_at_label(tokens);
        let Some(first) = tokens.advance() else { return };
        if is_label {
            continue;
        }
        if !is_flow(first)
            && let Some(letters) = tokens.value()
        {
            code::frames(reader, first, letters, tokens.0);
        }
        finish_state(reader, first, &mut tokens);
    }
}

fn is_flow(token: &Token) -> bool {
    token.kind() == Kind::Word && is_any(token, &FLOW)
}

/// Takes all up to the `;` or the block that ends a state.
fn finish_state(reader: &mut Reader<'_>, first: &Token, tokens: &mut Cursor<'_>) {
    while !tokens.skip(";") && tokens.block().is_none() {
        let is_at_frames = matches!(tokens.0, [sprite, _, tics, ..]
            if sprite.inner().len() == 4 && tics.text().parse::<i32>().is_ok() && tokens.0[1].kind() != Kind::Symbol);
        let begins_next = |next: &Token| {
            next.starts_line() && (is_flow(next) || is_at_label(*tokens) || is_at_frames)
        };
        if tokens.peek().is_none_or(begins_next) {
            return reader.mistake(first, "this state does not end in `;`");
        }
        if tokens.parentheses().is_none() {
            tokens.advance();
        }
    }
}
