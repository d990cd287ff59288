use lumpkit_core::{
    MapFormat, Result, ResultExt,
    json::{Json, json},
    text::counted,
};
use lumpkit_dispatch::operation::{Call, Operation, OperationInfo, Remark};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Trigger};
use serde::Deserialize;

use super::group::{MAPS, command};
use crate::list::{Listed, Listing, list};

pub(super) struct List;

#[derive(Deserialize)]
pub(super) struct Options {
    map: Vec<String>,
}

impl Operation for List {
    type Options = Options;
    type Output = Vec<Json>;

    fn info(&self) -> OperationInfo {
        command(
            "list",
            "List things with their specials",
            "lumpkit things list mod.wad --map MAP01",
        )
        .with_parameters(&[MAPS])
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Vec<Json>> {
        let label = call.input().label().to_owned();
        let listings = list(call.input().archive(), &options.map, call.dispatcher().limits());
        let mut all = Vec::new();
        for Listing { map, format, things } in listings.within(&label)? {
            let things = match things.within(&label) {
                Ok(things) => things,
                Err(error) => {
                    call.show(Remark::Finding(error.clone().into()));
                    call.fall_short(error);
                    continue;
                }
            };
            let count = counted(things.len(), "thing");
            call.show(Remark::Line(format!("{map}: {format} format, {count}")));
            let header = "index type class tid x y z angle flags specials".split(' ');
            let header = header.map(String::from).collect();
            let rows = [header].into_iter().chain(things.iter().enumerate().map(row)).collect();
            call.show(Remark::Table { indent: 2, rows });
            all.extend(things.iter().enumerate().map(|(at, it)| to_json(&map, format, at, it)));
        }
        Ok(all)
    }
}

fn row((index, listed @ Listed { thing, table }): (usize, &Listed)) -> Vec<String> {
    let describe = |(trigger, slot): (Trigger, Slot)| match slot.action.special.0 {
        0 if trigger == Trigger::Death => format!("args: {:?}", slot.action.args),
        _ => format!("{trigger}: {slot}"),
    };
    let class = listed.doom_class().unwrap_or_default();
    let mut row =
        vec![index.to_string(), thing.kind.to_string(), class.into(), thing.tid.to_string()];
    row.extend([thing.x, thing.y, thing.z, thing.angle].map(|number| number.to_string()));
    row.push(format!("{:#06x}", thing.flags));
    row.push(table.slots().map(describe).collect::<Vec<_>>().join("; "));
    row
}

fn to_json(map: &str, format: MapFormat, index: usize, listed: &Listed) -> Json {
    let Listed { thing, table } = listed;
    let slot = |(trigger, Slot { action, target }): (Trigger, Slot)| {
        let Action { special, args } = action;
        let fields =
            json!({"special": special, "name": special.name(), "args": args, "target": target});
        (trigger.to_string(), fields)
    };
    json!({
        "map": map,
        "format": format.to_string().to_lowercase(),
        "index": index,
        "type": thing.kind,
        "class": listed.doom_class(),
        "tid": thing.tid,
        "x": thing.x,
        "y": thing.y,
        "z": thing.z,
        "angle": thing.angle,
        "flags": thing.flags,
        "table": (format == MapFormat::Extended).then_some(thing.table),
        "specials": table.slots().map(slot).collect::<Json>(),
    })
}
