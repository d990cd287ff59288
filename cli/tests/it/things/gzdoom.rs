//! What only GZDoom has: its boss rules, UMAPINFO, ZScript, and other games' line types.

use lumpkit_core::Lump;
use lumpkit_sketch::{Sketch, centre};
use lumpkit_testkit::{corpus, iwad};

use super::{
    real_maps::without_nodes,
    sandbox_with, thing,
    triggers::{
        Activator::*, DECORATE, IMP, LEAVE_MARK, activators, command, converted, hall, named, set,
        tics,
    },
};
use crate::{
    engine::{Engine, Film, Scene, Step},
    loading::pieces::{pk3, wad},
    support::Sandbox,
};

const BAKES: [&str; 2] = ["zdoom", "gzdoom"];
const BOSSES: [(i16, i16); 2] = [(3, 0), (3, 4)];

fn play(sandbox: &Sandbox, files: &[&str], scenes: &[Scene]) -> Vec<Film> {
    let engine = Engine::new(iwad("freedoom2.wad")).gzdoom(true).detailed();
    files.iter().fold(engine, |engine, file| engine.and_file(sandbox.path(file))).play(scenes)
}

fn wait(tics: u32) -> Vec<Step> {
    vec![Step::wait(tics)]
}

/// Two bosses with their backs to the player, and a raised sector with a tag.
fn boss_room(map: &str, kind: u16, tag: u16) -> Vec<Lump> {
    let mut sketch = Sketch::new(&["aaaaaaaaab"; 7]);
    (sketch.sector('b').floor, sketch.sector('b').tag) = (16, tag);
    let mut things = vec![thing(1, (0, 3), 0)];
    things.extend(BOSSES.map(|(column, row)| thing(kind, (column, row + 1), 0)));
    sketch.lumps(map, &things, &sketch.lines)
}

/// Kills the bosses in either order, and gives the sector's height after each death.
fn heights(sandbox: &Sandbox, file: &str, map: &str) -> Vec<f64> {
    let kill = |index: usize| {
        let (x, y) = centre(BOSSES[index].0, BOSSES[index].1 + 1);
        Step::wait(120).after(format!("killat {x} {y}"))
    };
    let begin = Step::wait(5).after("god").after("notarget").unfilmed();
    let scenes = [[0, 1], [1, 0]].map(|[a, b]| Scene::new(map, [begin.clone(), kill(a), kill(b)]));
    play(sandbox, &[file], &scenes).iter().flatten().map(|frame| frame.floors[1]).collect()
}

#[test]
#[ignore = "needs GZDoom"]
fn a_level_waits_for_every_boss_in_gzdoom() {
    let info = Lump::new("UMAPINFO", "map MAP01 {\n bossaction = BaronOfHell, 23, 1\n}\n");
    for (map, lumps) in [
        ("MAP07", boss_room("MAP07", 67, 666)),
        ("MAP01", [boss_room("MAP01", 3003, 1), vec![info]].concat()),
    ] {
        let sandbox = sandbox_with(lumps);
        assert_eq!(heights(&sandbox, "in.wad", map), [16.0, 0.0, 16.0, 0.0], "{map} as it was");
        for (to, engine) in [("specials", "zdoom"), ("specials", "gzdoom"), ("udmf", "zdoom")] {
            sandbox.ok(&format!("things convert in.wad --to {to} -o source.wad"));
            sandbox.ok("things set source.wad --index 2 --on pain --special 11");
            sandbox.ok(&format!("things bake source.wad -o out.wad --engine {engine}"));
            assert_eq!(
                heights(&sandbox, "out.wad", map),
                [16.0, 0.0, 16.0, 0.0],
                "{map}, {to}, {engine}"
            );
        }
    }
}

#[test]
#[ignore = "needs GZDoom"]
fn a_boss_action_waits_for_what_other_mods_make_of_the_boss_in_gzdoom() {
    let info = Lump::new("UMAPINFO", "map MAP01 { bossaction = BaronOfHell, 23, 1 }");
    let vanishing =
        "actor Ghost : BaronOfHell replaces BaronOfHell { States { Death: BOSS I 8\n Stop } }";
    let dice = "actor Dice : RandomSpawner replaces BaronOfHell { DropItem HellKnight }";
    // An actor that takes itself away has not died.
    let leaving = "actor Puff replaces BaronOfHell { States { Spawn: BOSS A 30\n Stop } }";
    for (text, last) in [(vanishing, 0.0), (dice, 0.0), (leaving, 16.0)] {
        let others = vec![info.clone(), Lump::new("DECORATE", text)];
        let sandbox = sandbox_with([boss_room("MAP01", 3003, 1), others].concat());
        sandbox.ok("things convert in.wad");
        sandbox.ok("things bake in.wad -o out.wad --engine gzdoom");
        assert_eq!(heights(&sandbox, "out.wad", "MAP01"), [16.0, last, 16.0, last], "{text}");
    }
}

#[test]
#[ignore = "needs GZDoom"]
fn an_attack_that_loops_fires_once_in_gzdoom() {
    let sandbox = converted([hall("MAP01", IMP, 250, 180)]);
    set(&sandbox, "MAP01", "missile", LEAVE_MARK);
    sandbox.ok("things bake source.wad -o out.wad --engine gzdoom");
    let newt =
        "actor Newt : DoomImp replaces DoomImp { Speed 0 States { Missile: TROO EF 8\n Loop } }";
    sandbox.write("mod.wad", wad([Lump::new("DECORATE", newt)]));
    let scene = Scene::new("MAP01", [command("god"), wait(300)].concat());
    assert_eq!(marks(&play(&sandbox, &["out.wad", "mod.wad"], &[scene])[0]).pop(), Some(1));
}

#[test]
#[ignore = "needs GZDoom"]
fn a_boss_that_gets_its_class_back_keeps_its_triggers_in_gzdoom() {
    let sandbox = converted([hall("MAP01", 67, 100, 0)]);
    ["spawn", "use", "death"].iter().for_each(|it| set(&sandbox, "MAP01", it, LEAVE_MARK));
    sandbox.ok("things bake source.wad -o out.wad");
    let steps = [command("notarget"), tics(&["use"], 2), command("special 133 1"), tics(&[], 9)];
    let film = play(&sandbox, &["out.wad"], &[Scene::new("MAP01", steps.concat())]).remove(0);
    assert_eq!(activators(&film), [Thing; 3]);
    assert_eq!(named(&film[0], "Fatso").count(), 1);
}

fn marks(film: &Film) -> Vec<usize> {
    film.iter().map(|frame| named(frame, "Mark").count()).collect()
}

/// A thing that flinches at every hit, leaves a mark for each trigger here, and is baked as `file`.
fn baked_statue(sandbox: &Sandbox, map: &str, triggers: &[&str], file: &str) {
    sandbox.write("source.wad", wad(hall(map, 501, 70, 0)));
    sandbox.ok("things convert source.wad");
    triggers.iter().for_each(|trigger| set(sandbox, map, trigger, LEAVE_MARK));
    sandbox.ok(&format!("things bake source.wad -o {file} --engine gzdoom"));
}

#[test]
#[ignore = "needs GZDoom"]
fn triggers_outlast_a_saved_game_and_a_hub_of_two_archives_in_gzdoom() {
    let sandbox = Sandbox::new();
    let hub = "cluster 9 { hub } map MAP01 A { cluster = 9 } map MAP02 B { cluster = 9 }";
    sandbox.write("mod.wad", wad([Lump::new("DECORATE", DECORATE), Lump::new("MAPINFO", hub)]));
    baked_statue(&sandbox, "MAP01", &["spawn", "pain", "use"], "one.wad");
    baked_statue(&sandbox, "MAP02", &["pain"], "two.pk3");
    let hurt = Step::wait(9).after("special 119 1 1");
    let poke = [vec![hurt, Step::hold(&["use"], 2).unfilmed()], wait(9)].concat();
    let steps = [
        wait(9),
        vec![Step::wait(20).after("save").unfilmed()],
        poke.clone(),
        vec![Step::wait(9).after("load")],
        poke.clone(),
        vec![Step::wait(9).after("changemap MAP02")],
        poke.clone(),
        vec![Step::wait(9).after("changemap MAP01")],
        poke,
    ];
    let files = ["mod.wad", "one.wad", "two.pk3"];
    let film = play(&sandbox, &files, &[Scene::new("MAP01", steps.concat())]).remove(0);
    assert_eq!(marks(&film), [1, 2, 3, 1, 2, 3, 0, 1, 1, 3, 4, 5]);
}

#[test]
#[ignore = "needs GZDoom"]
fn a_script_follows_its_map_and_leaves_any_other_alone_in_gzdoom() {
    let sandbox = Sandbox::new();
    sandbox.write("mod.wad", wad([Lump::new("DECORATE", DECORATE)]));
    baked_statue(&sandbox, "MAP01", &["spawn"], "old.wad");
    sandbox.ok("rename old.wad MAP01 MAP03 -o moved.wad");
    baked_statue(&sandbox, "MAP01", &["pain"], "new.wad");
    sandbox.ok("merge moved.wad new.wad -o both.pk3");
    let scenes = ["MAP01", "MAP03"].map(|map| Scene::new(map, wait(9)));
    let films = play(&sandbox, &["mod.wad", "both.pk3"], &scenes);
    assert_eq!(films.iter().flat_map(marks).collect::<Vec<_>>(), [0, 1]);
}

#[test]
#[ignore = "needs GZDoom"]
fn other_mods_replacements_get_the_triggers_in_gzdoom() {
    let sandbox = converted([hall("MAP01", IMP, 250, 180)]);
    ["missile", "pain", "death"].iter().for_each(|it| set(&sandbox, "MAP01", it, LEAVE_MARK));
    sandbox.ok("things bake source.wad -o out.wad --engine gzdoom");
    let newt = |states| {
        format!("actor Newt : DoomImp {{ PainChance 256 Speed 0 States {{ {states} }} }}\n")
    };
    let jumps = newt(
        "Missile: TNT1 A 0 A_Jump(256, \"Spit\")\n Goto See\n Spit: TROO EFG 8 A_TroopAttack\n Goto See",
    );
    let by_name = newt("See: TROO AB 3 A_Chase(\"Melee\", \"Missile\")\n Loop");
    let spawner = "actor Egg replaces DoomImp { States { Spawn: TNT1 A 1\n TNT1 A 0 A_SpawnItemEx(\"Newt\", 0, 0, 0, 0, 0, 0, 0, 0, 0, tid)\n Stop } }";
    let patch = "Patch File for DeHackEd v3.0\nDoom version = 21\nPatch format = 6\n\nThing 12\nPain chance = 256\nSpeed = 0\n";
    for (name, text, class) in [
        ("DECORATE", jumps.replace("DoomImp {", "DoomImp replaces DoomImp {"), "Newt"),
        (
            "DECORATE",
            by_name + "actor Dice : RandomSpawner replaces DoomImp { DropItem Newt }",
            "Newt",
        ),
        ("DECORATE", newt("") + spawner, "Newt"),
        ("DEHACKED", patch.into(), "DoomImp"),
    ] {
        sandbox.write("mod.wad", wad([Lump::new(name, text.as_str())]));
        let (hurt, kill) = (command("special 119 1 1"), command("special 133 1"));
        let steps = [command("god"), tics(&[], 300), hurt, wait(1), kill, wait(1)];
        let film = play(&sandbox, &["out.wad", "mod.wad"], &[Scene::new("MAP01", steps.concat())])
            .remove(0);
        assert_eq!(named(&film[9], class).count(), 1, "{text}");
        let marks = marks(&film);
        let attacks = marks[300];
        assert!((1..=10).contains(&attacks), "{attacks} attacks: {text}");
        assert_eq!([marks[302], marks[304]], [attacks + 1, attacks + 2], "{text}");
    }
}

#[test]
#[ignore = "needs GZDoom"]
fn a_baked_pk3_has_an_imp_that_flinches_as_a_pk3_and_as_a_wad_in_gzdoom() {
    let sandbox = Sandbox::new();
    let files = [
        Lump::new("decorate.txt", DECORATE),
        Lump::new("filter/heretic/decorate.txt", "actor Other 3001 {}"),
        Lump::new("maps/MAP01.wad", wad(hall("MAP01", IMP, 300, 0))),
    ];
    sandbox.write("source.pk3", pk3(files));
    sandbox.ok("things convert source.pk3");
    sandbox.ok(&format!("things set source.pk3 --tid 1 --on pain {LEAVE_MARK}"));
    let steps =
        [command("notarget"), vec![command("special 119 1 1"); 9].concat(), wait(1)].concat();
    for (engine, file) in
        BAKES.into_iter().flat_map(|it| [(it, "out.pk3"), (it, "out.wad --game doom --lossy")])
    {
        sandbox.ok(&format!("things bake source.pk3 --engine {engine} -o {file}"));
        let film = play(&sandbox, &[&file[..7]], &[Scene::new("MAP01", steps.clone())]).remove(0);
        assert!(marks(&film)[10] > 0, "{engine}, {file}");
    }
}

fn replays_as_udmf(sandbox: &Sandbox, game: &str, base: &str, map: &str) {
    without_nodes(sandbox, "in.wad", "bare.wad");
    sandbox.ok(&format!("things convert in.wad --to udmf --game {game} -o text.wad"));
    let engine = |file| Engine::new(iwad(base)).and_file(sandbox.path(file)).gzdoom(true);
    let scenes = [Scene::walk(map, 200)];
    let films = ["bare.wad", "text.wad"].map(|file| engine(file).play(&scenes));
    assert_eq!(crate::engine::compare(&scenes, &films[0], &films[1]), [""; 0]);
    assert!(films[0][0].len() == 200 && films[0][0][0] != films[0][0][199]);
}

#[test]
#[ignore = "needs GZDoom and the corpus"]
fn an_mbf21_map_replays_as_udmf_in_gzdoom() {
    let sandbox = Sandbox::new();
    sandbox.copy(&corpus("other-games/mbf21-helion-boomactions.zip"), "in.zip");
    let lumps = sandbox.lumps("in.zip");
    sandbox.write("in.wad", &lumps[0].1);
    sandbox.fails("things convert in.wad", "--to udmf can hold it");
    replays_as_udmf(&sandbox, "doom", "freedoom2.wad", "MAP01");
}

#[test]
#[ignore = "needs GZDoom, the corpus, and Blasphemer's blasphem.wad beside Freedoom"]
fn a_heretic_map_replays_as_udmf_in_gzdoom() {
    let sandbox = Sandbox::new();
    sandbox.copy(&corpus("other-games/heretic-blasphemer-e4m2.wad"), "in.wad");
    let map = sandbox.open("in.wad").archive().outline().maps[0].name.to_string();
    replays_as_udmf(&sandbox, "heretic", "blasphem.wad", &map);
}
