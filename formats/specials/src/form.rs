//! A table's JSON form, which names the slots and leaves out what is blank.

use lumpkit_core::{Error, Result, records::is_default};
use lumpkit_map::{Action, Special};
use serde::{Deserialize, Serialize};

use crate::{Slot, Table, Trigger};

#[derive(Serialize, Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TableForm {
    #[serde(skip_serializing_if = "is_default")]
    spawn: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    see: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    melee: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    missile: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    pain: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    death: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    r#use: SlotForm,
    #[serde(skip_serializing_if = "is_default")]
    unknown_bits: u16,
    #[serde(skip_serializing_if = "is_default")]
    reserved_head: [u8; 2],
    #[serde(skip_serializing_if = "is_default")]
    reserved_tail: [u8; 18],
}

#[derive(Serialize, Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct SlotForm {
    special: Special,
    #[serde(deserialize_with = "Action::deserialize_args")]
    args: [u8; 5],
    target: bool,
}

impl From<Table> for TableForm {
    fn from(table: Table) -> Self {
        let [spawn, see, melee, missile, pain, death, r#use] = Trigger::ALL.map(|trigger| {
            let Slot { action: Action { special, args }, target } = table.get(trigger);
            SlotForm { special, args, target }
        });
        let Table { reserved_head, reserved_tail, .. } = table;
        let unknown_bits = table.unknown_bits();
        Self {
            spawn,
            see,
            melee,
            missile,
            pain,
            death,
            r#use,
            unknown_bits,
            reserved_head,
            reserved_tail,
        }
    }
}

impl TryFrom<TableForm> for Table {
    type Error = Error;

    fn try_from(form: TableForm) -> Result<Self> {
        let mut table = Self::default();
        (table.reserved_head, table.reserved_tail) = (form.reserved_head, form.reserved_tail);
        table.target_bits = form.unknown_bits;
        if table.unknown_bits() != form.unknown_bits {
            return Err(Error::invalid("`unknown_bits` includes the target bit of a trigger")
                .advise("set `target` in that trigger's slot"));
        }
        let slots =
            [form.spawn, form.see, form.melee, form.missile, form.pain, form.death, form.r#use];
        for (trigger, SlotForm { special, args, target }) in Trigger::ALL.into_iter().zip(slots) {
            table.set(trigger, Slot { action: Action { special, args }, target });
        }
        Ok(table)
    }
}
