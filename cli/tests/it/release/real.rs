//! Freedoom, shrunk and trimmed, in real engines.

use std::process::Command;

use lumpkit_testkit::iwad;

use crate::{
    engine::{Engine, Scene},
    support::Sandbox,
};

fn with_shrunk_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "whole/freedoom2.wad");
    sandbox.ok("repack whole/freedoom2.wad --shrink -o small/freedoom2.wad");
    sandbox
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn a_shrunk_game_is_smaller_than_wadptr_makes_it_and_replays_alike() {
    let sandbox = with_shrunk_game();
    let files = ["whole/freedoom2.wad", "small/freedoom2.wad"];
    let [whole, small] = files.map(|file| sandbox.read(file).len() as f64);
    assert!(small / whole < 1.0 - 0.138, "{small}");
    assert_eq!(sandbox.ok(&format!("diff {}", files.join(" "))).stdout, "");
    let scenes = ["MAP01", "MAP07", "MAP19", "MAP31"].map(|map| Scene::walk(map, 40));
    let [whole, small] = files.map(|file| Engine::new(sandbox.path(file)));
    assert_eq!(whole.differences(&small, &scenes), [""; 0]);
}

/// Plays `demo.lmp` in a folder's game, and gives a file that the engine leaves.
fn after_demo(sandbox: &Sandbox, folder: &str, arguments: &str, file: &str) -> Vec<u8> {
    let mut engine = Command::new("timeout");
    engine.args(["--signal=KILL", "60"]).args(arguments.split(' '));
    engine.args([
        "-nosound",
        "-nodraw",
        "-window",
        "-iwad",
        "freedoom2.wad",
        "-timedemo",
        "../demo.lmp",
    ]);
    let folder = sandbox.path(folder);
    engine
        .env("SDL_VIDEODRIVER", "dummy")
        .env("HOME", &folder)
        .current_dir(&folder)
        .output()
        .unwrap();
    let left = std::fs::read(folder.join(file)).unwrap();
    std::fs::remove_file(folder.join(file)).unwrap();
    left
}

/// A vanilla saved game's sectors, lines and sides, and each actor's place, angle and health.
fn world_in(saved: &[u8], sandbox: &Sandbox) -> Vec<u8> {
    const WORLD_START: usize = 52 + 280;
    const ACTOR_LEN: usize = 154;
    let lump = |name| sandbox.lump("whole/freedoom2.wad", &format!("MAP{:02}/{name}", saved[42]));
    let lines = lump("LINEDEFS");
    let backs = lines.chunks(14).filter(|line| line[12..] != [0xFF; 2]).count();
    let mut at = WORLD_START + lump("SECTORS").len() / 26 * 14 + lines.len() / 14 * 16 + backs * 10;
    let (mut world, mut actors) = (saved[WORLD_START..at].to_vec(), 0);
    while saved[at] == 1 {
        let actor = &saved[(at + 1).next_multiple_of(4)..][..ACTOR_LEN];
        world.extend([&actor[12..24], &actor[32..44], &actor[108..112]].concat());
        (at, actors) = ((at + 1).next_multiple_of(4) + ACTOR_LEN, actors + 1);
    }
    assert!(actors > 50, "only {actors} actors were read");
    world
}

#[test]
#[ignore = "needs Freedoom, Chocolate Doom and dsda-doom"]
fn a_demo_ends_in_the_same_state_after_a_shrink() {
    /// Without the pause, a dead player would take the second tic's button for "use", and restart.
    const PAUSE_AND_SAVE: [u8; 12] = [0, 0, 0, 0x81, 0, 0, 0, 0x82, 0, 0, 0, 0];
    let sandbox = with_shrunk_game();
    for name in ["DEMO1", "DEMO2", "DEMO3", "DEMO4"] {
        let demo = sandbox.lump("whole/freedoom2.wad", name);
        let tics = demo[13..].chunks(4).position(|tic| tic[0] == 0x80).unwrap();
        let [whole, small] = ["whole", "small"].map(|folder| {
            sandbox.write("demo.lmp", [&demo[..13 + 4 * tics], &PAUSE_AND_SAVE, &[0x80]].concat());
            let saved =
                after_demo(&sandbox, folder, "chocolate-doom -nogui -savedir .", "doomsav0.dsg");
            sandbox.write("demo.lmp", &demo);
            // The player's place and angle in every tic.
            let ghost = after_demo(&sandbox, folder, "dsda-doom -export_ghost path", "path.gst");
            assert!(ghost.len() > 16 * tics, "{name}");
            (world_in(&saved, &sandbox), ghost)
        });
        assert!(whole == small, "{name}");
    }
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn a_map_looks_the_same_with_its_textures_trimmed() {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom1.wad"), "all.wad");
    sandbox.copy(&iwad("freedoom2.wad"), "game.wad");
    // The first game's pictures stand for a resource archive, with its first map as the user.
    sandbox.ok("extract all.wad TEXTURE? PNAMES patches/* flats/* --raw -o res");
    sandbox.ok("extract all.wad E1M1 -o maps");
    sandbox.ok("rename maps/maps/E1M1.wad E1M1 MAP01 -o map.wad");
    sandbox.ok("pack res -o res.wad");
    sandbox.ok("trim res.wad --used-by map.wad --base game.wad -o trimmed.wad");
    assert!(sandbox.read("trimmed.wad").len() < sandbox.read("res.wad").len() / 4);
    let [whole, trimmed] = ["res.wad", "trimmed.wad"]
        .map(|file| Engine::with_file(sandbox.path(file)).and_file(sandbox.path("map.wad")));
    assert_eq!(whole.differences(&trimmed, &[Scene::walk("MAP01", 40)]), [""; 0]);
    sandbox.ok("merge trimmed.wad map.wad --base game.wad -o mod.wad");
    sandbox.ok("check mod.wad --base game.wad --engine boom");
}
