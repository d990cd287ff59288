use lumpkit_core::{Error, Result, text::counted};
use lumpkit_dispatch::operation::{
    Call, Effect, Operation, OperationInfo, Parameter, Parsed, Remark, ValueKind,
};
use lumpkit_map::{Action, Special};
use lumpkit_specials::{Slot, Trigger};
use serde::{Deserialize, Serialize};

use super::group::{bake_reminder, command};
use crate::edit::{Edit, Pick, clear, set};

pub(super) struct Set;
pub(super) struct Clear;

const CHOOSE: &str = "give just one of {option index}, {option tid} and {option type}";
const ID: ValueKind = ValueKind::Number(0, u16::MAX as i64);
const MAP: Parameter = Parameter::text(
    "map",
    "NAME",
    "The map, which must be UDMF or have been converted [default: every map]",
);
const INDEX: Parameter = Parameter::new(
    "index",
    "N",
    ValueKind::Number(0, u32::MAX as i64),
    "The thing with this index, counted from 0",
);
const TID: Parameter = Parameter::new("tid", "N", ID, "Every thing with this thing id");
const TYPE: Parameter = Parameter::new("type", "N", ID, "Every thing with this editor number");

const SET_PARAMETERS: &[Parameter] = &[
    MAP,
    INDEX,
    TID,
    TYPE,
    Parameter::text(
        "on",
        "TRIGGER",
        "spawn, see, melee, missile, pain, death (which is also pickup) or use",
    )
    .required(),
    Parameter::text("special", "N|NAME", "The special, by number or by a name such as Door_Open")
        .required(),
    Parameter::new(
        "args",
        "A,B,…",
        ValueKind::Number(0, 255),
        "Up to five arguments, each from 0 to 255",
    )
    .list(),
    Parameter::switch(
        "target",
        "Make the other party the activator: the target, attacker, killer or user",
    ),
];

const CLEAR_PARAMETERS: &[Parameter] = &[
    MAP,
    INDEX,
    TID,
    TYPE,
    Parameter::text("on", "TRIGGER", "Only this trigger's special [default: all]"),
];

/// The things that an edit is for.
#[derive(Deserialize)]
struct Choice {
    map: Option<String>,
    index: Option<usize>,
    tid: Option<u16>,
    r#type: Option<u16>,
}

#[derive(Deserialize)]
pub(super) struct SetOptions {
    #[serde(flatten)]
    choice: Choice,
    on: Parsed<Trigger>,
    special: Special,
    args: Vec<u8>,
    target: bool,
}

#[derive(Deserialize)]
pub(super) struct ClearOptions {
    #[serde(flatten)]
    choice: Choice,
    on: Option<Parsed<Trigger>>,
}

#[derive(Serialize)]
pub(super) struct EditedMap {
    map: String,
    indices: Vec<usize>,
}

impl Operation for Set {
    type Options = SetOptions;
    type Output = Vec<EditedMap>;

    fn info(&self) -> OperationInfo {
        command(
            "set",
            "Give things a special for one trigger",
            "lumpkit things set mod.wad --map MAP01 --type 3001 --on pain --special Door_Open --args 1,16",
        )
        .with_effect(Effect::Edits)
        .with_parameters(SET_PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: SetOptions) -> Result<Vec<EditedMap>> {
        let SetOptions { choice, on: Parsed(trigger), special, args, target } = options;
        let slot = Slot { action: Action::new(special, &args)?, target };
        let (pick, limits) = (choice.pick()?, *call.dispatcher().limits());
        call.note(special.check());
        let edits = call
            .input_mut()
            .edit(|archive| set(archive, choice.map.as_deref(), pick, trigger, slot, &limits))?;
        Ok(report(call, &format!("set {trigger} to {slot}"), edits))
    }
}

impl Operation for Clear {
    type Options = ClearOptions;
    type Output = Vec<EditedMap>;

    fn info(&self) -> OperationInfo {
        command(
            "clear",
            "Take specials from things",
            "lumpkit things clear mod.wad --map MAP01 --tid 5 --on pain",
        )
        .with_effect(Effect::Edits)
        .with_parameters(CLEAR_PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: ClearOptions) -> Result<Vec<EditedMap>> {
        let (choice, trigger) = (options.choice, options.on.map(Parsed::get));
        let (pick, limits) = (choice.pick()?, *call.dispatcher().limits());
        let edits = call
            .input_mut()
            .edit(|archive| clear(archive, choice.map.as_deref(), pick, trigger, &limits))?;
        let done = format!("cleared {}", trigger.map_or("every trigger", Trigger::as_str));
        Ok(report(call, &done, edits))
    }
}

impl Choice {
    fn pick(&self) -> Result<Pick> {
        match (self.index, self.tid, self.r#type) {
            (Some(index), None, None) => Ok(Pick::Index(index)),
            (None, Some(tid), None) => Ok(Pick::Tid(tid)),
            (None, None, Some(kind)) => Ok(Pick::Type(kind)),
            (None, None, None) => Err(Error::invalid("no things are chosen").suggest(CHOOSE)),
            _ => {
                Err(Error::invalid("one choice of things cannot be used with another")
                    .suggest(CHOOSE))
            }
        }
    }
}

fn report(call: &mut Call<'_>, done: &str, edits: Vec<Edit>) -> Vec<EditedMap> {
    for Edit { map, things, tables } in &edits {
        let (things, tables) = (counted(things.len(), "thing"), counted(*tables, "table"));
        call.show(Remark::Done(format!("{done} for {things} of {map}, which has {tables}")));
    }
    call.show(bake_reminder());
    edits.into_iter().map(|edit| EditedMap { map: edit.map, indices: edit.things }).collect()
}
