//! `build`, on recipes of our own and against DeuTex.

use std::process::Command;

use lumpkit_core::json::Json;
use lumpkit_indexed::{Image, Palette, rgba_to_png};
use lumpkit_testkit::{iwad, testdata};
use lumpkit_wad::Wad;

use crate::support::Sandbox;

const KEY: [u8; 4] = [0, 47, 47, 255];

fn grey(level: u8) -> [u8; 4] {
    [level, level, level, 255]
}

/// A project with a source of each kind, and a grey `base.wad` that has the texture OLD.
fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("base/playpal.lmp", Palette::grey().as_bytes());
    sandbox.write("base/texture1.txt", "OLD 8 8\n* OLDPATCH 0 0\nKEPT 8 8\n* OLDPATCH 0 0");
    sandbox.ok("pack base -o base.wad");

    let dot = rgba_to_png(4, &[grey(0), KEY, [9, 9, 9, 0], grey(100)]).unwrap();
    for path in ["sprites/vile^1", "Graphics/TITLE", "patches/brick", "tx_start/wall"] {
        sandbox.write(&format!("mod/{path}.png"), &dot);
    }
    sandbox.write("mod/flats/floor.ppm", [&b"P6 64 64 255\n"[..], &[0; 3 * 4096]].concat());
    sandbox.write("mod/lumps/notes.lmp", "notes");
    sandbox.write("mod/musics/tune.mid", "MThd");
    sandbox.write("mod/sounds/dpbeep.txt", "1 2\n3");
    sandbox.write("mod/textures/walls.txt", "OLD 16 8 ; wider\n* BRICK 0 0\n* OLDPATCH 8 0");
    sandbox.copy(&testdata("demo.wad"), "mod/levels/cave.wad");
    sandbox
}

fn build(sandbox: &Sandbox, recipe: &str, options: &str) -> String {
    sandbox.write("mod/wadinfo.txt", recipe);
    sandbox.ok(format!("build mod/wadinfo.txt -o out.wad {options}").trim_end()).stderr
}

fn value(sandbox: &Sandbox, lump: &str) -> Json {
    let shown = sandbox.ok(&format!("show out.wad {lump} --json")).stdout;
    shown.parse::<Json>().unwrap()["value"].take()
}

const RECIPE: &str = "\
# Sections are written in a fixed order.
[flats]
FLOOR
[sprites]
VILE\\1
[texture1]
WALLS
[graphics]
TITLEPIC 3 -4 = title ; a comment
[Sprites]
VILE[1 *
[tx_start]
WALL
RAWWALL 1 = wall
[sounds]
DPBEEP
[musics]
D_RUNNIN = tune
[lumps]
NOTES
";

#[test]
fn sections_come_in_a_fixed_order_between_their_markers() {
    let sandbox = project();
    let start = "NOTES TEXTURE1 PNAMES TX_START WALL RAWWALL TX_END DPBEEP D_RUNNIN TITLEPIC";
    build(&sandbox, RECIPE, "--base base.wad");
    assert_eq!(
        sandbox.names("out.wad"),
        format!(
            "{start} SS_START VILE\\1 VILE[1 SS_END PP_START BRICK PP_END FF_START FLOOR F_END"
        )
    );
    let lumps = sandbox.lumps("out.wad");
    assert_eq!(lumps[5].1, sandbox.read("mod/tx_start/wall.png"));
    assert_eq!(lumps[7].1, [0, 0, 3, 0, 1, 2, 3]);
    assert!(!lumps[11].1.is_empty());
    assert_eq!(lumps[11].1, lumps[12].1);

    build(&sandbox, RECIPE, "--base base.wad --s-end");
    assert!(sandbox.names("out.wad").contains("SS_START VILE\\1 VILE[1 S_END"));
    build(&sandbox, RECIPE, "--base base.wad --iwad");
    assert!(sandbox.read("out.wad").starts_with(b"IWAD"));
    assert!(sandbox.names("out.wad").contains("S_END P_START P1_START BRICK P1_END P2_START"));
}

#[test]
fn line_ends_case_and_threads_change_nothing() {
    let sandbox = project();
    build(&sandbox, RECIPE, "--base base.wad --threads 4");
    let first = sandbox.read("out.wad");
    let saved = format!("\u{feff}{}\x1A", RECIPE.to_lowercase().replace('\n', " \r\n\r\n"));
    build(&sandbox, &saved, "--base base.wad --threads 1");
    assert_eq!(sandbox.read("out.wad"), first);
}

#[test]
fn pictures_take_deutexs_holes_colours_and_offsets() {
    let sandbox = project();
    build(&sandbox, RECIPE, "--base base.wad");
    // The search stops at 99, which is close enough to 100.
    let rows = r#""rows":[[0,null,null,99]]"#;
    assert_eq!(value(&sandbox, "VILE\\1").to_string(), format!(r#"{{"left":2,"top":-4,{rows}}}"#));
    assert_eq!(value(&sandbox, "TITLEPIC").to_string(), format!(r#"{{"left":3,"top":-4,{rows}}}"#));
    build(&sandbox, RECIPE, "--base base.wad --transparent 100,100,100");
    assert_eq!(
        value(&sandbox, "WALL").to_string(),
        r#"{"left":0,"top":0,"rows":[[0,30,null,null]]}"#
    );

    let mut image = Image::from_indices(1, &[0]).unwrap();
    image.left = 7;
    sandbox.write("mod/Graphics/TITLE.png", image.to_png(&Palette::grey()).unwrap());
    for (options, left) in [("", 3), ("--png-offsets", 7)] {
        build(&sandbox, RECIPE, &format!("--base base.wad {options}"));
        assert_eq!(value(&sandbox, "TITLEPIC")["left"], left);
    }
}

#[test]
fn textures_join_those_of_the_base() {
    let sandbox = project();
    build(&sandbox, "[texture1]\nWALLS", "--base base.wad");
    let textures = value(&sandbox, "TEXTURE1")["textures"].take();
    let size = |texture: &Json| format!("{} {}", texture["name"], texture["width"]);
    let sizes: Vec<_> = textures.as_array().unwrap().iter().map(size).collect();
    assert_eq!(sizes, [r#""KEPT" 8"#, r#""OLD" 16"#]);
    assert_eq!(value(&sandbox, "PNAMES").to_string(), r#"["OLDPATCH","BRICK"]"#);

    // A WAD's list is read through its own PNAMES.
    let first = sandbox.read("out.wad");
    sandbox.write("mod/textures/again.wad", &first);
    build(&sandbox, "[texture1]\nAGAIN", "--base base.wad");
    assert_eq!(sandbox.read("out.wad"), first);

    sandbox.write("mod/textures/own.txt", "OWN 8 8\n* BRICK 0 0");
    let said = build(&sandbox, "[texture1]\nOWN", "--palette base.wad");
    assert!(said.contains("hides the game's"), "{said}");
}

#[test]
fn a_level_is_renamed_and_a_wad_supplies_a_lump() {
    let sandbox = project();
    sandbox.archive("mod/musics/old.wad", &Wad, &[("D_OTHER", b"a"), ("D_E1M1", b"b")]);
    build(&sandbox, "[musics]\nD_E1M1 = old\n[levels]\nE1M1 = cave", "");
    let (lumps, level) = (sandbox.lumps("out.wad"), sandbox.lumps("mod/levels/cave.wad"));
    let level = &level[level.iter().position(|lump| lump.0 == b"MAP01").unwrap()..];
    assert_eq!(lumps[0].0, b"E1M1");
    assert!(level.len() > 10);
    assert!(lumps[1..level.len()] == level[1..]);
    assert_eq!(lumps[level.len()..], [(b"D_E1M1".into(), b"b".into())]);
}

#[test]
fn what_deutex_passes_over_in_silence_is_said() {
    let sandbox = project();
    let said = build(&sandbox, "[lumps]\nNOTESNOTES = notes\n[sprite]\nA", "");
    assert!(said.contains("line 2: NOTESNOTES is cut to NOTESNOT"), "{said}");
    assert!(said.contains("line 3: [sprite] is skipped"), "{said}");

    let built = sandbox.read("out.wad");
    sandbox.write("mod/textures/lost.txt", "LOST 8 8\n* NOWHERE 0 0");
    sandbox.write("mod/flats/bad.gif", "GIF89a");
    for (recipe, options, message) in [
        ("[sprites]\n\nTROOA1", "--base base.wad", "line 3: TROOA1: there is no mod"),
        ("[texture1]\nLOST", "--base base.wad", "NOWHERE, a patch that a texture names and no"),
        ("[flats]\nBAD", "--base base.wad", "bad.gif: the picture cannot be read"),
        ("[flats]\nFLOOR", "--base base.wad --max-pixels 9", "4096 pixels is past the limit"),
        ("[flats]\nFLOOR", "--iwad", "there is no palette"),
        ("[lumps]\nPLAYPAL = notes", "--iwad", "line 2: PLAYPAL: it is shorter than"),
    ] {
        sandbox.write("mod/wadinfo.txt", recipe);
        sandbox.fails(&format!("build mod/wadinfo.txt -o out.wad {options}"), message);
    }
    assert_eq!(sandbox.read("out.wad"), built);
}

fn with_freedoom() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "doom2.wad");
    sandbox.write("mod/.keep", "");
    sandbox
}

fn deutex(sandbox: &Sandbox, arguments: &str) {
    let mut command = Command::new("deutex");
    command.args(["-doom2", ".", "-dir", "mod"]).args(arguments.split(' '));
    let output = command.current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Builds `mod` with both tools, and gives the number of lumps, which are the same.
fn build_both(sandbox: &Sandbox, is_iwad: bool) -> usize {
    let (theirs, ours) = if is_iwad { ("-iwad ", " --iwad") } else { ("", "") };
    deutex(sandbox, &format!("{theirs}-build mod/wadinfo.txt theirs.wad"));
    sandbox.ok(&format!("build mod/wadinfo.txt --base doom2.wad -o ours.wad{ours}"));
    assert_eq!(sandbox.names("ours.wad"), sandbox.names("theirs.wad"));
    let (ours, theirs) = (sandbox.lumps("ours.wad"), sandbox.lumps("theirs.wad"));
    for (ours, theirs) in ours.iter().zip(&theirs) {
        assert!(ours == theirs, "{} differs", String::from_utf8_lossy(&ours.0));
    }
    ours.len()
}

#[test]
#[ignore = "needs the Freedoom IWADs and DeuTex"]
fn an_extracted_freedoom_builds_as_deutex_builds_it() {
    let sandbox = with_freedoom();
    deutex(&sandbox, "-png -xtract doom2.wad");
    assert!(build_both(&sandbox, true) > 3600);
}

#[test]
#[ignore = "needs the Freedoom IWADs and DeuTex"]
fn the_older_picture_formats_build_as_deutex_builds_them() {
    for kind in ["gif", "bmp", "ppm"] {
        let sandbox = with_freedoom();
        deutex(&sandbox, &format!("-{kind} -graphics -flats -xtract doom2.wad"));
        assert!(build_both(&sandbox, false) > 500, "{kind}");
    }
}

#[test]
#[ignore = "needs the Freedoom IWADs and DeuTex"]
fn a_mod_builds_as_deutex_builds_it() {
    let sandbox = project();
    sandbox.copy(&iwad("freedoom2.wad"), "doom2.wad");
    // DeuTex finds only lower-case paths.
    sandbox.write("mod/graphics/title.png", sandbox.read("mod/Graphics/TITLE.png"));
    let walls = "NEW 64 8\n* BRICK 0 0\nSTARTAN2 64 8\n* BRICK 0 0\nNEW 8 8\n* RW22_1 1 2\n";
    sandbox.write("mod/textures/walls.txt", walls);
    sandbox.write("mod/wadinfo.txt", format!("{RECIPE}[levels]\nMAP07 = cave\n"));
    assert!(build_both(&sandbox, false) > 25);
}
