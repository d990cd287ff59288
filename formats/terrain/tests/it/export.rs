use lumpkit_terrain::{Engine, Export, Game, TerrainSources};

use crate::{check, files, swamp, wad};

/// The text on one line, once the target has been shown to take it.
fn accepted(export: &Export, target: Engine) -> String {
    let text = String::from_utf8(export.document.to_bytes()).unwrap();
    let found = check(&text, &[("engine", target.id())]);
    assert!(found.iter().all(|line| line.contains("bit mask")), "{text}: {found:?}");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn patterns_are_expanded_and_losses_listed() {
    let (text, flat) = (swamp(), [0; 4096]);
    let lumps = [
        ("TERRAIN", text.as_bytes()),
        ("F_START", b""),
        ("SLIME02", &flat),
        ("SLIME05", &flat),
        ("F_END", b""),
    ];
    let mut files = TerrainSources::default();
    files.add_archive("m", &wad(&lumps)).unwrap();
    let export = files.export(None, Engine::GzDoom, None).unwrap();
    assert_eq!(
        accepted(&export, Engine::GzDoom),
        "splash Mud { smallclip 0 baseclass MudRing chunkxvelshift -1 chunkyvelshift -1 chunkzvelshift 9 \
        chunkbasezvel 0 sound swamp/plop } terrain Bog { splash Mud footclip 6 liquid stepvolume 1 \
        walksteptics 14 runsteptics 14 leftstepsounds swamp/step rightstepsounds swamp/step } \
        floor SLIME02 Bog ifheretic floor optional FLTSLUD1 Bog endif"
    );
    assert_eq!(
        export.losses,
        [
            "m: TERRAIN:21: bootprint Muddy and its flats: GZDoom has no bootprints",
            "m: TERRAIN:15: `bootprint` of Bog: GZDoom cannot say it",
            "m: TERRAIN:16: `crouchingsteptime` of Bog: GZDoom cannot say it",
        ]
    );
}

#[test]
fn gzdooms_defaults_and_footsteps_are_spelled_out_for_k8vavoom() {
    let text = "splash S { } splash S modify { noalert } terrain T { damageamount 5 damagetype lava \
        stepsounds a stepvolume .5 walksteptics 7 } floor F None floor G T";
    let export = files(&[text]).export(None, Engine::K8Vavoom, None).unwrap();
    assert_eq!(
        accepted(&export, Engine::K8Vavoom),
        "splash S { smallclip 12 chunkxvelshift 8 chunkyvelshift 8 chunkzvelshift 8 chunkbasezvel 1 noalert } \
        terrain T { damageamount 5 damagetype Fire damagetimemask 31 k8vavoom { walkingstepvolume 0.5 \
        runningstepvolume 0.5 crouchingstepvolume 0.5 walkingsteptime 0.2 leftstepsound a rightstepsound a } } \
        assign_terrain \"\" { flat \"F\" } floor G T"
    );
    assert_eq!(export.losses, [""; 0]);
}

#[test]
fn whatever_changes_its_meaning_is_listed() {
    for (text, target, expected) in [
        ("terrain T { stepdistance 8 }", Engine::K8Vavoom, "`stepdistance` of T"),
        ("terrain T { damagetimemask 34 }", Engine::K8Vavoom, "as a period"),
        ("splash S { chunkxvelshift 4 }", Engine::K8Vavoom, "no movement"),
        ("splash Water modify { noalert }", Engine::K8Vavoom, "cannot modify"),
        ("floor LONGFLATNAME Water", Engine::K8Vavoom, "8 characters"),
        ("terrain T { damageonland }", Engine::ZDoom, "`damageonland` of T"),
        (
            "terrain T { k8vavoom { walkingstepvolume .5 runningsteptime 1 } }",
            Engine::GzDoom,
            "`runningstepvolume`",
        ),
        ("terrain Water modify { k8vavoom { notliqid } }", Engine::GzDoom, "`liquid` of Water"),
        ("assign_terrain Water { flat \"a*\" }", Engine::GzDoom, "matches no flat"),
        ("assign_terrain Slime { flat a }", Engine::GzDoom, "k8vavoom's own"),
        ("k8vavoom { GlobalDisableOverride } terrain T { }", Engine::GzDoom, "the lock on T"),
    ] {
        let export = files(&[text]).export(None, target, Some(Game::Doom)).unwrap();
        accepted(&export, target);
        assert!(
            matches!(&export.losses[..], [only] if only.contains(expected)),
            "{text}: {:?}",
            export.losses
        );
    }
}

#[test]
fn a_lump_that_its_own_engine_rejects_is_not_exported() {
    let error = files(&["terrain T { liqid }"]).export(None, Engine::K8Vavoom, None).unwrap_err();
    assert!(error.to_string().starts_with("a: line 1, column 13: `liqid`"), "{error}");
}
