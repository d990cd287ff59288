//! Reads a UDMF map.

use lumpkit_core::{Context, Result, ResultExt};
use lumpkit_specials::Trigger;
use lumpkit_udmf::{Block, Textmap, Value};

use crate::plan::{LineKind, Plan, Point, Thing, read_lump, triggers_of};

const LUMP: &str = "TEXTMAP";

pub(crate) fn read(context: &Context<'_>) -> Result<Plan> {
    plan(&read_lump(LUMP, context)?.into()).within(LUMP)
}

fn plan(map: &Textmap) -> Result<Plan> {
    let things = map.things()?.iter().map(thing).collect::<Result<_>>()?;
    let (mut plan, mut vertices, mut lines) = (Plan { things, ..Plan::default() }, vec![], vec![]);
    for block in map.blocks() {
        match block? {
            block if block.is("vertex") => vertices.push(point(&block)?),
            block if block.is("linedef") => lines.push(line(&block)),
            _ => {}
        }
    }
    lines.into_iter().for_each(|(ends, kind)| plan.add_line(ends, kind, &vertices));
    Ok(plan)
}

fn integer(value: Option<Value>) -> Option<i64> {
    value?.as_integer()
}

fn point(block: &Block<'_>) -> Result<Point> {
    // No engine holds more, and sums of these stay finite.
    let real = |value: Option<Value>| value?.as_real().filter(|it| it.abs() <= u32::MAX.into());
    match block.get(["x", "y"]).map(real) {
        [Some(x), Some(y)] => Ok([x, y]),
        _ => Err(block.error("the block has no usable x and y")),
    }
}

fn line(block: &Block<'_>) -> ([usize; 2], LineKind) {
    let [start, end, back, special] = block.get(["v1", "v2", "sideback", "special"]).map(integer);
    let index = |number: Option<i64>| usize::try_from(number?).ok();
    let kind = LineKind::of(special.unwrap_or(0) != 0, index(back).is_some());
    ([start, end].map(|end| index(end).unwrap_or(usize::MAX)), kind)
}

fn thing(thing: &lumpkit_udmf::Thing<'_>) -> Result<Thing> {
    let [kind, tid] = thing.block.get(["type", "id"]).map(|value| integer(value).unwrap_or(0));
    let own = thing.own.iter().filter(|own| own.special != 0);
    let mut triggers = triggers_of(thing.table);
    triggers.extend(own.map(|own| format!("{}: {own}", Trigger::Death)));
    Ok(Thing { at: point(&thing.block)?, kind, class: None, tid, triggers })
}
