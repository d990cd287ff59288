use std::fmt;

use binrw::{BinRead, BinWrite};
use lumpkit_map::Action;
use serde::{Deserialize, Serialize};

use crate::{Trigger, form::TableForm};

/// The specials of a thing. Reserved bytes and unknown bits are kept as found.
#[derive(
    BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, Default, PartialEq, Eq, Hash,
)]
#[serde(try_from = "TableForm", into = "TableForm")]
pub struct Table {
    pub(crate) reserved_head: [u8; 2],
    pub(crate) target_bits: u16,
    actions: [Action; 7],
    pub(crate) reserved_tail: [u8; 18],
}

/// What a [`Table`] holds for one trigger.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Slot {
    /// What to do.
    pub action: Action,
    /// Whether the activator is the other party (the target, attacker or user), and not the
    /// thing itself.
    pub target: bool,
}

impl Table {
    /// The table that stands for a Hexen thing's own special.
    pub fn from_inline(action: Action) -> Self {
        let mut table = Self::default();
        table.set(Trigger::Death, Slot { action, target: false });
        table
    }

    /// The special of a Hexen thing that says all this table does, if there is one.
    pub fn to_inline(&self) -> Option<Action> {
        let action = self.get(Trigger::Death).action;
        (*self == Self::from_inline(action)).then_some(action)
    }

    /// One slot.
    pub fn get(&self, trigger: Trigger) -> Slot {
        let index = trigger as usize;
        Slot { action: self.actions[index], target: self.target_bits >> index & 1 == 1 }
    }

    /// Replaces one slot.
    pub fn set(&mut self, trigger: Trigger, slot: Slot) {
        let index = trigger as usize;
        self.actions[index] = slot.action;
        self.target_bits = self.target_bits & !(1 << index) | u16::from(slot.target) << index;
    }

    /// The slots that are not blank.
    pub fn slots(&self) -> impl Iterator<Item = (Trigger, Slot)> {
        let all = Trigger::ALL.into_iter().map(|trigger| (trigger, self.get(trigger)));
        all.filter(|(_, slot)| *slot != Slot::default())
    }

    /// Whether any reserved byte or unknown bit is set.
    pub fn has_reserved_data(&self) -> bool {
        self.unknown_bits() != 0 || self.reserved_head != [0; 2] || self.reserved_tail != [0; 18]
    }

    pub(crate) fn unknown_bits(&self) -> u16 {
        self.target_bits >> Trigger::ALL.len() << Trigger::ALL.len()
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.action, if self.target { " as target" } else { "" }))
    }
}
