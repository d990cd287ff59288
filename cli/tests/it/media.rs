//! Pictures, sounds and textures, through `extract`, an edit and `pack`.

use std::process::Command;

use lumpkit_core::{Limits, json::Json};
use lumpkit_indexed::{Png, rgba_to_png};
use lumpkit_testkit::{iwad, python, testdata};
use lumpkit_wad::Wad;

use crate::support::Sandbox;

/// Two pixels wide, offsets 5,-6: index 247 on the left, and a hole on the right.
const SPRITE: &[u8] = b"\x02\0\x01\0\x05\0\xFA\xFF\x10\0\0\0\x16\0\0\0\0\x01\xF7\xF7\xF7\xFF\xFF";
const SOUND: &[u8] = b"\x03\0\x11\x2B\x04\0\0\0\x10\x20\x30\x40";
const PNAMES: &[u8] = b"\x01\0\0\0BRICK\0\0\0";
const STRIFE_TEXTURE: &[u8] =
    b"\x01\0\0\0\x08\0\0\0WALL\0\0\0\0\0\0\0\0\x40\0\x80\0\x01\0\x02\0\x03\0\0\0";

/// Greys, of which index 247 repeats index 0, as it does in Doom.
fn playpal() -> Vec<u8> {
    (0..=255).flat_map(|index| [if index == 247 { 0 } else { index }; 3]).collect()
}

/// Extracts `in.wad`, a small game, to `mod`.
fn extracted() -> Sandbox {
    let sandbox = Sandbox::new();
    let lumps = [
        ("PLAYPAL", &playpal()[..]),
        ("TEXTURE1", STRIFE_TEXTURE),
        ("PNAMES", PNAMES),
        ("DSBEEP", SOUND),
        ("S_START", b""),
        ("BLOBA0", SPRITE),
        ("S_END", b""),
    ];
    sandbox.archive("in.wad", &Wad, &lumps);
    let report = sandbox.ok("extract in.wad -o mod").stderr;
    assert!(report.trim_end().ends_with("5 converted"), "{report}");
    sandbox
}

/// Packs `mod` as `out.wad`, and names the lumps that are not as in `in.wad`.
fn pack(sandbox: &Sandbox) -> Vec<String> {
    sandbox.ok("pack mod -o out.wad");
    let (old, new) = (sandbox.lumps("in.wad"), sandbox.lumps("out.wad"));
    assert_eq!(old.len(), new.len());
    let changed = old.into_iter().zip(new).filter(|(old, new)| old != new);
    changed.map(|(_, (name, _))| String::from_utf8(name).unwrap()).collect()
}

fn lump(sandbox: &Sandbox, archive: &str, name: &str) -> Vec<u8> {
    sandbox.lumps(archive).into_iter().rfind(|lump| lump.0 == name.as_bytes()).unwrap().1
}

fn value(sandbox: &Sandbox, arguments: &str) -> Json {
    sandbox.ok(&format!("show {arguments} --json")).stdout.parse::<Json>().unwrap()["value"].take()
}

fn replace(sandbox: &Sandbox, path: &str, old: &str, new: &str) {
    let text = String::from_utf8(sandbox.read(path)).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    sandbox.write(path, text.replacen(old, new, 1));
}

/// Edits a PNG as a paint program would, which saves RGBA and no `grAb`.
fn paint(sandbox: &Sandbox, path: &str, edit: impl FnOnce(&mut [[u8; 4]])) {
    let png = Png::read(&sandbox.read(path), &Limits::default()).unwrap();
    let mut pixels = png.to_rgba();
    edit(&mut pixels);
    sandbox.write(path, rgba_to_png(png.width(), &pixels).unwrap());
}

fn change_sample(sandbox: &Sandbox, path: &str) {
    let mut wav = sandbox.read(path);
    wav[45] ^= 1;
    sandbox.write(path, wav);
}

#[test]
fn a_painted_pixel_changes_one_lump_and_keeps_its_offsets() {
    let sandbox = extracted();
    paint(&sandbox, "mod/sprites/BLOBA0.png", |pixels| pixels[0] = [9, 9, 10, 255]);
    assert_eq!(pack(&sandbox), ["BLOBA0"]);
    assert_eq!(
        value(&sandbox, "out.wad BLOBA0").to_string(),
        r#"{"left":5,"top":-6,"rows":[[9,null]]}"#
    );
    let notes = sandbox.ok("pack mod -o out.wad").stderr;
    assert!(notes.contains("BLOBA0.png: 1 pixel moved"), "{notes}");
}

#[test]
fn an_offset_edited_in_the_manifest_wins_and_must_fit() {
    let sandbox = extracted();
    replace(&sandbox, "mod/lumpkit.toml", "left = 5", "left = 7");
    assert_eq!(pack(&sandbox), ["BLOBA0"]);
    // The repeated colour 247 and the hole are both as they were.
    assert_eq!(lump(&sandbox, "out.wad", "BLOBA0"), [&SPRITE[..4], &[7], &SPRITE[5..]].concat());
    replace(&sandbox, "mod/lumpkit.toml", "left = 7", "left = 40000");
    sandbox.fails("pack mod -o out.wad", "`left` is 40000");
}

#[test]
fn a_changed_colour_changes_the_palette_alone() {
    let sandbox = extracted();
    paint(&sandbox, "mod/PLAYPAL.png", |pixels| pixels[247] = [255, 0, 0, 255]);
    assert_eq!(pack(&sandbox), ["PLAYPAL"]);
}

#[test]
fn a_changed_sample_changes_one_byte_of_an_unpadded_sound() {
    let sandbox = extracted();
    change_sample(&sandbox, "mod/sounds/DSBEEP.wav");
    assert_eq!(pack(&sandbox), ["DSBEEP"]);
    assert_eq!(lump(&sandbox, "out.wad", "DSBEEP")[8..], [0x10, 0x21, 0x30, 0x40]);
}

#[test]
fn a_new_sound_is_padded_with_its_edges_and_its_rate_must_fit() {
    let sandbox = extracted();
    let mut wav = sandbox.read("mod/sounds/DSBEEP.wav");
    sandbox.write("new/sounds/dsnew.wav", &wav);
    sandbox.ok("pack new -o new.wad");
    let padded = [&[0x10; 17][..], &[0x20, 0x30], &[0x40; 17]].concat();
    assert_eq!(lump(&sandbox, "new.wad", "DSNEW")[8..], padded);

    wav[24..28].copy_from_slice(&96_000u32.to_le_bytes());
    sandbox.write("new/sounds/dsnew.wav", &wav);
    sandbox.fails("pack new -o new.wad", "dsnew.wav: the sample rate is 96000");
    sandbox.ok("pack new -o new.pk3");
    assert_eq!(lump(&sandbox, "new.pk3", "sounds/dsnew.wav"), wav);
}

#[test]
fn an_edited_texture_keeps_its_layout_and_a_new_patch_joins_pnames() {
    let sandbox = extracted();
    replace(&sandbox, "mod/TEXTURE1.txt", "128", "72");
    assert_eq!(pack(&sandbox), ["TEXTURE1"]);
    assert_eq!(lump(&sandbox, "out.wad", "TEXTURE1").len(), STRIFE_TEXTURE.len());

    replace(&sandbox, "mod/TEXTURE1.txt", "BRICK", "stone");
    assert_eq!(pack(&sandbox), ["TEXTURE1", "PNAMES"]);
    assert_eq!(value(&sandbox, "out.wad PNAMES").to_string(), r#"["BRICK","STONE"]"#);
}

#[test]
fn two_texture_files_share_one_pnames() {
    let sandbox = Sandbox::new();
    sandbox.write("mod/texture1.txt", "ONE 8 8\n* A 0 0\n");
    sandbox.write("mod/texture2.txt", "TWO 8 8\n* B 0 0\n");
    sandbox.ok("pack mod -o out.wad");
    assert_eq!(value(&sandbox, "out.wad PNAMES").to_string(), r#"["A","B"]"#);
    assert_eq!(value(&sandbox, "out.wad TEXTURE2")["textures"][0]["patches"][0]["name"], "B");
}

#[test]
fn textures_named_through_a_base_pack_back_without_it() {
    let sandbox = Sandbox::new();
    sandbox.archive("base.wad", &Wad, &[("PNAMES", PNAMES)]);
    sandbox.archive("in.wad", &Wad, &[("TEXTURE1", STRIFE_TEXTURE)]);
    sandbox.ok("extract in.wad -o mod --base base.wad");
    replace(&sandbox, "mod/TEXTURE1.txt", "BRICK", "brick");
    assert_eq!(pack(&sandbox), [""; 0]);
}

#[test]
fn a_png_lump_passes_through_beside_a_picture_of_its_name() {
    let (sandbox, png) = (Sandbox::new(), rgba_to_png(1, &[[1, 2, 3, 4]]).unwrap());
    sandbox.archive("in.wad", &Wad, &[("TITLEPIC", &png), ("TITLEPIC", SPRITE)]);
    let notes = sandbox.ok("extract in.wad -o mod").stderr;
    assert_eq!(notes.matches("--palette").count(), 1, "{notes}");
    assert_eq!(pack(&sandbox), [""; 0]);
    sandbox.ok("extract in.wad TITLEPIC@1 -o first");
    assert_eq!(sandbox.read("first/graphics/TITLEPIC.png"), png);
    assert_eq!(value(&sandbox, "in.wad TITLEPIC@2")["left"], 5);
}

#[test]
fn a_tall_picture_keeps_its_holes() {
    let (sandbox, mut pixels) = (extracted(), [[0; 4]; 300]);
    (pixels[0], pixels[280]) = ([1, 1, 1, 255], [2, 2, 2, 255]);
    sandbox.write("tall.png", rgba_to_png(1, &pixels).unwrap());
    sandbox.ok("encode tall.png --format picture --palette in.wad -o tall.lmp");
    sandbox.ok("decode tall.lmp --palette in.wad -o again");
    let again = Png::read(&sandbox.read("again/tall.png"), &Limits::default()).unwrap();
    let opaque = again.to_rgba().into_iter().enumerate().filter(|(_, pixel)| pixel[3] > 0);
    assert_eq!(Vec::from_iter(opaque), [(0, pixels[0]), (280, pixels[280])]);
}

#[test]
fn lumps_that_do_not_decode_are_carried_raw() {
    let sandbox = Sandbox::new();
    let lumps = [
        ("DSCUT", &SOUND[..10]),
        ("ENDOOM", b"short"),
        ("TEXTURE1", &STRIFE_TEXTURE[..12]),
        ("TITLEPIC", &SPRITE[..19]),
        ("DSBEEP", SOUND),
    ];
    sandbox.archive("in.wad", &Wad, &lumps);
    let report = sandbox.ok("extract in.wad -o mod").stderr;
    assert_eq!(report.matches("carried raw").count(), 4, "{report}");
    assert!(sandbox.path("mod/sounds/DSBEEP.wav").exists());
    assert_eq!(pack(&sandbox), [""; 0]);
}

fn extracted_freedoom() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "in.wad");
    sandbox.ok("extract in.wad -o mod --maps json");
    sandbox
}

/// Runs another program in the sandbox, and gives what it prints.
fn output(sandbox: &Sandbox, command: &mut Command) -> String {
    let output = command.current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn script(name: &str) -> Command {
    let mut command = Command::new(python());
    command.arg(testdata("media").join(name));
    command
}

#[test]
#[ignore = "needs the Freedoom IWADs"]
fn every_freedoom_lump_that_decodes_is_identical() {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "in.wad");
    let report = sandbox.ok("verify in.wad --json").stdout;
    let count = |result| report.matches(&format!(r#""result":"{result}""#)).count();
    assert!(count("identical") >= 3350, "only {} are identical", count("identical"));
    assert_eq!(count("identical") + count("opaque"), report.lines().count());
}

#[test]
#[ignore = "needs the Freedoom IWADs, DeuTex and omgifol"]
fn freedoom_decodes_as_other_tools_decode_it() {
    let sandbox = extracted_freedoom();
    sandbox.copy(&iwad("freedoom2.wad"), "deutex/doom2.wad");
    let deutex = |arguments: &str| {
        let common = ["-doom2", "deutex", "-dir", "deutex"];
        output(&sandbox, Command::new("deutex").args(common).args(arguments.split(' ')))
    };
    deutex("-xtract in.wad");
    let counts = output(&sandbox, script("compare.py").args(["in.wad", "mod", "deutex"]));
    let counts: Vec<usize> = counts.split_whitespace().map(|it| it.parse().unwrap()).collect();
    assert!(counts[0] > 3000 && counts[1] > 100 && counts[2] > 100, "{counts:?}");

    // Each tool builds the same textures from the other's file.
    let original = lump(&sandbox, "in.wad", "TEXTURE1");
    sandbox.ok("encode deutex/textures/texture1.txt --format texture --base in.wad -o ours.lmp");
    assert!(sandbox.read("ours.lmp") == original);
    sandbox.write("deutex/textures/ours.txt", sandbox.read("mod/TEXTURE1.txt"));
    replace(&sandbox, "deutex/textures/ours.txt", " 128\n", " 127\n");
    sandbox.write("textures.txt", "[texture1]\nOURS\n");
    deutex("-build textures.txt theirs.wad");
    sandbox.ok("encode deutex/textures/ours.txt --format texture --base in.wad -o ours.lmp");
    assert!(lump(&sandbox, "theirs.wad", "TEXTURE1") == sandbox.read("ours.lmp"));
}

#[test]
#[ignore = "needs the Freedoom IWADs and ViZDoom"]
fn an_edited_iwad_changes_where_it_was_edited_and_starts() {
    let sandbox = extracted_freedoom();
    paint(&sandbox, "mod/sprites/PISGA0.png", |pixels| pixels[pixels.len() / 2] = [0, 0, 255, 255]);
    change_sample(&sandbox, "mod/sounds/DSPISTOL.wav");
    replace(&sandbox, "mod/TEXTURE1.txt", "* RW22_1      0", "* RW22_1      8");
    replace(&sandbox, "mod/maps/MAP02/THINGS.json", r#""angle":0"#, r#""angle":45"#);
    assert_eq!(pack(&sandbox), ["THINGS", "TEXTURE1", "DSPISTOL", "PISGA0"]);
    let [old, new] = ["in", "out"].map(|name| value(&sandbox, &format!("{name}.wad PISGA0")));
    assert!(old["left"].is_i64() && old["top"].is_i64());
    assert_eq!([&old["left"], &old["top"]], [&new["left"], &new["top"]]);

    // The pistol is in view, so its one pixel shows that the engine has loaded the edit.
    let screen = |name| output(&sandbox, script("start.py").arg(sandbox.path(name)));
    let (before, after) = (screen("in.wad"), screen("out.wad"));
    assert!(after.contains("screen "), "{after}");
    assert_eq!(before, screen("in.wad"));
    assert_ne!(before, after);
}
