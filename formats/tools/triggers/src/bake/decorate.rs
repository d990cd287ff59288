//! Finds the actors that a DECORATE text defines.

use lumpkit_lexer::Token;

use super::class::{Class, FirstFrame, is_word, trigger_of};
use crate::globals::number;

/// One `actor` block.
pub(super) struct Definition<'a> {
    pub(super) name: String,
    pub(super) parent: Option<String>,
    pub(super) replaces: Option<String>,
    pub(super) number: Option<u16>,
    body: &'a [Token],
}

pub(super) fn definitions(mut tokens: &[Token]) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    while let Some(open) = tokens.iter().position(|token| token.is_symbol(b'{')) {
        let (before, (body, rest)) = (&tokens[..open], enclosed(&tokens[open..]));
        tokens = rest;
        let Some(keyword) = before.iter().position(|token| token.is("actor")) else { continue };
        let [name, header @ ..] = &before[keyword + 1..] else { continue };
        let after = |is_key: fn(&Token) -> bool| {
            header.windows(2).find(|pair| is_key(&pair[0])).map(|pair| pair[1].text().into())
        };
        found.push(Definition {
            name: name.text().into(),
            parent: after(|token| token.is_symbol(b':')),
            replaces: after(|token| token.is("replaces")),
            number: header.iter().find_map(number),
            body,
        });
    }
    found
}

/// What the bracket at the start encloses, and what follows its partner.
pub(super) fn enclosed(tokens: &[Token]) -> (&[Token], &[Token]) {
    let (open, close) = match tokens.first() {
        Some(first) if first.is_symbol(b'(') => (b'(', b')'),
        Some(first) if first.is_symbol(b'{') => (b'{', b'}'),
        _ => return (&[], tokens),
    };
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += i64::from(token.is_symbol(open)) - i64::from(token.is_symbol(close));
        depth == 0
    });
    end.map_or((&tokens[1..], &[]), |end| (&tokens[1..end], &tokens[end + 1..]))
}

impl Definition<'_> {
    /// The class that it makes of its parent.
    pub(super) fn derive(&self, parent: Class) -> Class {
        let may_act_as_boss = parent.is_boss || parent.may_act_as_boss;
        let mut class =
            Class { name: self.name.clone(), is_boss: false, may_act_as_boss, ..parent };
        let mut tokens = self.body;
        while let [token, rest @ ..] = tokens {
            tokens = rest;
            if token.is("states")
                && let Some(open) = rest.iter().position(|token| token.is_symbol(b'{'))
            {
                let states;
                (states, tokens) = enclosed(&rest[open..]);
                read_states(states, &mut class);
            } else if token.is("skip_super") {
                class = Class { is_pickup: class.is_pickup, ..Class::plain(&self.name) };
            } else if token.is("+noblockmap") || token.is("-noblockmap") {
                class.is_out_of_reach = token.is("+noblockmap");
            }
        }
        class
    }
}

fn read_states(mut tokens: &[Token], class: &mut Class) {
    let is_colon = |token: Option<&Token>| token.is_some_and(|token| token.is_symbol(b':'));
    let mut labels = Vec::new();
    while let [token, rest @ ..] = tokens {
        // Two colons are the scope of `Goto Super::See`.
        if is_colon(rest.first()) && !is_colon(rest.get(1)) && !token.is_symbol(b':') {
            labels.push(token.text().to_ascii_lowercase());
            tokens = &rest[1..];
            continue;
        }
        class.is_boss |= token.is("A_BossDeath") || token.is("A_KeenDie");
        for label in labels.drain(..) {
            if label == "spawn" {
                class.first_frame = first_frame(tokens);
            } else if token.is("stop") {
                class.labels.remove(&label);
            } else if (label == "idle" || trigger_of(&label).is_some())
                && label.split('.').all(is_word)
            {
                class.labels.insert(label);
            }
        }
        let is_bracket = token.is_symbol(b'(') || token.is_symbol(b'{');
        tokens = if is_bracket { enclosed(tokens).1 } else { rest };
    }
}

fn first_frame(state: &[Token]) -> Option<FirstFrame> {
    let [sprite, letters, ..] = state else { return None };
    let letter = letters.text().chars().next().filter(char::is_ascii_alphabetic)?;
    let is_sprite = sprite.text().len() == 4 && is_word(&sprite.text()) && !sprite.is("goto");
    is_sprite.then(|| FirstFrame::instant(&sprite.text(), letter))
}
