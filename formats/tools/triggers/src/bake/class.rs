//! What baking needs to know about an actor class.

use std::collections::BTreeSet;

use lumpkit_specials::Trigger;

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Class {
    pub(super) name: String,
    /// Its state labels that matter to triggers, in lower case.
    pub(super) labels: BTreeSet<String>,
    /// The class that it is or descends from, and that we know nothing about.
    pub(super) unknown_base: Option<String>,
    pub(super) first_frame: Option<FirstFrame>,
    pub(super) is_pickup: bool,
    /// Whether a player's use passes through it.
    pub(super) is_out_of_reach: bool,
    /// Whether the engine counts the living of exactly this class when one dies.
    pub(super) is_boss: bool,
    /// Whether it can set off a boss action in GZDoom without being such a class: it descends from
    /// one, UMAPINFO names it, or DEHACKED may have made it one.
    pub(super) may_act_as_boss: bool,
}

/// What stands in for the first frame of a class's Spawn state.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct FirstFrame {
    /// Its sprite, letter and duration, as DECORATE.
    pub(super) look: String,
    /// The offset of the frame that follows.
    pub(super) next: u8,
}

impl FirstFrame {
    /// One that takes no time. It still shows while a monster is dormant.
    pub(super) fn instant(sprite: &str, letter: char) -> Self {
        Self { look: format!("{sprite} {letter} 0"), next: 0 }
    }
}

impl Class {
    pub(super) fn plain(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(super) fn unknown(name: &str) -> Self {
        Self { unknown_base: Some(name.into()), ..Self::plain(name) }
    }

    /// Whether it is known to have the state that a trigger needs.
    pub(super) fn can_fire(&self, trigger: Trigger) -> bool {
        match trigger {
            Trigger::Spawn | Trigger::Use => true,
            _ if self.is_pickup => trigger == Trigger::Death,
            _ => !self.labels_for(trigger).is_empty(),
        }
    }

    /// The labels that the engine may send it to on a trigger, such as `pain` and `pain.fire`.
    pub(super) fn labels_for(&self, trigger: Trigger) -> Vec<&str> {
        let labels = self.labels.iter().map(String::as_str);
        labels.filter(|label| trigger_of(label) == Some(trigger)).collect()
    }
}

/// The trigger that a state label, in lower case, belongs to.
pub(super) fn trigger_of(label: &str) -> Option<Trigger> {
    match (label, label.split('.').next()) {
        ("see", _) => Some(Trigger::See),
        ("melee", _) => Some(Trigger::Melee),
        ("missile", _) => Some(Trigger::Missile),
        (_, Some("pain")) => Some(Trigger::Pain),
        ("xdeath" | "burn" | "ice" | "disintegrate", _) | (_, Some("death")) => {
            Some(Trigger::Death)
        }
        _ => None,
    }
}

/// Whether a name is one word to DECORATE, and so can be written into it as it is.
pub(super) fn is_word(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
