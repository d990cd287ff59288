//! Writes the DECORATE for a recipe.
//!
//! A trigger's label gets one frame that takes no time, and then goes on in the parent's state.
//! Whatever needs more than one action is an item: giving it runs its Pickup state, as the actor
//! that receives it.

use lumpkit_core::{Error, Result, text::Printable};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Trigger};

use super::{
    class::{Class, FirstFrame, is_word},
    plan::Recipe,
};

/// Keeps the sprite that is showing.
const NO_TIME: &str = "\"####\" \"#\" 0";
const HAS_NO_TARGET: &str = "IsPointerEqual(AAPTR_TARGET, AAPTR_NULL)";

pub(super) fn write(recipe: &Recipe, number: u16) -> Result<String> {
    let stand_in = Class::default();
    let mut actor = Actor {
        name: format!("Lumpkit{number}"),
        class: recipe.parent.as_ref().unwrap_or(&stand_in),
        recipe,
        states: Vec::new(),
        helpers: String::new(),
    };
    let heading = match &recipe.parent {
        Some(parent) => {
            actor.hook_states();
            format!("{} : {} {number}", actor.name, spelled(&parent.name)?)
        }
        None => {
            actor.states.push("Spawn:".into());
            let spawn = actor.hook(Trigger::Spawn).map(|slot| call(slot.action));
            actor.states.extend(spawn.map(|call| format!("    TNT1 A 0 NoDelay {call}")));
            actor.states.extend(["    TNT1 A -1".into(), "    Stop".into()]);
            format!("{} {number}", actor.name)
        }
    };
    let about = recipe.hooks.slots().map(|(trigger, slot)| format!("// {trigger}: {slot}\n"));
    let definition = block(&heading, &properties(recipe), &actor.states);
    Ok(about.chain([definition, actor.helpers]).collect())
}

fn properties(recipe: &Recipe) -> Vec<String> {
    let Some((is_usable, rule)) = recipe.activation() else { return Vec::new() };
    let flag = is_usable.then(|| "+USESPECIAL".to_owned());
    flag.into_iter().chain([format!("Activation {rule}")]).collect()
}

/// An actor that gives a special to the thing that shares its tid, and then gives that thing `tid`.
pub(super) fn write_courier(action: Action, tid: i64, number: u16) -> String {
    let Action { special, args: [a, b, c, ..] } = action;
    let states = [
        "Spawn:".to_owned(),
        format!("    TNT1 A 0 NoDelay Thing_SetSpecial(tid, {}, {a}, {b}, {c})", special.0),
        format!("    TNT1 A 0 Thing_ChangeTID(tid, {tid})"),
        "    Stop".into(),
    ];
    let heading = format!("Lumpkit{number} {number}");
    format!("// {action}\n{}", block(&heading, &["+NOBLOCKMAP".into()], &states))
}

struct Actor<'a> {
    name: String,
    class: &'a Class,
    recipe: &'a Recipe,
    states: Vec<String>,
    /// The definitions of its items.
    helpers: String,
}

impl Actor<'_> {
    fn hook(&self, trigger: Trigger) -> Option<Slot> {
        Some(self.recipe.hooks.get(trigger)).filter(|slot| *slot != Slot::default())
    }

    fn hook_states(&mut self) {
        let [spawn, see, melee, missile, pain, death, _] =
            Trigger::ALL.map(|trigger| self.hook(trigger).map(|slot| self.action(trigger, slot)));
        if let Some(action) = &spawn {
            let unseen = FirstFrame::instant("TNT1", 'A');
            let FirstFrame { look, next } = self.class.first_frame.as_ref().unwrap_or(&unseen);
            let offset = if *next == 0 { String::new() } else { format!("+{next}") };
            self.label("spawn", [format!("{look} NoDelay {action}")], &format!("spawn{offset}"));
        }
        let is_known = self.class.unknown_base.is_none();
        let can_wake = !self.class.labels_for(Trigger::See).is_empty();
        if is_known && can_wake && (spawn.is_some() || see.is_some()) {
            let forget = see.is_some().then(|| format!("{NO_TIME} {}", self.fall_asleep()));
            let has_idle = self.class.labels.contains("idle");
            self.label("idle", forget, if has_idle { "idle" } else { "spawn" });
        }

        // A monster flinches before it turns on its attacker, and then skips its See label.
        let (late_pain, pain) = match self.recipe.hooks.get(Trigger::Pain).target {
            true => (pain, None),
            false => (None, pain),
        };
        let can_flinch = !self.class.labels_for(Trigger::Pain).is_empty();
        let late_see = see.as_ref().filter(|_| can_flinch).map(|_| Trigger::See);
        let late: Vec<_> = late_see.into_iter().chain(late_pain.map(|_| Trigger::Pain)).collect();
        let relay = (!late.is_empty()).then(|| self.relay(&late));

        self.before(Trigger::See, see);
        self.before(Trigger::Melee, melee);
        self.before(Trigger::Missile, missile);
        self.before(Trigger::Pain, pain.into_iter().chain(relay));
        self.before(Trigger::Death, death);
    }

    /// Puts actions before each of the class's states for a trigger.
    fn before(&mut self, trigger: Trigger, actions: impl IntoIterator<Item = String>) {
        let frames: Vec<_> = actions.into_iter().map(|it| format!("{NO_TIME} {it}")).collect();
        let mut labels = self.class.labels_for(trigger);
        if labels.is_empty() {
            labels.push(trigger.as_str());
        }
        for label in labels.into_iter().filter(|_| !frames.is_empty()) {
            self.label(label, frames.clone(), label);
        }
    }

    fn label(&mut self, label: &str, frames: impl IntoIterator<Item = String>, then: &str) {
        self.states.push(format!("{label}:"));
        self.states.extend(frames.into_iter().map(|frame| format!("    {frame}")));
        self.states.push(format!("    Goto Super::{then}"));
    }

    /// One action that runs a slot.
    fn action(&mut self, trigger: Trigger, slot: Slot) -> String {
        // Engines also enter See after a charge or a burst of fire.
        let is_once = matches!(trigger, Trigger::Spawn | Trigger::See | Trigger::Death);
        if !is_once && !slot.target {
            return call(slot.action);
        }
        let item = format!("{}_{trigger}", self.name);
        let mut actions = Vec::new();
        if trigger == Trigger::See {
            actions.push(format!("A_JumpIf({HAS_NO_TARGET}, \"Done\")"));
        }
        if is_once {
            self.helpers += &block(&format!("{item}Done : Inventory"), &[], &[]);
            actions.push(format!("A_JumpIfInventory(\"{item}Done\", 1, \"Done\")"));
            actions.push(format!("A_GiveInventory(\"{item}Done\")"));
        }
        if slot.target {
            self.item(&format!("{item}Target"), vec![call(slot.action)]);
            actions.push(format!("A_GiveToTarget(\"{item}Target\")"));
            actions.push(format!("A_JumpIf(!{HAS_NO_TARGET}, \"Done\")"));
        }
        actions.push(call(slot.action));
        self.item(&item, actions);
        format!("A_GiveInventory(\"{item}\")")
    }

    /// An action that lets `see` fire again. In GZDoom a lost soul passes through Idle after each
    /// charge, but keeps its target.
    fn fall_asleep(&mut self) -> String {
        let item = format!("{}_sleep", self.name);
        let actions = vec![
            format!("A_JumpIf(!{HAS_NO_TARGET}, \"Done\")"),
            format!("A_TakeInventory(\"{}_seeDone\")", self.name),
        ];
        self.item(&item, actions);
        format!("A_GiveInventory(\"{item}\")")
    }

    fn item(&mut self, name: &str, actions: Vec<String>) {
        let mut states = vec!["Pickup:".to_owned()];
        states.extend(actions.iter().map(|action| format!("    TNT1 A 0 {action}")));
        states.extend(["Done:", "    TNT1 A 0", "    Stop"].map(String::from));
        self.helpers += &block(&format!("{name} : CustomInventory"), &[], &states);
    }

    /// An action that runs these triggers' items once the present hit has been dealt.
    fn relay(&mut self, triggers: &[Trigger]) -> String {
        let name = &self.name;
        let give = |it| format!("    TNT1 A 0 A_GiveInventory(\"{name}_{it}\", 1, AAPTR_MASTER)");
        let mut states = vec!["Spawn:".to_owned(), "    TNT1 A 0".into()];
        states.extend(triggers.iter().map(give).chain(["    Stop".into()]));
        self.helpers += &block(&format!("{name}_afterHit"), &["+NOINTERACTION".into()], &states);
        format!("A_SpawnItemEx(\"{name}_afterHit\", 0, 0, 0, 0, 0, 0, 0, SXF_SETMASTER)")
    }
}

/// By number, because a call by name must have just the arguments that the engine expects.
fn call(Action { special, args: [a, b, c, d, e] }: Action) -> String {
    format!("A_CallSpecial({}, {a}, {b}, {c}, {d}, {e})", special.0)
}

fn block(heading: &str, properties: &[String], states: &[String]) -> String {
    let mut lines = properties.to_vec();
    if !states.is_empty() {
        lines.extend(["States", "{"].map(String::from));
        lines.extend(states.iter().cloned().chain(["}".into()]));
    }
    let body: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    format!("actor {heading}\n{{\n{body}}}\n\n")
}

/// A class's name as one DECORATE token.
fn spelled(name: &str) -> Result<String> {
    let is_safe = |byte: u8| (byte == b' ' || byte.is_ascii_graphic()) && !b"\"\\:".contains(&byte);
    match name {
        _ if is_word(name) => Ok(name.into()),
        _ if !name.is_empty() && name.bytes().all(is_safe) => Ok(format!("\"{name}\"")),
        _ => Err(Error::invalid(format_args!("no actor can inherit from `{}`", Printable(name)))),
    }
}
