//! `things list`, `convert`, `set` and `clear`.

use lumpkit_core::{
    Lump,
    json::{Json, json},
};
use lumpkit_map::{DoomLinedef, HexenLinedef, Record, Sector};
use lumpkit_sketch::Sketch;

use super::{doom_map, listed, records, sandbox_with, thing, with_source};
use crate::support::Sandbox;

/// A map whose first line has this type and tag, as has its second sector.
fn map_with_line(map: &str, kind: u16, tag: u16) -> Vec<Lump> {
    let mut sketch = Sketch::new(&["ab"]);
    sketch.lines[0] = DoomLinedef { kind, tag, ..sketch.lines[0] };
    sketch.sector('b').tag = tag;
    sketch.lumps(map, &[thing(1, (0, 0), 0)], &sketch.lines)
}

fn tables(sandbox: &Sandbox) -> Vec<Json> {
    listed(sandbox, "source.wad").iter().map(|thing| thing["table"].clone()).collect()
}

#[test]
fn list_names_classes_and_specials() {
    let sandbox = Sandbox::with_demo();
    let text = sandbox.ok("things list demo.wad --map map01").stdout;
    let lines: Vec<_> =
        text.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines[0], "MAP01: Hexen format, 8 things");
    assert_eq!(lines[4], "2 3004 ZombieMan 1 416 -160 0 0 0x07e7 death: Door_Open(1, 16)");
    assert_eq!(lines[9], "7 9800 0 672 -224 0 0 0x07e7 args: [64, 96, 255, 96, 0]");
    let death =
        json!({"special": 11, "name": "Door_Open", "args": [1, 16, 0, 0, 0], "target": false});
    assert_eq!(
        listed(&sandbox, "demo.wad")[2],
        json!({
            "map": "MAP01", "format": "hexen", "index": 2, "type": 3004, "class": "ZombieMan",
            "tid": 1, "x": 416, "y": -160, "z": 0, "angle": 0, "flags": 0x07E7, "table": null,
            "specials": {"death": death},
        })
    );
    let missing = sandbox.expect(1, "things list demo.wad --map MAP02").stderr;
    assert!(missing.contains("the only one is MAP01"), "{missing}");
}

#[test]
fn equal_specials_share_a_table_in_order_of_first_use() {
    let sandbox = Sandbox::with_demo();
    let report = sandbox.ok("things convert demo.wad -o source.wad").stderr;
    assert!(report.contains("8 things, 4 tables") && report.contains("things bake"), "{report}");
    assert_eq!(tables(&sandbox), [0, 1, 2, 2, 0, 0, 3, 4]);
    assert!(sandbox.names("source.wad").ends_with("BEHAVIOR SPECIALS"));

    let mut expected = [[0; 64]; 4];
    let slots = [[21, 2, 16, 0, 0], [11, 1, 16, 0, 0], [243, 0, 0, 0, 0], [0, 64, 96, 255, 96]];
    for (table, slot) in expected.iter_mut().zip(slots) {
        table[34..39].copy_from_slice(&slot);
    }
    assert_eq!(sandbox.lumps("source.wad").pop().unwrap().1, expected.concat());
}

#[test]
fn conversion_is_done_once_and_undone_exactly() {
    let sandbox = Sandbox::with_demo();
    sandbox.ok("repack demo.wad -o demo.pk3");
    for kind in ["wad", "pk3"] {
        let [demo, source] = ["demo", "source"].map(|stem| format!("{stem}.{kind}"));
        let original = sandbox.read(&demo);
        sandbox.ok(&format!("things convert {demo} --dry-run"));
        assert!(sandbox.read(&demo) == original);

        sandbox.ok(&format!("things convert {demo} -o {source}"));
        let converted = sandbox.read(&source);
        assert_eq!(listed(&sandbox, &source)[0]["format"], "extended");
        assert!(sandbox.ok(&format!("things convert {source}")).stderr.contains("already"));
        assert!(sandbox.read(&source) == converted);

        sandbox.ok(&format!("things convert {source} --to hexen"));
        assert!(sandbox.lumps(&source) == sandbox.lumps(&demo));
    }
}

#[test]
fn a_doom_map_becomes_hexen_format_as_a_whole() {
    let sandbox = sandbox_with(map_with_line("MAP01", 63, 300));
    assert!(sandbox.ok("things convert in.wad").stderr.contains("tags renumbered: 300 to 1"));
    let line = records::<HexenLinedef>(&sandbox, "in.wad")[0];
    // It blocks, repeats and is used.
    assert_eq!((line.flags, line.special.0, line.args), (0x0601, 12, [1, 16, 150, 0, 0]));
    assert_eq!(records::<Sector>(&sandbox, "in.wad")[1].tag, 1);
    assert_eq!(listed(&sandbox, "in.wad")[0]["flags"], 0x07E7);
    assert!(sandbox.names("in.wad").ends_with("BLOCKMAP BEHAVIOR SPECIALS"));
}

#[test]
fn a_boss_tag_is_kept_and_carried_by_a_script() {
    let sandbox = sandbox_with(map_with_line("MAP07", 23, 666));
    sandbox.ok("things convert in.wad");
    assert_eq!(records::<Sector>(&sandbox, "in.wad")[1].tag, 666);
    assert!(sandbox.names("in.wad").ends_with("BEHAVIOR SCRIPTS SPECIALS"));
    assert!(sandbox.ok("cat in.wad MAP07/SCRIPTS").stdout.contains("Floor_LowerToLowest, 666, 8"));
}

#[test]
fn a_line_that_cannot_be_expressed_stops_all_maps_or_just_its_own() {
    let lumps = [map_with_line("MAP01", 1, 0), map_with_line("MAP02", 999, 0)].concat();
    let sandbox = sandbox_with(lumps);
    let before = sandbox.read("in.wad");
    sandbox.fails("things convert in.wad", "in.wad: MAP02: line 0: type 999 means nothing");
    sandbox.fails("things convert in.wad", "--to udmf can hold it");
    assert!(sandbox.read("in.wad") == before);

    let formats =
        |file| -> Vec<_> { listed(&sandbox, file).iter().map(|it| it["format"].clone()).collect() };
    sandbox.expect(1, "things convert in.wad --keep-going -o some.wad");
    assert_eq!(formats("some.wad"), ["extended", "doom"]);
    sandbox.ok("things convert in.wad --map MAP01 -o one.wad");
    assert!(sandbox.read("one.wad") == sandbox.read("some.wad"));
    assert!(sandbox.ok("things convert in.wad --lossy -o all.wad").stderr.contains("type 999"));
    assert_eq!(formats("all.wad"), ["extended", "extended"]);
}

#[test]
fn set_leaves_things_that_shared_the_table_alone() {
    let sandbox = with_source();
    let before = listed(&sandbox, "source.wad");
    sandbox.ok("things set source.wad --map MAP01 --index 2 --on PAIN --special acs_execute --args 7,0,9 --target");
    let after = listed(&sandbox, "source.wad");
    let pain =
        json!({"special": 80, "name": "ACS_Execute", "args": [7, 0, 9, 0, 0], "target": true});
    assert_eq!(
        after[2]["specials"],
        json!({"pain": pain, "death": before[2]["specials"]["death"]})
    );
    assert!(before[3]["specials"]["death"].is_object());
    assert_eq!(after[3]["specials"], before[3]["specials"]);
    assert_eq!(tables(&sandbox), [0, 1, 2, 3, 0, 0, 4, 5]);
    assert!(
        sandbox
            .ok("things list source.wad")
            .stdout
            .contains("pain: ACS_Execute(7, 0, 9) as target")
    );
}

#[test]
fn each_trigger_has_its_own_slot_and_target_bit() {
    let triggers = ["spawn", "see", "melee", "missile", "pain", "death", "use"];
    for (slot, trigger) in triggers.into_iter().enumerate() {
        let sandbox = sandbox_with(doom_map("MAP01", &[3001]));
        sandbox.ok("things convert in.wad");
        let target = if slot == 0 { "" } else { " --target" };
        sandbox.ok(&format!("things set in.wad --map MAP01 --type 3001 --on {trigger} --special 35 --args 1,2,3,4,5{target}"));
        let mut expected = [0; 64];
        expected[2] = 1 << slot & !1;
        expected[4 + 6 * slot..][..6].copy_from_slice(&[35, 1, 2, 3, 4, 5]);
        assert_eq!(sandbox.lumps("in.wad").pop().unwrap().1, expected, "{trigger}");
    }
}

#[test]
fn clear_undoes_set_and_drops_unused_tables() {
    let sandbox = with_source();
    let before = sandbox.lumps("source.wad");
    sandbox.ok("things set source.wad --map MAP01 --type 3004 --on see --special 11");
    assert!(sandbox.lumps("source.wad") != before);
    sandbox.ok("things clear source.wad --map MAP01 --tid 1 --on see");
    assert!(sandbox.lumps("source.wad") == before);
    sandbox.ok("things clear source.wad --map MAP01 --tid 1");
    assert_eq!(tables(&sandbox), [0, 1, 0, 0, 0, 0, 2, 3]);
    assert_eq!(
        sandbox.lumps("source.wad").pop().unwrap().1.len(),
        3 * lumpkit_specials::Table::SIZE
    );
}

#[test]
fn a_bad_edit_names_its_cause_and_changes_nothing() {
    let sandbox = with_source();
    let before = sandbox.read("source.wad");
    for (status, rest, message) in [
        (2, "--index 2 --on spawn --special 11 --target", "spawn has no target mode"),
        (2, "--index 2 --on hurt --special 11", "choose from spawn, see"),
        (2, "--index 2 --on pain --special Door_Opne", "did you mean Door_Open?"),
        (2, "--index 2 --on pain --special 256", "256"),
        (2, "--index 2 --on pain --special 11 --args 300", "from 0 to 255"),
        (2, "--index 2 --on pain --special 11 --args 1,2,3,4,5,6", "at most 5 arguments"),
        (2, "--index 2 --tid 1 --on pain --special 11", "cannot be used with"),
        (1, "--index 8 --on pain --special 11", "no thing has index 8"),
    ] {
        let report =
            sandbox.expect(status, &format!("things set source.wad --map MAP01 {rest}")).stderr;
        assert!(report.contains(message), "{rest}: {report}");
        assert!(sandbox.read("source.wad") == before);
    }
    sandbox.fails(
        "things set demo.wad --map MAP01 --index 2 --on pain --special 11",
        "lumpkit things convert",
    );
}

#[test]
fn the_way_back_names_the_thing_that_does_not_fit() {
    let sandbox = with_source();
    sandbox.ok("things set source.wad --map MAP01 --index 4 --on pain --special 11");
    sandbox.fails(
        "things convert source.wad --to hexen",
        "MAP01: thing 4: a Hexen thing has no room for its pain special",
    );
    sandbox.ok("things convert source.wad --to hexen --lossy");
    assert!(sandbox.lumps("source.wad") == sandbox.lumps("demo.wad"));
}
