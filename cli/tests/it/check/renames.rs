//! `rename` with patterns, and with `--refs`.

use std::collections::BTreeMap;

use super::fixtures::{
    BASES, Files, IMP, clean_mod, findings, png, sandbox_with, textmap, udmf_map,
};
use crate::{
    loading::pieces::{animated, between, flat, lump, picture, room, textures, wad},
    support::{Run, Sandbox},
};

/// Renames with `--refs`, and gives the files whose path or bytes are new.
fn renamed(files: &Files, arguments: &str) -> (BTreeMap<String, String>, Run) {
    let sandbox = sandbox_with(files);
    let run = sandbox.ok(&format!("rename mod.pk3 {arguments} --refs -o out.pk3 {BASES}"));
    assert_eq!(
        findings(&sandbox, &format!("out.pk3 {BASES}")),
        findings(&sandbox, &format!("mod.pk3 {BASES}"))
    );
    let after = sandbox
        .lumps("out.pk3")
        .into_iter()
        .map(|(path, bytes)| (String::from_utf8(path).unwrap(), bytes));
    let changed = after.filter(|file| !files.0.contains(file));
    (changed.map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into())).collect(), run)
}

fn refused(files: &Files, arguments: &str, message: &str) {
    let sandbox = sandbox_with(files);
    sandbox.fails(&format!("rename mod.pk3 {arguments} --refs {BASES}"), message);
    assert_eq!(sandbox.read("mod.pk3"), files.zipped());
}

#[test]
fn a_pattern_renames_all_that_it_matches() {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "", "S_START TROOA1 TROOA2A8 SARGA0 S_END MAP01 THINGS");
    sandbox.ok("rename a.wad troo* impx*");
    sandbox.ok("rename a.wad S* X*");
    assert_eq!(sandbox.names("a.wad"), "S_START IMPXA1 IMPXA2A8 XARGA0 S_END MAP01 THINGS");
    let said = sandbox.expect(1, "rename a.wad IMPX DEMN").stderr;
    assert!(said.contains("did you mean `sprites/IMPX*`?"), "{said}");
    let said = sandbox.expect(1, r"rename a.wad sprites\IMPXA1 B").stderr;
    assert!(said.contains("did you mean `sprites/IMPXA1`?"), "{said}");
    sandbox.fails("rename a.wad IMPXA1 ABCD*", "more wildcards");
    sandbox.fails("rename a.wad IMPX?* B?", "already has `BA`");
    sandbox.fails("rename a.wad IMPX* LONGER*", "LONGERA2A8");

    sandbox.write("b.pk3", Files(Vec::new()).with("s/ab.png", "").with("t/AC.x.lmp", "").zipped());
    sandbox.ok("rename b.pk3 a* z*_old");
    sandbox.ok("rename b.pk3 s/* u/v/*");
    assert_eq!(sandbox.names("b.pk3"), "u/v/zb_old.png t/zC.x_old.lmp");
}

#[test]
fn a_sprite_is_renamed_in_every_language_and_no_other_byte_changes() {
    let files = clean_mod()
        .with(
            "GLDEFS",
            "object MyImp { frame IMPXA { } frame impx { } }\nbrightmap sprite IMPXA1 { }",
        )
        .with("MODELDEF", "Model MyImp { FrameIndex IMPX Z 0 0 }")
        .with("TEXTURES", "Sprite IMPXB0, 8, 8 { Patch IMPXA1, 0, 0 }")
        .with("DEHACKED", "[SPRITES]\r\nTROO = IMPX\r\n")
        .with("brightmaps/auto/IMPXA2.png", png(None))
        .with(
            "zscript.2",
            "class S : Actor { void F() { GetSpriteIndex('IMPX'); Print(\"IMPX\"); } }",
        );
    let (changed, run) = renamed(&files, "sprites/IMPX* DEMN*");
    assert_eq!(changed["actors/imp.dec"], IMP.replacen("IMPX", "DEMN", 1));
    assert_eq!(
        changed["GLDEFS"],
        "object MyImp { frame DEMNA { } frame DEMN { } }\nbrightmap sprite DEMNA1 { }"
    );
    assert_eq!(changed["MODELDEF"], "Model MyImp { FrameIndex DEMN Z 0 0 }");
    assert_eq!(changed["TEXTURES"], "Sprite DEMNB0, 8, 8 { Patch DEMNA1, 0, 0 }");
    assert_eq!(changed["DEHACKED"], "[SPRITES]\r\nTROO = DEMN\r\n");
    assert!(changed["zscript.2"].contains("GetSpriteIndex('DEMN'); Print(\"IMPX\")"));
    assert!(changed.contains_key("brightmaps/auto/DEMNA2.png"));
    assert!(run.stderr.contains("zscript.2:1: `IMPX` may mean an old name"), "{}", run.stderr);
}

#[test]
fn a_use_keeps_its_way_of_naming() {
    let sndinfo = |arguments| renamed(&clean_mod(), arguments).0["SNDINFO.txt"].clone();
    assert_eq!(sndinfo("sighting1 roar"), "myimp/see sounds/imp/roar.wav\nmyimp/two grunt\n");
    assert_eq!(sndinfo("sighting1 sounds/x/y.wav"), "myimp/see sounds/x/y.wav\nmyimp/two grunt\n");
    assert_eq!(
        sndinfo("grunt GROWLING_LOUDLY"),
        "myimp/see sounds/imp/sighting1.wav\nmyimp/two growling\n"
    );
    assert_eq!(
        renamed(&clean_mod(), "lamp.zs light.zs").0["code/all.zs"],
        "#include \"./light.zs\"\n"
    );
    let model = clean_mod()
        .with("MODELDEF", "Model MyImp { Path \"m\" Skin 0 \"a.png\" }")
        .with("m/a.png", png(None));
    assert_eq!(
        renamed(&model, "m/a.png m/sub/b.png").0["MODELDEF"],
        "Model MyImp { Path \"m\" Skin 0 \"sub/b.png\" }"
    );
    refused(&model, "m/a.png other/b.png", "would no longer lead to the same lump");
}

#[test]
fn definitions_and_maps_are_renamed_too() {
    let files = clean_mod()
        .with("TEXTURES", "Texture MINE, 8, 8 { Patch WALL, 0, 0 }")
        .with("MAPINFO", "map MAP01 \"One\" { next = \"MAP01\" }")
        .with("maps/MAP01.wad", udmf_map(&textmap("MINE", &[1])));
    let (changed, _) = renamed(&files, "MINE OURS");
    assert!(
        changed["TEXTURES"].starts_with("Texture OURS,")
            && changed["maps/MAP01.wad"].contains("\"OURS\"")
    );
    assert!(
        renamed(&files, "myimp/* demon/*").0["actors/imp.dec"].contains("SeeSound \"demon/see\"")
    );
    assert_eq!(renamed(&files, "MAP01 E1M1").0["MAPINFO"], "map E1M1 \"One\" { next = \"E1M1\" }");
    refused(
        &files.with("TEXTURES.2", "Texture OURS, 8, 8 { Patch WALL, 0, 0 }"),
        "MINE OURS",
        "would no longer lead",
    );
}

#[test]
fn a_classs_name_in_code_is_listed() {
    let code = "class Gun : Actor {} // Gun\nclass Big : Gun {\nArray<gun> all;\n\
        void F() { Print(\"a Gun\");\nGun(self).Gunfire(); } }";
    let (changed, run) = renamed(&clean_mod().with("zscript.2", code), "Gun Rifle");
    assert_eq!(
        changed["zscript.2"],
        code.replace("Gun : ", "Rifle : ").replace(": Gun", ": Rifle")
    );
    let listed: Vec<_> = run.stderr.lines().filter_map(|it| it.split_once("zscript.2:")).collect();
    assert_eq!(Vec::from_iter(listed.iter().map(|it| &it.1[..8])), ["3: `gun`", "5: `Gun`"]);
}

#[test]
fn binary_lumps_are_rewritten_in_their_fields() {
    let build = |patch: &str, [first, last]: [&str; 2]| {
        let mut lumps = room("MAP01", "MINE", &[]);
        let sectors = lumps.iter_mut().find(|it| it.name.is("SECTORS")).unwrap();
        sectors.data =
            [&[0, 0, 128, 0], first.as_bytes(), &[0; 4], b"CEIL3_5\0", &[0; 6]].concat().into();
        lumps.extend(
            textures("NULL MINE", patch)
                .into_iter()
                .chain([animated(first, last), lump(patch, picture(1))]),
        );
        wad(lumps.into_iter().chain(between("FF_START", "F_END", [flat(first, 1), flat(last, 2)])))
    };
    let sandbox = Sandbox::new();
    sandbox.write("a.wad", build("BRICK", ["GOO1", "GOO2"]));
    sandbox.ok("rename a.wad GOO? MUD? --refs");
    sandbox.ok("rename a.wad BRICK STONE --refs");
    assert_eq!(sandbox.read("a.wad"), build("STONE", ["MUD1", "MUD2"]));
}

#[test]
fn what_cannot_be_rewritten_is_refused_or_told() {
    let own_frame = clean_mod().with("sprites/TROOC0.png", png(Some((1, 1))));
    refused(
        &own_frame.clone().edited("actors/imp.dec", "IMPX A", "TROO ABC"),
        "TROO* DEMN*",
        "only some of their pictures",
    );
    refused(&clean_mod(), "IMPXA* IMPXB*", "would no longer lead");
    refused(&clean_mod(), "sighting1 two\"words", "would no longer");
    let never_drawn = clean_mod().edited("actors/imp.dec", "IMPX A 10", "IMPX A 0");
    refused(&never_drawn, "IMPX* ZA*", "would be no frame of a sprite");
    let said = renamed(&clean_mod(), "grunt DSPISTOL").1.stderr;
    assert!(said.contains("the game asks for DSPISTOL by name, and now gets"), "{said}");
    assert!(renamed(&own_frame, "TROO* DEMN*").1.stderr.contains("the game asks for TROOC0"));
}
