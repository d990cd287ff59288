//! Archives come back from a folder, and from the other container, as they went in.

use std::{fs, path::Path};

use lumpkit_pk3::Pk3;
use lumpkit_testkit::{corpus, files_in, iwads, testdata};
use lumpkit_wad::Wad;

use crate::support::Sandbox;

const STYLES: [&str; 3] = ["--raw", "--maps wad", "--maps json"];

fn assert_wad_comes_back(source: &Path) {
    let original = fs::read(source).unwrap();
    for style in STYLES {
        let sandbox = Sandbox::new();
        sandbox.write("in.wad", &original);
        sandbox.ok(&format!("extract in.wad -o folder {style}"));
        fs::remove_file(sandbox.path("in.wad")).unwrap();
        let said = sandbox.ok("pack folder -o out.wad").stderr;
        assert!(!said.contains("note:"), "nothing was edited in {}: {said}", source.display());
        assert!(sandbox.read("out.wad") == original, "{} {style}", source.display());
    }
    let sandbox = Sandbox::new();
    sandbox.write("in.wad", &original);
    sandbox.ok("repack in.wad -o between.pk3 --level 1");
    sandbox.ok("repack between.pk3 -o out.wad");
    assert!(sandbox.read("out.wad") == original, "{} by way of a PK3", source.display());
}

fn assert_pk3_comes_back(source: &Path) {
    for style in STYLES {
        let sandbox = Sandbox::new();
        sandbox.copy(source, "in.pk3");
        sandbox.ok(&format!("extract in.pk3 -o folder {style}"));
        sandbox.ok("pack folder -o out.pk3");
        let lumps = sandbox.lumps("in.pk3");
        assert!(!lumps.is_empty(), "{} has no entries", source.display());
        assert!(sandbox.lumps("out.pk3") == lumps, "{} {style}", source.display());
    }
}

#[test]
fn the_demo_comes_back() {
    assert_wad_comes_back(&testdata("demo.wad"));
}

#[test]
fn odd_names_and_short_lumps_come_back() {
    let sandbox = Sandbox::new();
    let names = [
        "\\FLAT**",
        "..",
        "a/../b",
        "CON",
        "dup",
        "DUP",
        "DUP",
        "",
        "A.B",
        "\n\u{1b}[2J",
        "lumpkit",
        "é",
    ];
    let mut lumps: Vec<(&str, &[u8])> = names.iter().map(|name| (*name, name.as_bytes())).collect();
    lumps.extend([
        ("COMPLVL", &b"MBF21"[..]),
        ("DSDAPREF", b""),
        ("S_START", b"data"),
        ("VILE\\1", b"?"),
    ]);
    sandbox.archive("odd.wad", &Wad, &lumps);
    assert_wad_comes_back(&sandbox.path("odd.wad"));

    sandbox.ok("extract odd.wad -o folder --raw");
    assert_eq!(sandbox.read("folder/DSDAPREF.lmp"), b"");
    assert_eq!(sandbox.read("folder/sprites/VILE^1.lmp"), b"?");
}

#[test]
fn no_path_leads_out_of_the_folder_and_each_comes_back() {
    let sandbox = Sandbox::new();
    let long = format!("{}x", "deep/".repeat(2000));
    let paths = [
        "../escape",
        "/root",
        "C:\\drive",
        "a/../../b",
        "a",
        "a/",
        "A/b",
        "a.txt",
        "a.txt",
        ".git/config",
        ".lumpkit/x",
        "lumpkit.toml",
        "./",
        "trailing. ",
        &long,
        &"n".repeat(300),
    ];
    let lumps: Vec<_> = paths.iter().map(|path| (*path, path.as_bytes())).collect();
    sandbox.archive("inner/odd.pk3", &Pk3, &lumps);
    assert_pk3_comes_back(&sandbox.path("inner/odd.pk3"));

    sandbox.ok("extract inner/odd.pk3 -o inner/folder");
    assert_eq!(fs::read_dir(sandbox.path("inner")).unwrap().count(), 2);
    assert!(!sandbox.path("inner/folder/.git").exists());
}

#[test]
#[ignore = "needs the Freedoom IWADs"]
fn the_iwads_come_back() {
    iwads().iter().for_each(|iwad| assert_wad_comes_back(iwad));
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_comes_back() {
    files_in(&corpus("wads")).iter().for_each(|wad| assert_wad_comes_back(wad));
    files_in(&corpus("pk3")).iter().for_each(|pk3| assert_pk3_comes_back(pk3));
}
