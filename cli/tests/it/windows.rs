//! The Windows program, under Wine, does what this one does.
//!
//! `LUMPKIT_EXE` names it, and `.ci/wine` prepares a Wine that can run it.
#![cfg(unix)]

use std::{
    collections::BTreeMap,
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::Path,
    process::Command,
    thread,
    time::Duration,
};

use lumpkit_testkit::testdata;
use walkdir::WalkDir;

use crate::support::{Run, Sandbox};

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    for (from, to) in [
        ("demo.wad", "testdata/demo.wad"),
        ("samples.wad", "s.wad"),
        ("terrain/swamp.txt", "terrain.txt"),
        ("../docs/examples/tour.rhai", "docs/examples/tour.rhai"),
    ] {
        sandbox.copy(&testdata(from), to);
    }
    let lamp = WalkDir::new(testdata("lamp")).into_iter().map(Result::unwrap);
    for file in lamp.filter(|found| found.file_type().is_file()) {
        let inside = file.path().strip_prefix(testdata("lamp")).unwrap();
        sandbox.copy(file.path(), &format!("testdata/lamp/{}", inside.display()));
    }
    sandbox.write("skindef.txt", "[Info]\nName = Lamp\nSprite = LAMP\n[Idle]\nFrames = AB\n");
    sandbox.write("wadinfo.txt", "[lumps]\nREADME\n");
    sandbox.write("lumps/readme.lmp", "hello");
    sandbox
}

fn wine(sandbox: &Sandbox, arguments: &[&str]) -> Run {
    let output = Command::new("wine").args(arguments).current_dir(sandbox.path(".")).output();
    let output = output.expect("wine is installed");
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
    assert!(!stderr.contains(r"\\?\") && !stdout.contains(r"\\?\"), "{stdout}{stderr}");
    Run { status: output.status.code().unwrap(), stdout, stderr }
}

fn on_windows(sandbox: &Sandbox, line: &str) -> Run {
    let program = lumpkit_testkit::windows_program();
    let words = [program.to_str().unwrap()].into_iter().chain(line.split(' '));
    wine(sandbox, &words.collect::<Vec<_>>())
}

/// As Wine spells it, with a drive letter.
fn dos_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', r"\")
}

fn files(sandbox: &Sandbox) -> BTreeMap<String, Vec<u8>> {
    // A replaced file goes when its last handle closes, which Wine does just after the exit.
    thread::sleep(Duration::from_millis(300));
    let root = sandbox.path(".");
    let found = WalkDir::new(&root).into_iter().map(Result::unwrap);
    let read = |file: walkdir::DirEntry| {
        let name = file.path().strip_prefix(&root).unwrap().display().to_string();
        (name, fs::read(file.path()).unwrap())
    };
    found.filter(|found| found.file_type().is_file()).map(read).collect()
}

/// Each pair is a command line for here and for Windows. All must succeed, and leave equal files.
fn assert_alike(lines: &[(&str, &str)]) {
    let (here, there) = (with_samples(), with_samples());
    let before = files(&here);
    for (ours, theirs) in lines {
        let theirs = theirs.replace("%CD%", &dos_path(&there.path("")));
        let (expected, run) = (here.ok(ours), on_windows(&there, &theirs));
        assert_eq!(run.status, 0, "`{theirs}`: {}", run.stderr);
        if *ours == theirs {
            assert_eq!(run.stdout, expected.stdout, "{ours}");
            assert_eq!(run.stderr.replace('\\', "/"), expected.stderr, "{ours}");
        }
    }
    let (ours, theirs) = (files(&here), files(&there));
    assert!(ours != before, "nothing was written");
    assert_eq!(Vec::from_iter(ours.keys()), Vec::from_iter(theirs.keys()));
    for (name, bytes) in &ours {
        assert!(*bytes == theirs[name], "{name} differs");
    }
}

#[test]
#[ignore = "needs Wine"]
fn the_readmes_commands() {
    let readme = fs::read_to_string(testdata("../README.md")).unwrap();
    let lines = readme.lines().filter_map(|line| line.strip_prefix("$ lumpkit "));
    assert_alike(&lines.map(|line| (line, line)).collect::<Vec<_>>());
}

#[test]
#[ignore = "needs Wine"]
fn every_command() {
    let lines = [
        "list s.wad",
        "cat s.wad TERRAIN",
        "show s.wad MAP01/THINGS",
        "extract s.wad -o s",
        "extract s.wad -o s --force",
        "pack s -o s.pk3",
        "verify s.pk3",
        "check demo.wad",
        "diff s.wad s.wad",
        "which MAP01 demo.wad testdata/demo.wad",
        "conflicts demo.wad",
        "refs demo.wad FLAT14",
        "unused s.wad",
        "retexture demo.wad FLAT14 FLAT5",
        "rename s.wad LAMP* GLOW* --refs -o glow.wad",
        "rename testdata/lamp sprites/LAMP* GLOW* --refs",
        "offsets testdata/lamp GLOW* --shift 1,1",
        "stats demo.wad",
        "offsets s.wad LAMP* --auto monster -o centred.wad",
        "convert s.wad sprites/* --to png -o png.wad",
        "trim s.wad --used-by s.wad -o trimmed.wad",
        "repack s.wad --shrink -o small.wad",
        "repack demo.wad -o demo.pk7",
        "add lumps terrain.txt --name more/terrain.txt",
        "rename lumps terrain Terrain",
        "replace lumps terrain skindef.txt --raw",
        "encode s/sprites/LAMPA0.png --format picture --palette s.wad -o LAMPA0.lmp",
        "decode LAMPA0.lmp -o art --palette s.wad",
        "add demo.wad terrain.txt",
        "add s.pk3 skindef.txt --name skins/lamp.txt",
        "replace demo.wad TERRAIN s/TERRAIN.txt",
        "rename demo.wad TERRAIN VTERRAIN",
        "move demo.wad VTERRAIN --before MAP01",
        "set demo.wad MAP01/THINGS 0/angle 180",
        "unset demo.wad MAP01/THINGS 7",
        "remove demo.wad VTERR*",
        "repack demo.wad -o demo.wad --compact",
        "repack s.pk3 --level 9",
        "merge demo.wad testdata/demo.wad -o demo.wad",
        "things convert demo.wad",
        "things set demo.wad --map MAP01 --type 3001 --on pain --special 11 --args 1,16",
        "things clear demo.wad --map MAP01 --index 0",
        "things list demo.wad --json",
        "things bake demo.wad -o play.wad",
        "terrain resolve terrain.txt",
        "terrain export terrain.txt --engine gzdoom --lossy -o gzdoom.txt",
        "skin convert skindef.txt --lossy -o s_skin.txt",
        "skin preview skindef.txt --base s.wad -o idle.png",
        "fastspr resolve s.wad 0 --select GEMS",
        "fastspr sheet s.wad --select GEMS -o sheet.png",
        "fastspr animate s.wad --select GEMS --sprite 0 -o walk.png",
        "fastspr to-doom s.wad --select GEMS --sprite 0 --name GEMS -o gems.wad",
        "fastspr from-doom s.wad LAMP -o Lamp",
        "build wadinfo.txt -o built.wad",
        "draw s.wad --map MAP03 -o map.svg",
        "gallery s.wad -o site",
        "run docs/examples/tour.rhai testdata/demo.wad testdata/demo.wad",
        "formats",
        "completions powershell",
        "man",
    ];
    let help = Sandbox::new().ok("--help").stdout;
    let is_run = |name: &&str| lines.iter().any(|line| line.split(' ').next() == Some(name));
    let (run, not_run): (Vec<_>, Vec<_>) = crate::docs::commands_in(&help).partition(is_run);
    assert!(run.len() > 30 && not_run.is_empty(), "{not_run:?}");
    assert_alike(&lines.map(|line| (line, line)));
}

#[test]
#[ignore = "needs Wine"]
fn backslashes_drive_letters_and_wildcards() {
    assert_alike(&[
        ("extract s.wad -o out/s", r"extract %CD%s.wad -o .\out\s\"),
        ("pack out/s -o out/s/s.pk3", r"pack OUT\S -o %CD%out\s\s.pk3"),
        ("pack out/s -o out/s/s.pk3", r"pack out\s -o out\S\S.PK3"),
        ("merge demo.wad testdata/demo.wad -o both.wad", r"merge d*.WAD t*\????.wad -o both.wad"),
        (
            "add both.wad out/s/sounds/DSCHIME.wav out/s/sprites/LAMPA0.png out/s/sprites/LAMPB0.png --base s.wad",
            r"add bo*.wad out\s\sounds\*.wav %CD%out\s\sprites\* --base s.w?d",
        ),
        // Files match these selectors too.
        ("remove both.wad d* l*", "remove both.wad d* l*"),
    ]);
    let sandbox = with_samples();
    let run = on_windows(&sandbox, "verify *.wad");
    assert!(
        run.stdout.starts_with("demo.wad: ") && run.stdout.contains("\ns.wad: "),
        "{}",
        run.stderr
    );
    for (line, message) in
        [("check *.pk3", "no file matches *.pk3"), ("cat *.wad @0", "2 files match")]
    {
        let run = on_windows(&sandbox, line);
        assert!(run.status == 2 && run.stderr.contains(message), "{line}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_target_that_cannot_be_replaced_stays_as_it_was() {
    let sandbox = with_samples();
    sandbox.ok("things convert demo.wad -o source.wad");
    sandbox.ok("extract demo.wad -o out");
    sandbox.write("out/lumpkit.toml", "mine");
    sandbox.write("out/MAPINFO.txt", "mine");
    fs::set_permissions(sandbox.path("s.wad"), Permissions::from_mode(0o444)).unwrap();
    let before = files(&sandbox);

    let run = on_windows(&sandbox, "remove s.wad PLAYPAL");
    assert_eq!((run.status, &*run.stderr), (2, "error: s.wad: the file is read-only\n"));
    let run = on_windows(&sandbox, r"things bake source.wad -o .\SOURCE.WAD");
    assert!(run.status == 2 && run.stderr.contains("baking drops"), "{}", run.stderr);

    // The shell holds a file that it redirects from, as an engine holds what it has loaded.
    let program = dos_path(&lumpkit_testkit::windows_program());
    for (line, held) in [
        ("remove demo.wad MAPINFO", "demo.wad"),
        ("extract demo.wad -o out --force", r"out\maps\MAP01.wad"),
    ] {
        let run = wine(&sandbox, &["cmd", "/c", &format!("{program} {line} < {held}")]);
        let message = format!("{held}: another program has the file open");
        assert!(run.status == 2 && run.stderr.contains(&message), "{line}: {}", run.stderr);
    }
    assert!(files(&sandbox) == before);
}

#[test]
#[ignore = "needs Wine"]
fn commands_that_write_one_archive_take_turns() {
    let program = || {
        let mut wine = Command::new("wine");
        wine.arg(lumpkit_testkit::windows_program());
        wine
    };
    crate::turns::assert_no_edit_is_lost(program, 3);
}
