//! One mistake at a time, in a mod for GZDoom.

use lumpkit_core::Lump;

use super::fixtures::{
    BASES, Files, IMP, clean_mod, findings, png, rows, sandbox_with, textmap, udmf_map, wav,
};
use crate::loading::pieces::{lump, wad};

const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:aa\nsize 1234\n";

/// A name, a mod, and what `check --engine gzdoom` finds in it.
type Case = (&'static str, Files, &'static str);

/// GZDoom refuses to start with exactly those that have an error.
#[rustfmt::skip]
fn at_start() -> Vec<Case> {
    let imp = |old, new| clean_mod().edited("actors/imp.dec", old, new);
    let lamp = |old, new| clean_mod().edited("code/lamp.zs", old, new);
    let text = |path, text: &str| clean_mod().with(path, text);
    let sprite = "sprites/IMPXA1.png";
    vec![
        ("clean", clean_mod(), ""),
        ("include", text("DECORATE.2", "#include \"actors/impp.dec\""), "error missing-file"),
        ("relative include", clean_mod().edited("code/all.zs", "./", "../"), "error missing-file"),
        ("circular include", text("gldefs.txt", "#include \"gldefs.txt\""), "error included-twice"),
        ("repeated include", text("code/all.zs", "#include \"./lamp.zs\"\n#include \"code/lamp.zs\""), ""),
        ("backup", text("DECORATE.bak", "#include \"actors/imp.dec\""), "warning included-twice, warning backup-is-read"),
        ("ZScript backup", text("zscript.zs~", "#include \"code/all.zs\""), "error included-twice, warning backup-is-read"),
        ("brace", text("actors/imp.dec", IMP.trim_end_matches("\r\n").trim_end_matches('}')), "error syntax"),
        ("extra brace", imp("Loop", "Loop }"), "error syntax"),
        ("parenthesis", lamp("two\")", "two\""), "error syntax"),
        ("semicolon", lamp("two\");", "two\")"), "error syntax"),
        ("long sprite", imp("IMPX A", "IMPXX A"), "error syntax"),
        ("backslash frame", imp("Loop", "TNT1 \"\\\" 1\nLoop"), ""),
        ("keyword", imp("actor", "actr"), "error unknown-keyword, warning unknown-thing"),
        ("UTF-16", text("decorate.wide", "a\0c\0t\0o\0r\0 \0"), "error syntax"),
        ("byte-order mark", imp("actor", "\u{feff}actor"), ""),
        ("parent", imp(": DoomImp", ": DoomImpp"), "error missing-class"),
        ("late parent", text("decorate.2", "actor A : B {}\nactor B {}"), "error defined-late"),
        ("late ZScript parent", text("zscript.2", "class A : B {}\nclass B {}"), ""),
        ("replaced", imp("replaces DoomImp", "replaces Nobody"), "warning missing-class"),
        ("spawned", lamp("\"DoomImp\"", "\"Nobody\""), "error missing-class"),
        ("spawned in DECORATE", imp("A_Look", "A_SpawnItemEx(\"Nobody\")"), "warning missing-class"),
        ("class twice", text("zscript.2", "class Lamp : Actor {}"), "error defined-twice"),
        ("actor twice", text("decorate.z", "actor MyImp {}"), "warning defined-twice"),
        ("number twice", text("decorate.z", "actor Other 15000 {}"), "warning defined-twice"),
        ("sprite", imp("IMPX", "IMPZ"), "warning missing-sprite"),
        ("frame", imp("IMPX A", "IMPX AB"), "warning missing-sprite"),
        ("frame of no time", imp("IMPX A 10", "NULL Z 0\nIMPX A 10"), ""),
        ("rotation", clean_mod().without("sprites/IMPXA5.png"), "error missing-rotation"),
        ("sprite's name", clean_mod().with("sprites/IMPXAZ.png", png(Some((1, 1)))), "warning sprite-name"),
        ("offsets", clean_mod().with(sprite, png(None)), "warning missing-offsets"),
        ("truncated", clean_mod().with(sprite, &png(Some((4, 8)))[..70]), "warning damaged"),
        ("pointer", text(sprite, POINTER), "warning lfs-pointer, error missing-rotation"),
        ("page", text("sounds/grunt.wav", "<html> not found </html>"), "warning wrong-content"),
        ("short sound", clean_mod().with("sounds/grunt.wav", &wav(1)[..99]), "warning damaged"),
        ("short song", text("music/a.mus", "MUS\x1a\x09\0\x10\0\x01\0\0\0\0\0\0\0\x10\x3c"), "warning damaged"),
        ("whole song, wrong length", text("music/a.mus", "MUS\x1a\x09\0\x10\0\x01\0\0\0\0\0\0\0\x10\x3c\x60"), ""),
        ("clash", clean_mod().with("sounds/z/grunt.wav", wav(9)), "warning name-clash"),
        ("same twice", clean_mod().with("sounds/z/grunt.wav", wav(3)), ""),
        ("sound", clean_mod().without("sounds/imp/sighting1.wav"), "warning missing-sound"),
        ("sound's name", imp("myimp/see", "myimp/sea"), "warning missing-sound"),
        ("sound twice", text("sndinfo.z", "myimp/see grunt"), "warning defined-twice"),
        ("another game's sound", text("sndinfo.z", "$ifheretic\nmyimp/see NOPE\n$endif"), ""),
        ("mixed SNDINFO", text("sndinfo.z", "a = grunt\nb grunt\n"), "error syntax"),
        ("patch", text("TEXTURES", "Texture W, 8, 8 { Patch NOPATCH, 0, 0 }"), "warning missing-patch"),
        ("own patch", text("TEXTURES", "Texture W, 8, 8 { Patch W, 0, 0 }"), "warning missing-patch"),
        ("optional patch", text("TEXTURES", "Texture optional W, 8, 8 { Patch NO, 0, 0 }"), ""),
        ("comma", text("TEXTURES", "Texture W 8, 8 { Patch TITLEPIC, 0, 0 }"), "error syntax"),
        ("animation", text("ANIMDEFS", "flat FLOOR4_8 pic CEIL3_5 tics 8 pic NOPE tics 8"), "error missing-flat"),
        ("camera", text("ANIMDEFS", "cameratexture EYE 8 8 warp texture EYE"), ""),
        ("model", text("MODELDEF", "Model MyImp { Path \"models\"\nModel 0 \"no.md3\"\nFrameIndex IMPX A 0 0 }"), "warning missing-file"),
        ("model's actor", text("MODELDEF", "Model Nobody { }"), "error missing-class"),
        ("light", text("GLDEFS", "object MyImp { frame IMPXA { light GLOW } }"), "warning missing-light"),
        ("brightmap", text("GLDEFS", "brightmap sprite IMPXA1 { map \"b/x.png\" }"), "warning missing-picture"),
        ("another game's lights", text("HTICDEFS", "object Nobody { frame IMPXA { light GLOW } }"), ""),
        ("decal", text("DECALDEF", "decal A { pic NOPIC }"), "warning missing-picture"),
        ("late decal", text("DECALDEF", "decalgroup G { A 1 }\ndecal A { pic TITLEPIC }"), "error defined-late"),
        ("generator", text("DECALDEF", "generator MyImp Nothing"), "error missing-decal"),
        ("map's assets", text("MAPINFO", "map MAP01 \"One\" { music = \"D_NOPE\"\nsky1 = \"NOSKY\" }"), "warning missing-music, warning missing-texture"),
        ("Hexen's style", text("MAPINFO", "map MAP01 \"One\"\nsky1 NOSKY 0\nnext EndGame1"), "warning missing-texture"),
        ("next map", text("MAPINFO", "map MAP01 \"One\" { next = \"MAP77\" }"), "warning missing-map"),
        ("numbered class", text("MAPINFO", "DoomEdNums { 15001 = Nobody }"), "error missing-class"),
        ("handler", text("MAPINFO", "GameInfo { AddEventHandlers = \"Nobody\" }"), "error missing-class"),
        ("UMAPINFO", text("UMAPINFO", "map MAP01 { music = D_RUNNIN }"), "error syntax"),
        ("splash", text("TERRAIN", "splash S { baseclass Nobody }"), "warning missing-class"),
    ]
}

/// These show only in the map.
#[rustfmt::skip]
fn in_the_map() -> Vec<Case> {
    let map = |text: String| clean_mod().with("maps/MAP01.wad", udmf_map(&text));
    vec![
        ("texture", map(textmap("NOSUCHTX", &[1])), "warning missing-texture"),
        ("any picture", map(textmap("sprites/IMPXA1.png", &[1, 9001, 3001])), ""),
        ("thing", map(textmap("STARTAN2", &[1, 9999])), "warning unknown-thing"),
        ("start", map(textmap("STARTAN2", &[])), "error no-start"),
        ("deathmatch", map(textmap("STARTAN2", &[11])), "warning no-start"),
        ("semicolon", map(textmap("STARTAN2", &[1]).replace("v1 = 0;", "v1 = 0")), "error syntax"),
    ]
}

#[test]
fn each_mistake_is_found_and_nothing_else() {
    let mut wrong = Vec::new();
    for (name, files, expected) in at_start().into_iter().chain(in_the_map()) {
        let found = findings(&sandbox_with(&files), &format!("mod.pk3 {BASES} --engine gzdoom"));
        let sorted =
            |list: &str| std::collections::BTreeSet::from_iter(list.split(", ").map(String::from));
        wrong.extend((sorted(&found) != sorted(expected)).then(|| format!("{name}: {found}")));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs GZDoom"]
fn an_error_is_what_stops_the_engine_in_gzdoom() {
    let (iwad, mut wrong) = (lumpkit_testkit::iwad("freedoom2.wad"), Vec::new());
    for (name, files, expected) in at_start() {
        let sandbox = sandbox_with(&files);
        let (has_started, log) = crate::gzdoom::start(&iwad, &[sandbox.path("mod.pk3")]);
        // It looks for a handler's class when the first map begins.
        if has_started == expected.contains("error") && name != "handler" {
            wrong.push(format!("{name}: {}", log[log.len().saturating_sub(3)..].join(" / ")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_finding_has_its_file_line_and_a_suggestion() {
    let sandbox = sandbox_with(&clean_mod().edited("actors/imp.dec", "IMPX", "IMPZ"));
    let found = &rows(&sandbox.ok(&format!("check mod.pk3 {BASES} --json")).stdout)[0];
    assert_eq!((&found["name"], &found["line"]), (&"actors/imp.dec".into(), &7.into()));
    assert_eq!(found["help"], "did you mean `IMPX`?");
    let text = sandbox.ok(&format!("check mod.pk3 {BASES}")).stdout;
    assert!(
        text.contains("there is no sprite `IMPZ` [missing-sprite]") && text.contains("imp.dec:7:1"),
        "{text}"
    );
}

#[test]
fn without_the_game_or_the_engine_it_says_so_once_and_does_not_guess() {
    let sandbox = sandbox_with(&clean_mod().edited("actors/imp.dec", ": DoomImp", ": DoomImpp"));
    let run = sandbox.ok("check mod.pk3");
    assert_eq!((run.stdout.as_str(), run.stderr.matches("not checked").count()), ("", 1));
    assert!(
        run.stderr.contains("IWAD (flat CEIL3_5") && run.stderr.contains("class DoomImpp"),
        "{}",
        run.stderr
    );
    assert!(!sandbox.ok("check mod.pk3 --base game.wad").stderr.contains("IWAD"));
    assert!(!sandbox.expect(1, &format!("check mod.pk3 {BASES}")).stderr.contains("not checked"));
    // No game has a path, so those need neither.
    let sandbox = sandbox_with(&clean_mod().without("sounds/imp/sighting1.wav"));
    assert_eq!(findings(&sandbox, "mod.pk3"), "warning missing-sound");
}

#[test]
fn with_no_engine_an_error_must_stop_every_engine_that_could_load_the_mod() {
    let sandbox = sandbox_with(&clean_mod().edited("actors/imp.dec", ": DoomImp", ": DoomImpp"));
    assert_eq!(findings(&sandbox, &format!("mod.pk3 {BASES}")), "error missing-class");
    let broken = || lump("DECORATE", "actor A {");
    sandbox.write("any.wad", wad([broken()]));
    assert_eq!(findings(&sandbox, "any.wad"), "warning syntax");
    assert_eq!(findings(&sandbox, "any.wad --engine gzdoom"), "error syntax");
    assert_eq!(findings(&sandbox, "any.wad --engine boom"), "");
    let map =
        [Lump::empty("MAP01"), lump("TEXTMAP", textmap("STARTAN2", &[1])), Lump::empty("ENDMAP")];
    sandbox.write("udmf.wad", wad([broken()].into_iter().chain(map)));
    assert_eq!(findings(&sandbox, "udmf.wad"), "error syntax");
    sandbox.write("other.pk3", clean_mod().with("MAPINFO", "botepisode { }").zipped());
    assert_eq!(findings(&sandbox, "other.pk3"), "warning unknown-keyword");
}

#[test]
fn a_folder_is_checked_as_its_zip_is_and_a_filter_only_for_its_game() {
    let files = clean_mod().with("filter/game-heretic/decorate.txt", "actor A : Nobody {}");
    let sandbox = sandbox_with(&files);
    files.0.iter().for_each(|(path, bytes)| sandbox.write(&format!("mod/{path}"), bytes));
    for input in ["mod", "mod.pk3"] {
        assert_eq!(findings(&sandbox, &format!("{input} {BASES}")), "");
        assert!(
            findings(&sandbox, &format!("{input} {BASES} --game heretic"))
                .contains("error missing-class")
        );
    }
}

#[test]
fn a_file_that_cannot_be_checked_is_a_failure() {
    let sandbox = sandbox_with(&clean_mod());
    sandbox.write("noise.bin", [0, 1, 2]);
    sandbox.write("notes.txt", "some words");
    for file in ["noise.bin", "notes.txt"] {
        assert!(sandbox.expect(2, &format!("check {file}")).stdout.contains("[unchecked]"));
    }
    sandbox.write("imp.dec", IMP);
    sandbox.write("broken.zs", "class A {");
    sandbox.ok("check imp.dec");
    assert_eq!(findings(&sandbox, "broken.zs"), "error syntax");
    assert_eq!(findings(&sandbox, "mod.pk3 --engine boom"), "error archive-kind");
}
