//! What flats do, for people.

use lumpkit_dispatch::operation::{Call, Remark};

use crate::{
    origin::Origin,
    resolved::Resolved,
    world::{Floor, World},
};

pub(super) fn tabulate(call: &mut Call<'_>, world: &World<'_>, floors: &[Floor<'_>]) {
    let header = ["flat", "terrain", "splash", "bootprint", "colour", "decided by"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for floor in floors {
        let [terrain, splash, bootprint] = [floor.terrain, floor.splash, floor.bootprint]
            .map(|part| or_blank(part.map(|part| &part.name)));
        let colour = or_blank(floor.colour.as_ref());
        let origin = or_blank(floor.terrain_from.or(floor.bootprint_from));
        rows.push(vec![floor.flat.clone(), terrain, splash, bootprint, colour, origin]);
    }
    call.show(Remark::Table { indent: 0, rows });
    let players = world.players();
    // The first player is the engine's own, which is worth showing only beside others.
    describe_footprints(call, if players.len() > 1 { &players } else { &[] }, &world.decals());
}

pub(super) fn explain(call: &mut Call<'_>, world: &World<'_>, floor: &Floor<'_>) {
    call.show(Remark::Line(format!("{} in {}", floor.flat, world.engine())));
    if floor.terrain.is_none() {
        let cause = floor.terrain_from.map(|origin| format!(", because of {origin}"));
        call.show(Remark::Line(format!("no terrain: solid ground{}", or_blank(cause))));
    }
    let parts = [
        ("terrain", floor.terrain, floor.terrain_from),
        ("splash", floor.splash, None),
        ("bootprint", floor.bootprint, floor.bootprint_from),
    ];
    for (noun, part, assigned) in parts {
        part.into_iter().for_each(|part| describe(call, noun, part, assigned));
    }
    let shade = floor.bootprint.and_then(|bootprint| bootprint.get("shade")?.as_text());
    if let Some(colour) = &floor.colour {
        begin_paragraph(call, format!("its prints have the colour \"{colour}\""));
    } else if shade == Some("fromdecal") {
        begin_paragraph(
            call,
            "it leaves no prints, for their shade would come from a decal".into(),
        );
    }
    describe_footprints(call, &world.players(), &world.decals());
}

fn describe_footprints(call: &mut Call<'_>, players: &[Resolved], decals: &[Resolved]) {
    players.iter().for_each(|player| describe(call, "player", player, None));
    decals.iter().for_each(|decal| describe(call, "decal", decal, None));
}

fn describe(call: &mut Call<'_>, noun: &str, part: &Resolved, assigned: Option<&Origin>) {
    let defined = match &part.origin {
        Some(origin) => format!("defined at {origin}"),
        None if part.is_stock => {
            "defined in the engine's own TERRAIN (name that first to see it)".into()
        }
        None => "built in".into(),
    };
    let assigned = or_blank(assigned.map(|origin| format!(", assigned at {origin}")));
    begin_paragraph(call, format!("{noun} {}, {defined}{assigned}", part.name));
    let rows = part.properties.iter().map(|(key, setting)| {
        let value = setting.value.as_ref().map_or("none".into(), ToString::to_string);
        let origin = setting.origin.as_ref().map_or("default".into(), ToString::to_string);
        vec![key.to_string(), value, origin]
    });
    call.show(Remark::Table { indent: 2, rows: rows.collect() });
}

fn begin_paragraph(call: &mut Call<'_>, line: String) {
    call.show(Remark::Line(String::new()));
    call.show(Remark::Line(line));
}

fn or_blank(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
