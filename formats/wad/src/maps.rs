//! Finds maps by the lumps that follow a marker, whatever the marker is called.

use lumpkit_core::{Finding, Lump, Map, MapFormat, Outline, Place, Role, ShortName, code};

use crate::markers::Marker;

/// The lumps of a binary map, in the order that engines expect.
const BINARY: [&str; 11] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR",
];

/// Those that no node builder can make.
const REQUIRED: [&str; 5] = ["THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS"];

/// Lumps that belong to the map before them, in any order.
const COMPANIONS: [&str; 13] = [
    "SCRIPTS", "SPECIALS", "DIALOGUE", "ZNODES", "LIGHTMAP", "GL_VERT", "GL_SEGS", "GL_SSECT",
    "GL_NODES", "GL_PVS", "LEAFS", "LIGHTS", "MACROS",
];

/// The name of the lump that begins a map's GL nodes.
pub(crate) fn gl_marker(map: ShortName) -> ShortName {
    match map.as_bytes() {
        name if name.len() <= 5 => ShortName::new([b"GL_", name].concat()),
        _ => ShortName::new("GL_LEVEL"),
    }
}

pub(crate) fn find(lumps: &[Lump], outline: &mut Outline) {
    let mut start = 0;
    while start + 1 < lumps.len() {
        let rest = &outline.places[start..];
        let mut findings = Vec::new();
        let (format, len) = match rest[1].name.as_bytes() {
            b"TEXTMAP" => measure_udmf(rest, &mut findings),
            b"THINGS" if !is_map_lump(rest[0].name) => measure_binary(rest, &mut findings),
            _ => {
                start += 1;
                continue;
            }
        };
        let map = Map::new(rest[0].name, format, start..start + len);
        outline.findings.extend(findings.into_iter().map(|finding| finding.within(map.name)));
        for place in &mut outline.places[map.lumps.clone()] {
            place.map = Some(outline.maps.len());
        }
        outline.places[start].role = Role::MapMarker;
        outline.maps.push(map);
        start += len;
    }
}

fn is_map_lump(name: ShortName) -> bool {
    name.is_any(&BINARY) || name.is_any(&COMPANIONS)
}

fn begins_map(places: &[Place]) -> bool {
    places.get(1).is_some_and(|next| next.name.is_any(&["THINGS", "TEXTMAP"]))
}

fn measure_udmf(places: &[Place], findings: &mut Vec<Finding>) -> (MapFormat, usize) {
    let mut before_next_map = (2..places.len()).take_while(|&index| !begins_map(&places[index..]));
    if let Some(end) = before_next_map.find(|&index| places[index].name == "ENDMAP") {
        return (MapFormat::Udmf, end + 1);
    }
    findings.push(Finding::error("the map has no ENDMAP").with_code(code::MAP_LUMPS));
    (MapFormat::Udmf, 2 + places[2..].iter().take_while(|place| is_map_lump(place.name)).count())
}

fn measure_binary(places: &[Place], findings: &mut Vec<Finding>) -> (MapFormat, usize) {
    let gl_marker = gl_marker(places[0].name);
    let mut seen = Vec::new();
    let mut len = 1;
    for (index, place) in places.iter().enumerate().skip(1) {
        let name = place.name;
        if seen.contains(&name) || begins_map(&places[index..]) || Marker::parse(name).is_some() {
            break;
        }
        if !is_map_lump(name) && name != gl_marker {
            continue;
        }
        // Only a lump that the map cannot do without, or its tables, pulls strays into it.
        if index > len && !name.is_any(&BINARY) && name != "SPECIALS" {
            break;
        }
        for stray in &places[len..index] {
            let message = format!(
                "{} is in the middle of the map, and hides {name} from engines",
                stray.name
            );
            findings.push(Finding::warning(message).with_code(code::MAP_LUMPS));
        }
        seen.push(name);
        len = index + 1;
    }
    let has = |name: &str| seen.contains(&ShortName::new(name));
    let missing: Vec<_> = REQUIRED.into_iter().filter(|name| !has(name)).collect();
    if !missing.is_empty() {
        findings.push(
            Finding::error(format_args!("the map has no {}", missing.join(", ")))
                .with_code(code::MAP_LUMPS),
        );
    }
    let order = seen.iter().filter_map(|name| BINARY.iter().position(|known| name == known));
    if !order.is_sorted() {
        findings.push(
            Finding::error("the map's lumps are not in the order that engines expect")
                .with_code(code::MAP_LUMPS),
        );
    }
    let format = match (has("BEHAVIOR"), has("SPECIALS")) {
        _ if has("LEAFS") && has("LIGHTS") => MapFormat::Doom64,
        (true, true) => MapFormat::Extended,
        (true, false) => MapFormat::Hexen,
        (false, _) => MapFormat::Doom,
    };
    (format, len)
}
