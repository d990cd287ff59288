//! Archives as people really have them.

use std::process::Command;

use lumpkit_testkit::testdata;

use super::pieces::*;
use crate::support::Sandbox;

#[test]
fn one_top_folder_is_the_root() {
    let zip = pk3([
        lump("mod-main/decorate.txt", LAMP),
        lump("mod-main/sprites/COLUA0.lmp", picture(176)),
        lump("__MACOSX/mod-main/._decorate.txt", [0; 40]),
    ]);
    let sandbox = sandbox_with(&[("mod.zip", &zip), ("sndinfo.txt", b"// none")]);
    sandbox.ok("repack mod.zip -o mod.wad");
    assert_eq!(sandbox.names("mod.wad"), "DECORATE SS_START COLUA0 SS_END");
    sandbox.ok("add mod.zip sndinfo.txt");
    sandbox.ok("rename mod.zip sprites/COLUA0.lmp sprites/lamp/COLUA0.lmp");
    assert_eq!(
        sandbox.names("mod.zip"),
        "mod-main/decorate.txt mod-main/sprites/lamp/COLUA0.lmp __MACOSX/mod-main/._decorate.txt mod-main/sndinfo.txt"
    );
}

#[test]
fn backslashes_are_slashes() {
    let zip = pk3([
        lump(r"sprites\TROOA0.lmp", picture(1)),
        lump(r"maps\MAP02.wad", wad(room("MAP02", "-", &[]))),
    ]);
    let sandbox = sandbox_with(&[("a.pk3", &zip)]);
    let listed = sandbox.ok("list a.pk3").stdout;
    assert!(listed.contains("picture  sprites") && listed.contains("wad      maps"), "{listed}");
    sandbox.ok("show a.pk3 maps/MAP02.wad/THINGS");
    sandbox.ok("repack a.pk3 -o a.wad");
    assert!(sandbox.names("a.wad").ends_with("BLOCKMAP SS_START TROOA0 SS_END"));
    sandbox.ok("extract a.pk3 -o out --raw");
    assert_eq!(sandbox.read("out/sprites/TROOA0.lmp"), picture(1));
}

#[test]
fn a_wad_in_a_zip_is_loaded_and_comes_out_whole() {
    let level = wad(room("MAP07", "-", &[]));
    let beside = pk3([lump("level.txt", "Title: Level"), lump("level.wad", &level)]);
    let in_own_folder =
        pk3([lump("Level/level.txt", "Title: Level"), lump("Level/level.wad", &level)]);
    let sandbox = sandbox_with(&[("beside.zip", &beside), ("level.zip", &in_own_folder)]);
    assert_eq!(
        sandbox.ok("which MAP07 beside.zip").stdout,
        "taken  map  beside.zip/level.wad  MAP07\n"
    );
    sandbox.ok("repack beside.zip -o out.wad");
    assert!(sandbox.names("out.wad").starts_with("LEVEL MAP07 THINGS"));

    // Engines load this one only because the zip has its folder's name.
    sandbox.ok("repack level.zip -o other.pk3");
    sandbox.ok("which MAP07 other.pk3");
}

#[test]
fn a_big_endian_wad_keeps_its_byte_order() {
    let header =
        |count: u32, at: u32| [&b"IWAD"[..], &count.to_be_bytes(), &at.to_be_bytes()].concat();
    let entry =
        |at: u32, name: &[u8; 8]| [&at.to_be_bytes()[..], &4_u32.to_be_bytes(), name].concat();
    let file = [
        header(2, 20),
        b"11112222".into(),
        entry(12, b"ONE\0\0\0\0\0"),
        entry(16, b"TWO\0\0\0\0\0"),
    ]
    .concat();
    let sandbox = sandbox_with(&[("a.wad", &file)]);
    sandbox.ok("extract a.wad -o out");
    sandbox.ok("pack out -o b.wad");
    assert_eq!(sandbox.read("b.wad"), file);
    sandbox.ok("remove a.wad ONE");
    assert_eq!(
        sandbox.read("a.wad"),
        [header(1, 16), b"2222".into(), entry(12, b"TWO\0\0\0\0\0")].concat()
    );
}

#[test]
fn a_pk7_is_an_archive_like_any_other() {
    let sandbox = Sandbox::with_demo();
    sandbox.ok("repack demo.wad -o demo.pk7");
    sandbox.ok("things convert demo.pk7 -o source.pk7");
    sandbox.ok("repack demo.pk7 -o back.wad");
    assert!(sandbox.read("back.wad") == sandbox.read("demo.wad"));

    let odd = pk3([lump("empty", ""), lump("a/", ""), lump("a/b", "text"), lump("last", "")]);
    sandbox.write("odd.pk3", odd);
    sandbox.ok("repack odd.pk3 -o odd.pk7");
    assert_eq!(sandbox.lumps("odd.pk7"), sandbox.lumps("odd.pk3"));

    sandbox.fails("list demo.pk7 --max-lumps 2", "--max-lumps");
    sandbox.fails("list demo.pk7 --max-size 1K", "--max-size");
    let mut damaged = sandbox.read("demo.pk7");
    damaged[100] ^= 1;
    sandbox.write("damaged.pk7", damaged);
    sandbox.fails("cat damaged.pk7 MAPINFO", "damaged");
}

#[test]
fn a_pk7_of_any_size_is_read_back() {
    let (sandbox, mut rng) = (Sandbox::new(), fastrand::Rng::with_seed(7));
    for len in [1, 4095, 4097, 6145, 8193, 12_000, 20_000, 70_000] {
        let noise: Vec<_> = (0..len).map(|_| rng.u8(..)).collect();
        // The last file repeats the first, from as far away as can be.
        let start = &noise[..len.min(64)];
        sandbox.write("a.pk3", pk3([lump("noise", &*noise), lump("start", start)]));
        sandbox.ok("repack a.pk3 -o a.pk7");
        assert_eq!(sandbox.lumps("a.pk7"), sandbox.lumps("a.pk3"), "{len}");
    }
}

#[test]
#[ignore = "needs 7z"]
fn seven_zip_and_lumpkit_read_each_others_archives() {
    let sandbox = Sandbox::new();
    sandbox.copy(&testdata("samples.wad"), "s.wad");
    sandbox.ok("extract s.wad -o mod --raw");
    for file in ["mod/lumpkit.toml", "mod/.gitattributes"] {
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    let seven_zip = |folder: &str, line: &str| {
        let output = Command::new("7z")
            .args(line.split(' '))
            .current_dir(sandbox.path(folder))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    for (name, options) in [
        ("solid.pk7", "-t7z"),
        ("apart.pk7", "-t7z -ms=off -m0=lzma"),
        ("ppmd.pk7", "-t7z -m0=ppmd"),
        ("deflate64.pk3", "-tzip -mm=Deflate64"),
        ("ppmd.pk3", "-tzip -mm=PPMd"),
    ] {
        seven_zip("mod", &format!("a {options} ../{name} ."));
        assert_eq!(sandbox.ok(&format!("diff mod {name}")).stdout, "");
    }
    sandbox.ok("pack mod -o ours.pk7");
    seven_zip(".", "x -oagain ours.pk7");
    sandbox.ok("diff mod again");
    assert!(sandbox.lumps("again").len() > 50);
}

#[test]
fn a_wad_and_its_text_file_are_no_rivals() {
    let sandbox = Sandbox::with_demo();
    let files = [lump("cool.wad", sandbox.read("demo.wad")), lump("cool.txt", "by me")];
    sandbox.write("cool.zip", pk3(files.clone()));
    assert!(!sandbox.ok("check cool.zip").stdout.contains("hides"));
    assert!(sandbox.expect(1, "cat cool.zip MAPINFO").stderr.contains("`cool.wad/MAPINFO`?"));
    sandbox.write("mac.zip", pk3(files.into_iter().chain([lump("__MACOSX/._cool.txt", [0; 9])])));
    assert_eq!(sandbox.ok("diff cool.zip mac.zip").stdout, "");
}
