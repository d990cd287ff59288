//! WadMerge's scripts. The lumps that are expected are those that WadMerge 1.12 gives, but
//! for two commands that it refuses: MERGEMAP as its manual has it, and a new name in lower case.

use std::process::Command;

use super::parts::{flats, map, tables};
use crate::{
    check::fixtures::png,
    loading::pieces::{lump, picture},
    support::{BINARY, Sandbox},
};

fn with_sources() -> Sandbox {
    let sandbox = Sandbox::new();
    let notes = vec![lump("NOTE", "first"), lump("NOTE", "second")];
    sandbox.write_wad("src/in.wad", [map("MAP01", "STARTAN2", "GOO1"), notes, flats("GOO2", 2)]);
    for file in ["src/dir/b.txt", "src/dir/Z long name.txt", "src/dir/sub/vile^1.lmp"] {
        sandbox.write(file, file);
    }
    sandbox.write_wad("src/dir/sub/a.WAD", [vec![lump("INNER", "inner")]]);
    sandbox.write("src/walls/brick.lmp", picture(4));
    sandbox.write("src/walls/more/glass.png", png(None));
    sandbox.write("src/texture1.txt", "; Ours\nARCH 64 128\n* BRICK 0 0\n");
    sandbox.write("src/anim.dat", "[FLATS]\n8 GOO2 GOO1\n[SWITCHES]\n1 ARCH BRICK\n");
    sandbox
}

/// The names in `out.wad` after these commands, with those of a map's lumps left out.
fn names_after(commands: &str) -> String {
    let sandbox = with_sources();
    sandbox
        .write("s.txt", format!("create out\nload in src/in.wad\n{commands}\nfinish out out.wad"));
    sandbox.ok("build s.txt");
    let map = " THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP";
    sandbox.names("out.wad").replace(map, "+")
}

#[test]
fn each_command_gives_its_lumps() {
    let whole = "MAP01+ NOTE NOTE FF_START GOO2 F_END";
    for (commands, names) in [
        ("merge out in", whole),
        ("mergewad out src\\in.wad # all of it", whole),
        ("marker out \"a b~\"\nvalid OUT\nmarker out \"\\x41$$$9\"", "A B- A$$9"),
        ("marker out x\nclear out\ndiscard in\ncreatebuffer in 9 0 iwad\nmerge out in", ""),
        ("mergefile out src/dir/b.txt\nmergefile out src/dir/b.txt other", "B OTHER"),
        ("mergemapfile out MAP05 src/in.wad MAP01\nmergemap out MAP01 in", "MAP05+ MAP01+"),
        ("mergemap out MAP01 in MAP02\nmergemap out MAP03 in MAP01", "MAP02+ MAP03+"),
        ("mergeentry out NOTE in\nmergeentryfile out new src/in.wad note", "NOTE NEW"),
        ("marker in FF_END\nmergenamespace out in ff", "GOO2 F_END"),
        (
            "marker in FF_END\nsave in x.wad\nmarker out FF_END\nmergenamespacefile out x.wad FF amend",
            "GOO2 F_END FF_END",
        ),
        ("mergedir out src/dir", r"Z LONG N B \SUB INNER VILE^1"),
        ("filecharsub ^ \\\nmergedir out src/dir NOMARKERS", r"Z LONG N B INNER VILE\1"),
        (
            "createfile f src/dir/sub/z.wad\nmarker f made\ndiscard f\nmergewaddir out src/dir",
            "INNER MADE",
        ),
        ("mergeswantbls out src/anim.dat", "ANIMATED SWITCHES"),
        (
            "mergedeutexfile out src/texture1.txt\nmergetexturedir out src/walls texture1",
            r"PP_START BRICK \MORE GLASS PP_END TEXTURE1 PNAMES",
        ),
    ] {
        assert_eq!(names_after(commands), names, "{commands}");
    }
}

#[test]
fn lists_are_added_to() {
    let sandbox = with_sources();
    let script = "create out iwad\nmergedeutexfile out src/texture1.txt\n\
        mergetexturedir out src/walls TEXTURE1 nomarkers\nmergeswantbls out src/anim.dat\n\
        mergeentryfile out NOTE src/in.wad\nsave out out.wad\nend\nnot a command";
    sandbox.write("s.txt", script);
    sandbox.ok("build s.txt");
    assert!(sandbox.read("out.wad").starts_with(b"IWAD"));
    assert_eq!(sandbox.textures("out.wad"), "ARCH:BRICK BRICK:BRICK GLASS:GLASS");
    assert!(sandbox.ok("show out.wad TEXTURE1 --json").stdout.contains(r#""GLASS","width":8"#));
    let switches = tables("[SWITCHES]\n1 ARCH BRICK").remove(1).data;
    assert_eq!(sandbox.lump("out.wad", "SWITCHES"), *switches.bytes().unwrap());
    assert_eq!(sandbox.lump("out.wad", "NOTE"), b"first");
}

#[test]
fn arguments_and_the_date_are_put_in() {
    let sandbox = with_sources();
    let script = "\u{FEFF}# A release\r\n\r\n  CREATE out\r\necho Making $1 $2\r\n\
        datemarker out __VER__\r\nfinish out $0/$1.wad\r\n";
    sandbox.write("scripts/s.txt", script);
    let mut build = Command::new(BINARY);
    build.args(["build", "scripts/s.txt", "--", "the build", "-mod"]).current_dir(sandbox.path(""));
    assert_eq!(
        build.env("SOURCE_DATE_EPOCH", "755481600").output().unwrap().stdout,
        b"Making -mod $2\n"
    );
    assert_eq!(sandbox.lump("the build/-mod.wad", "__VER__"), b"1993-12-10 00:00:00.000+0000");
    assert_eq!(build.env("SOURCE_DATE_EPOCH", "today").output().unwrap().status.code(), Some(2));
}

#[test]
fn paths_are_from_the_scripts_folder_if_its_inputs_are_only_there() {
    let sandbox = with_sources();
    sandbox.write("src/s.txt", "load out in.wad\nfinish out out.wad");
    sandbox.ok("build src/s.txt");
    assert_eq!(sandbox.names("src/out.wad"), sandbox.names("src/in.wad"));
}

#[test]
fn a_script_that_fails_writes_nothing_and_names_its_line() {
    let sandbox = with_sources();
    for (line, message) in [
        ("mergewad out src/none.wad", "none.wad"),
        ("mergwad out src/in.wad", "did you mean `MERGEWAD`?"),
        ("mergewad out", "write `MERGEWAD wad path`"),
        ("marker other X", "no WAD is called `other`"),
        ("create OUT", "called `OUT` already"),
        ("mergefile out \"src\\dir\"", "write a backslash twice"),
        ("mergemapfile out MAP09 src/in.wad", "it has no `MAP09`"),
        ("mergenamespacefile out src/in.wad FF", "it has no `FF_END`"),
    ] {
        sandbox.write("s.txt", format!("createfile out a.wad\nsave out b.wad\n{line}\n"));
        let run = sandbox.expect(2, "build s.txt");
        assert!(run.stderr.contains(message) && run.stderr.contains("line 3"), "{}", run.stderr);
        assert_eq!(sandbox.files(), "s.txt src");
    }
    sandbox.write("s.txt", format!("create a\nmarker a X\n{}", "merge a a\n".repeat(40)));
    sandbox.fails("build s.txt", "--max-lumps");
    sandbox.write("s.txt", "createfile out a.wad");
    sandbox.fails("build s.txt -o b.wad", "leave out --output");
    sandbox.ok("build s.txt --dry-run");
    assert_eq!(sandbox.files(), "s.txt src");
}

#[test]
fn a_rhai_script_and_a_wadmerge_script_see_each_others_files() {
    let sandbox = with_sources();
    sandbox.write("s.txt", "create out\nmergewaddir out $0\nfinish out $1");
    let script = r#"open("src/in.wad").save("build/part.wad");
        open("s.txt").build(#{ args: ["build", "all.wad"] });
        print(open("all.wad").maps().len());"#;
    sandbox.write("s.rhai", script);
    assert_eq!(sandbox.ok("run s.rhai").stdout, "1\n");
    assert_eq!(sandbox.names("all.wad"), sandbox.names("src/in.wad"));
}

#[test]
fn an_argument_that_was_not_given_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("merge.txt", "create out\nmergewad out $0/maps.wad\nfinish out out.wad\n");
    sandbox.fails("build merge.txt", "give the script's arguments after `--`");
}
