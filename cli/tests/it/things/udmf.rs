//! UDMF maps in the commands. `triggers`, `line_types` and `real_maps` play them.

use lumpkit_core::{
    Lump,
    json::{Json, json},
};
use lumpkit_map::{DoomLinedef, SideIndex};
use lumpkit_sketch::Sketch;
use lumpkit_things::DoomThing;

use super::{listed, sandbox_with, thing, with_source};
use crate::support::Sandbox;

const THINGS: &str = "namespace = \"ZDoom\";\r
thing // the imp\r
{\r
\tx = 8.25; y = 0; type = 3001; id = 70000; skill3 = true; single = true;\r
\tcomment = \"mine\";\r
}\r
thing { x = 0; y = 0; type = 9; special = 80; arg0str = \"boss\"; arg2 = 300; }\r
";

fn with_text(text: &str) -> Sandbox {
    sandbox_with(vec![Lump::empty("MAP01"), Lump::new("TEXTMAP", text), Lump::empty("ENDMAP")])
}

fn text_of(sandbox: &Sandbox, file: &str) -> String {
    sandbox.ok(&format!("cat {file} MAP01/TEXTMAP")).stdout
}

fn form_of(sandbox: &Sandbox, file: &str) -> Json {
    let shown = sandbox.ok(&format!("show {file} MAP01/TEXTMAP --json")).stdout;
    shown.parse::<Json>().unwrap()["value"].take()
}

/// The keys of a block that are true.
fn flags(block: &Json) -> String {
    let set = block
        .as_object()
        .unwrap()
        .iter()
        .filter(|(key, it)| **it == true && !key.starts_with("class"));
    set.map(|(key, _)| key.as_str()).collect::<Vec<_>>().join(" ")
}

#[test]
fn things_are_listed_with_their_exact_numbers() {
    let sandbox = with_text(THINGS);
    let things = listed(&sandbox, "in.wad");
    let shown = ["format", "class", "x", "tid", "flags"].map(|key| things[0][key].clone());
    assert_eq!(json!(shown), json!(["udmf", "DoomImp", 8.25, 70000, 0x0102]));
    assert_eq!(things[1]["specials"]["death"]["args"], json!(["boss", 0, 300, 0, 0]));
    assert!(
        sandbox.ok("things list in.wad").stdout.contains("death: ACS_Execute(\"boss\", 0, 300)")
    );
}

#[test]
fn set_adds_a_field_and_clear_takes_it_away() {
    let sandbox = with_text(THINGS);
    let before = sandbox.read("in.wad");
    sandbox.ok("things convert in.wad");
    assert!(sandbox.read("in.wad") == before);

    sandbox.ok("things set in.wad --type 3001 --on pain --special Door_Open --args 1,16 --target");
    let field = "\"mine\";\r\n\tlumpkit_pain = \"Door_Open(1, 16) as target\";";
    assert_eq!(text_of(&sandbox, "in.wad"), THINGS.replace("\"mine\";", field));
    assert_eq!(listed(&sandbox, "in.wad")[0]["specials"]["pain"]["target"], true);
    sandbox.fails("things bake in.wad -o in.wad", "must name another file");
    sandbox.ok("things bake in.wad -o out.wad");
    assert_eq!(text_of(&sandbox, "out.wad"), THINGS.replace("3001", "20000"));

    sandbox.ok("things clear in.wad --index 0");
    assert_eq!(text_of(&sandbox, "in.wad"), THINGS);
}

#[test]
fn a_special_that_no_table_can_hold_outlasts_a_bake() {
    let sandbox = with_text(THINGS);
    sandbox.ok("things set in.wad --index 1 --on use --special 11");
    for engine in ["zdoom", "gzdoom"] {
        sandbox.ok(&format!("things bake in.wad -o out.wad --engine {engine}"));
        assert_eq!(
            form_of(&sandbox, "out.wad")["thing"][1],
            form_of(&with_text(THINGS), "in.wad")["thing"][1]
        );
    }
}

#[test]
fn a_mistake_in_the_text_stops_every_command_at_its_line() {
    let sandbox = with_text(&THINGS.replace("comment = \"mine\"", "lumpkit_see = \"Nope\""));
    for command in
        ["list in.wad", "set in.wad --index 1 --on see --special 11", "bake in.wad -o out.wad"]
    {
        let run = sandbox.run(&format!("things {command}"));
        assert!(
            run.status != 0 && run.stderr.contains("thing 0: line 5, column 16"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn set_diff_and_scripts_reach_every_field() {
    let sandbox = with_source();
    sandbox.ok("things convert source.wad --to udmf -o a.wad");
    sandbox.ok("set a.wad MAP01/TEXTMAP sidedef/3/texturemiddle BROWN1 -o b.wad");
    let report = sandbox.expect(1, "diff a.wad b.wad").stdout;
    assert!(
        report.contains("sidedef 3: texturemiddle ") && report.contains("-> BROWN1"),
        "{report}"
    );
    sandbox.write(
        "a.rhai",
        r#"let wad = open("a.wad");
        let map = wad.decode("MAP01/TEXTMAP");
        map.sidedef[3].texturemiddle = "BROWN1";
        wad.encode("MAP01/TEXTMAP", map);
        wad.save("c.wad");"#,
    );
    sandbox.ok("run a.rhai");
    assert_eq!(text_of(&sandbox, "c.wad"), text_of(&sandbox, "b.wad"));
}

#[test]
fn an_extended_map_keeps_its_tables_as_udmf() {
    let sandbox = with_source();
    sandbox.ok("things set source.wad --index 2 --on see --special 11 --args 3 --target");
    sandbox.ok("things set source.wad --index 3 --on death --special 12 --target");
    sandbox.ok("things convert source.wad --to udmf -o text.wad");
    sandbox.ok("check text.wad");
    let essence = |file| {
        let keys = ["type", "tid", "x", "y", "z", "angle", "flags", "specials"];
        Vec::from_iter(listed(&sandbox, file).iter().map(|it| keys.map(|key| it[key].clone())))
    };
    assert_eq!(essence("text.wad"), essence("source.wad"));
    assert!(sandbox.names("text.wad").contains("MAP01 TEXTMAP ENDMAP"));
    sandbox.expect(1, "things convert text.wad --to hexen");
}

#[test]
fn flags_are_read_as_their_games() {
    let mut sketch = Sketch::new(&["a"]);
    sketch.lines[0] = DoomLinedef { flags: 0x3601, kind: 1024, tag: 0xFFFE, ..sketch.lines[0] };
    sketch.lines[1].flags = 0x3E00;
    let things = [DoomThing { flags: 0x0069, ..thing(3001, (0, 0), 0) }];
    let sandbox = sandbox_with(sketch.lumps("MAP01", &things, &sketch.lines));
    for (game, thing, first, second) in [
        ("doom", "ambush single", "blocking passuse midtex3d blocklandmonsters blockplayers", ""),
        ("heretic", "ambush single", "blocking passuse midtex3d", "passuse midtex3d"),
        (
            "strife",
            "ambush single coop dm friend standing",
            "blocking jumpover blockfloaters translucent",
            "jumpover blockfloaters transparent translucent",
        ),
    ] {
        let run = sandbox.ok(&format!("things convert in.wad --to udmf --game {game} -o out.wad"));
        let warning = "MAP01: line 0: in UDMF, GZDoom 4.14 lets walking monsters cross";
        assert_eq!(run.stderr.contains(warning), game == "doom", "{}", run.stderr);
        let form = form_of(&sandbox, "out.wad");
        let line = &form["linedef"][0];
        assert_eq!(form["namespace"], "ZDoomTranslated");
        assert_eq!(json!([line["special"], line["id"], line["arg0"]]), json!([1024, -2, -2]));
        assert_eq!(flags(&form["thing"][0]), format!("skill1 skill2 {thing}"));
        assert_eq!([flags(line), flags(&form["linedef"][1])], [first, second], "{game}");
    }
}

#[test]
fn no_side_is_left_where_engines_would_drop_it() {
    let mut sketch = Sketch::new(&["a"]);
    let used = sketch.sides[0];
    sketch.sides.extend([Default::default(), Default::default(), used]);
    sketch.lines[0].front = SideIndex(6);
    let sandbox = sandbox_with(sketch.lumps("MAP01", &[thing(1, (0, 0), 0)], &sketch.lines));
    sandbox.ok("things convert in.wad --to udmf");
    let form = form_of(&sandbox, "in.wad");
    assert_eq!(form["linedef"][0]["sidefront"], 3);
    assert_eq!(form["sidedef"][3]["texturemiddle"], "STARTAN2");
}

#[test]
fn a_line_with_no_length_is_left_out_so_that_later_lines_keep_their_ids() {
    let mut sketch = Sketch::new(&["a"]);
    sketch.lines[0].tag = 7;
    let point = DoomLinedef { end: sketch.lines[0].start, tag: 8, ..sketch.lines[0] };
    sketch.lines.insert(0, point);
    let sandbox = sandbox_with(sketch.lumps("MAP01", &[thing(1, (0, 0), 0)], &sketch.lines));
    let report = sandbox.ok("things convert in.wad --to udmf").stderr;
    assert!(report.contains("line 0: a line with no length is left out"), "{report}");
    let form = form_of(&sandbox, "in.wad");
    let ids: Json = form["linedef"].as_array().unwrap().iter().map(|it| it["id"].clone()).collect();
    assert_eq!(ids, json!([7, 0, 0, 0]));
}

#[test]
fn a_high_thing_id_picks_the_thing_that_it_did_in_the_binary_map() {
    let sandbox = with_text(&THINGS.replace("70000", "-25536"));
    sandbox.ok("things set in.wad --tid 40000 --on pain --special 11");
    assert_eq!(listed(&sandbox, "in.wad")[0]["specials"]["pain"]["special"], 11);
}

#[test]
fn a_map_that_gzdoom_mends_by_its_checksum_is_changed_with_a_warning() {
    // The comment was searched for, so that the sum begins as one in GZDoom's list does.
    let text = "namespace = \"ZDoom\"; thing { type = 3001; lumpkit_pain = \"11\"; } // 10507659";
    for (text, is_known) in [(text, true), (&text.replace("3001", "3002"), false)] {
        let report = with_text(text).ok("things bake in.wad -o out.wad").stderr;
        assert_eq!(report.contains("knows this map by its checksum"), is_known, "{report}");
    }
}

#[test]
fn what_will_play_otherwise_is_said() {
    let mut sketch = Sketch::new(&["ab"]);
    sketch.lines[0] = DoomLinedef { flags: 0x0020, kind: 1, ..sketch.lines[0] };
    sketch.lines[1].kind = 207;
    let things = [thing(1, (0, 0), 0), thing(14, (1, 0), 0)];
    let sandbox = sandbox_with(sketch.lumps("MAP01", &things, &sketch.lines));
    for (options, expected) in [
        (
            "--to udmf",
            "warning: in.wad: MAP01: line 0: in UDMF the secret flag does not keep monsters",
        ),
        ("--to udmf", "teleports with no tag now lead to sector 1, by tag 10000"),
        ("--to specials", "warning: in.wad: MAP01: line type 207 is translated as ZDoom 2.8 does"),
    ] {
        let report = sandbox.ok(&format!("things convert in.wad -o out.wad {options}")).stderr;
        assert!(report.contains(expected), "{report}");
    }
    assert!(!sandbox.ok("things convert in.wad --engine gzdoom").stderr.contains("warning"));
}
