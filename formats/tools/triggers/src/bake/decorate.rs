//! What a DECORATE actor makes of the class that it inherits from.

use lumpkit_languages::actor::{Actor, State};
use lumpkit_lexer::Token;

use super::class::{Class, FirstFrame, is_word, trigger_of};

pub(super) fn derive(actor: &Actor<'_>, parent: Class) -> Class {
    let (name, may_act_as_boss) = (actor.name.text(), parent.is_boss || parent.may_act_as_boss);
    let mut class = Class { name: name.to_string(), is_boss: false, may_act_as_boss, ..parent };
    for token in actor.properties().into_iter().flatten() {
        if token.is("skip_super") {
            class = Class { is_pickup: class.is_pickup, ..Class::plain(&name) };
        } else if token.is("+noblockmap") || token.is("-noblockmap") {
            class.is_out_of_reach = token.is("+noblockmap");
        }
    }
    let mut labels = Vec::new();
    for state in actor.states() {
        match state {
            State::Label(label) => labels.push(label.text().to_ascii_lowercase()),
            _ => labels.drain(..).for_each(|label| label_state(&mut class, label, state)),
        }
        if let State::Frames { rest, .. } = state {
            class.is_boss |= rest.iter().any(|it| it.is("A_BossDeath") || it.is("A_KeenDie"));
        }
    }
    class
}

fn label_state(class: &mut Class, label: String, state: State<'_>) {
    match state {
        State::Frames { sprite, letters, .. } if label == "spawn" => {
            class.first_frame = first_frame(sprite, letters);
        }
        _ if label == "spawn" => class.first_frame = None,
        State::Flow(word) if word.is("stop") => _ = class.labels.remove(&label),
        _ if (label == "idle" || trigger_of(&label).is_some()) && label.split('.').all(is_word) => {
            class.labels.insert(label);
        }
        _ => {}
    }
}

fn first_frame(sprite: &Token, letters: &Token) -> Option<FirstFrame> {
    let letter = letters.text().chars().next().filter(char::is_ascii_alphabetic)?;
    let is_sprite = sprite.text().len() == 4 && is_word(&sprite.text());
    is_sprite.then(|| FirstFrame::instant(&sprite.text(), letter))
}
