//! A merge loads as its inputs did, or stops.

use lumpkit_core::Lump;

use super::pieces::*;
use crate::support::Sandbox;

fn map_infos() -> Sandbox {
    let a = wad([lump("MAPINFO", "DoomEdNums { 15000 = RedTorch }\n")]);
    let b = wad([lump("ZMAPINFO", "map MAP02 \"Two\" {}\n")]);
    let sandbox = sandbox_with(&[("a.wad", &a), ("b.wad", &b)]);
    sandbox.ok("merge a.wad b.wad -o m.pk3");
    sandbox
}

#[test]
fn a_zmapinfo_does_not_hide_another_files_mapinfo() {
    let sandbox = map_infos();
    assert_eq!(sandbox.names("m.pk3"), "MAPINFO.txt b.wad");
    sandbox.fails("merge a.wad b.wad -o m.wad", "and not a.wad's MAPINFO + b.wad's ZMAPINFO");
    assert!(!sandbox.path("m.wad").exists());
    let report = sandbox.ok("merge a.wad b.wad -o m.wad --lossy").stderr;
    assert!(report.contains("warning: the reading of ZMAPINFO"), "{report}");
    sandbox.ok("merge a.wad b.wad -o m.wad --engine boom");
}

fn filters() -> Sandbox {
    let a = pk3([lump("filter/heretic/decorate.txt", "// Heretic only\n")]);
    let sandbox = sandbox_with(&[("a.pk3", &a), ("b.pk3", &pk3([lump("decorate.txt", LAMP)]))]);
    sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
    sandbox
}

#[test]
fn a_lump_for_all_games_is_read_after_an_earlier_one_for_some() {
    let sandbox = filters();
    let read = |game| sandbox.ok(&format!("which DECORATE m.pk3 --game {game}")).stdout;
    assert_eq!(read("doom"), "taken  global  m.pk3/b.wad  DECORATE\n");
    assert!(
        read("heretic")
            .ends_with("DECORATE\ntaken  global  m.pk3        filter/heretic/decorate.txt\n")
    );

    sandbox.ok("merge a.pk3 b.pk3 -o doom.pk3 --game doom");
    assert_eq!(sandbox.names("doom.pk3"), "filter/heretic/decorate.txt decorate.txt");
}

#[test]
fn files_that_share_only_a_name_are_all_kept() {
    let a = pk3([
        lump("music/title.ogg", ogg(9)),
        lump("sounds/shot.wav", "a"),
        lump("sndinfo.txt", "a/shot \"sounds/shot.wav\"\n"),
        lump("textures/one/wall.png", "one"),
    ]);
    let b = pk3([
        lump("graphics/title.png", "b"),
        lump("sounds/shot.ogg", ogg(8)),
        lump("textures/two/wall.png", "two"),
    ]);
    let sandbox = sandbox_with(&[("a.pk3", &a), ("b.pk3", &b)]);
    sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
    assert_eq!(
        sandbox.names("m.pk3"),
        format!("{} {}", sandbox.names("a.pk3"), sandbox.names("b.pk3"))
    );

    // The other way round, the later texture's path sorts first.
    sandbox.ok("merge b.pk3 a.pk3 -o m.pk3");
    let rows = sandbox.ok("which WALL m.pk3").stdout;
    assert!(rows.starts_with("taken   textures  m.pk3  textures/~1/wall.png\n"), "{rows}");
    assert_eq!(sandbox.ok("cat m.pk3 textures/~1/wall.png").stdout, "one");
    assert_eq!(sandbox.ok("cat m.pk3 textures/two/wall.png").stdout, "two");
}

fn skin() -> Sandbox {
    let frames = ('A'..='W').map(|frame| lump(&format!("BOBS{frame}0"), picture(4)));
    let b = wad([lump("S_SKIN", "name = bob\n")].into_iter().chain(frames));
    let sandbox = sandbox_with(&[("a.wad", &wad([lump("DECORATE", LAMP)])), ("b.wad", &b)]);
    sandbox.ok("merge a.wad b.wad -o m.pk3");
    sandbox
}

#[test]
fn a_skin_keeps_a_wad_of_its_own() {
    let sandbox = skin();
    assert_eq!(sandbox.names("m.pk3"), "DECORATE.txt b.wad");
    assert!(sandbox.lumps("m.pk3")[1].1 == sandbox.read("b.wad"));
    sandbox.fails("merge a.wad b.wad -o m.wad", "lump DECORATE would be lost");
}

fn embedded_parent() -> Sandbox {
    let parent = lump("DECORATE", "actor Base { states { Spawn: COLU A -1\n stop } }\n");
    let a = pk3([lump("res.wad", wad([parent]))]);
    let b = pk3([lump("decorate.txt", "actor Child : Base 15000 {}\n")]);
    let sandbox = sandbox_with(&[("a.pk3", &a), ("b.pk3", &b)]);
    sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
    sandbox.ok("merge a.pk3 b.pk3 -o m.wad");
    sandbox
}

#[test]
fn an_embedded_wad_stays_before_the_later_archive() {
    let sandbox = embedded_parent();
    assert_eq!(sandbox.names("m.pk3"), "1-res.wad 2-b.wad");
    assert!(sandbox.ok("cat m.wad DECORATE@1").stdout.starts_with("actor Base"));
}

#[test]
fn every_cumulative_lump_is_kept_under_a_plain_name() {
    let names = "SPROFS PALVERS LMACROS BOTSUPP CHEXDEFS";
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", " a", names);
    sandbox.wad("b.wad", " b", names);
    sandbox.ok("merge a.wad b.wad -o m.wad");
    assert_eq!(sandbox.names("m.wad"), format!("{names} {names}"));

    sandbox.write("c.pk3", pk3([lump("GLDEFS.tex", "// lights")]));
    sandbox.ok("merge c.pk3 c.pk3 c.pk3 c.pk3 -o m.pk3");
    assert_eq!(sandbox.names("m.pk3"), "GLDEFS.tex GLDEFS.tex2 GLDEFS.tex3 GLDEFS.tex4");
}

fn flat_range() -> Sandbox {
    let a = wad(between("FF_START", "FF_END", [flat("GOO1", 40), flat("ROCK", 80)]));
    let flats = between("FF_START", "F_END", [flat("GOO1", 120), flat("GOO2", 200)]);
    let b = wad([animated("GOO1", "GOO2")].into_iter().chain(flats));
    let sandbox = sandbox_with(&[("a.wad", &a), ("b.wad", &b)]);
    sandbox.ok("merge a.wad b.wad -o m.wad");
    sandbox.ok("merge a.wad b.wad -o m.pk3");
    sandbox
}

#[test]
fn animation_ranges_stay_whole() {
    let sandbox = flat_range();
    assert_eq!(sandbox.names("m.wad"), "FF_START ROCK GOO1 GOO2 F_END ANIMATED");

    sandbox.write("a.wad", wad(textures("NULL SFALL1 SFALL4 WALL", "P")));
    sandbox.write("b.wad", wad(textures("NULL SFALL1 SFALL1A SFALL4 WALL", "P")));
    sandbox.ok("merge a.wad b.wad -o m.wad");
    assert_eq!(sandbox.lumps("m.wad"), sandbox.lumps("b.wad"));
    sandbox
        .fails("merge b.wad a.wad -o m.wad", "SFALL1 + SFALL1A + SFALL4, and not SFALL1 + SFALL4");
}

#[test]
fn a_doom_64_map_stays_whole_and_is_not_decoded() {
    let map = |name: &str| {
        let own = [lump("LEAFS", [0; 4]), lump("LIGHTS", [0; 6]), lump("MACROS", name)];
        room(name, "-", &[]).into_iter().chain(own).collect::<Vec<Lump>>()
    };
    let sandbox = sandbox_with(&[("a.wad", &wad(map("MAP01"))), ("b.wad", &wad(map("MAP02")))]);
    sandbox.ok("merge a.wad b.wad -o m.wad");
    assert_eq!(sandbox.lumps("m.wad"), [sandbox.lumps("a.wad"), sandbox.lumps("b.wad")].concat());
    assert_eq!(sandbox.ok("cat m.wad MAP02/MACROS").stdout, "MAP02");
    sandbox.fails("show m.wad MAP01/THINGS", "its format is not known");
    assert!(sandbox.expect(1, "things convert m.wad").stderr.contains("a Doom 64 map"));
    let said = sandbox.run("check m.wad").stderr;
    assert!(said.contains("not checked: MAP01 and 1 more, as a Doom 64 map"), "{said}");
}

#[test]
fn a_picture_among_the_sprites_is_kept_if_a_script_names_it() {
    let sprites = |name| between("SS_START", "SS_END", [lump(name, picture(4))]);
    let a =
        wad(sprites("BOXEA1").into_iter().chain([lump("SBARINFO", "drawimage \"BOXEA1\", 0, 0;")]));
    let sandbox = sandbox_with(&[("a.wad", &a), ("b.wad", &wad(sprites("BOXEA0")))]);
    sandbox.ok("merge a.wad b.wad -o m.wad");
    assert_eq!(sandbox.names("m.wad"), "SS_START BOXEA1 BOXEA0 SS_END SBARINFO");
}

#[test]
#[ignore = "needs the engine"]
fn the_engine_sees_each_merge_as_its_pair() {
    assert_plays_alike(&map_infos(), "a.wad b.wad", "m.pk3");
    assert_plays_alike(&filters(), "a.pk3 b.pk3", "m.pk3");
    assert_plays_alike(&skin(), "a.wad b.wad", "m.pk3");
    for output in ["m.pk3", "m.wad"] {
        assert_plays_alike(&embedded_parent(), "a.pk3 b.pk3", output);
        assert_plays_alike(&flat_range(), "a.wad b.wad", output);
    }
}

#[test]
fn patches_and_flats_compete_with_or_without_their_markers() {
    let patch = |name, colour| lump(name, picture(colour));
    let a = [between("P_START", "P_END", [patch("PX", 1)]), vec![patch("PA", 1), flat("FA", 1)]];
    let b = [between("P_START", "P_END", [patch("PA", 2)]), vec![flat("FB", 2)]];
    let [a, b] = [a, b].map(|lumps| wad(lumps.concat().into_iter().chain([Lump::empty("F_END")])));
    let sandbox = sandbox_with(&[("a.wad", &a), ("b.wad", &b)]);
    sandbox.ok("merge a.wad b.wad -o m.wad");
    assert_eq!(sandbox.names("m.wad"), "P_START PX P_END PA FF_START FA FB F_END");
    assert!(sandbox.lumps("m.wad").contains(&(b"PA".to_vec(), picture(2))));
}
