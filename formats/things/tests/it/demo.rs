//! The source of `testdata/demo.wad`. Set `LUMPKIT_REGENERATE` to write it anew.

use std::{env, fs};

use lumpkit_core::{Archive, Lump};
use lumpkit_map::{Action, DoomLinedef, EMPTY_BEHAVIOR, HexenLinedef};
use lumpkit_sketch::{Sketch, centre, name};
use lumpkit_things::HexenThing;
use lumpkit_wad::Wad;

const MAPINFO: &str = "map MAP01 \"The Guard Room\"\n{\n  sky1 = \"SKY1\"\n}\n";

/// A hall with two guards, a door (tag 1) to a vault, and a pillar (tag 2) that holds a medikit.
const PLAN: [&str; 7] = [
    "aaaaaaaa    ",
    "aaaaaaaa ccc",
    "aaaaaaaa ccc",
    "aaaaaaaabccc",
    "aaaaaaaa ccc",
    "aadaaaaa ccc",
    "aaaaaaaa    ",
];

fn action(special: &str, args: &[u8]) -> Action {
    Action::new(special.parse().unwrap(), args).unwrap()
}

fn demo() -> Archive {
    let mut sketch = Sketch::new(&PLAN);
    (sketch.sector('b').ceiling, sketch.sector('b').tag) = (0, 1);
    (sketch.sector('c').light, sketch.sector('c').floor_flat) = (144, name("FLAT14"));
    (sketch.sector('d').floor, sketch.sector('d').tag) = (64, 2);
    let door = sketch.lines[sketch.between('a', Some('b'))[0]];
    sketch.sides[usize::from(door.front.0)].upper = name("DOOR3");
    let plain = |&DoomLinedef { start, end, flags, front, back, .. }| HexenLinedef {
        start,
        end,
        flags,
        front,
        back,
        ..<_>::default()
    };
    let lines: Vec<_> = sketch.lines.iter().map(plain).collect();

    let thing = |tid, kind, (x, y), angle, Action { special, args }| {
        let flags = 0x07E7;
        HexenThing { tid, x, y, z: 0, angle, kind, flags, special, args }
    };
    let (nothing, open_door) = (Action::default(), action("Door_Open", &[1, 16]));
    let things = [
        thing(0, 1, centre(0, 3), 0, nothing),
        thing(0, 2001, centre(2, 3), 0, action("Floor_LowerToLowest", &[2, 16])),
        thing(1, 3004, centre(6, 2), 0, open_door),
        thing(1, 3004, centre(6, 4), 0, open_door),
        thing(2, 3001, centre(10, 2), 180, nothing),
        thing(0, 2012, centre(2, 5), 0, nothing),
        thing(0, 2013, centre(11, 3), 0, action("Exit_Normal", &[])),
        // A dynamic light, whose arguments are its colour and size.
        thing(0, 9800, centre(10, 3), 0, action("0", &[64, 96, 255, 96])),
    ];
    let mut lumps = vec![Lump::new("MAPINFO", MAPINFO)];
    lumps.extend(sketch.lumps("MAP01", &things, &lines));
    lumps.push(Lump::new("BEHAVIOR", EMPTY_BEHAVIOR));
    Archive::with_lumps(&Wad, lumps)
}

#[test]
fn the_demo_archive_is_what_this_code_makes() {
    let (path, bytes) = (lumpkit_testkit::testdata("demo.wad"), demo().to_bytes().unwrap());
    if env::var_os("LUMPKIT_REGENERATE").is_some() {
        fs::write(&path, &bytes).unwrap();
    }
    assert!(fs::read(path).unwrap() == bytes, "testdata/demo.wad is out of date");
}
