use std::fs;

use lumpkit_testkit::testdata;

use super::parts::{STOCK, flats, lists, map, patches, tables, with_game};
use crate::{
    loading::pieces::{lump, picture},
    support::Sandbox,
};

/// Two contributors who each call their own wall MYWALL, and their own floor MYFLAT.
fn with_rivals() -> Sandbox {
    let sandbox = with_game();
    for (file, slot, colour) in [("one.wad", "MAP01", 5), ("two.wad", "MAP02", 6)] {
        let own =
            [lists("AASHITTY:WALL MYWALL:MINE"), patches("MINE", colour), flats("MYFLAT", colour)];
        sandbox.write_wad(file, [map(slot, "MYWALL", "MYFLAT"), own.concat()]);
    }
    sandbox
}

/// The files of the worked release in the manual.
#[test]
fn the_sample_project_is_what_this_makes() {
    let sandbox = with_game();
    for (file, colour) in [("docks.wad", 5), ("tower.wad", 6)] {
        let own = [lists("AASHITTY:WALL DOOR:DOORPIC"), patches("DOORPIC", colour)];
        sandbox.write_wad(file, [map("MAP01", "DOOR", "MOSS"), own.concat()]);
    }
    let resources = [lists("AASHITTY:WALL RUST:RUSTPIC"), patches("RUSTPIC", 7)];
    sandbox.write_wad("textures.wad", [resources.concat(), flats("MOSS SAND SNOW", 8)]);
    for file in ["game.wad", "docks.wad", "tower.wad", "textures.wad"] {
        let stored = testdata("project").join(file);
        assert!(sandbox.read(file) == fs::read(stored).unwrap(), "{file}");
    }
}

#[test]
fn the_list_begins_with_the_bases() {
    let sandbox = with_rivals();
    sandbox.ok("merge one.wad two.wad --base game.wad -o out.wad");
    assert_eq!(sandbox.textures("out.wad"), format!("{STOCK} MYWALL:MINE"));
    sandbox.ok("merge one.wad two.wad -o out.wad");
    assert_eq!(sandbox.textures("out.wad"), "AASHITTY:WALL MYWALL:MINE");
}

#[test]
fn fail_lists_the_clashes_and_writes_nothing() {
    let sandbox = with_rivals();
    let run = sandbox.expect(2, "merge one.wad two.wad --base game.wad --on-clash fail -o out.wad");
    for line in ["two.wad overrides patches/MINE", "two.wad overrides flats/MYFLAT", "in 2 places"]
    {
        assert!(run.stderr.contains(line), "{}", run.stderr);
    }
    assert!(!sandbox.path("out.wad").exists());
    sandbox.ok("merge one.wad one.wad --base game.wad --on-clash FAIL -o out.wad");

    sandbox.write_wad(
        "c.wad",
        [vec![lump("TEXTURES", "WallTexture MYWALL, 8, 8 { Patch WALL, 0, 0 }")]],
    );
    sandbox.fails("merge one.wad c.wad --on-clash fail -o x.wad", "TEXTURE1: texture MYWALL");
    sandbox.write_wad("d.wad", [vec![lump("SNDINFO", "door/open DSA")]]);
    sandbox.write_wad("e.wad", [vec![lump("SNDINFO", "door/open DSB")]]);
    sandbox.fails("merge d.wad e.wad --on-clash fail -o x.wad", "sound name door/open");
}

#[test]
fn rename_keeps_both_contributors_pictures() {
    let sandbox = with_rivals();
    for output in ["out.wad", "out.pk3"] {
        let run = sandbox
            .ok(&format!("merge one.wad two.wad --base game.wad --on-clash rename -o {output}"));
        assert_eq!(
            run.stdout,
            "two.wad: patch MINE is now X2MINE\ntwo.wad: flat MYFLAT is now X2MYFLAT\n\
             two.wad: texture MYWALL is now X2MYWALL\n"
        );
        assert_eq!(sandbox.textures(output), format!("{STOCK} MYWALL:MINE X2MYWALL:X2MINE"));
        assert_eq!(
            [sandbox.lump(output, "MINE"), sandbox.lump(output, "X2MINE")],
            [5, 6].map(picture)
        );
    }
    assert_eq!(["MAP01", "MAP02"].map(|map| sandbox.wall("out.wad", map)), ["MYWALL", "X2MYWALL"]);
    assert!(sandbox.ok("show out.wad MAP02/SECTORS").stdout.contains("X2MYFLAT"));
}

#[test]
fn an_animation_is_renamed_whole_and_the_games_own_is_not() {
    let sandbox = with_game();
    for (file, slot, colour) in [("one.wad", "MAP01", 5), ("two.wad", "MAP02", 6)] {
        let mut frames = flats("DRIP1 DRIP2 DRIP3 NUKAGE1 NUKAGE2 NUKAGE3", 1);
        [2, 5].into_iter().for_each(|at| frames[at].data = vec![colour; 4096].into());
        sandbox.write_wad(
            file,
            [map(slot, "STARTAN2", "DRIP1"), tables("[FLATS]\n8 DRIP3 DRIP1"), frames],
        );
    }
    let run = sandbox.ok("merge one.wad two.wad --base game.wad --on-clash rename -o out.wad");
    assert!(
        run.stdout.ends_with("is now X2DRIP3\ntwo.wad overrides flats/NUKAGE2\n"),
        "{}",
        run.stdout
    );
    assert!(
        sandbox.names("out.wad").contains("DRIP3 NUKAGE1 NUKAGE2 NUKAGE3 X2DRIP1 X2DRIP2 X2DRIP3")
    );
    let both = tables("[FLATS]\n8 DRIP3 DRIP1\n8 X2DRIP3 X2DRIP1").remove(0).data;
    assert_eq!(sandbox.lump("out.wad", "ANIMATED"), *both.bytes().unwrap());
}

#[test]
fn a_repeat_of_the_base_never_undoes_a_change() {
    let sandbox = with_game();
    let changed = STOCK.replace("STARTAN2:WALL", "STARTAN2:MINE");
    sandbox.write_wad("change.wad", [lists(&changed), patches("MINE", 5), flats("GOO1", 5)]);
    sandbox.write_wad("repeat.wad", [lists(&format!("{STOCK} MORE:WALL")), flats("GOO1", 1)]);
    for inputs in ["change.wad repeat.wad", "repeat.wad change.wad"] {
        for rule in ["fail", "rename"] {
            let run =
                sandbox.ok(&format!("merge {inputs} --base game.wad --on-clash {rule} -o out.wad"));
            assert_eq!(run.stdout, "", "{inputs}");
            assert_eq!(sandbox.textures("out.wad"), format!("{changed} MORE:WALL"));
            assert_eq!(sandbox.lump("out.wad", "GOO1"), [5; 4096]);
        }
    }
    sandbox.ok("merge change.wad repeat.wad --base game.wad -o out.wad");
    assert_eq!(sandbox.textures("out.wad"), format!("{STOCK} MORE:WALL"));
}

fn with_entry(sandbox: &Sandbox, file: &str, song: &str) {
    let info = "map MAP01 { music = \"D_RUNNIN\" levelpic = \"CWILV00\" }";
    let extras = vec![lump("D_RUNNIN", song), lump("CWILV00", picture(3)), lump("UMAPINFO", info)];
    sandbox.write_wad(file, [map("MAP01", "STARTAN2", "GOO1"), extras]);
}

#[test]
fn a_map_goes_into_a_slot_with_its_song_and_title() {
    let sandbox = with_game();
    with_entry(&sandbox, "entry.wad", "MThd first");
    sandbox.ok("add mega.wad entry.wad --slot map07");
    assert!(sandbox.names("mega.wad").starts_with("MAP07 THINGS"));
    assert!(sandbox.names("mega.wad").ends_with("BLOCKMAP D_SHAWN CWILV06 UMAPINFO"));
    let info = "map MAP07 { music = \"D_SHAWN\" levelpic = \"CWILV06\" }";
    assert_eq!(sandbox.lump("mega.wad", "UMAPINFO"), info.as_bytes());

    with_entry(&sandbox, "better.wad", "MThd second");
    sandbox.fails("add mega.wad better.wad --slot MAP07", "give --replace");
    sandbox.ok("add mega.wad better.wad --slot MAP07 --replace");
    assert_eq!(sandbox.lump("mega.wad", "D_SHAWN"), b"MThd second");
    assert_eq!(sandbox.open("mega.wad").outline().maps.len(), 1);

    let run = sandbox.ok("add mega.wad entry.wad --slot MAP33");
    assert!(run.stderr.contains("so this one is called D_MAP33"), "{}", run.stderr);
    sandbox.fails("add other.wad mega.wad --slot MAP01", "it has 2 maps");
    sandbox.fails("add mega.wad entry.wad --slot maps/MAP01", "is not the name of a map");
}

#[test]
fn a_new_version_of_a_map_changes_no_other_maps_pictures() {
    for project in ["mega.wad", "mega.pk3"] {
        let sandbox = with_rivals();
        let add = |rest: &str| sandbox.ok(&format!("add {project} {rest} --base game.wad")).stderr;
        add("one.wad --slot MAP01");
        // No other map has MYWALL, so its new version takes its place.
        add("two.wad --slot MAP01 --replace");
        assert_eq!(sandbox.textures(project), format!("{STOCK} MYWALL:MINE"));
        assert_eq!(sandbox.lump(project, "MINE"), picture(6));

        add("one.wad --slot MAP02");
        let said = add("one.wad --slot MAP02 --replace");
        assert!(said.contains("texture MYWALL is now X3MYWALL"), "{said}");
        assert_eq!(sandbox.lump(project, "MINE"), picture(6));
        assert_eq!(sandbox.lump(project, "MYFLAT"), [6; 4096]);
        assert!(add("one.wad --slot MAP9").contains("no game has a map called MAP9"));
    }
}

#[test]
fn a_slot_of_a_folder_is_filled_from_a_script() {
    let sandbox = with_rivals();
    sandbox.write("mod/readme.txt", "A megawad.");
    let script = r#"base("game.wad");
        let all = open("mod");
        all.add("one.wad", #{ slot: "E1M2" });
        all.add("two.wad", #{ slot: "E1M3" });
        all.save();
        print(open("one.wad").merge(open("two.wad"), #{ on_clash: "rename" })[0].new_name);"#;
    sandbox.write("s.rhai", script);
    assert_eq!(sandbox.ok("run s.rhai").stdout, "X2MINE\n");
    assert_eq!(sandbox.wall("mod/maps/E1M3.wad", "E1M3"), "X2MYWALL");
    assert_eq!(sandbox.textures("mod"), format!("{STOCK} MYWALL:MINE X2MYWALL:X2MINE"));
}
