use lumpkit_core::{
    MapFormat, Result, ResultExt,
    json::{Json, json},
    text::counted,
};
use lumpkit_dispatch::operation::{Call, Operation, OperationInfo, Remark};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Trigger};
use lumpkit_things::ExtendedThing;
use lumpkit_udmf::{OwnSpecial, Value};
use serde::Deserialize;

use super::group::{MAPS, command};
use crate::list::{Exact, Listed, Listing, list};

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
        for Listing { map, format, things, exact } in listings.within(&label)? {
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
            let shown = |(index, listed)| Shown { index, listed, exact: exact.get(index) };
            let shown: Vec<_> = things.iter().enumerate().map(shown).collect();
            let rows = [header].into_iter().chain(shown.iter().map(Shown::row)).collect();
            call.show(Remark::Table { indent: 2, rows });
            all.extend(shown.iter().map(|thing| thing.to_json(&map, format)));
        }
        Ok(all)
    }
}

struct Shown<'a> {
    index: usize,
    listed: &'a Listed,
    exact: Option<&'a Exact>,
}

impl Shown<'_> {
    /// Its tid, x, y, z and angle.
    fn numbers(&self) -> [Json; 5] {
        let ExtendedThing { tid, x, y, z, angle, .. } = self.listed.thing;
        let binary = (tid.into(), [x, y, z, angle].map(f64::from));
        let (tid, place) = self.exact.map_or(binary, |exact| (exact.tid, exact.place));
        let [x, y, z, angle] =
            place.map(|it| if it.fract() == 0.0 { json!(it as i64) } else { json!(it) });
        [tid.into(), x, y, z, angle]
    }

    fn own(&self) -> Option<&OwnSpecial> {
        self.exact?.own.as_ref()
    }

    fn row(&self) -> Vec<String> {
        let Listed { thing, table } = self.listed;
        let describe = |(trigger, slot): (Trigger, Slot)| match slot.action.special.0 {
            0 if trigger == Trigger::Death => format!("args: {:?}", slot.action.args),
            _ => format!("{trigger}: {slot}"),
        };
        let own = self.own().map(|own| match own.special {
            0 => format!("args: [{}]", own.args.each_ref().map(Value::to_string).join(", ")),
            _ => format!("{}: {own}", Trigger::Death),
        });
        let class = self.listed.doom_class().unwrap_or_default();
        let mut row = vec![self.index.to_string(), thing.kind.to_string(), class.into()];
        row.extend(self.numbers().map(|number| number.to_string()));
        row.push(format!("{:#06x}", thing.flags));
        row.push(table.slots().map(describe).chain(own).collect::<Vec<_>>().join("; "));
        row
    }

    fn to_json(&self, map: &str, format: MapFormat) -> Json {
        let Listed { thing, table } = self.listed;
        let slot = |(trigger, Slot { action, target }): (Trigger, Slot)| {
            let Action { special, args } = action;
            let fields =
                json!({"special": special, "name": special.name(), "args": args, "target": target});
            (trigger.to_string(), fields)
        };
        let own = self.own().map(|OwnSpecial { special, name, args, .. }| {
            let args = args.each_ref().map(|arg| match arg {
                Value::Text(text) => json!(String::from_utf8_lossy(text)),
                number => json!(number.as_integer()),
            });
            let fields = json!({"special": special, "name": name, "args": args, "target": false});
            (Trigger::Death.to_string(), fields)
        });
        let [tid, x, y, z, angle] = self.numbers();
        json!({
            "map": map,
            "format": format.to_string().to_lowercase(),
            "index": self.index,
            "type": thing.kind,
            "class": self.listed.doom_class(),
            "tid": tid,
            "x": x,
            "y": y,
            "z": z,
            "angle": angle,
            "flags": thing.flags,
            "table": (format == MapFormat::Extended).then_some(thing.table),
            "specials": own.into_iter().chain(table.slots().map(slot)).collect::<Json>(),
        })
    }
}
