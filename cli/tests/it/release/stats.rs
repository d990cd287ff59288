use lumpkit_core::json::json;
use lumpkit_sketch::Sketch;
use lumpkit_things::DoomThing;

use crate::{check::fixtures::rows, loading::pieces::wad, support::Sandbox};

#[test]
fn a_map_counts_alike_in_every_format() {
    let mut sketch = Sketch::new(&["abc"]);
    (sketch.sector('a').special, sketch.sector('b').special) = (9, 128);
    // An imp on every skill, a hard one, one for several players, and a lost soul, which no game
    // counts. Then a bonus, and the starts, of which one is a second of the first player's.
    let things =
        [(3001, 7), (3001, 4), (3001, 23), (3006, 7), (2014, 3), (1, 7), (1, 7), (2, 7), (11, 7)]
            .map(|(kind, flags)| DoomThing { x: 32, y: -32, angle: 0, kind, flags });
    let sandbox = Sandbox::new();
    sandbox.write("doom.wad", wad(sketch.lumps("MAP01", &things, &sketch.lines)));
    sandbox.ok("things convert doom.wad -o extended.wad");
    sandbox.ok("things convert doom.wad --to udmf -o udmf.pk3");
    for file in ["doom.wad", "extended.wad", "udmf.pk3"] {
        let row = rows(&sandbox.ok(&format!("stats {file} --json")).stdout).remove(0);
        assert_eq!(row["format"], file.split('.').next().unwrap());
        assert_eq!(row["monsters"], json!({ "easy": 1, "medium": 1, "hard": 2 }), "{file}");
        assert_eq!(row["items"], json!({ "easy": 1, "medium": 1, "hard": 0 }), "{file}");
        assert_eq!(row["starts"], json!({ "players": 2, "deathmatch": 1 }), "{file}");
        assert_eq!(row["secrets"], 2, "{file}");
        assert_eq!(row["size"]["sides"], json!({ "count": 12, "limit": 32768 }), "{file}");
    }
    assert!(sandbox.ok("stats doom.wad --game heretic").stdout.contains("0/0/0"));
    sandbox.write("s.rhai", r#"print(open("doom.wad").stats()[0].monsters.hard);"#);
    assert_eq!(sandbox.ok("run s.rhai").stdout, "2\n");
    sandbox.expect(1, "stats doom.wad --map MAP02");
}
