//! Namespaces and maps, and where new lumps go.

use lumpkit_core::{Archive, Container, Limits, Lump, MapFormat};
use lumpkit_wad::Wad;

const DOOM: &str = "THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP";

fn wad(names: &str) -> Archive {
    Archive::with_lumps(&Wad, names.split(' ').map(Lump::empty).collect())
}

fn names(archive: &Archive) -> String {
    archive.lumps.iter().map(|lump| lump.name.to_string()).collect::<Vec<_>>().join(" ")
}

fn maps(names: &str) -> Vec<(MapFormat, usize)> {
    wad(names).outline().maps.iter().map(|map| (map.format, map.lumps.len())).collect()
}

fn findings(names: &str) -> Vec<String> {
    wad(names).outline().findings.iter().map(ToString::to_string).collect()
}

#[test]
fn doubled_and_nested_markers_make_namespaces() {
    let archive = wad("A FF_START F1_START B F1_END C F_END D ss_start E SS_END S_END F");
    let outline = archive.outline();
    let single_letters = outline.places.iter().filter(|place| place.name.as_bytes().len() == 1);
    let namespaces: Vec<_> = single_letters.map(|place| place.namespace.as_str()).collect();
    assert_eq!(namespaces, ["global", "flats", "flats", "global", "sprites", "global"]);
    assert_eq!(outline.findings, []);
}

#[test]
fn unbalanced_markers_are_reported() {
    assert_eq!(findings("A F_END"), ["F_END: no marker opens it"]);
    assert!(findings("S_START A")[0].starts_with("S_START: no marker closes it"));
}

#[test]
fn maps_are_found_by_structure() {
    assert_eq!(maps(&format!("CASTLE {DOOM} DEHACKED MAP02")), [(MapFormat::Doom, 11)]);
    assert_eq!(maps(&format!("E1M1 {DOOM} BEHAVIOR SCRIPTS X")), [(MapFormat::Hexen, 13)]);
    assert_eq!(
        maps("A TEXTMAP ANYTHING ENDMAP B TEXTMAP ENDMAP"),
        [(MapFormat::Udmf, 4), (MapFormat::Udmf, 3)]
    );
}

#[test]
fn tables_are_found_after_gl_nodes() {
    let names =
        format!("MAP01 {DOOM} BEHAVIOR GL_MAP01 GL_VERT GL_SEGS GL_SSECT GL_NODES SPECIALS");
    assert_eq!(maps(&names), [(MapFormat::Extended, 18)]);
}

#[test]
fn a_stray_lump_stays_in_its_map_with_a_warning() {
    let names = format!("MAP01 {}", DOOM.replace("REJECT", "FOO REJECT"));
    assert_eq!(maps(&names), [(MapFormat::Doom, 12)]);
    assert_eq!(
        findings(&names),
        ["MAP01: FOO is in the middle of the map, and hides REJECT from engines"]
    );
}

#[test]
fn incomplete_maps_are_reported() {
    assert_eq!(
        findings("MAP01 THINGS LINEDEFS SECTORS"),
        ["MAP01: the map has no SIDEDEFS, VERTEXES"]
    );
    assert_eq!(findings("MAP01 TEXTMAP"), ["MAP01: the map has no ENDMAP"]);
}

#[test]
fn files_go_between_their_markers_which_are_made_if_missing() {
    let mut archive = wad("SS_START A SS_END S_END");
    let map = Lump::new("maps/e1m1.wad", wad("MAP01 TEXTMAP ENDMAP").to_bytes().unwrap());
    let files = ["sprites/vile^1.png", "flats/mud.lmp", "sounds/dsow.wav"].map(Lump::empty);
    Wad.admit(&mut archive, [&files[..], &[map]].concat(), &Limits::default()).unwrap();
    let expected = "SS_START A VILE\\1 SS_END S_END DSOW E1M1 TEXTMAP ENDMAP FF_START MUD F_END";
    assert_eq!(names(&archive), expected);
}

#[test]
fn renaming_a_map_renames_its_gl_marker() {
    let mut archive = wad("MAP01 THINGS GL_MAP01 GL_VERT");
    Wad.rename(&mut archive, 0, "CASTLE".into()).unwrap();
    assert_eq!(names(&archive), "CASTLE THINGS GL_LEVEL GL_VERT");
    assert_eq!(*archive.lumps[2].data.bytes().unwrap(), *b"LEVEL=CASTLE\n");
}
