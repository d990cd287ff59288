//! What `pack` makes of folders that people have changed, and of PK3s that others made.

use std::fs;

use lumpkit_pk3::Pk3;

use crate::support::Sandbox;

fn extracted() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "", "ONE S_START TROOA0 S_END TWO");
    sandbox.ok("extract a.wad -o a --raw");
    sandbox
}

#[test]
fn added_files_are_picked_up_and_litter_is_not() {
    let sandbox = extracted();
    for path in
        ["a/sprites/boss/vile^1.lmp", "a/a.b.txt", "a/.DS_Store", "a/Thumbs.db", "a/.git/HEAD"]
    {
        sandbox.write(path, "x");
    }
    for _ in 0..2 {
        assert!(sandbox.ok("pack a -o a/out.wad").stderr.contains("left out 2 hidden files"));
        assert_eq!(sandbox.names("a/out.wad"), "ONE S_START TROOA0 VILE\\1 S_END TWO A.B");
    }
}

#[test]
fn every_missing_file_is_named() {
    let sandbox = extracted();
    fs::remove_file(sandbox.path("a/ONE.txt")).unwrap();
    fs::remove_file(sandbox.path("a/TWO.txt")).unwrap();
    sandbox.fails("pack a -o out.wad", "missing: ONE.txt, TWO.txt");
    assert!(!sandbox.path("out.wad").exists());
}

#[test]
fn a_manifest_as_people_save_it_gives_the_same_archive() {
    let sandbox = extracted();
    let manifest = String::from_utf8(sandbox.read("a/lumpkit.toml")).unwrap();
    assert!(manifest.contains("sprites/TROOA0"), "{manifest}");
    let saved =
        manifest.replace('\n', "\r\n\r\n").replace("sprites/TROOA0", ".\\\\Sprites\\\\trooa0");
    sandbox.write("a/lumpkit.toml", format!("\u{feff}{saved}"));
    sandbox.ok("pack a -o out.wad");
    assert_eq!(sandbox.read("out.wad"), sandbox.read("a.wad"));
}

#[test]
fn a_wrong_manifest_gets_its_line_and_reaches_nothing_outside() {
    let sandbox = extracted();
    let manifest = String::from_utf8(sandbox.read("a/lumpkit.toml")).unwrap();
    for (old, new, message) in [
        ("file = \"ONE", "flie = \"ONE", "line 6, column 3: `flie` is no key"),
        ("ONE.txt", "../a.wad", "missing: ../a.wad"),
        ("version = 1", "version = 2\nnews = 1", "upgrade lumpkit"),
        ("lumps = [", "lumps = [[", "lumpkit.toml: line"),
    ] {
        sandbox.write("a/lumpkit.toml", manifest.replace(old, new));
        sandbox.fails("pack a -o out.wad", message);
    }
}

#[test]
fn a_folder_with_no_manifest_goes_by_pk3_convention() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("mod/maps/e1m1.wad", sandbox.read("demo.wad"));
    for path in ["mod/flats/floor.lmp", "mod/decorate.txt", "mod/sounds/dsa.lmp"] {
        sandbox.write(path, "x");
    }
    sandbox.ok("pack mod -o mod.pk3");
    assert_eq!(
        sandbox.names("mod.pk3"),
        "decorate.txt flats/floor.lmp maps/e1m1.wad sounds/dsa.lmp"
    );
    sandbox.fails("pack mod -o mod.wad", "MAPINFO: engines read only the map of this file");
    sandbox.ok("pack mod -o mod.wad --lossy");
    let names = sandbox.names("mod.wad");
    assert!(
        names.starts_with("DECORATE E1M1 THINGS ") && names.ends_with(" DSA FF_START FLOOR F_END"),
        "{names}"
    );
}

#[test]
fn a_selection_packs_with_its_markers() {
    let sandbox = extracted();
    sandbox.ok("extract a.wad sprites/troo* two -o part --raw");
    sandbox.ok("pack part -o part.wad");
    assert_eq!(sandbox.names("part.wad"), "S_START TROOA0 S_END TWO");
}

#[test]
fn extract_refuses_a_folder_that_is_not_empty() {
    let sandbox = extracted();
    sandbox.write("a/ONE.txt", "edited");
    sandbox.write("a/mine.txt", "mine");
    sandbox.fails("extract a.wad -o a --raw", "--force");
    assert_eq!(sandbox.read("a/ONE.txt"), b"edited");
    assert!(sandbox.ok("extract a.wad -o a --raw --force").stderr.contains("such as mine.txt"));
    assert_eq!(
        (sandbox.read("a/ONE.txt"), sandbox.read("a/mine.txt")),
        (b"ONE".into(), b"mine".into())
    );
}

#[test]
fn what_a_wad_cannot_hold_is_listed_before_anything_is_written() {
    let sandbox = Sandbox::new();
    let paths = [
        "models/imp.md3",
        "textures/longerthaneight.png",
        "filter/doom.id/sndinfo.txt",
        "maps/readme.txt",
        "sprites/a/trooa0.lmp",
    ];
    sandbox.archive("mod.pk3", &Pk3, &paths.map(|path| (path, &b"x"[..])));
    let refusal = sandbox.expect(2, "repack mod.pk3 -o mod.wad").stderr;
    assert!(paths[..4].iter().all(|path| refusal.contains(path)), "{refusal}");
    assert!(!sandbox.path("mod.wad").exists());
    sandbox.ok("repack mod.pk3 -o mod.wad --lossy");
    assert_eq!(sandbox.names("mod.wad"), "SS_START TROOA0 SS_END TX_START LONGERTH TX_END");
}

#[test]
fn duplicates_keep_their_effect_in_a_pk3_and_edits_there_go_back() {
    let sandbox = Sandbox::new();
    let lumps: [(&str, &[u8]); 5] = [
        ("DECORATE", b"//1"),
        ("BLOB", &[0, 1]),
        ("DECORATE", b"//2"),
        ("BLOB", &[0, 2]),
        ("GONE", &[0]),
    ];
    sandbox.archive("a.wad", &lumpkit_wad::Wad, &lumps);
    sandbox.ok("repack a.wad -o a.pk3");
    let expected = "DECORATE.txt1 .lumpkit/hidden/BLOB.lmp DECORATE.txt2 BLOB.lmp GONE.lmp .lumpkit/lumpkit.toml";
    assert_eq!(sandbox.names("a.pk3"), expected);
    sandbox.ok("rename a.pk3 GONE NEW");
    sandbox.ok("repack a.pk3 -o b.wad");
    assert_eq!(sandbox.names("b.wad"), "DECORATE BLOB DECORATE BLOB NEW");
}

#[test]
fn the_same_input_gives_the_same_bytes_whatever_the_threads_and_times() {
    let sandbox = Sandbox::with_demo();
    let mut outputs = Vec::new();
    for threads in [1, 5] {
        sandbox.ok(&format!("extract demo.wad -o f{threads} --maps json --threads {threads}"));
        for number in 0..20 {
            let path =
                format!("f{threads}/n{}.txt", if threads == 1 { number } else { 19 - number });
            sandbox.write(&path, "text ".repeat(99));
            let time =
                std::time::UNIX_EPOCH + std::time::Duration::from_secs(threads * 400_000_000);
            fs::File::options()
                .write(true)
                .open(sandbox.path(&path))
                .unwrap()
                .set_modified(time)
                .unwrap();
        }
        sandbox.ok(&format!("pack f{threads} -o a.pk3 --threads {threads}"));
        sandbox.ok(&format!("merge a.pk3 demo.wad -o b.wad --threads {threads}"));
        outputs.push([
            sandbox.read(&format!("f{threads}/lumpkit.toml")),
            sandbox.read("a.pk3"),
            sandbox.read("b.wad"),
        ]);
    }
    assert!(outputs[0] == outputs[1]);
}
