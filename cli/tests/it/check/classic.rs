//! One mistake at a time in Freedoom's first map, beside what the classic engines make of it.

use std::process::Command;

use lumpkit_core::Lump;
use lumpkit_testkit::iwad;

use super::fixtures::{findings, png, textmap};
use crate::{
    loading::pieces::{animated, between, flat, lump, picture, room, wad},
    support::Sandbox,
};

#[derive(Clone)]
struct Pwad(Vec<Lump>);

impl Pwad {
    fn first_map() -> Self {
        let game = lumpkit::open(iwad("freedoom2.wad")).unwrap();
        Self(game.archive().lumps[game.outline().maps[0].lumps.clone()].to_vec())
    }

    fn edited(mut self, name: &str, edit: impl FnOnce(&mut Vec<u8>)) -> Self {
        let lump = self.0.iter_mut().find(|lump| lump.name.is(name)).unwrap();
        let mut bytes = lump.data.bytes().unwrap().into_owned();
        edit(&mut bytes);
        lump.data = bytes.into();
        self
    }

    fn poked(self, name: &str, offset: usize, new: &[u8]) -> Self {
        self.edited(name, |bytes| bytes[offset..offset + new.len()].copy_from_slice(new))
    }

    fn with(mut self, more: impl IntoIterator<Item = Lump>) -> Self {
        self.0.extend(more);
        self
    }

    fn with_patch(self, text: &str) -> Self {
        self.with([lump(
            "DEHACKED",
            format!("Patch File for DeHackEd v3.0\nDoom version = 19\nPatch format = 6\n\n{text}"),
        )])
    }

    fn with_thing(self, number: u16, flags: u16) -> Self {
        self.edited("THINGS", |things| {
            things.extend([0, 0, 0, number, flags].map(u16::to_le_bytes).concat())
        })
    }
}

/// A name, a PWAD, and what `check` finds for vanilla and for Boom.
#[rustfmt::skip]
fn cases() -> Vec<(&'static str, Pwad, [&'static str; 2])> {
    let map = Pwad::first_map();
    let map = || map.clone();
    let nodes = ["SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"];
    let without_start = |things: &mut Vec<u8>| *things = things.chunks(10).filter(|it| it[6..8] != [1, 0]).flatten().copied().collect();
    let scroll_all = |lines: &mut Vec<u8>| lines.chunks_mut(14).for_each(|line| line[6] = 48);
    let switch = [&b"SW1NOPE\0\0SW2COMP\0\0\x03\0"[..], &[0; 20]].concat();
    let udmf = [Lump::empty("MAP01"), lump("TEXTMAP", textmap("STARTAN2", &[1])), Lump::empty("ENDMAP")];
    vec![
        ("clean", map(), ["", ""]),
        ("no start", map().edited("THINGS", without_start), ["error no-start"; 2]),
        ("thing", map().with_thing(9999, 7), ["error unknown-thing", "warning unknown-thing"]),
        ("thing of no skill", map().with_thing(9999, 0), ["", ""]),
        ("Boom's thing", map().with_thing(5001, 7), ["error unknown-thing", ""]),
        ("patched thing", map().with_thing(9999, 7).with_patch("Thing 5\nID # = 9999\n"), ["", ""]),
        ("texture", map().poked("SIDEDEFS", 20, b"NOSUCHTX"), ["error missing-texture", "warning missing-texture"]),
        ("flat on a wall", map().poked("SIDEDEFS", 20, b"FLOOR4_8"), ["error missing-texture", "warning missing-texture"]),
        ("flat", map().poked("SECTORS", 4, b"NOSUCHFL"), ["error missing-flat", "warning missing-flat"]),
        ("empty nodes", nodes[..3].iter().fold(map(), |map, it| map.edited(it, Vec::clear)), ["error no-nodes"; 2]),
        ("absent nodes", Pwad(map().0.into_iter().filter(|it| !nodes.iter().any(|name| it.name.is(name))).collect()), ["error no-nodes"; 2]),
        ("stale nodes", map().poked("SEGS", 6, &30000_u16.to_le_bytes()), ["error stale-nodes"; 2]),
        ("redrawn line", map().poked("LINEDEFS", 0, &[200, 0]), ["warning stale-nodes"; 2]),
        ("line type", map().poked("LINEDEFS", 6, &999_u16.to_le_bytes()), ["warning unknown-special"; 2]),
        ("Boom's line type", map().poked("LINEDEFS", 6, &[213, 0]), ["warning unknown-special", ""]),
        ("MBF21's sector", map().poked("SECTORS", 100 * 26 + 22, &[0, 0x10]), ["warning unknown-special"; 2]),
        ("scrollers", map().edited("LINEDEFS", scroll_all), ["error map-limit", ""]),
        ("medusa", map().poked("SIDEDEFS", 5 * 30 + 20, b"SW1COMP\0"), ["warning medusa", ""]),
        ("sprite markers", map().with(between("S_START", "S_END", [lump("TROOA1", picture(1))])), ["error markers, error missing-rotation", ""]),
        ("flat markers", map().with(between("FF_START", "FF_END", [flat("NEWFLAT", 1)])), ["warning markers", ""]),
        ("UMAPINFO", map().with([lump("UMAPINFO", "map MAP01\n{\nlevelname = \"Open\n")]), ["warning not-read", "error syntax"]),
        ("map's name", map().with([lump("UMAPINFO", "map MAP01 { next = \"START\" }")]), ["warning not-read", "error syntax, warning missing-map"]),
        ("frame", map().with_patch("Thing 12\nInitial frame = 99999\n"), ["error dehacked", "error missing-frame"]),
        ("field", map().with_patch("Thing 12\nHit pionts = 9\n"), ["warning dehacked"; 2]),
        ("animation", map().with([animated("NUKAGE3", "NUKAGE1")]), ["warning not-read", "error animation"]),
        ("switch", map().with([lump("SWITCHES", switch)]), ["warning not-read", "warning missing-texture"]),
        ("too many lumps", map().with((0..4046).map(|it| lump(&format!("L{it}"), ""))), ["error lump-limit", ""]),
        ("PNG", map().with([lump("TITLEPIC", png(None))]), ["error lump-format"; 2]),
        ("UDMF", Pwad(udmf.into()), ["error map-format"; 2]),
    ]
}

/// Whether the engine plays a few tics of the first map.
fn plays(sandbox: &Sandbox, program: &str) -> bool {
    let header = [109, 2, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0];
    sandbox.write("still.lmp", [&header[..], &[0; 40], &[0x80]].concat());
    let mut engine = Command::new("timeout");
    engine.args(["--signal=KILL", "20", program, "-nosound", "-nodraw", "-window"]);
    if program == "chocolate-doom" {
        engine.args(["-nogui", "-dehlump"]);
    }
    engine.arg("-iwad").arg(iwad("freedoom2.wad"));
    engine.args(["-file", "a.wad", "-timedemo", "still.lmp"]);
    engine
        .env("SDL_VIDEODRIVER", "dummy")
        .env("HOME", sandbox.path(""))
        .current_dir(sandbox.path(""));
    let output = engine.output().unwrap();
    assert_ne!(output.status.code(), Some(127), "{program} is not installed");
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).contains("10 gametics")
}

#[test]
#[ignore = "needs Freedoom, Chocolate Doom and dsda-doom"]
fn each_mistake_is_found_and_an_error_is_what_stops_the_engine() {
    let (sandbox, mut wrong) = (Sandbox::new(), Vec::new());
    sandbox.copy(&iwad("freedoom2.wad"), "game.wad");
    for (name, pwad, expected) in cases() {
        sandbox.write("a.wad", wad(pwad.0));
        for ((engine, program), expected) in
            [("vanilla", "chocolate-doom"), ("boom", "dsda-doom")].into_iter().zip(expected)
        {
            let found = findings(&sandbox, &format!("a.wad --base game.wad --engine {engine}"));
            wrong.extend((found != expected).then(|| format!("{name}, {engine}: {found}")));
            // Nothing is drawn here, and dsda-doom reads more than Boom did.
            let is_comparable = !["PNG", "UDMF"].contains(&name);
            let is_unexpected =
                is_comparable && plays(&sandbox, program) == expected.contains("error");
            wrong.extend(is_unexpected.then(|| format!("{name}: {program} disagrees")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "needs Freedoom"]
fn with_no_engine_what_gzdoom_survives_is_no_error() {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "game.wad");
    let of = |name| {
        sandbox.write("a.wad", wad(cases().into_iter().find(|it| it.0 == name).unwrap().1.0));
        sandbox.ok("check a.wad --base game.wad")
    };
    assert!(of("stale nodes").stdout.contains("[stale-nodes]"));
    assert!(of("UMAPINFO").stdout.contains("[syntax]"));
    let vanilla_only = of("medusa");
    assert!(vanilla_only.stdout.is_empty() && vanilla_only.stderr.contains("(medusa)"));
}

#[test]
#[ignore = "needs Freedoom"]
fn a_folder_is_checked_as_the_wad_that_it_packs_to() {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "game.wad");
    sandbox.write("mod/maps/MAP01.wad", wad(Pwad::first_map().with_thing(9999, 7).0));
    sandbox.write("mod/graphics/TITLEPIC.png", png(None));
    assert_eq!(findings(&sandbox, "mod --base game.wad --engine vanilla"), "error unknown-thing");
}

#[test]
fn a_line_with_no_front_side_plays_in_booms_ports() {
    let mut lumps = room("MAP01", "STARTAN2", &[]);
    let lines = lumps.iter_mut().find(|it| it.name.is("LINEDEFS")).unwrap();
    let mut bytes = lines.data.bytes().unwrap().to_vec();
    bytes[10..12].fill(0xFF);
    lines.data = bytes.into();
    let sandbox = Sandbox::new();
    sandbox.write("m.wad", wad(lumps));
    for (engine, status) in [(" --engine boom", 0), (" --engine vanilla", 1), ("", 1)] {
        let run = sandbox.expect(status, &format!("check m.wad --allow no-nodes{engine}"));
        assert!(run.stdout.contains("it has no front side"), "{}", run.stdout);
    }
}
