//! No map is converted or baked for the wrong game.

use lumpkit_core::Lump;
use lumpkit_sketch::{Sketch, name};
use lumpkit_testkit::corpus;

use super::{sandbox_with, thing};
use crate::{loading::pieces::wad, support::Sandbox};

/// A room with one texture, one flat, a player and these things.
fn room(map: &str, wall: &str, flat: &str, kinds: &[u16]) -> Vec<Lump> {
    let mut sketch = Sketch::new(&["a"]);
    sketch.sides.iter_mut().for_each(|side| side.middle = name(wall));
    (sketch.sectors[0].floor_flat, sketch.sectors[0].ceiling_flat) = (name(flat), name(flat));
    let things: Vec<_> = [1].iter().chain(kinds).map(|&kind| thing(kind, (0, 0), 0)).collect();
    sketch.lumps(map, &things, &sketch.lines)
}

#[test]
fn a_map_that_does_not_favour_doom_is_left_alone_with_a_question() {
    for (lumps, reason) in [
        (room("E1M1", "MYWALL", "floor04", &[]), "it looks like a map for heretic"),
        (room("E1M1", "GRSTNPB", "MYFLAT", &[66]), "it looks like a map for heretic"),
        (room("MAP01", "MYWALL", "MYFLAT", &[92]), "it looks like a map for"),
        (room("MAP01", "MYWALL", "F_CONCRP", &[3002]), "it looks like a map for strife"),
        (room("E1M1", "MYWALL", "MYFLAT", &[66]), "do not show its game"),
    ] {
        let sandbox = sandbox_with(lumps);
        let before = sandbox.read("in.wad");
        for to in ["specials", "udmf"] {
            let report = sandbox.expect(1, &format!("things convert in.wad --to {to}")).stderr;
            assert!(report.contains(reason) && report.contains("--game"), "{report}");
            assert!(sandbox.read("in.wad") == before);
        }
        sandbox.ok("things convert in.wad --game doom");
    }
}

#[test]
fn a_doom_map_with_its_own_textures_converts() {
    let flats = ["FF_START", "FLOOR04", "FF_END"]
        .map(|name| Lump::new(name, vec![0; 4096 * usize::from(name.len() == 7)]));
    for lumps in [
        room("E1M1", "MYWALL", "MYFLAT", &[3001]),
        room("MAP01", "MYWALL", "MYFLAT", &[]),
        room("E1M1", "GRSTNPB", "FLOOR04", &[3001, 2008]),
        [room("E1M1", "STARTAN2", "FLOOR04", &[]), flats.into()].concat(),
        [room("E1M1", "MYWALL", "MYFLAT", &[]), room("E1M2", "MYWALL", "MYFLAT", &[3004])].concat(),
        [room("MAP01", "MYWALL", "MYFLAT", &[92]), vec![Lump::new("DECORATE", "actor A 92 {}")]]
            .concat(),
    ] {
        sandbox_with(lumps).ok("things convert in.wad");
    }
}

#[test]
fn the_game_is_the_one_that_is_named_and_then_the_bases() {
    let sandbox = sandbox_with(room("E1M1", "STARTAN2", "FLOOR4_8", &[]));
    sandbox.write("heretic.wad", wad([Lump::new("M_HTIC", "logo")]));
    for options in ["--game heretic", "--base heretic.wad"] {
        let report = sandbox.expect(1, &format!("things convert in.wad {options}")).stderr;
        assert!(report.contains("a map for heretic") && report.contains("--to udmf"), "{report}");
        sandbox.ok(&format!("things convert in.wad {options} --to udmf -o text.wad"));
    }
    sandbox.ok("things convert in.wad --base heretic.wad --game doom -o out.wad");

    let sandbox = sandbox_with(room("E1M1", "GRSTNPB", "FLOOR04", &[]));
    sandbox.write("doom.wad", wad([Lump::new("M_DOOM", "logo")]));
    sandbox.ok("things convert in.wad --base doom.wad");
}

#[test]
fn a_gargoyle_is_not_baked_as_a_revenant() {
    let sandbox = sandbox_with(room("E1M1", "GRSTNPB", "FLOOR04", &[66]));
    sandbox.ok("things convert in.wad --to udmf --game heretic");
    sandbox.ok("things set in.wad --type 66 --on pain --special 11");
    sandbox.fails("things bake in.wad -o out.wad", "it looks like a map for heretic");
    sandbox.ok("things bake in.wad -o out.wad --class 66=HereticImp");
    sandbox.ok("things bake in.wad -o out.wad --engine gzdoom");
}

#[test]
#[ignore = "needs the corpus"]
fn a_real_heretic_map_is_not_taken_for_doom() {
    let sandbox = Sandbox::new();
    sandbox.copy(&corpus("other-games/heretic-blasphemer-e4m2.wad"), "in.wad");
    let report = sandbox.expect(1, "things convert in.wad").stderr;
    assert!(report.contains("it looks like a map for heretic"), "{report}");
    sandbox.ok("things convert in.wad --to udmf --game heretic");
    sandbox.ok("check in.wad");
}
