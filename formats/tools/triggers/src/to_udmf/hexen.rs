//! A Hexen-format or extended map.

use lumpkit_core::{Finding, Result};
use lumpkit_lexer::Game;
use lumpkit_map::HexenLinedef;
use lumpkit_specials::{Slot, Trigger};
use lumpkit_udmf::{Thing, Value};

use super::{
    flags::{self, EVERY_LINE, HEXEN_LINE, IN_ARGUMENT, SECRET},
    geometry::{Fields, Line, Map, thing_fields, unless_zero},
};
use crate::{
    levels::Level,
    map_info::HexenRules,
    tables::{self, Entry},
};

/// The thing flags that Hexen itself had.
const ORIGINAL_FLAGS: u16 = 0x07FF;
const ADMITS_MONSTERS: u16 = 0x2000;

/// The fields for each of the eight ways to set a line off.
const ACTIVATIONS: [&[&str]; 8] = [
    &["playercross"],
    &["playeruse"],
    &["monstercross"],
    &["impact", "missilecross"],
    &["playerpush"],
    &["missilecross"],
    &["playeruse", "passuse"],
    &["impact", "missilecross"],
];

pub(super) fn read(
    level: &Level,
    entries: &[Entry],
    game: Game,
    rules: &HexenRules,
    findings: &mut Vec<Finding>,
) -> Result<Map> {
    let is_original = game == Game::Hexen || rules.is_in_hexen_style(level.name);
    let is_lax = game != Game::Hexen && !rules.has_monster_rule(level.name);
    for (index, entry) in entries.iter().enumerate() {
        if tables::has_reserved_data(entry) {
            let loss = Finding::error("a UDMF thing has no room for its reserved bytes");
            findings.push(loss.within(format_args!("thing {index}")));
        }
    }
    Ok(Map {
        namespace: "ZDoom",
        things: entries.iter().map(|&entry| thing(entry, is_original)).collect(),
        vertices: level.read()?,
        lines: level.read()?.iter().map(|it| line(it, is_original, is_lax)).collect(),
        sides: level.read()?,
        sectors: level.read()?,
        floors_hold_things: false,
    })
}

fn thing((mut thing, mut table): Entry, is_original: bool) -> Fields {
    if is_original {
        thing.flags &= ORIGINAL_FLAGS;
    }
    let death = table.get(Trigger::Death);
    let is_own = !death.target || death.action.special.0 == 0;
    if is_own {
        table.set(Trigger::Death, Slot::default());
    }
    let spawn = table.get(Trigger::Spawn);
    table.set(Trigger::Spawn, Slot { target: false, ..spawn });
    let specials =
        Thing::own_fields(death.action).filter(|_| is_own).chain(Thing::table_fields(table));
    let mut fields = thing_fields(&thing);
    fields.extend(specials.filter_map(|(key, value)| Some((key, value?))));
    fields
}

fn line(line: &HexenLinedef, is_original: bool, is_lax: bool) -> Line {
    let (mut special, mut args) = (line.special.0, line.args.map(i64::from));
    let (mut id, mut more_flags, mut translucency) = (None, 0, None);
    // UDMF has fields for what these specials keep in their arguments.
    match line.special.name().unwrap_or_default() {
        "Line_SetIdentification" => {
            id = Some(if is_original { args[0] } else { args[0] + 256 * args[4] });
            more_flags = if is_original { 0 } else { line.args[1] };
            (special, args) = (0, [0; 5]);
        }
        "TranslucentLine" => {
            translucency = Some([args[0], args[1], args[2]]);
            (id, more_flags, args[3]) = (Some(args[0]), line.args[3], 0);
        }
        "Teleport_Line" | "Scroll_Texture_Model" => id = Some(args[0]),
        "Polyobj_StartLine" => id = Some(args[3]),
        "Polyobj_ExplicitLine" => id = Some(args[4]),
        "Plane_Align" => id = Some(args[2]),
        "Line_SetPortal" => id = Some(args[1]),
        // 3 links sectors.
        "Static_Init" if args[1] == 3 => id = Some(args[0]),
        "Sector_Set3DFloor" if args[1] & 8 != 0 => {
            (id, args[1], args[4]) = (Some(args[4]), args[1] & !8, 0)
        }
        "Sector_Set3DFloor" => (args[0], args[4]) = (args[0] + 256 * args[4], 0),
        _ => {}
    }
    let mut fields = Fields::from_iter(unless_zero("special", special));
    let keys = ["arg0", "arg1", "arg2", "arg3", "arg4"];
    fields.extend(keys.into_iter().zip(args).filter_map(|(key, arg)| unless_zero(key, arg)));

    let activation = ACTIVATIONS[usize::from(line.flags >> 10 & 7)];
    // A script may give a special to any line that has an id.
    if special != 0 || id.is_some() {
        fields.extend(activation.iter().map(|&key| (key, Value::Bool(true))));
    }
    let flags = line.flags
        | if is_lax && lax_rule_admits(line, activation[0]) { ADMITS_MONSTERS } else { 0 };
    fields.extend(flags::fields(flags, EVERY_LINE).chain(flags::fields(flags, HEXEN_LINE)));
    fields.extend(flags::fields(more_flags.into(), IN_ARGUMENT));
    Line { ends: [line.start, line.end], sides: [line.front, line.back], id, translucency, fields }
}

/// Whether monsters can work a line that does not say so. That rule is Hexen format's alone.
fn lax_rule_admits(line: &HexenLinedef, activation: &str) -> bool {
    let [tag, speed, ..] = line.args;
    let is_slow = speed < 64;
    match (activation, line.special.name().unwrap_or_default()) {
        ("playeruse" | "playerpush", _) if line.flags & SECRET != 0 => false,
        ("playeruse" | "playerpush", "Door_Raise") => tag == 0 && is_slow,
        ("playeruse" | "playerpush" | "playercross", "Teleport" | "Teleport_NoFog") => true,
        ("playercross", "Door_Raise") => is_slow,
        ("playercross", "Teleport_Line" | "Plat_DownWaitUpStay" | "Plat_DownWaitUpStayLip") => true,
        ("impact", _) => line.special.0 != 0,
        _ => false,
    }
}
