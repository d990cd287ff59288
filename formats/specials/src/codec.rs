use lumpkit_core::{Context, Finding, FormatInfo, MapFormat, Result};
use lumpkit_map::{Record, Row};

use crate::{Table, Trigger};

/// The size of an extended thing, and where in it the table's number is.
const THING_SIZE: usize = 20;
const NUMBER_AT: usize = 14;

impl Table {
    /// Its columns for `show` and `diff`, such as `pain special`.
    pub fn row(&self) -> Result<Row> {
        let mut row: Row = self
            .slots()
            .map(|(trigger, slot)| (format!("{trigger} special"), slot.to_string().into()))
            .collect();
        if self.has_reserved_data() {
            row.extend(self.fields()?.into_iter().filter(|(_, value)| !value.is_object()));
        }
        Ok(row)
    }
}

impl Record for Table {
    const INFO: FormatInfo = FormatInfo::new("specials", "Special tables of an extended map");
    const LUMP: &'static str = "SPECIALS";
    const NOUN: &'static str = "table";
    const SIZE: usize = 64;
    const FIRST: usize = 1;
    const MAPS: &'static [MapFormat] = &[MapFormat::Extended];

    fn check(all: &[Self], context: &Context<'_>) -> Vec<Finding> {
        let mut findings = Self::check_each(all, |table| {
            let unknown = table
                .slots()
                .filter_map(|(trigger, slot)| Some(slot.action.special.check()?.within(trigger)));
            let spawn_target = table.get(Trigger::Spawn).target.then(|| {
                Finding::error("spawn has the target bit, and a thing has no target at that time")
            });
            spawn_target.into_iter().chain(unknown).collect::<Vec<_>>()
        });
        let users = (Self::FIRST..).zip(users(all.len(), context).unwrap_or_default());
        findings.extend(users.filter(|(_, things)| things.is_empty()).map(|(number, _)| {
            Finding::warning("no thing uses it")
                .suggest("{command things set} and {command things clear} drop such tables")
                .within(format_args!("table {number}"))
        }));
        findings
    }

    fn rows(all: &[Self], context: &Context<'_>) -> Result<Vec<Row>> {
        let mut rows = all.iter().map(Self::row).collect::<Result<Vec<_>>>()?;
        for (row, things) in rows.iter_mut().zip(users(all.len(), context).unwrap_or_default()) {
            row.shift_insert(0, "things".into(), things.into());
        }
        Ok(rows)
    }
}

/// The things that use each table, if the map's THINGS can be read.
fn users(tables: usize, context: &Context<'_>) -> Option<Vec<Vec<usize>>> {
    let things = context.map_lump("THINGS")?.bytes().ok()?;
    let mut users = vec![Vec::new(); tables];
    for (index, thing) in things.chunks_exact(THING_SIZE).enumerate() {
        let number = usize::from(u16::from_le_bytes([thing[NUMBER_AT], thing[NUMBER_AT + 1]]));
        if let Some(users) = number.checked_sub(Table::FIRST).and_then(|at| users.get_mut(at)) {
            users.push(index);
        }
    }
    Some(users)
}
