//! Files that other people wrote.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use lumpkit_core::{
    Container, Data, Limits,
    json::{from_json, to_json},
};
use lumpkit_terrain::{Engine, Game, TerrainSources, TerrainText};
use lumpkit_testkit::{corpus, files_in, iwad, python, testdata};
use lumpkit_wad::Wad;

use crate::{check, floor, wad};

fn is_retired(path: &Path) -> bool {
    path.to_string_lossy().contains("retired")
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_file_prints_back_and_passes_for_its_engine() {
    for path in files_in(&corpus("terrain")) {
        let text = fs::read(&path).unwrap();
        let document = TerrainText::parse(&text);
        assert_eq!(document.to_bytes(), text, "{path:?}");
        let tidy: TerrainText = from_json(to_json(&document).unwrap()).unwrap();
        assert!(!document.statements().unwrap().is_empty(), "{path:?}");
        assert_eq!(tidy.statements().unwrap(), document.statements().unwrap(), "{path:?}");

        let is_vavoom = path.file_name().unwrap().to_string_lossy().starts_with("k8");
        let mut errors = check(&text, &[("engine", if is_vavoom { "k8vavoom" } else { "gzdoom" })]);
        errors.retain(|line| line.contains(" error: "));
        assert_eq!(!errors.is_empty(), is_retired(&path), "{path:?}: {errors:?}");
        assert!(errors.iter().all(|line| line.contains("retired")), "{errors:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn gzdooms_own_lump_does_the_same_after_export() {
    let (mut original, mut exported) = (TerrainSources::default(), TerrainSources::default());
    original.add_file("gzdoom", &fs::read(corpus("terrain/gzdoom.txt")).unwrap());
    exported.add_file(
        "k8",
        &original.export(None, Engine::K8Vavoom, None).unwrap().document.to_bytes(),
    );
    let mut compared = 0;
    let mut keys_seen = BTreeSet::new();
    for &game in Game::ALL {
        for flat in original.load(Engine::GzDoom, game).flats() {
            let old = floor(&original, Engine::GzDoom, game, flat);
            let new = floor(&exported, Engine::K8Vavoom, game, flat);
            for key in ["name", "footclip", "liquid", "friction", "damageamount", "damagetype"] {
                assert_eq!(old["terrain"][key], new["terrain"][key], "{flat} {key}");
                keys_seen.extend((!old["terrain"][key].is_null()).then_some(("terrain", key)));
            }
            for key in ["name", "smallclip", "chunkclass", "chunkbasezvel", "sound"] {
                assert_eq!(old["splash"][key], new["splash"][key], "{flat} {key}");
                keys_seen.extend((!old["splash"][key].is_null()).then_some(("splash", key)));
            }
            compared += 1;
        }
    }
    assert!(compared > 10, "{compared}");
    // A key that neither side has is null in both.
    assert_eq!(keys_seen.len(), 11, "{keys_seen:?}");
}

/// The health that a player has left after standing in Freedoom's first map for two seconds, or
/// `None` if ZDoom refuses the lump.
fn health_with(terrain: &[u8]) -> Option<i32> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mod.wad"), wad(&[("TERRAIN", terrain)]).to_bytes().unwrap())
        .unwrap();
    let mut command = Command::new(python());
    command.arg(testdata("terrain/stand.py")).arg(iwad("freedoom2.wad")).arg("mod.wad");
    let output = command.current_dir(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .lines()
        .find_map(|line| line.strip_prefix("health ")?.parse().ok())
}

#[test]
#[ignore = "needs the corpus, Freedoom and ViZDoom"]
fn zdoom_loads_an_export_and_obeys_it() {
    let freedoom =
        Wad.read(&Data::open(iwad("freedoom2.wad")).unwrap(), &Limits::default()).unwrap();
    let export = |texts: &[&[u8]], target| {
        let mut files = TerrainSources::default();
        files.add_archive("freedoom2.wad", &freedoom).unwrap();
        texts.iter().for_each(|text| files.add_file("terrain", text));
        files.export(None, target, None).unwrap().document.to_bytes()
    };
    let [common, doom] =
        ["common", "doom"].map(|name| fs::read(corpus(&format!("terrain/k8-{name}.txt"))).unwrap());
    assert_eq!(health_with(&common), None);
    assert_eq!(health_with(&export(&[&common, &doom], Engine::ZDoom)), Some(100));

    let hot =
        b"terrain Hot { damageamount 5 damagetimemask 31 k8vavoom { detectfloorflat \"*\" } }";
    // It hurts at tics 0, 32 and 64.
    assert_eq!(health_with(&export(&[hot], Engine::GzDoom)), Some(85));
}
