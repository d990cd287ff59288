//! Decides how one thing gets its specials.

use lumpkit_core::{Finding, text::Printable};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Table, Trigger};

use super::class::Class;
use crate::roster::Member;

/// Engines take this from a thing's own special as its patrol route, and do not wait for death.
const THING_SET_GOAL: u8 = 229;

/// An actor to generate. Things that need the same one share it.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Recipe {
    /// With none, it is an invisible stand-in.
    pub(super) parent: Option<Class>,
    /// The specials that its states run.
    pub(super) hooks: Table,
    /// What sets off the thing's own special, and whether in target mode.
    pub(super) inline: Option<(Trigger, bool)>,
}

impl Recipe {
    /// Whether a player can use it, and the rule for its own special, which both languages spell
    /// alike.
    pub(super) fn activation(&self) -> Option<(bool, &'static str)> {
        Some(match self.inline? {
            (Trigger::Use, true) => (true, "THINGSPEC_NoDeathSpecial"),
            (Trigger::Use, false) => (true, "THINGSPEC_NoDeathSpecial | THINGSPEC_ThingActs"),
            (_, true) => (false, "THINGSPEC_TriggerActs"),
            (_, false) => (false, "THINGSPEC_ThingActs"),
        })
    }
}

/// A thing as it is written to the map.
#[derive(Debug, Default)]
pub(super) struct Placed {
    /// With none, it keeps its type.
    pub(super) recipe: Option<Recipe>,
    /// With none, it keeps its own special or settings.
    pub(super) action: Option<Action>,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) thing: Placed,
    /// A further thing at the same place, for the specials that the class cannot take on.
    pub(super) stand_in: Option<Placed>,
    pub(super) findings: Vec<Finding>,
}

/// Whether a Hexen thing can say all that the table's slots do.
pub(super) fn fits_inline(table: &Table) -> bool {
    let is_idle = |slot: Slot| slot.action.special.0 == 0;
    table.slots().all(|(trigger, it)| is_idle(it) || (trigger == Trigger::Death && !it.target))
}

/// Whether the engine takes a thing's own special as its settings, and does not run it.
pub(super) fn is_settings(action: Action) -> bool {
    action.special.0 == THING_SET_GOAL || (action.special.0 == 0 && !action.is_empty())
}

/// Whether a thing's own special can say all that its table does.
pub(super) fn needs_no_class(thing: &Member) -> bool {
    fits_inline(&thing.table) && !(thing.has_own && has_death(&thing.table))
}

fn has_death(table: &Table) -> bool {
    table.get(Trigger::Death).action.special.0 != 0
}

impl Plan {
    /// The plan for a thing that [needs no class](needs_no_class).
    pub(super) fn inline(thing: &Member) -> Self {
        let action = (!thing.has_own).then(|| thing.table.get(Trigger::Death).action);
        Self { thing: Placed { recipe: None, action }, ..Self::default() }
    }

    pub(super) fn new(class: Class, thing: &Member) -> Self {
        let table = &thing.table;
        // A pickup has no other way to run its special.
        let has_own = thing.has_own && !(class.is_pickup && has_death(table));
        let mut plan = Self::inline(&Member { has_own, ..*thing });
        let name = Printable(&class.name).to_string();
        let mut hooks = Table::default();
        for (trigger, slot) in table.slots().filter(|(_, slot)| slot.action.special.0 != 0) {
            if plan.can_fire(&class, trigger) {
                hooks.set(
                    trigger,
                    Slot { target: slot.target && trigger != Trigger::Spawn, ..slot },
                );
            }
        }
        if table.get(Trigger::Spawn).target {
            plan.warn("spawn has no target mode, so the thing itself is the activator");
        }

        // A thing's own special is its settings, or what the engine runs on pickup.
        let has_settings = plan.thing.action.is_some_and(is_settings);
        if has_settings || class.is_pickup {
            let death = take(&mut hooks, Trigger::Death);
            if class.is_pickup && death.is_some_and(|slot| !slot.target) {
                plan.warn(format_args!("the player who takes {name} is its pickup's activator"));
            }
        }
        // A subclass of a key or weapon would be another key or weapon.
        let spawn = class.is_pickup.then(|| take(&mut hooks, Trigger::Spawn)).flatten();
        let cannot_be_used = class.is_pickup || class.is_out_of_reach || has_settings || has_own;
        let r#use = cannot_be_used.then(|| take(&mut hooks, Trigger::Use)).flatten();
        plan.add_stand_in(&name, spawn, r#use);

        if class.is_pickup || needs_no_class(&Member { table: hooks, has_own, ..*thing }) {
            return plan;
        }
        if class.is_boss {
            plan.warn(format_args!(
                "engines know {name} by its class, so except in GZDoom a level that waits for the \
                 last one to die does not count this one, and its death sets off no boss action"
            ));
        }
        // The engine's own rule covers every way to die, but use has no other way at all.
        let inline =
            [Trigger::Use, Trigger::Death].into_iter().filter(|_| !has_own).find_map(|trigger| {
                let slot = take(&mut hooks, trigger)?;
                plan.thing.action = Some(slot.action);
                Some((trigger, slot.target))
            });
        if hooks.get(Trigger::Pain).target {
            plan.findings.push(Finding::note(
                "the pain special's activator is whoever the thing is after once it has been hit: \
                 the attacker, unless it is set on another foe",
            ));
        }
        plan.thing.recipe = Some(Recipe { parent: Some(class), hooks, inline });
        plan
    }

    fn can_fire(&mut self, class: &Class, trigger: Trigger) -> bool {
        if class.can_fire(trigger) {
            return true;
        }
        let name = Printable(&class.name);
        match &class.unknown_base {
            Some(base) if trigger != Trigger::Death => self.warn(format_args!(
                "lumpkit cannot see the states of {}, and an engine will not start unless {name} \
                 has a {trigger} state",
                Printable(base)
            )),
            Some(_) => {}
            None => self.warn(format_args!(
                "{name} has no {trigger} state, so its {trigger} special never runs"
            )),
        }
        class.unknown_base.is_some()
    }

    fn add_stand_in(&mut self, name: &str, spawn: Option<Slot>, r#use: Option<Slot>) {
        let mut hooks = Table::default();
        if let Some(slot) = spawn {
            hooks.set(Trigger::Spawn, slot);
            self.findings.push(Finding::note(format_args!(
                "an invisible thing in the same place runs the spawn special for {name}"
            )));
        }
        if r#use.is_some() {
            self.warn(format_args!(
                "an invisible thing in the same place runs the use special for {name}, and stays \
                 there when that is gone"
            ));
        }
        let inline = r#use.map(|slot| (Trigger::Use, slot.target));
        self.stand_in = spawn.or(r#use).map(|_| Placed {
            recipe: Some(Recipe { parent: None, hooks, inline }),
            action: Some(r#use.unwrap_or_default().action),
        });
    }

    pub(super) fn warn(&mut self, message: impl std::fmt::Display) {
        self.findings.push(Finding::warning(message));
    }
}

fn take(table: &mut Table, trigger: Trigger) -> Option<Slot> {
    let slot = table.get(trigger);
    table.set(trigger, Slot::default());
    (slot != Slot::default()).then_some(slot)
}
