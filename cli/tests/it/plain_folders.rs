//! A folder with no manifest is an archive, and edits land in its files.

use std::{collections::BTreeMap, fs, time::SystemTime};

use walkdir::WalkDir;

use crate::support::Sandbox;

fn with_mod() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.write("mod/maps/MAP01.wad", sandbox.read("demo.wad"));
    sandbox.write("mod/Sounds/DSSAW.lmp", "saw");
    sandbox.write("mod/decorate.txt", "// actors");
    sandbox.write("mod/art/saw.xcf", "layers");
    sandbox.write("mod/.git/HEAD", "main");
    sandbox.write("mod/.lumpkitignore", "\u{feff}# sources\r\n\r\nART/\r\n*.bak\r\n");
    sandbox.write("new.lmp", "new");
    sandbox
}

/// Each file's content and time.
fn files(sandbox: &Sandbox) -> BTreeMap<String, (Vec<u8>, SystemTime)> {
    let root = sandbox.path("mod");
    let found = WalkDir::new(&root).into_iter().map(Result::unwrap);
    let describe = |file: walkdir::DirEntry| {
        let name =
            file.path().strip_prefix(&root).unwrap().display().to_string().replace('\\', "/");
        (name, (fs::read(file.path()).unwrap(), file.metadata().unwrap().modified().unwrap()))
    };
    found.filter(|found| found.file_type().is_file()).map(describe).collect()
}

/// The files that a command changed, made or removed.
fn touched(sandbox: &Sandbox, status: i32, line: &str) -> String {
    let before = files(sandbox);
    sandbox.expect(status, line);
    let after = files(sandbox);
    let names = before.keys().chain(after.keys().filter(|name| !before.contains_key(*name)));
    names.filter(|&name| before.get(name) != after.get(name)).cloned().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_reading_command_takes_a_folder() {
    let sandbox = with_mod();
    assert_eq!(sandbox.names("mod"), "decorate.txt maps/MAP01.wad Sounds/DSSAW.lmp");
    assert_eq!(sandbox.ok("cat mod DSSAW").stdout, "saw");
    for line in [
        "list mod",
        "show mod MAP01/THINGS",
        "check mod",
        "verify mod",
        "extract mod -o out",
        "pack out -o again.pk3",
        "repack mod -o mod.pk3",
        "diff mod mod.pk3",
        "diff mod again.pk3 --loaded",
        "merge mod demo.wad -o both.pk3",
        "things list mod",
        "draw mod --map MAP01 -o a.svg",
        "gallery mod -o site",
        "which MAP01 demo.wad --base mod",
    ] {
        assert_eq!(touched(&sandbox, 0, line), "", "{line}");
    }
}

#[test]
fn an_edit_touches_only_its_own_files() {
    let sandbox = with_mod();
    sandbox.write(
        "job.rhai",
        r#"let m = open("mod"); m.add_data("a.txt", "a"); m.remove("decorate"); m.save();"#,
    );
    for (line, expected) in [
        ("remove mod DSSAW --dry-run", ""),
        ("replace mod DSSAW new.lmp", "Sounds/DSSAW.lmp"),
        ("add mod new.lmp --namespace sounds", "Sounds/new.lmp"),
        ("rename mod DSSAW dssaw", "Sounds/DSSAW.lmp Sounds/dssaw.lmp"),
        ("remove mod new", "Sounds/new.lmp"),
        ("set mod MAP01/THINGS 0/angle 180", "maps/MAP01.wad"),
        ("things convert mod", "maps/MAP01.wad"),
        ("things convert mod", ""),
        ("run job.rhai", "decorate.txt a.txt"),
    ] {
        assert_eq!(touched(&sandbox, 0, line), expected, "{line}");
    }
    assert_eq!(sandbox.read("mod/Sounds/dssaw.lmp"), b"new");
    sandbox.ok("show mod MAP01/SPECIALS");
}

#[test]
fn an_edit_that_fails_changes_nothing() {
    let sandbox = with_mod();
    // The second file's folder is a file, which is found out only after the first has moved.
    let script = r#"let m = open("mod"); m.replace_data("DSSAW", "x"); m.add_data("decorate.txt/a.txt", "a"); m.save();"#;
    sandbox.write("job.rhai", script);
    sandbox.ok("things convert mod");
    for line in [
        "run job.rhai",
        "add mod new.lmp --name art/saw.xcf",
        "add mod new.lmp --name .git/hooks/a.txt",
        "rename mod DSSAW a:b",
        "move mod DSSAW --before decorate",
        "things bake mod -o mod",
    ] {
        assert_eq!(touched(&sandbox, 2, line), "", "{line}");
    }
}

#[test]
fn files_are_left_out_by_pattern_unless_a_manifest_lists_them() {
    let sandbox = with_mod();
    sandbox.write("mod/decorate.bak", "// old");
    sandbox.ok("pack mod -o mod.pk3 --exclude *.wad --exclude /sounds");
    assert_eq!(sandbox.names("mod.pk3"), "decorate.txt");

    sandbox.copy(&lumpkit_testkit::testdata("samples.wad"), "samples.wad");
    sandbox.ok("extract samples.wad -o out");
    sandbox.write("out/.lumpkitignore", "*\n");
    sandbox.write("out/NOTES.txt", "mine");
    sandbox.ok("pack out -o again.wad --exclude sprites/");
    assert!(sandbox.read("again.wad") == sandbox.read("samples.wad"));

    sandbox.write("mod/.lumpkitignore", "fine\n[z-a]\n");
    sandbox.fails("list mod", ".lumpkitignore: line 2");
}

#[test]
fn no_edit_makes_a_file_that_the_archive_would_leave_out() {
    let sandbox = with_mod();
    for name in ["art/new.lmp", "old.BAK", "Thumbs.db", "lumpkit.toml", "decorate.txt/x"] {
        for dry_run in ["", " --dry-run"] {
            assert_eq!(
                touched(&sandbox, 2, &format!("add mod new.lmp --name {name}{dry_run}")),
                ""
            );
        }
    }
}

#[test]
#[cfg(unix)]
fn nothing_is_removed_or_replaced_through_a_link() {
    let sandbox = with_mod();
    std::os::unix::fs::symlink("Sounds", sandbox.path("mod/music")).unwrap();
    std::os::unix::fs::symlink("decorate.txt", sandbox.path("mod/other.txt")).unwrap();
    assert_eq!(touched(&sandbox, 2, "remove mod music/DSSAW.lmp"), "");
    assert_eq!(touched(&sandbox, 2, "replace mod other.txt new.lmp"), "");
}

#[test]
fn an_output_in_the_folder_is_not_packed_into_itself() {
    let sandbox = with_mod();
    for command in ["repack mod", "merge mod demo.wad"] {
        sandbox.ok(&format!("{command} -o mod/release.pk3"));
        sandbox.ok(&format!("{command} -o mod/release.pk3"));
        assert!(!sandbox.names("mod/release.pk3").contains("release"));
    }
}

#[test]
fn a_script_sees_what_it_has_written_in_a_folder() {
    let sandbox = with_mod();
    let script = r#"
        let it = open("mod");
        it.replace_data("decorate.txt", "// new");
        it.remove("DSSAW");
        it.save();
        write_text("mod/version.txt", "1.2");
        print(`${read_text("mod/decorate.txt")} ${exists("mod/Sounds/DSSAW.lmp")} ${files("mod")}`);
        pack("mod", "release.pk3").save();
    "#;
    sandbox.write("build.rhai", script);
    let printed = sandbox.ok("run build.rhai").stdout;
    assert_eq!(printed, "// new false [\"mod/decorate.txt\", \"mod/version.txt\"]\n");
    assert_eq!(sandbox.names("release.pk3"), "decorate.txt maps/MAP01.wad version.txt");
    sandbox.ok("diff mod release.pk3");

    let twice = r#"let it = open("mod"); it.remove("version.txt"); it.save();
        write_text("mod/other.txt", ""); write_text("mod/version.txt", "2");"#;
    sandbox.write("twice.rhai", twice);
    assert_eq!(touched(&sandbox, 2, "run twice.rhai"), "");
}
