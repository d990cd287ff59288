//! What `things bake` writes and says. `triggers` plays it.

use lumpkit_core::Lump;
use lumpkit_things::HexenThing;

use super::{doom_map, records, sandbox_with, with_source};
use crate::support::Sandbox;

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
        assert!(!sandbox.ok("things bake in.wad -o out.wad").stderr.contains("warning"));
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
        assert_eq!(report.matches("warning").count(), 1, "{report}");
    }
}
