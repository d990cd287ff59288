//! A thing, and the fields that hold its special table.

use std::fmt;

use lumpkit_core::{Error, Finding, Result, records::fit, text::Printable};
use lumpkit_map::{Action, Special};
use lumpkit_specials::{Slot, Table, Trigger};

use crate::{
    Block, Value,
    syntax::{self, Field, Item},
};

/// One for each of [`Trigger::ALL`].
pub(crate) const TABLE_KEYS: [&str; 7] = [
    "lumpkit_spawn",
    "lumpkit_see",
    "lumpkit_melee",
    "lumpkit_missile",
    "lumpkit_pain",
    "lumpkit_death",
    "lumpkit_use",
];
const OWN_KEYS: [&str; 8] =
    ["special", "arg0", "arg1", "arg2", "arg3", "arg4", "arg0str", "arg1str"];

/// What a map's namespace makes of a thing's `special` and `arg0` to `arg4`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ThingSpecials {
    /// They are as in Hexen format.
    Hexen,
    /// They are a Doom line type and its tag. With no special, the arguments are kept.
    LineTypes,
    /// Engines drop them.
    Ignored,
}

impl ThingSpecials {
    pub(crate) fn in_text(text: &[u8]) -> Self {
        let namespace = match syntax::items(text).next() {
            Some(Ok(Item::Field(field))) if field.is("namespace") => field.value(),
            _ => return Self::Ignored,
        };
        match &*namespace.into_json().as_str().unwrap_or_default().to_ascii_lowercase() {
            "zdoom" | "hexen" | "vavoom" | "eternity" | "dsda" => Self::Hexen,
            "zdoomtranslated" => Self::LineTypes,
            _ => Self::Ignored,
        }
    }
}

/// A thing of a UDMF map.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Thing<'a> {
    /// All its fields.
    pub block: Block<'a>,
    /// Its specials. Its own is in the death slot, if a slot can hold it.
    pub table: Table,
    /// Its own special or settings, where they are not in the table.
    pub own: Option<OwnSpecial>,
    /// Whether it has any of the fields that hold a table, and so needs baking.
    pub has_table_fields: bool,
    specials: ThingSpecials,
}

/// A thing's own special and arguments. It prints as `ACS_Execute("boss", 0, 300)`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct OwnSpecial {
    /// Its number. With 0, the arguments are the settings of a light or the like.
    pub special: i64,
    /// Its name, unless it has none or is a line type.
    pub name: Option<&'static str>,
    /// Numbers, or strings where the thing has `arg0str` or `arg1str`.
    pub args: [Value; 5],
}

impl<'a> Thing<'a> {
    pub(crate) fn read(block: Block<'a>, specials: ThingSpecials) -> Result<Self, Box<Finding>> {
        let (mut table, mut own) = (Table::default(), OwnSpecial::read(&block, specials));
        let has_special = own.as_ref().is_some_and(|own| own.special != 0);
        let fields = block.find(TABLE_KEYS);
        let has_table_fields = fields.iter().any(Option::is_some);
        for (trigger, field) in Trigger::ALL.into_iter().zip(fields) {
            let Some(field) = field else { continue };
            let fault = |error: Error| {
                Finding::from(error.within(field.key)).spanning(field.value_span.clone())
            };
            let slot = slot_in(&field).map_err(fault)?;
            if trigger == Trigger::Spawn && slot.target {
                return Err(fault(Error::invalid("spawn has no target mode")).into());
            }
            if trigger == Trigger::Death && has_special && slot != Slot::default() {
                let error = Error::invalid("the thing's own `special` runs on death too");
                return Err(fault(error.advise("keep one of the two")).into());
            }
            table.set(trigger, slot);
        }
        if specials == ThingSpecials::Hexen
            && let Some(action) = own.as_ref().and_then(OwnSpecial::to_action)
        {
            table.set(Trigger::Death, Slot { action, target: false });
            own = None;
        }
        Ok(Self { block, table, own, has_table_fields, specials })
    }

    /// The changes, for [`Editor::set`](crate::Editor::set), that give it a special for a trigger.
    /// A blank slot clears that.
    ///
    /// A death special takes the place of the thing's own, and is written as that where engines
    /// would run it. Settings stay.
    pub fn changes_for(&self, trigger: Trigger, slot: Slot) -> Vec<(&'static str, Option<Value>)> {
        let key = TABLE_KEYS[trigger as usize];
        let field = (slot != Slot::default()).then(|| slot.to_string().as_str().into());
        if trigger != Trigger::Death || self.own.as_ref().is_some_and(|own| own.special == 0) {
            return vec![(key, field)];
        }
        match self.specials == ThingSpecials::Hexen && !slot.target {
            true => [(key, None)].into_iter().chain(Self::own_fields(slot.action)).collect(),
            false => {
                [(key, field)].into_iter().chain(Self::own_fields(Action::default())).collect()
            }
        }
    }

    /// The fields that hold a table, with none for its reserved bytes. Blank slots have `None`.
    pub fn table_fields(table: Table) -> impl Iterator<Item = (&'static str, Option<Value>)> {
        let slots = Trigger::ALL.map(|trigger| Some(table.get(trigger)));
        let spell = |slot: Slot| slot.to_string().as_str().into();
        let slots = slots.map(|slot| slot.filter(|slot| *slot != Slot::default()).map(spell));
        TABLE_KEYS.into_iter().zip(slots)
    }

    /// The fields that make an action a thing's own special. Those that are zero have `None`.
    pub fn own_fields(action: Action) -> impl Iterator<Item = (&'static str, Option<Value>)> {
        let numbers = [action.special.0].into_iter().chain(action.args).chain([0, 0]);
        let values = numbers.map(|number| (number != 0).then_some(Value::Integer(number.into())));
        OWN_KEYS.into_iter().zip(values)
    }
}

/// Reads `Door_Open(1, 16) as target`.
fn slot_in(field: &Field<'_>) -> Result<Slot> {
    let bad_form = || Error::invalid("write it as \"Door_Open(1, 16)\", perhaps with `as target`");
    let Value::Text(text) = field.value() else { return Err(bad_form()) };
    let text = String::from_utf8_lossy(&text);
    let (call, target) = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [] => return Ok(Slot::default()),
        [ref call @ .., first, second]
            if first.eq_ignore_ascii_case("as") && second.eq_ignore_ascii_case("target") =>
        {
            (call.join(" "), true)
        }
        ref call => (call.join(" "), false),
    };
    let (special, args) = match call.split_once('(') {
        Some((special, rest)) => (special, rest.strip_suffix(')').ok_or_else(bad_form)?.trim()),
        None => (&*call, ""),
    };
    let byte = |arg: &str| match arg.trim().parse::<i64>() {
        Ok(number) => fit(number, "an argument"),
        Err(_) => Err(Error::invalid(format_args!("`{}` is not a number", Printable(arg.trim())))),
    };
    let args = args.split_terminator(',').map(byte).collect::<Result<Vec<u8>>>()?;
    Ok(Slot { action: Action::new(special.parse()?, &args)?, target })
}

impl OwnSpecial {
    fn read(block: &Block<'_>, specials: ThingSpecials) -> Option<Self> {
        let [special, numbers @ .., name0, name1] = block.get(OWN_KEYS);
        let number = |value: Option<Value>| value.and_then(|it| it.as_integer()).unwrap_or(0);
        let (special, mut args) = (number(special), numbers.map(|it| Value::Integer(number(it))));
        for (arg, name) in args.iter_mut().zip([name0, name1]) {
            *arg = name.filter(|name| *name != Value::from("")).unwrap_or(arg.clone());
        }
        let name = u8::try_from(special).ok().and_then(|number| Special(number).name());
        let name = name.filter(|_| specials == ThingSpecials::Hexen);
        let is_blank = special == 0 && args.iter().all(|arg| *arg == Value::Integer(0));
        (!is_blank && specials != ThingSpecials::Ignored).then_some(Self { special, name, args })
    }

    fn to_action(&self) -> Option<Action> {
        let special = u8::try_from(self.special).ok().filter(|&special| special != 0)?;
        let bytes = self.args.iter().map(|arg| arg.as_integer()?.try_into().ok());
        Action::new(Special(special), &bytes.collect::<Option<Vec<_>>>()?).ok()
    }
}

impl fmt::Display for OwnSpecial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last = self.args.iter().rposition(|arg| *arg != Value::Integer(0));
        let used = &self.args[..last.map_or(0, |last| last + 1)];
        let args = used.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        match self.name {
            Some(name) => write!(f, "{name}({args})"),
            None => write!(f, "{}({args})", self.special),
        }
    }
}
