//! Folders as teams keep them: with backups, merges, git and macOS.

use std::{fs, process::Command};

use crate::{
    loading::pieces::{lump, picture, wad},
    support::Sandbox,
};

const CONFLICT: &str = "<<<<<<< HEAD\nBRICK\n=======\nSTONE\n>>>>>>> theirs\n";

fn extracted() -> Sandbox {
    let sandbox = Sandbox::with_samples();
    sandbox.ok("extract s.wad -o s");
    sandbox
}

#[test]
fn backups_sources_and_earlier_outputs_are_left_out_with_a_note() {
    let sandbox = extracted();
    sandbox.ok("pack s -o s/first.wad");
    sandbox.ok("pack s -o s/build/second.pk3");
    let ends = ".png~ .bak .png.orig .XCF .blend1 _BACKUP_4711.png .sync-conflict-1.png";
    for end in ends.split(' ') {
        sandbox.copy(&sandbox.path("s/sprites/LAMPB0.png"), &format!("s/sprites/LAMPA0{end}"));
    }
    sandbox.write("s/maps/MAP01.dbs", "x");
    sandbox.write("s/maps/MAP01.wad.backup1", "x");
    let said = sandbox.ok("pack s -o again.wad").stderr;
    assert!(sandbox.read("again.wad") == sandbox.read("s.wad"));
    for note in ["7 backups", "2 source files", "2 earlier outputs"] {
        assert!(said.contains(&format!("left out {note}")), "{said}");
    }
}

#[test]
fn a_plain_folder_keeps_what_is_embedded_or_asked_for() {
    let sandbox = Sandbox::new();
    for name in ["a.txt", "b.txt", "c.txt", "a.txt.bak", "art.xcf"] {
        sandbox.write(&format!("mod/{name}"), "text");
    }
    sandbox.write("mod/extra.wad", wad([lump("OTHER", "x")]));
    sandbox.ok("pack mod -o mod/first.pk3");
    sandbox.ok("pack mod -o mod/first.wad");
    sandbox.ok("pack mod -o mod.pk3");
    assert_eq!(sandbox.names("mod.pk3"), "a.txt b.txt c.txt extra.wad");
    sandbox.write("mod/.lumpkitignore", "!*.xcf\n!first.wad\n");
    sandbox.ok("pack mod -o mod.pk3");
    assert_eq!(sandbox.names("mod.pk3"), "a.txt art.xcf b.txt c.txt extra.wad first.wad");
    sandbox.write("new.bak", "x");
    sandbox.fails("add mod new.bak", "would be left out");
    sandbox.write("mod/metal_base_256.txt", "named like a side of a merge, but not by git");
    assert!(sandbox.names("mod").contains("metal_base_256.txt"));
}

#[test]
fn two_files_for_one_lump_are_an_error_unless_engines_read_both() {
    let sandbox = extracted();
    sandbox.write("s/sprites/old/LAMPA0.lmp", picture(1));
    sandbox.fails("pack s -o a.wad", "it would be LAMPA0, which lumpkit.toml lists already");
    sandbox.ok("pack s -o a.wad --lossy");
    assert!(sandbox.read("a.wad") == sandbox.read("s.wad"));

    sandbox.write("mod/decorate.one", "// one");
    sandbox.write("mod/decorate.two", "// two");
    sandbox.write("mod/sprites/POSTA0.lmp", picture(1));
    sandbox.ok("pack mod -o b.wad");
    assert_eq!(sandbox.names("b.wad"), "DECORATE DECORATE SS_START POSTA0 SS_END");
    sandbox.write("mod/sprites/new/posta0.lmp", picture(2));
    sandbox.fails("pack mod -o b.wad", "would both be POSTA0");
}

#[test]
fn an_unknown_key_is_an_error_with_its_line() {
    for (old, new, message) in [
        ("left =", "lfet =", "`lfet` is no key of the format `picture`; did you mean `left`?"),
        ("name = \"TERRAIN\", file", "name = \"TERRAIN\", fiel", "did you mean `file`?"),
        ("\"TERRAIN\",", "\"TERRAIN\", layout = { afer = 1 },", "did you mean `after`?"),
    ] {
        let sandbox = extracted();
        sandbox.edit("s/lumpkit.toml", old, new);
        let manifest = String::from_utf8(sandbox.read("s/lumpkit.toml")).unwrap();
        let line = 1 + manifest.lines().position(|line| line.contains(new)).unwrap();
        sandbox.fails("pack s -o a.wad", message);
        sandbox.fails("pack s -o a.wad", &format!("lumpkit.toml: line {line}"));
    }
    let sandbox = extracted();
    sandbox.edit("s/lumpkit.toml", "palette =", "pallete =");
    sandbox.fails("pack s -o a.wad", "did you mean `palette`?");
}

#[test]
fn a_long_manifest_means_the_same_however_it_is_laid_out() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wad", wad((0..600).map(|it| lump(&format!("L{it}"), [0, 1]))));
    sandbox.ok("extract a.wad -o a");
    let manifest = String::from_utf8(sandbox.read("a/lumpkit.toml")).unwrap();
    for text in [
        manifest.replace('\n', "\r\n"),
        manifest.replace(", file", ",\nfile"),
        manifest.replace(",\n]", "]"),
    ] {
        sandbox.write("a/lumpkit.toml", text);
        sandbox.ok("pack a -o b.wad");
        assert!(sandbox.read("a.wad") == sandbox.read("b.wad"));
    }
    sandbox.write("a/lumpkit.toml", manifest.replace("L255.lmp\" },", "L255.lmp\" }"));
    sandbox.fails("pack a -o b.wad", "line 262");
}

#[test]
fn conflict_markers_are_an_error_with_a_place() {
    for file in ["PNAMES.txt", "TERRAIN.txt", "lumpkit.toml", "new.zs", ".lumpkitignore"] {
        let sandbox = extracted();
        sandbox.write(&format!("s/{file}"), format!("\n{CONFLICT}"));
        let message = format!("{file}: line 2, column 1: this is a conflict marker");
        sandbox.fails("pack s -o a.wad", &message);
    }
    let sandbox = Sandbox::with_samples();
    sandbox.write("mod/decorate.txt", CONFLICT);
    sandbox.fails("pack mod -o a.pk3", "conflict marker");
    let found = sandbox.expect(1, "check mod --json").stdout;
    assert!(
        found.contains(r#""code":"conflict-marker""#) && found.contains(r#""line":1"#),
        "{found}"
    );
    sandbox.fails("add s.wad mod/decorate.txt", "conflict marker");
    sandbox.fails("replace s.wad PNAMES mod/decorate.txt", "conflict marker");
    // A lump that has them already must still come back.
    sandbox.ok("add s.wad mod/decorate.txt --raw");
    sandbox.ok("extract s.wad -o s");
    sandbox.ok("pack s -o again.wad");
    assert!(sandbox.read("again.wad") == sandbox.read("s.wad"));
}

#[test]
fn names_that_macos_took_apart_give_the_same_archive() {
    let (joined, apart) = ("caf\u{e9}.txt", "cafe\u{301}.txt");
    let sandbox = Sandbox::new();
    sandbox.write(&format!("mod/{apart}"), "x");
    sandbox.ok("pack mod -o mod.pk3");
    assert_eq!(sandbox.names("mod.pk3"), joined);
    sandbox.ok("extract mod.pk3 -o out");
    fs::rename(sandbox.path("out").join(joined), sandbox.path("out").join(apart)).unwrap();
    sandbox.ok("pack out -o again.pk3");
    assert!(sandbox.read("again.pk3") == sandbox.read("mod.pk3"));
}

#[test]
#[ignore = "needs git"]
fn a_clone_that_converts_line_ends_packs_to_the_same_bytes() {
    let sandbox = extracted();
    for line in ["init -q s", "-C s add .", "-C s commit -qm all", "clone -q s clone"] {
        let settings = ["core.autocrlf=true", "user.name=test", "user.email=test@example.invalid"];
        let mut git = Command::new("git");
        git.args(settings.iter().flat_map(|setting| ["-c", setting])).args(line.split(' '));
        assert!(git.current_dir(sandbox.path(".")).status().unwrap().success());
    }
    sandbox.ok("pack clone -o again.wad");
    assert!(sandbox.read("again.wad") == sandbox.read("s.wad"));
}

#[test]
fn a_folders_own_attributes_stay() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("s/.gitattributes", "*.png filter=lfs\n");
    assert!(sandbox.ok("extract s.wad -o s --force").stderr.contains("`* -text`"));
    assert_eq!(sandbox.read("s/.gitattributes"), b"*.png filter=lfs\n");
}
