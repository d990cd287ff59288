//! Reads a map of the Doom, Hexen or extended format.

use lumpkit_core::{Context, MapFormat, Result, ResultExt};
use lumpkit_map::{DoomLinedef, HexenLinedef, Record, Vertex};
use lumpkit_specials::Table;
use lumpkit_things::{DoomThing, ExtendedThing, HexenThing};

use crate::plan::{LineKind, Plan, Thing, read_lump, triggers_of};

fn records<R: Record>(context: &Context<'_>) -> Result<Vec<R>> {
    R::read_all(&read_lump(R::LUMP, context)?).within(R::LUMP)
}

pub(crate) fn read(format: MapFormat, context: &Context<'_>) -> Result<Plan> {
    let point = |Vertex { x, y }| [x.into(), y.into()];
    let vertices: Vec<_> = records(context)?.into_iter().map(point).collect();
    let mut plan = Plan { things: things(format, context)?, ..Plan::default() };
    if format == MapFormat::Doom {
        for DoomLinedef { start, end, kind, back, .. } in records(context)? {
            let kind = LineKind::of(kind != 0, back.get().is_some());
            plan.add_line([start.into(), end.into()], kind, &vertices);
        }
    } else {
        for HexenLinedef { start, end, special, back, .. } in records(context)? {
            let kind = LineKind::of(special.0 != 0, back.get().is_some());
            plan.add_line([start.into(), end.into()], kind, &vertices);
        }
    }
    Ok(plan)
}

fn things(format: MapFormat, context: &Context<'_>) -> Result<Vec<Thing>> {
    let from_doom = |DoomThing { x, y, kind, .. }| {
        thing(ExtendedThing { x, y, kind, ..ExtendedThing::default() }, Table::default())
    };
    let from_hexen = |it: HexenThing| thing(it.with_table(0), Table::from_inline(it.action()));
    match format {
        MapFormat::Doom => Ok(records(context)?.into_iter().map(from_doom).collect()),
        MapFormat::Hexen => Ok(records(context)?.into_iter().map(from_hexen).collect()),
        _ => {
            let tables = records(context)?;
            let with_table = |(index, it): (usize, ExtendedThing)| {
                Ok(thing(it, it.table_in(&tables).within(format_args!("thing {index}"))?))
            };
            records(context)?.into_iter().enumerate().map(with_table).collect()
        }
    }
}

fn thing(ExtendedThing { x, y, kind, tid, .. }: ExtendedThing, table: Table) -> Thing {
    let triggers = triggers_of(table);
    Thing { at: [x.into(), y.into()], kind: kind.into(), class: None, tid: tid.into(), triggers }
}
