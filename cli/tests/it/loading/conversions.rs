//! From one kind of archive to the other, each lump goes where its user looks for it.

use std::process::Command;

use super::pieces::*;
use crate::support::Sandbox;

/// Converts `in.wad` to `out.pk3`, which must load alike and give it back.
fn converted(bytes: &[u8]) -> Sandbox {
    let sandbox = sandbox_with(&[("in.wad", bytes)]);
    sandbox.ok("repack in.wad -o out.pk3");
    sandbox.ok("diff in.wad out.pk3 --loaded");
    assert_eq!(sandbox.ok("repack out.pk3 -o back.wad -q").stderr, "");
    assert!(sandbox.read("back.wad") == bytes);
    sandbox
}

fn files(sandbox: &Sandbox) -> String {
    let names = sandbox.names("out.pk3");
    names.split(' ').filter(|it| !it.starts_with(".lumpkit/")).collect::<Vec<_>>().join(" ")
}

fn bare_patches() -> Sandbox {
    converted(&wad(
        ["SW17_4", "SW17_5", "SW17_6", "SW18_7", "TITLEPIC"].map(|it| lump(it, picture(176)))
    ))
}

#[test]
fn an_unmarked_picture_may_be_a_patch() {
    let sandbox = bare_patches();
    let files = files(&sandbox);
    assert!(files.starts_with("graphics/SW17_4.lmp patches/SW17_4.lmp "), "{files}");
    assert!(files.ends_with("patches/SW18_7.lmp graphics/TITLEPIC.lmp"), "{files}");

    let listed =
        converted(&wad(textures("NULL WALL", "P").into_iter().chain([lump("P", picture(1))])));
    assert_eq!(self::files(&listed), "PNAMES.lmp TEXTURE1.lmp patches/P.lmp");
}

fn flats_out_of_order() -> Sandbox {
    let flats = [
        flat("ROCK", 9),
        flat("GOO1", 40),
        flat("GOO9", 90),
        flat("GOO10", 120),
        flat("GOO11", 200),
    ];
    converted(&wad([animated("GOO1", "GOO11")]
        .into_iter()
        .chain(between("FF_START", "F_END", flats))))
}

#[test]
fn subfolders_hold_an_animations_order() {
    assert_eq!(
        files(&flats_out_of_order()),
        "ANIMATED.lmp flats/ROCK.lmp flats/~1/GOO1.lmp flats/~1/GOO9.lmp flats/~2/GOO10.lmp flats/~2/GOO11.lmp"
    );
}

#[test]
fn audio_goes_where_sndinfo_and_mapinfo_look() {
    let sandbox = converted(&wad([
        lump("MYSONG", ogg(300)),
        lump("AMBIENT", ogg(600_000)),
        lump("UNSAID", ogg(200)),
        lump("SNDINFO", "world/hum AMBIENT\n"),
        lump("MAPINFO", "map MAP01 \"One\" { music = \"MYSONG\" }\n"),
        flat("FLOOR4_8", 3),
        lump("F_END", ""),
    ]));
    assert_eq!(
        files(&sandbox),
        "music/MYSONG.ogg sounds/AMBIENT.ogg sounds/UNSAID.ogg music/UNSAID.ogg SNDINFO.txt MAPINFO.txt flats/FLOOR4_8.lmp"
    );
}

#[test]
fn a_wad_that_no_layout_can_express_is_embedded() {
    assert_eq!(
        files(&converted(&wad([lump("S_SKIN", "name = bob\n"), lump("BOBSA0", picture(1))]))),
        "in.wad"
    );
    assert_eq!(files(&converted(&wad(between("FF_START", "F_END", [flat("A\\1", 1)])))), "in.wad");
}

#[test]
fn a_path_that_is_asked_for_cannot_go_into_a_wad() {
    let files = |include: &str| {
        [lump("decorate.txt", format!("#include \"{include}\"\n")), lump("actors.txt", LAMP)]
    };
    let sandbox = sandbox_with(&[
        ("path.pk3", &pk3(files("actors.txt"))),
        ("name.pk3", &pk3(files("actors"))),
    ]);
    sandbox.fails("repack path.pk3 -o out.wad", "path actors.txt would be lost");
    sandbox.ok("repack name.pk3 -o out.wad");

    sandbox.ok("extract path.pk3 -o folder");
    std::fs::remove_file(sandbox.path("folder/lumpkit.toml")).unwrap();
    sandbox.fails("pack folder -o packed.wad", "path actors.txt would be lost");
    sandbox.ok("pack folder -o packed.wad --lossy");
    assert_eq!(sandbox.names("packed.wad"), "ACTORS DECORATE");
}

#[test]
fn what_an_engine_passes_over_does_not_come_alive() {
    let inert = [
        lump("optional.pk3", pk3([lump("decorate.txt", LAMP)])),
        lump("old.bak", wad([lump("DEHACKED", "Thing 1\n")])),
    ];
    let stray =
        room("MAP02", "-", &[]).into_iter().chain([lump("MAPINFO", "map MAP02 \"Stale\"\n")]);
    let with_map = pk3(inert.clone().into_iter().chain([lump("maps/MAP02.wad", wad(stray))]));
    let sandbox = sandbox_with(&[("a.pk3", &pk3(inert)), ("b.pk3", &with_map)]);
    sandbox.ok("repack a.pk3 -o out.wad");
    assert_eq!(sandbox.names("out.wad"), "OLD OPTIONAL");
    sandbox.fails("repack b.pk3 -o out.wad", "maps/MAP02.wad: MAPINFO: engines read only the map");
    sandbox.ok("repack b.pk3 -o out.wad --lossy");
    assert!(!sandbox.names("out.wad").contains("MAPINFO"));
}

#[test]
fn names_that_a_wad_cannot_tell_apart_stop_it() {
    let sandbox = sandbox_with(&[(
        "a.pk3",
        &pk3([lump("graphics/title.lmp", picture(1)), lump("music/title.ogg", ogg(9))]),
    )]);
    sandbox
        .fails("repack a.pk3 -o out.wad", "TITLE among the graphics would be the result's TITLE");
}

fn with_repeats() -> Sandbox {
    let titles = [lump("TITLEPIC", picture(1)), lump("TITLEPIC", picture(2))];
    converted(&wad(titles.into_iter().chain(between(
        "F_START",
        "F_END",
        [flat("ONE", 1), flat("TWO", 2)],
    ))))
}

#[test]
fn edits_to_the_pk3_count_on_the_way_back() {
    let sandbox = with_repeats();
    sandbox.ok("remove out.pk3 graphics/TITLEPIC.lmp");
    sandbox.ok("move out.pk3 TWO --before ONE");
    sandbox.ok("repack out.pk3 -o back.wad");
    assert_eq!(sandbox.names("back.wad"), "F_START TWO ONE F_END");

    sandbox.write("s_skin.txt", "name = bob\n");
    sandbox.ok("add out.pk3 s_skin.txt");
    sandbox.fails("repack out.pk3 -o back.wad", "would be lost");
}

#[test]
#[ignore = "needs zip"]
fn so_do_a_zip_tools() {
    let sandbox = with_repeats();
    let mut zip = Command::new("zip");
    zip.args(["-qd", "out.pk3", "graphics/TITLEPIC.lmp"]).current_dir(sandbox.path("."));
    assert!(zip.status().unwrap().success());
    sandbox.ok("repack out.pk3 -o back.wad");
    assert_eq!(sandbox.names("back.wad"), "F_START ONE TWO F_END");
}

#[test]
#[ignore = "needs the engine"]
fn the_engine_sees_each_pk3_as_its_wad() {
    assert_plays_alike(&bare_patches(), "in.wad", "out.pk3");
    let flats = flats_out_of_order();
    assert_plays_alike(&flats, "in.wad", "out.pk3");
    flats.ok("repack in.wad -o out.pk7");
    assert_plays_alike(&flats, "in.wad", "out.pk7");
}

#[test]
fn a_map_asks_for_a_path_and_a_readme_does_not() {
    let wall = lump("textures/walls/red.png", "red");
    let textmap = "namespace = \"zdoom\"; sidedef { texturemiddle = \"textures/walls/red.png\"; }";
    let map = wad([lump("MAP01", ""), lump("TEXTMAP", textmap), lump("ENDMAP", "")]);
    let sandbox = sandbox_with(&[
        ("map.pk3", &pk3([wall.clone(), lump("maps/MAP01.wad", map)])),
        ("readme.pk3", &pk3([wall, lump("readme.txt", "see textures/walls/red.png")])),
    ]);
    sandbox.fails("repack map.pk3 -o map.wad", "path textures/walls/red.png would be lost");
    sandbox.ok("repack readme.pk3 -o readme.wad");
}

#[test]
fn an_edit_of_either_copy_counts() {
    for path in ["graphics/WALL.lmp", "patches/WALL.lmp"] {
        let sandbox = converted(&wad([lump("WALL", picture(1))]));
        sandbox.write("new.lmp", picture(2));
        sandbox.ok(&format!("replace out.pk3 {path} new.lmp"));
        sandbox.ok("repack out.pk3 -o back.wad");
        assert_eq!(sandbox.lumps("back.wad"), [(b"WALL".to_vec(), picture(2))]);
    }
}

#[test]
fn a_flat_that_is_renamed_or_copied_counts() {
    let flats = [flat("ZZ", 1), flat("MM", 2), flat("AA", 3)];
    let sandbox = converted(&wad([animated("ZZ", "AA")]
        .into_iter()
        .chain(between("FF_START", "F_END", flats))));
    sandbox.ok("rename out.pk3 flats/MM NN");
    sandbox.write("aa.lmp", [3; 4096]);
    sandbox.ok("add out.pk3 aa.lmp --name textures/AA.lmp");
    sandbox.ok("remove out.pk3 ANIMATED -o still.pk3");
    sandbox.ok("repack still.pk3 -o still.wad");
    assert!(sandbox.names("still.wad").ends_with("TX_START AA TX_END"));
    sandbox.ok("remove out.pk3 textures/AA.lmp");
    sandbox.ok("repack out.pk3 -o back.wad");
    assert_eq!(sandbox.names("back.wad"), "ANIMATED FF_START ZZ NN AA F_END");
}

#[test]
fn a_move_beside_a_map_counts() {
    let sandbox =
        converted(&wad([room("MAP01", "WALL", &[]), vec![lump("DEHACKED", "#")]].concat()));
    sandbox.ok("move out.pk3 DEHACKED --before MAP01");
    sandbox.ok("repack out.pk3 -o back.wad");
    assert!(sandbox.names("back.wad").starts_with("DEHACKED MAP01 "));
}

#[test]
fn a_folder_of_sources_packs_to_a_wad() {
    let sandbox = Sandbox::new();
    sandbox.write("top/mod/decorate.txt", "// none");
    sandbox.write("top/mod/titlepic.lmp", picture(1));
    sandbox.write("top/mod/lumps/endoom.lmp", [0; 4000]);
    sandbox.write("top/mod/src/doors.acs", "script 1 {}");
    sandbox.write("top/mod/sprites/colua0.lmp", picture(1));
    sandbox.write("top/mod/TEXTURE1.txt", "WALL 8 8\n* PATCH 0 0\n");
    sandbox.ok("pack top/mod -o mod.wad");
    sandbox.ok("pack top -o top.wad");
    assert!(sandbox.names("top.wad").contains("PNAMES"));
    assert!(sandbox.read("top.wad") == sandbox.read("mod.wad"));
    sandbox.write("top/mod/old/decorate.txt", LAMP);
    sandbox.fails("pack top/mod -o mod.wad", "lump DECORATE would be");
}
