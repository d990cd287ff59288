//! What the commands for whole archives write, as the engine sees it.

use lumpkit_testkit::{iwad, testdata};
use lumpkit_wad::Wad;

use crate::{
    engine::{Engine, Film, Scene, Step},
    support::Sandbox,
};

/// The first frame of the demo's map, in which the player looks at a shotgun and two zombies.
fn glance(engine: Engine) -> Film {
    engine.detailed().play(&[Scene::new("MAP01", [Step::wait(20)])]).remove(0)
}

fn with_freedoom() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.copy(&iwad("freedoom2.wad"), "freedoom2.wad");
    sandbox
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn a_wad_and_its_pk3_replay_alike() {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedm.wad"), "mod.wad");
    sandbox.ok("repack mod.wad -o mod.pk3");
    let scenes = ["MAP01", "MAP15", "MAP32"].map(|map| Scene::walk(map, 40));
    let [wad, pk3] = ["mod.wad", "mod.pk3"].map(|file| Engine::with_file(sandbox.path(file)));
    assert_eq!(wad.differences(&pk3, &scenes), [""; 0]);
    assert_eq!(pk3.differences(&Engine::new(iwad("freedoom2.wad")), &scenes).len(), scenes.len());
}

#[test]
#[ignore = "needs the engine"]
fn two_merged_mods_both_take_effect() {
    let sandbox = Sandbox::with_demo();
    for (file, text) in [
        ("a.wad", "actor Guard : ZombieMan replaces ZombieMan {} // No line end follows."),
        ("b.wad", "actor Fiend : DoomImp replaces DoomImp {}"),
    ] {
        sandbox.archive(file, &Wad, &[("DECORATE", text.as_bytes())]);
    }
    for merged in ["all.wad", "all.pk3"] {
        sandbox.ok(&format!("merge demo.wad a.wad b.wad -o {merged}"));
        let actors = glance(Engine::with_file(sandbox.path(merged))).remove(0).actors;
        let count = |name| actors.iter().filter(|actor| actor.name == name).count();
        assert_eq!([count("Guard"), count("Fiend")], [2, 1], "{merged}");
    }
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn an_iwad_with_an_edited_sprite_starts_and_shows_it() {
    let sandbox = with_freedoom();
    sandbox.ok("extract freedoom2.wad -o game");
    let sprite = |name: &str| sandbox.path(&format!("game/sprites/{name}.png"));
    std::fs::copy(sprite("PLASA0"), sprite("SHOTA0")).unwrap();
    sandbox.ok("pack game -o edited.wad");
    assert_eq!(sandbox.expect(1, "diff freedoom2.wad edited.wad --json").stdout.lines().count(), 1);

    let [before, after] = ["freedoom2.wad", "edited.wad"].map(|file| {
        glance(Engine::new(sandbox.path(file)).and_file(testdata("demo.wad"))).remove(0)
    });
    assert_eq!(before.actors, after.actors);
    assert_ne!(before.screen_sum, after.screen_sum);
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn exported_terrain_takes_effect() {
    let sandbox = with_freedoom();
    // Only k8vavoom knows how to name flats by a pattern.
    let hot = "terrain Hot { damageamount 5 damagetimemask 31 k8vavoom { detectfloorflat \"FLOOR4_*\" } }";
    sandbox.write("hot.txt", hot);
    sandbox.ok("terrain export freedoom2.wad hot.txt --engine zdoom -o terrain.txt");
    sandbox.ok("add demo.wad terrain.txt -o hot.wad");
    let health = |file| glance(Engine::with_file(sandbox.path(file)))[0].health;
    assert_eq!(["demo.wad", "hot.wad"].map(health), [100.0, 95.0]);
}
