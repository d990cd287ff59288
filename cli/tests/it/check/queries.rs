//! `refs`, `unused`, `retexture` and `conflicts`.

use lumpkit_core::json::Json;

use super::fixtures::{BASES, Files, clean_mod, png, rows, sandbox_with, textmap, udmf_map, wav};
use crate::{
    loading::pieces::{animated, between, flat, lump, picture, room, textures, wad},
    support::Sandbox,
};

fn column(sandbox: &Sandbox, command: &str, cell: impl Fn(&Json) -> String) -> String {
    Vec::from_iter(rows(&sandbox.ok(&format!("{command} --json")).stdout).iter().map(cell))
        .join(", ")
}

fn name(row: &Json) -> String {
    row["name"].as_str().unwrap().into()
}

fn unused(files: &Files, bases: &str) -> String {
    column(&sandbox_with(files), &format!("unused mod.pk3 {bases}").trim().replace("  ", " "), name)
}

#[test]
fn refs_gives_each_definition_and_use_with_its_place() {
    let sandbox = sandbox_with(&clean_mod());
    sandbox.write("old.wad", wad(room("MAP02", "STARTAN2", &[3001])));
    let place = |row: &Json| {
        let number = if row["line"].is_null() { &row["record"] } else { &row["line"] };
        format!("{} {} {number}", row["relation"].as_str().unwrap(), name(row))
    };
    let refs = |arguments: &str| column(&sandbox, &format!("refs {arguments}"), place);
    assert_eq!(refs("mod.pk3 MYIMP/SEE"), "defines SNDINFO.txt 1, uses actors/imp.dec 3");
    assert_eq!(
        refs("mod.pk3 sighting1.wav"),
        "defines sounds/imp/sighting1.wav null, uses SNDINFO.txt 1"
    );
    assert_eq!(
        refs("mod.pk3 IMPXA3"),
        "defines sprites/IMPXA3.png null, uses actors/imp.dec 7, uses code/lamp.zs 5, uses code/lamp.zs 6"
    );
    assert_eq!(refs("mod.pk3 15000"), "defines actors/imp.dec 1, uses MAP01/TEXTMAP 16");
    assert_eq!(refs("old.wad 3001"), "uses MAP02/THINGS 1");
    assert!(
        refs("old.wad STARTAN2 --base game.wad")
            .starts_with("defines TEXTURE1 1, uses MAP02/SIDEDEFS 0")
    );
    assert!(sandbox.expect(1, "refs mod.pk3 NOTHING").stderr.contains("nothing defines or uses"));
}

#[test]
fn unused_lists_what_nothing_reaches() {
    const IN_THE_CLEAN_MOD: &str = "sounds/imp/sighting2.wav, sprites/face/NTFDEAD0.png";
    let clean =
        || clean_mod().without("sounds/imp/sighting2.wav").without("sprites/face/NTFDEAD0.png");
    assert_eq!(unused(&clean_mod(), BASES), IN_THE_CLEAN_MOD);
    let dead = [
        "actors/old.dec",
        "brightmaps/auto/OLDSA0.png",
        "sounds/a/grunt.wav",
        "sprites/OLDSA0.png",
    ];
    let with_dead = dead.iter().fold(clean(), |files, path| files.with(path, png(None)));
    assert_eq!(unused(&with_dead, BASES), dead.join(", "));

    let script = r#"class S : Actor { void F() {
        Use("ICON", "PICK", "NTF", "art/whole.png", "art/part" .. x, String.Format("NUM%d", 1), "LIST"); } }"#;
    let reached = [
        "graphics/ICON.png",
        "sprites/PICKZ0.png",
        "graphics/NTFDEAD0.png",
        "art/whole.png",
        "art/part7.png",
        "graphics/NUM3.png",
        "graphics/LISTED.png",
        "graphics/TITLEPIC.png",
        "sprites/TROOC0.png",
        "textures/BROWN1.png",
        "hires/STARTAN2.png",
        "brightmaps/auto/IMPXA1.png",
        "fonts/mine/0041.png",
        "graphics/XHAIRS9.png",
        "filter/doom.id/graphics/ICON.png",
    ];
    let files = reached.iter().fold(clean(), |files, path| files.with(path, png(None)));
    let files =
        files.with("zscript.s", script).with("list.txt", "LISTED").with("README.md", "Hello there");
    assert_eq!(unused(&files.with("sounds/dspistol.wav", wav(1)), BASES), "");
}

#[test]
fn unused_knows_animations_and_does_not_guess_at_the_games_pictures() {
    let sandbox = sandbox_with(&clean_mod());
    let flats = ["MUD1", "MUD2", "MUD3", "SPARE"].map(|name| flat(name, 1));
    let mut lumps = between("FF_START", "F_END", flats);
    lumps.extend(between(
        "PP_START",
        "PP_END",
        ["BRICK", "LEFTOVER"].map(|it| lump(it, picture(1))),
    ));
    sandbox.write(
        "a.wad",
        wad(lumps
            .into_iter()
            .chain(textures("NULL MINE", "BRICK"))
            .chain([animated("MUD1", "MUD3")])),
    );
    assert_eq!(column(&sandbox, "unused a.wad --base game.wad", name), "SPARE, LEFTOVER");
    let run = sandbox.ok("unused a.wad");
    assert!(
        run.stdout.is_empty() && run.stderr.contains("the game may use 2 more lumps"),
        "{}",
        run.stderr
    );
    sandbox.write("broken.pk3", clean_mod().edited("actors/imp.dec", "{", "").zipped());
    sandbox.fails("unused broken.pk3", "what it uses is not known");
}

#[test]
fn a_pattern_spares_what_a_deep_water_line_may_mean_as_a_colormap() {
    let mut lumps = room("MAP01", "WATERMAP", &[]);
    let lines = lumps.iter_mut().find(|it| it.name.is("LINEDEFS")).unwrap();
    let mut bytes = lines.data.bytes().unwrap().to_vec();
    bytes[6] = 242;
    *lines = lump("LINEDEFS", bytes);
    let sandbox = Sandbox::new();
    sandbox.write("m.wad", wad(lumps));
    let left = || sandbox.ok("show m.wad MAP01/SIDEDEFS").stdout.matches("WATERMAP").count();
    let said = sandbox.ok("retexture m.wad WAT* BROWN1").stderr;
    assert!(said.contains("`WATERMAP` was left"), "{said}");
    assert_eq!(left(), 1);
    sandbox.ok("retexture m.wad WATERMAP BROWN1");
    assert_eq!(left(), 0);
}

#[test]
fn retexture_changes_maps_of_every_format_and_no_other_byte() {
    let text = textmap("StartAn2", &[1]) + "// STARTAN2\r\n";
    let binary = |wall| wad(room("MAP02", wall, &[]));
    let files = clean_mod()
        .with("maps/MAP01.wad", udmf_map(&text))
        .with("maps/two.wad", binary("STARTAN2"));
    let sandbox = sandbox_with(&files);
    let file = |archive: &str, path: &str| {
        sandbox.lumps(archive).into_iter().find(|it| it.0 == path.as_bytes()).unwrap().1
    };
    sandbox.ok("retexture mod.pk3 startan2 brown1 -o all.pk3");
    assert_eq!(file("all.pk3", "maps/MAP01.wad"), udmf_map(&text.replace("StartAn2", "BROWN1")));
    assert_eq!(file("all.pk3", "maps/two.wad"), binary("BROWN1"));
    sandbox.ok("retexture mod.pk3 STARTAN? BROWN1 --map two -o one.pk3");
    assert_eq!(file("one.pk3", "maps/MAP01.wad"), udmf_map(&text));
    assert_eq!(file("one.pk3", "maps/two.wad"), binary("BROWN1"));

    sandbox.copy(&lumpkit_testkit::testdata("demo.wad"), "hexen.wad");
    sandbox.ok("retexture hexen.wad FLAT14 GOO1");
    assert!(sandbox.ok("show hexen.wad MAP01/SECTORS").stdout.contains("GOO1"));
    let doubt = sandbox.ok("retexture hexen.wad GOO1 BROWN1 --base game.wad").stderr;
    assert!(doubt.contains("there is no flat `BROWN1`"), "{doubt}");
    sandbox.expect(1, "retexture hexen.wad BROWN1 GOO1 --only walls");
    sandbox.expect(1, "retexture mod.pk3 STARTAN2 BROWN1 --map MAP09");
    sandbox.fails("retexture mod.pk3 STARTAN2 textures/long.png", "longer than the 8 bytes");
    assert_eq!(sandbox.read("mod.pk3"), files.zipped());
}

#[test]
fn conflicts_names_what_two_mods_both_define() {
    let sandbox = sandbox_with(&clean_mod().with("DEHACKED", "Thing 2\nHit points = 5\n"));
    let other = Files(Vec::new())
        .with(
            "decorate.b",
            "actor MyImp {} actor Rival replaces DoomImp 15000 {} actor Own 15001 {}",
        )
        .with("sndinfo.b", "myimp/see DSPISTOL\nmyimp/two grunt")
        .with("dehacked.b", "Thing 2\nHit points = 9\n\nThing 3\nSpeed = 1\n");
    sandbox.write("other.pk3", other.zipped());
    let found = rows(&sandbox.expect(1, "conflicts mod.pk3 other.pk3 --json").stdout);
    assert_eq!(
        Vec::from_iter(found.iter().map(|row| row["subject"].as_str().unwrap())),
        [
            "sound name myimp/see",
            "class MyImp",
            "the replacement of class DoomImp",
            "editor number 15000",
            "DEHACKED thing 2"
        ]
    );
}
