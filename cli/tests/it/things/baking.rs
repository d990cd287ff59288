//! What `things bake` writes and says. `triggers` plays it.

use lumpkit_core::Lump;
use lumpkit_things::HexenThing;

use super::{doom_map, records, sandbox_with, with_source};
use crate::{loading::pieces, support::Sandbox};

/// A sandbox in which each of these things has a special for a trigger.
fn with_special(mut lumps: Vec<Lump>, kinds: &[u16], trigger: &str) -> Sandbox {
    lumps.extend(doom_map("MAP01", kinds));
    let sandbox = sandbox_with(lumps);
    sandbox.ok("things convert in.wad");
    for index in 0..kinds.len() {
        sandbox.ok(&format!(
            "things set in.wad --map MAP01 --index {index} --on {trigger} --special 11"
        ));
    }
    sandbox
}

fn kinds(sandbox: &Sandbox) -> Vec<u16> {
    records::<HexenThing>(sandbox, "out.wad").iter().map(|thing| thing.kind).collect()
}

fn last_lump(sandbox: &Sandbox, file: &str) -> [String; 2] {
    <[_; 2]>::from(sandbox.lumps(file).pop().unwrap()).map(|it| String::from_utf8(it).unwrap())
}

#[test]
fn tables_that_fit_go_back_inline() {
    let sandbox = with_source();
    assert!(sandbox.read("source.wad") != sandbox.read("demo.wad"));
    sandbox.ok("things bake source.wad -o out.wad");
    assert!(sandbox.read("out.wad") == sandbox.read("demo.wad"));
}

#[test]
fn the_source_is_never_baked_over() {
    with_source().fails("things bake source.wad -o ./source.wad", "must name another file");
}

#[test]
fn things_that_are_alike_share_an_actor_on_a_free_number() {
    let decorate = "actor Mine 20000 {}";
    let others = [vec![Lump::new("DECORATE", decorate)], doom_map("MAP02", &[20_001])].concat();
    let sandbox = with_special(others, &[3001, 3002, 3001], "pain");
    sandbox.ok("things bake in.wad -o out.wad");
    assert_eq!(kinds(&sandbox), [20_002, 20_003, 20_002]);
    assert_eq!(sandbox.lumps("out.wad")[0].1, decorate.as_bytes());
    let [name, text] = last_lump(&sandbox, "out.wad");
    assert_eq!(name, "DECORATE");
    assert!(text.contains(": DoomImp 20002") && text.contains(": Demon 20003"), "{text}");
    assert!(!sandbox.names("out.wad").contains("SPECIALS"));
}

#[test]
fn classes_come_from_decorate_however_it_was_saved() {
    let clean = "// Ours\nactor Ogre : Demon 500 {}\n\nactor Imp2 : DoomImp replaces DoomImp {}\n";
    for text in
        [clean.into(), format!("\u{feff}{}", clean.replace('\n', "\r\n")), clean.to_uppercase()]
    {
        let sandbox =
            with_special(vec![Lump::new("DECORATE", text.as_str())], &[500, 3001], "pain");
        assert!(!sandbox.ok("things bake in.wad -o out.wad").stderr.contains("MAP01: thing"));
        let baked = last_lump(&sandbox, "out.wad")[1].to_lowercase();
        assert!(baked.contains(": ogre 20000") && baked.contains(": imp2 20001"), "{baked}");
    }
}

#[test]
fn an_unknown_class_must_be_named_and_its_name_is_only_a_name() {
    let sandbox = with_special(Vec::new(), &[500], "pain");
    sandbox.fails("things bake in.wad -o out.wad", "no class is known for type 500 (thing 0)");
    for name in ["A{}actor", "A\nB", "A\"", "A//", ""] {
        sandbox.fails(
            &format!("things bake in.wad -o out.wad --class 500={name}"),
            "not a class name",
        );
    }
    assert!(!sandbox.path("out.wad").exists());
    sandbox.ok("things bake in.wad -o out.wad --class 500=Ogre");
    assert!(last_lump(&sandbox, "out.wad")[1].contains(": Ogre 20000"));
}

#[test]
fn what_cannot_hold_is_said_by_thing() {
    for (kinds, trigger, message) in [
        (&[3001, 3004, 3004], "melee", "things 1, 2: ZombieMan has no melee state"),
        (&[3001, 67, 3001], "pain", "thing 1: engines know Fatso by its class"),
        (&[3001, 3001, 2012], "use", "thing 2: an invisible thing in the same place"),
    ] {
        let report =
            with_special(Vec::new(), kinds, trigger).ok("things bake in.wad -o out.wad").stderr;
        assert!(report.contains(&format!("warning: in.wad: MAP01: {message}")), "{report}");
        assert_eq!(report.matches("warning: in.wad: MAP01").count(), 1, "{report}");
    }
}

#[test]
fn a_subclass_comes_with_what_it_loses_in_gzdoom() {
    let sandbox = with_special(Vec::new(), &[3001], "pain");
    let report = sandbox.ok("things bake in.wad -o out.wad").stderr;
    assert!(report.contains("lights and models") && report.contains("--engine gzdoom"), "{report}");
    assert!(!sandbox.names("out.wad").contains("ZSCRIPT"));
}

#[test]
fn for_gzdoom_every_thing_keeps_its_number_and_needs_no_class() {
    let sandbox = with_special(Vec::new(), &[3001, 500, 2012], "spawn");
    let report = sandbox.ok("things bake in.wad -o out.wad --engine GZDoom").stderr;
    assert!(report.contains("3 things in ZScript") && !report.contains("warning"), "{report}");
    // The last is the key by which the script knows the map.
    assert_eq!(kinds(&sandbox), [3001, 500, 2012, 0]);
    assert!(sandbox.names("out.wad").ends_with("BEHAVIOR ZSCRIPT"));
    sandbox.ok("things bake in.wad -o again.wad --engine gzdoom");
    assert!(sandbox.read("again.wad") == sandbox.read("out.wad"));
}

#[test]
fn a_map_cannot_get_a_second_script() {
    let sandbox = with_special(Vec::new(), &[3001], "pain");
    sandbox.ok("things bake in.wad -o out.wad --engine gzdoom");
    sandbox.ok("things convert out.wad");
    sandbox.ok("things set out.wad --index 0 --on see --special 11");
    sandbox.fails("things bake out.wad -o twice.wad --engine gzdoom", "it is baked already");
}

#[test]
fn scripts_for_different_maps_of_one_size_share_no_class() {
    let [imp, demon] = [3001, 3002].map(|kind| {
        let sandbox = with_special(Vec::new(), &[kind], "pain");
        sandbox.ok("things bake in.wad -o out.wad --engine gzdoom");
        let [_, script] = last_lump(&sandbox, "out.wad");
        script.lines().find(|line| line.starts_with("class ")).unwrap().to_owned()
    });
    assert_ne!(imp, demon);
}

#[test]
fn a_monster_that_the_archive_may_make_a_boss_gets_its_class_back() {
    for lump in [
        Lump::new("UMAPINFO", "map MAP01 { bossaction = doomimp, 23, 1 }"),
        Lump::new("DEHACKED", "Thing 12\nMBF21 Bits = MAP07BOSS1\n"),
    ] {
        let sandbox = with_special(vec![lump], &[3001], "pain");
        sandbox.ok("things bake in.wad -o out.wad");
        assert!(sandbox.ok("cat out.wad ZSCRIPT").stdout.contains("Restore(3001);"));
    }
}

#[test]
fn names_from_the_archive_stay_data_in_zscript() {
    let info = "map \"*/\\\"{\" { bossaction = \"A'); Boom(\", 23, 1 }";
    let sandbox =
        sandbox_with([doom_map("*/\"{", &[3001]), vec![Lump::new("UMAPINFO", info)]].concat());
    sandbox.ok("things convert in.wad");
    sandbox.ok("things set in.wad --index 0 --on pain --special 11");
    let report = sandbox.ok("things bake in.wad -o out.wad --engine gzdoom").stderr;
    assert!(report.contains("means nothing, and is left out"), "{report}");
    let [_, script] = last_lump(&sandbox, "out.wad");
    assert!(script.contains("Watch(\"0\")") && !script.contains("*/") && !script.contains("Boom"));
}

#[test]
fn a_boss_action_that_would_crash_gzdoom_moves_to_zscript() {
    let info = |action: &str| {
        format!(
            "map MAP01 {{ bossaction = {action} }}\r\nMAP MAP02 {{ bossaction = Fatso, 11, 0 }}"
        )
    };
    let lumps = [
        doom_map("MAP01", &[3003]),
        vec![Lump::new("UMAPINFO", info("BaronOfHell, 23,1").as_str())],
    ];
    let sandbox = sandbox_with(lumps.concat());
    sandbox.fails("things convert in.wad --to hexen", "GZDoom would crash on the bossaction");
    sandbox.ok("things convert in.wad --to udmf -o text.wad");
    sandbox.ok("things convert in.wad");
    sandbox.ok("things bake in.wad -o out.wad");
    assert_eq!(sandbox.ok("cat out.wad UMAPINFO").stdout, info("clear"));
    assert!(
        last_lump(&sandbox, "out.wad")[1].contains("Create('BaronOfHell', 21, 1, 8, 0, 0, 0);")
    );

    // GZDoom does not read UMAPINFO beside MAPINFO.
    let sandbox = sandbox_with([lumps.concat(), vec![Lump::new("MAPINFO", "")]].concat());
    sandbox.ok("things convert in.wad --to hexen");
}

#[test]
fn new_lumps_go_where_doom_loads_them() {
    let map = pieces::wad(doom_map("MAP01", &[3001]));
    let lamp = "actor Lamp : Column 500 {}";
    for (top, decorate, expected) in [
        ("", "decorate.txt", "decorate.txt.baked.txt"),
        ("mod/", "DECORATE", "mod/DECORATE.baked.txt"),
        ("", "filter/heretic/decorate.txt", "decorate.txt"),
        ("", "filter/doom.id.doom2/decorate.txt", "decorate.txt"),
    ] {
        let sandbox = Sandbox::new();
        let files = [("maps/MAP01.wad", map.clone()), (decorate, lamp.into())];
        let files = files.map(|(path, data)| Lump::new(format!("{top}{path}").as_str(), data));
        sandbox.write("in.pk3", pieces::pk3(files));
        sandbox.ok("things convert in.pk3");
        sandbox.ok("things set in.pk3 --index 0 --on pain --special 11");
        sandbox.ok("things bake in.pk3 -o out.pk3");
        let [name, text] = last_lump(&sandbox, "out.pk3");
        assert!(name == expected && text.contains(": DoomImp 20000"), "{name}: {text}");
        sandbox.ok("things bake in.pk3 -o script.pk3 --engine gzdoom");
        assert!(sandbox.ok("which ZSCRIPT script.pk3").stdout.contains(&format!("{top}zscript.")));
        if !decorate.starts_with("filter") {
            sandbox.ok("things bake in.pk3 -o out.wad");
            assert_eq!(sandbox.names("out.wad").matches("DECORATE").count(), 2);
            sandbox.ok("things bake in.pk3 -o script.wad --engine gzdoom");
            assert!(sandbox.names("script.wad").contains("ZSCRIPT"));
        }
    }
}
