//! Maps that others made.

use std::{fs, process::Command};

use lumpkit_core::Lump;
use lumpkit_testkit::{corpus, iwad};

use crate::{
    engine::{Engine, Scene, Step, sample},
    support::Sandbox,
};

fn replays_after_conversion(name: &str, count: usize) {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad(name), "in.wad");
    sandbox.ok("things convert in.wad -o source.wad");
    sandbox.ok(&format!("things bake source.wad -o {name}"));

    let changes = ["THINGS", "LINEDEFS", "SECTORS", "BEHAVIOR", "SCRIPTS"].map(str::as_bytes);
    let others = |file| {
        let lumps = sandbox.lumps(file).into_iter();
        lumps.filter(|(name, _)| !changes.contains(&&name[..])).collect::<Vec<_>>()
    };
    let kept = others("in.wad");
    assert!(kept.len() > 1000);
    assert!(kept == others(name), "another lump changed");

    let maps = sandbox.open(name).archive().outline().maps;
    assert_eq!(maps.len(), count);
    assert!(maps.iter().all(|map| map.format == lumpkit_core::MapFormat::Hexen));
    let scenes: Vec<_> = sample(&maps, 4).iter().map(|map| Scene::walk(map.name, 70)).collect();
    let differences =
        Engine::new(iwad(name)).differences(&Engine::new(sandbox.path(name)), &scenes);
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn freedoom_phase_1_replays() {
    replays_after_conversion("freedoom1.wad", 36);
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn freedoom_phase_2_replays() {
    replays_after_conversion("freedoom2.wad", 32);
}

#[test]
#[ignore = "needs FreeDM and the engine"]
fn freedm_replays() {
    replays_after_conversion("freedm.wad", 32);
}

/// A copy of an archive in which the engine must build the nodes, as it must for UDMF.
pub(super) fn without_nodes(sandbox: &Sandbox, from: &str, to: &str) {
    let mut archive = sandbox.open(from).archive().clone();
    let is_built = |lump: &&mut Lump| {
        ["SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"].iter().any(|name| lump.name.is(name))
    };
    archive.lumps.iter_mut().filter(is_built).for_each(|lump| lump.data = Vec::new().into());
    archive.lumps.retain(|lump| !lump.name.as_bytes().starts_with(b"GL_"));
    sandbox.write(to, archive.to_bytes().unwrap());
}

#[test]
#[ignore = "needs Freedoom, FreeDM and the engine"]
fn freedooms_maps_replay_as_udmf() {
    let mut count = 0;
    for name in ["freedoom1.wad", "freedoom2.wad", "freedm.wad"] {
        let (sandbox, text) = (Sandbox::new(), format!("text/{name}"));
        sandbox.copy(&iwad(name), "in.wad");
        without_nodes(&sandbox, "in.wad", name);
        fs::create_dir(sandbox.path("text")).unwrap();
        sandbox.ok(&format!("things convert in.wad --to udmf -o {text}"));
        let maps = sandbox.open(&text).archive().outline().maps;
        assert!(maps.iter().all(|map| map.format == lumpkit_core::MapFormat::Udmf));
        count += maps.len();
        let scenes: Vec<_> = sample(&maps, 8).iter().map(|map| Scene::walk(map.name, 70)).collect();
        let [before, after] = [name, &text].map(|file| Engine::new(sandbox.path(file)));
        let differences = before.differences(&after, &scenes);
        assert!(differences.is_empty(), "{name}: {differences:#?}");
    }
    assert_eq!(count, 100);
}

#[test]
#[ignore = "needs the corpus and the engine"]
fn a_hexen_map_replays_as_udmf() {
    let sandbox = Sandbox::new();
    sandbox.copy(&corpus("wads/hexen-attic043.wad"), "in.wad");
    without_nodes(&sandbox, "in.wad", "bare.wad");
    sandbox.ok("things convert in.wad --to udmf -o text.wad");
    sandbox.ok("check text.wad");
    let [before, after] = ["bare.wad", "text.wad"].map(|it| Engine::with_file(sandbox.path(it)));
    assert_eq!(before.differences(&after, &[Scene::walk("MAP05", 100)]), [""; 0]);
}

#[test]
#[ignore = "needs the corpus and zdbsp"]
fn a_hexen_map_comes_back_also_after_a_node_builder() {
    let sandbox = Sandbox::new();
    sandbox.copy(&corpus("wads/hexen-attic043.wad"), "in.wad");
    sandbox.ok("things convert in.wad -o source.wad");
    let (before, after) = (sandbox.lumps("in.wad"), sandbox.lumps("source.wad"));
    let new: Vec<_> = after.iter().filter(|it| !before.contains(it)).map(|it| &it.0).collect();
    assert_eq!(new, [&b"THINGS"[..], b"SPECIALS"]);
    let lump = |all: &[(Vec<u8>, Vec<u8>)], name: &[u8]| {
        all.iter().find(|it| it.0 == name).unwrap().1.clone()
    };
    let (mut things, mut tables) = (lump(&before, b"THINGS"), Vec::new());
    for special in things.chunks_mut(20).map(|thing| &mut thing[14..]).filter(|it| **it != [0; 6]) {
        let table = [&[0; 34], &*special, &[0; 24]].concat();
        if !tables.contains(&table) {
            tables.push(table.clone());
        }
        let number = tables.iter().position(|known| *known == table).unwrap() as u64 + 1;
        special.copy_from_slice(&number.to_le_bytes()[..6]);
    }
    assert!(tables.len() > 1);
    assert!(lump(&after, b"THINGS") == things && lump(&after, b"SPECIALS") == tables.concat());

    sandbox.ok("things convert source.wad -o again.wad");
    assert!(sandbox.read("again.wad") == sandbox.read("source.wad"));
    sandbox.ok("things convert source.wad --to hexen -o back.wad");
    assert!(sandbox.read("back.wad") == sandbox.read("in.wad"));

    for (from, to) in [("in.wad", "in-gl.wad"), ("source.wad", "source-gl.wad")] {
        let mut zdbsp = Command::new("zdbsp");
        let run = zdbsp.args(["-g", "-o"]).arg(sandbox.path(to)).arg(sandbox.path(from));
        assert!(run.output().expect("zdbsp is installed").status.success());
    }
    sandbox.ok("things convert source-gl.wad --to hexen");
    assert!(sandbox.lumps("source-gl.wad") == sandbox.lumps("in-gl.wad"));
}

#[test]
#[ignore = "needs Freedoom and the engine"]
fn the_manuals_walk_through_opens_its_door() {
    const MANUAL: &str = include_str!("../../../../docs/special-tables.md");
    const DOOR: usize = 176;
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "freedoom2.wad");
    let commands = MANUAL.lines().filter_map(|line| line.strip_prefix("lumpkit "));
    let printed: String = commands.map(|command| sandbox.ok(command).stdout).collect();
    let shown = MANUAL.lines().find(|line| line.contains("pain: Door_Open")).unwrap();
    assert!(printed.contains(shown), "{printed}");

    let steps = [
        Step::wait(20).after("god").after("notarget").after("warp 290 224"),
        Step::hold(&["attack"], 20),
        Step::wait(70),
    ];
    let opening = |file| {
        let engine = Engine::with_file(sandbox.path(file)).detailed();
        let film = engine.play(&[Scene::new("MAP01", steps.clone())]).remove(0);
        film[2].ceilings[DOOR] - film[0].ceilings[DOOR]
    };
    assert_eq!(opening("work/maps/MAP01.wad"), 0.0);
    assert!(opening("play.wad") > 56.0);
}
