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
    sandbox.names("out.pk3").replace(" .lumpkit/lumpkit.toml", "")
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
