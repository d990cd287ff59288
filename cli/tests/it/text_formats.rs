//! TERRAIN, skins and scenes from the command line.

use lumpkit_core::json::{Json, from_file, json};
use lumpkit_pk3::Pk3;
use lumpkit_testkit::{corpus, files_in, iwad, testdata};
use lumpkit_wad::Wad;

use crate::support::Sandbox;

/// Each sample under a name that says nothing, with its format, a key, a value and the change.
const SAMPLES: [(&str, &str, &str, &str, [&str; 2]); 4] = [
    ("terrain/swamp.txt", "terrain", "terrain/Bog/footclip", "-2", ["footclip 6", "footclip -2"]),
    ("skins/skindef.txt", "skindef", "Running/Rate", "3", ["= 7", "= 3"]),
    ("skins/s_skin.txt", "s-skin", "name", "Bob", ["= Sarge", "= Bob"]),
    (
        "scene/cave.gcprefab",
        "scene",
        "gc_entity#7/gravity_component/force",
        "1",
        ["\"900\"", "\"1\""],
    ),
];

fn sample(path: &str) -> String {
    std::fs::read_to_string(testdata(path)).unwrap()
}

fn json_of(text: &str) -> Json {
    from_file(text.as_bytes()).unwrap()
}

#[test]
fn a_loose_file_is_found_shown_encoded_and_edited() {
    for (path, format, key, value, [old, new]) in SAMPLES {
        let sandbox = Sandbox::new();
        assert!(sample(path).contains(old), "{path} lacks {old}");
        sandbox.write("a.txt", sample(path));
        let verdict = json_of(&sandbox.ok("verify a.txt --json").stdout);
        assert_eq!([&verdict["format"], &verdict["result"]], [format, "identical"]);

        let shown = sandbox.ok("show a.txt --json").stdout;
        assert!(!json_of(&shown)["value"].is_null(), "{shown}");
        sandbox.write("a.json", &shown);
        sandbox.ok(&format!("encode a.json --format {format} -o b.txt"));
        assert_eq!(
            json_of(&sandbox.ok("show b.txt --json").stdout)["value"],
            json_of(&shown)["value"]
        );

        sandbox.ok(&format!("set a.txt {key} {value}"));
        assert_eq!(sandbox.read("a.txt"), sample(path).replace(old, new).as_bytes());
        sandbox.ok(&format!("unset a.txt {key}"));
        sandbox.expect(1, &format!("unset a.txt {key}"));
    }
}

#[test]
fn a_lump_is_edited_inside_an_archive() {
    for ((path, _, key, value, [old, new]), name) in
        SAMPLES.into_iter().zip(["Terrain.swamp", "skindef.ini", "s_skin", "x/cave.xml"])
    {
        let sandbox = Sandbox::new();
        sandbox.archive("a.pk3", &Pk3, &[(name, sample(path).as_bytes())]);
        sandbox.ok(&format!("set a.pk3 @0 {key} {value}"));
        assert_eq!(sandbox.lumps("a.pk3")[0].1, sample(path).replace(old, new).as_bytes());
    }
}

#[test]
fn broken_lumps_fail_the_check_and_still_travel() {
    let sandbox = Sandbox::new();
    let lumps: [(_, &[u8]); 3] = [
        ("TERRAIN", b"\xFF\r\nterrain A { footclpi 1"),
        ("SKINDEF", b"[Idle"),
        ("SCENE", b"<gc_scene><a"),
    ];
    sandbox.archive("a.wad", &Wad, &lumps);
    let report = sandbox.expect(1, "check a.wad").stdout;
    for expected in [
        "TERRAIN:2:13",
        "terrain A { footclpi 1",
        "did you mean `footclip`?",
        "lacks its `]`",
        "SCENE:1:11",
    ] {
        assert!(report.contains(expected), "{expected} in {report}");
    }
    sandbox.ok("verify a.wad");
    sandbox.ok("extract a.wad -o a");
    sandbox.ok("pack a -o b.wad");
    assert_eq!(sandbox.read("b.wad"), sandbox.read("a.wad"));
}

#[test]
fn resolve_names_the_line_that_decided() {
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", sample("terrain/swamp.txt"));
    sandbox.write("b.txt", "\nterrain bog modify { footclip 9 }");
    let floor = json_of(&sandbox.ok("terrain resolve a.txt b.txt --flat slime02 --json").stdout);
    assert_eq!(
        json!([
            floor["flat"],
            floor["terrain"]["footclip"],
            floor["splash"]["name"],
            floor["bootprint"]["translucent"]
        ]),
        json!(["SLIME02", 9, "Mud", 0.6])
    );
    let text = sandbox.ok("terrain resolve a.txt b.txt --flat slime02").stdout;
    assert!(
        text.contains("terrain Bog, defined at a.txt:9, assigned at a.txt:28")
            && text.contains("b.txt:2"),
        "{text}"
    );
    assert!(sandbox.ok("terrain resolve a.txt --game heretic").stdout.contains("FLTSLUD1  Bog"));
    assert!(
        sandbox
            .expect(1, "terrain resolve a.txt --engine gzdoom")
            .stderr
            .contains("a.txt:14: GZDoom rejects")
    );
}

#[test]
fn a_conversion_that_loses_something_needs_leave() {
    let sandbox = Sandbox::new();
    sandbox.write("terrain.txt", sample("terrain/swamp.txt"));
    sandbox.write("skindef.txt", sample("skins/skindef.txt"));
    for (command, loss) in [
        ("terrain export terrain.txt --engine gzdoom", "bootprint Muddy"),
        ("skin convert skindef.txt", "[Running]"),
    ] {
        sandbox.fails(&format!("{command} -o lost.txt"), loss);
        assert!(!sandbox.path("lost.txt").exists());
        sandbox.fails(&format!("{command} --lossy -o a.wad"), "not an archive");
        assert!(sandbox.ok(&format!("{command} --lossy -o out.txt")).stderr.contains(loss));
        assert!(
            sandbox.ok("check out.txt --engine gzdoom").stderr.contains("0 errors, 0 warnings")
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_text_is_recognised_and_identical() {
    let sandbox = Sandbox::new();
    for (folder, format) in [("terrain", "terrain"), ("skins", "skininfo"), ("scenes", "scene")] {
        for path in files_in(&corpus(folder)) {
            sandbox.copy(&path, "a.txt");
            let verdict = json_of(&sandbox.ok("verify a.txt --json").stdout);
            assert_eq!([&verdict["format"], &verdict["result"]], [format, "identical"], "{path:?}");
            sandbox.expect(path.to_string_lossy().contains("retired").into(), "check a.txt");
        }
    }
}

#[test]
#[ignore = "needs Freedoom"]
fn an_s_skin_is_previewed_with_the_games_animations() {
    let sandbox = Sandbox::new();
    sandbox.write("s_skin.txt", sample("skins/s_skin.txt"));
    sandbox.copy(&iwad("freedoom2.wad"), "iwad.wad");
    sandbox.ok("skin preview s_skin.txt --base iwad.wad --animation death -o a.png");
    let frames = sandbox.read("a.png").windows(4).filter(|chunk| chunk == b"fcTL").count();
    assert_eq!(frames, 7);
}

#[test]
fn advice_in_a_text_that_does_not_decode_names_the_command() {
    let sandbox = Sandbox::new();
    sandbox.write("SKINDEF.txt", "name = Lamp\nsprite = LAMP\n");
    sandbox.fails("show SKINDEF.txt", "translate it with `lumpkit skin convert`");
}
