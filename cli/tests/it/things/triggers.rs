//! Baked specials in the engine.
//!
//! The special on trial leaves a mark where its activator stands. That counts the firings, even
//! two in one tic, and tells who each was for.

use lumpkit_core::Lump;
use lumpkit_map::{DoomLinedef, EMPTY_BEHAVIOR, HexenLinedef};
use lumpkit_sketch::{Sketch, centre};
use lumpkit_things::HexenThing;

use super::{listed, sandbox_with, scripts::PAIN_SPECIAL};
use crate::{
    engine::{Actor, Engine, Film, Frame, Scene, Step},
    support::Sandbox,
};

/// The archive's own actors, which must go on working beside the baked ones.
pub(super) const DECORATE: &str = "
actor Mark { SpawnID 250 +NOBLOCKMAP +NOGRAVITY States { Spawn: TNT1 A -1
    Stop } }
actor Ogre : DoomImp 500 { Health 90 States { Pain.Fire: TROO H 9
    Goto See } }
actor Turret : DoomImp 502 { Speed 0 }
actor Effigy 501 { Health 9000 PainChance 256 +SOLID +SHOOTABLE States { Spawn: COL1 A -1
    Stop
    Pain: COL2 A 2
    Goto Spawn } }
";
pub(super) const LEAVE_MARK: &str = "--special Thing_SpawnNoFog --args 0,250";
/// No sector has the tag.
const DO_NOTHING: &str = "--special Light_ChangeToValue --args 99";
const TRIGGERS: [&str; 7] = ["spawn", "see", "melee", "missile", "pain", "death", "use"];

pub(super) const IMP: u16 = 3001;
const OGRE: u16 = 500;
const STATUE: u16 = 501;
const TURRET: u16 = 502;
const MEDIKIT: u16 = 2012;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Activator {
    Player,
    Thing,
}
use Activator::{Player, Thing};

/// A hall in which the player faces east, towards a thing with tid 1 and index 1. A statue with
/// tid 2 stands in the far corner.
pub(super) fn hall(map: &str, kind: u16, distance: i16, angle: i16) -> Vec<Lump> {
    let sketch = Sketch::new(&["aaaaaaaaaaaa"; 7]);
    let plain = |&DoomLinedef { start, end, flags, front, back, .. }| HexenLinedef {
        start,
        end,
        flags,
        front,
        back,
        ..<_>::default()
    };
    let lines: Vec<_> = sketch.lines.iter().map(plain).collect();
    let thing = |tid, kind, (x, y), angle| HexenThing {
        tid,
        x,
        y,
        angle,
        kind,
        flags: 0x07E7,
        ..<_>::default()
    };
    let (x, y) = centre(1, 3);
    let things = [
        thing(0, 1, (x, y), 0),
        thing(1, kind, (x + distance, y), angle),
        thing(2, STATUE, centre(11, 0), 0),
    ];
    [sketch.lumps(map, &things, &lines), vec![Lump::new("BEHAVIOR", EMPTY_BEHAVIOR)]].concat()
}

/// Converts the maps to `source.wad`.
pub(super) fn converted(maps: impl IntoIterator<Item = Vec<Lump>>) -> Sandbox {
    let decorate = [Lump::new("DECORATE", DECORATE)];
    let sandbox = sandbox_with(decorate.into_iter().chain(maps.into_iter().flatten()).collect());
    sandbox.ok("things convert in.wad -o source.wad");
    sandbox
}

pub(super) fn set(sandbox: &Sandbox, map: &str, trigger: &str, special: &str) {
    sandbox.ok(&format!("things set source.wad --map {map} --tid 1 --on {trigger} {special}"));
}

fn play(sandbox: &Sandbox, file: &str, scenes: &[Scene]) -> Vec<Film> {
    Engine::with_file(sandbox.path(file)).detailed().play(scenes)
}

/// Steps of one tic, so that a mark is seen before its activator has moved away.
pub(super) fn tics(buttons: &[&'static str], count: usize) -> Vec<Step> {
    vec![Step::hold(buttons, 1); count]
}

pub(super) fn command(text: &str) -> Vec<Step> {
    vec![Step::wait(1).after(text)]
}

pub(super) fn named<'a>(frame: &'a Frame, name: &'a str) -> impl Iterator<Item = &'a Actor> {
    frame.actors.iter().filter(move |actor| actor.name.eq_ignore_ascii_case(name))
}

pub(super) fn activators(film: &Film) -> Vec<Activator> {
    let mut found = Vec::new();
    for frame in film {
        let player = named(frame, "DoomPlayer").next().unwrap();
        let is_at_player = |mark: &&Actor| (mark.x - player.x).hypot(mark.y - player.y) < 20.0;
        let new = named(frame, "Mark").count() - found.len();
        if new > 0 {
            let old = film.iter().rfind(|old| named(old, "Mark").count() == found.len());
            let is_new = |mark: &&Actor| old.is_none_or(|old| !old.actors.contains(mark));
            // One that hides under an older mark is for whoever that was for.
            let activator = match named(frame, "Mark").find(is_new) {
                Some(mark) if is_at_player(&mark) => Player,
                Some(_) => Thing,
                None => found[found.len() - 1],
            };
            found.extend(vec![activator; new]);
        }
    }
    found
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Hexen,
    Udmf,
    /// UDMF in the namespace of Doom's line types, where a thing has no special of its own.
    Translated,
}

#[derive(Clone, Copy, PartialEq)]
enum Bake {
    Default,
    GzDoom,
}

/// How a trial's maps are made, and where they are played.
#[derive(Clone, Copy)]
struct Setting {
    format: Format,
    bake: Bake,
    is_gzdoom: bool,
}

impl Setting {
    fn trial(
        self,
        kind: u16,
        trigger: &'static str,
        distance: i16,
        angle: i16,
        steps: &[Vec<Step>],
    ) -> Trial {
        let steps = [command("god"), steps.concat()].concat();
        Trial { setting: self, kind, trigger, distance, angle, steps }
    }

    /// Gives the maps of `source.wad` its format.
    fn reformat(self, sandbox: &Sandbox, maps: &[String]) {
        if self.format != Format::Hexen {
            sandbox.ok("things convert source.wad --to udmf");
        }
        for map in maps.iter().filter(|_| self.format == Format::Translated) {
            sandbox.ok(&format!("set source.wad {map}/TEXTMAP namespace ZDoomTranslated"));
        }
    }
}

/// One thing, one trigger, and what happens to it.
struct Trial {
    setting: Setting,
    kind: u16,
    trigger: &'static str,
    distance: i16,
    /// At 0 the thing has its back to the player.
    angle: i16,
    steps: Vec<Step>,
}

impl Trial {
    /// Plays it without target mode and with it: first with only the trigger on trial set, and
    /// then with all, which bake in other ways.
    fn films(&self) -> Vec<(bool, Film)> {
        let modes: &[bool] = if self.trigger == "spawn" { &[false] } else { &[false, true] };
        let cases: Vec<_> =
            [false, true].iter().flat_map(|all| modes.iter().map(move |&it| (*all, it))).collect();
        let maps: Vec<_> = (0..cases.len()).map(|index| format!("T{index}")).collect();
        let sandbox =
            converted(maps.iter().map(|map| hall(map, self.kind, self.distance, self.angle)));
        self.setting.reformat(&sandbox, &maps);
        for (map, &(has_all, target)) in maps.iter().zip(&cases) {
            TRIGGERS.iter().filter(|_| has_all).for_each(|it| set(&sandbox, map, it, DO_NOTHING));
            set(
                &sandbox,
                map,
                self.trigger,
                &format!("{LEAVE_MARK}{}", if target { " --target" } else { "" }),
            );
        }
        let engine = if self.setting.bake == Bake::GzDoom { "gzdoom" } else { "zdoom" };
        sandbox.ok(&format!("things bake source.wad -o out.wad --engine {engine}"));
        let scenes: Vec<_> = maps.iter().map(|map| Scene::new(map, self.steps.clone())).collect();
        let engine = Engine::with_file(sandbox.path("out.wad")).gzdoom(self.setting.is_gzdoom);
        cases.iter().map(|&(_, target)| target).zip(engine.detailed().play(&scenes)).collect()
    }

    /// Asserts that it fires for the thing, or in target mode for the player, as often as `count`
    /// says of the film.
    #[track_caller]
    fn fires(&self, count: impl Fn(&Film) -> usize) {
        for (case, (target, film)) in self.films().iter().enumerate() {
            assert!(count(film) > 0, "nothing happened to type {} in case {case}", self.kind);
            let expected = vec![if *target { Player } else { Thing }; count(film)];
            assert_eq!(activators(film), expected, "type {}, case {case}", self.kind);
        }
    }

    fn activators(&self) -> Vec<Vec<Activator>> {
        self.films().iter().map(|(_, film)| activators(film)).collect()
    }
}

/// How often a count goes up from one frame to the next.
fn rises(film: &Film, count: impl Fn(&Frame) -> usize) -> usize {
    film.windows(2).filter(|pair| count(&pair[1]) > count(&pair[0])).count()
}

/// The thing is set on the statue, which is then taken away, so it wakes and goes idle again.
fn wake_and_rest() -> Vec<Step> {
    [
        command("notarget"),
        command("special 177 1 2"),
        tics(&[], 40),
        command("special 132 2"),
        tics(&[], 120),
    ]
    .concat()
}

/// One shot of the pistol, and time to flinch.
pub(super) fn shot() -> Vec<Step> {
    [tics(&["attack"], 2), tics(&[], 30)].concat()
}

fn spawn_fires_once_though_the_thing_goes_idle_again(setting: Setting) {
    for kind in [IMP, OGRE, 3005] {
        setting.trial(kind, "spawn", 400, 0, &[wake_and_rest()]).fires(|_| 1);
    }
    for kind in [STATUE, MEDIKIT, 2028] {
        setting.trial(kind, "spawn", 400, 0, &[tics(&[], 20), shot(), shot()]).fires(|_| 1);
    }
}

fn see_fires_on_waking_and_not_after_each_attack(setting: Setting) {
    for kind in [IMP, OGRE, 3006, 65] {
        setting.trial(kind, "see", 400, 180, &[tics(&[], 200)]).fires(|_| 1);
    }
    // It is woken by a hit that it does not hear.
    setting
        .trial(IMP, "see", 400, 0, &[tics(&[], 20), command("special 119 1 1"), tics(&[], 40)])
        .fires(|_| 1);
    let again = [wake_and_rest(), command("notarget"), shot()];
    let found = setting.trial(IMP, "see", 400, 0, &again).activators();
    assert!(found.iter().all(|firings| firings.len() == 2), "{found:?}");
    let asleep = setting.trial(IMP, "see", 400, 0, &[tics(&[], 60)]);
    assert!(asleep.activators().iter().all(Vec::is_empty));
}

fn melee_fires_for_each_attack(setting: Setting) {
    // The second `god` undoes the first. At the end the demon finishes its bite, and stops.
    let steps = [
        command("god"),
        command("give health 200"),
        tics(&[], 70),
        command("special 177 1 2"),
        tics(&[], 30),
    ];
    let bites = |film: &Film| rises(film, |frame| (1000.0 - frame.health) as usize);
    setting.trial(3002, "melee", 50, 180, &[steps.concat()]).fires(bites);
}

fn missile_fires_for_each_attack(setting: Setting) {
    let balls = |film: &Film| rises(film, |frame| named(frame, "DoomImpBall").count());
    for (target, mut film) in setting.trial(TURRET, "missile", 250, 180, &[tics(&[], 400)]).films()
    {
        // An attack that has begun as the film ends has no ball yet.
        let thrown = balls(&film);
        while film.len() > 1 && balls(&film[..film.len() - 1].into()) == thrown {
            film.pop();
        }
        assert!(thrown > 1);
        assert_eq!(activators(&film), vec![if target { Player } else { Thing }; thrown]);
    }
}

fn pain_fires_for_each_flinch(setting: Setting) {
    setting.trial(STATUE, "pain", 500, 0, &[tics(&[], 20), shot(), shot()]).fires(|_| 2);
    // A lost soul flinches at every hit, unless it has had time to charge.
    let hit = command("special 119 1 1");
    setting
        .trial(3006, "pain", 500, 0, &[tics(&[], 20), hit.clone(), hit, tics(&[], 3)])
        .fires(|_| 2);
    let pellets = vec![Step::wait(1).after("special 119 1 1").after("special 119 1 1")];
    setting.trial(STATUE, "pain", 500, 0, &[tics(&[], 20), pellets, tics(&[], 9)]).fires(|_| 2);
}

fn death_fires_once_however_it_comes_and_though_the_thing_is_raised(setting: Setting) {
    for (kind, damage) in [(IMP, 70), (IMP, 250), (OGRE, 100), (2035, 50)] {
        let kill = [command(&format!("special 119 1 {damage}")), tics(&[], 60)].concat();
        let steps = [kill.clone(), command("special 17 1"), tics(&[], 60), kill];
        // A death special that is alone goes inline, where the engine gives it to the killer.
        let found = setting.trial(kind, "death", 400, 0, &steps).activators();
        assert_eq!(found, [[Player], [Player], [Thing], [Player]], "type {kind}, damage {damage}");
    }
}

fn use_fires_for_each_press_and_not_on_death(setting: Setting) {
    let press = [tics(&["use"], 2), tics(&[], 10)].concat();
    for kind in [IMP, STATUE, 2028, MEDIKIT] {
        let steps = [
            command("notarget"),
            tics(&[], 10),
            press.clone(),
            press.clone(),
            command("special 133 1"),
            tics(&[], 40),
        ];
        setting.trial(kind, "use", 70, 0, &steps).fires(|_| 2);
    }
}

fn a_pickup_fires_once_for_the_player_who_takes_it(setting: Setting) {
    // A key, a weapon, and a bonus.
    for kind in [5, 2001, 2014] {
        let found = setting.trial(kind, "death", 100, 0, &[tics(&["forward"], 40)]).activators();
        assert_eq!(found, [[Player]; 4], "type {kind}");
    }
}

/// Makes a module for each setting, with a test for each trial.
macro_rules! in_every_setting {
    ($($trial:ident),* $(,)?) => {
        in_every_setting!(@ hexen_format: Format::Hexen, Bake::Default, false; $($trial)*);
        in_every_setting!(@ udmf: Format::Udmf, Bake::Default, false; $($trial)*);
        in_every_setting!(@ translated_udmf: Format::Translated, Bake::Default, false; $($trial)*);
        in_every_setting!(@ subclasses_in_gzdoom: Format::Hexen, Bake::Default, true; $($trial)*);
        in_every_setting!(@ zscript_in_gzdoom: Format::Hexen, Bake::GzDoom, true; $($trial)*);
        in_every_setting!(@ udmf_zscript_in_gzdoom: Format::Translated, Bake::GzDoom, true; $($trial)*);
    };
    (@ $name:ident: $format:expr, $bake:expr, $is_gzdoom:expr; $($trial:ident)*) => {
        mod $name {
            use super::{Bake, Format, Setting};
            $(
                #[test]
                #[ignore = "needs the engine"]
                fn $trial() {
                    super::$trial(Setting { format: $format, bake: $bake, is_gzdoom: $is_gzdoom });
                }
            )*
        }
    };
}

in_every_setting!(
    spawn_fires_once_though_the_thing_goes_idle_again,
    see_fires_on_waking_and_not_after_each_attack,
    melee_fires_for_each_attack,
    missile_fires_for_each_attack,
    pain_fires_for_each_flinch,
    death_fires_once_however_it_comes_and_though_the_thing_is_raised,
    use_fires_for_each_press_and_not_on_death,
    a_pickup_fires_once_for_the_player_who_takes_it,
);

/// What a player could tell of a film.
fn seen(film: &Film) -> Vec<(u32, f64)> {
    film.iter().map(|frame| (frame.screen_sum, frame.health)).collect()
}

#[test]
#[ignore = "needs the engine"]
fn apart_from_its_specials_every_class_of_doom_is_as_it_was() {
    let probe = sandbox_with(super::doom_map("MAP01", &Vec::from_iter(0..10_000)));
    let stock = listed(&probe, "in.wad").into_iter().filter(|thing| thing["class"].is_string());
    let stock: Vec<_> =
        stock.map(|it| (it["type"].as_u64().unwrap() as u16, it["class"].clone())).collect();
    assert!(stock.len() > 110);

    let sandbox =
        converted(stock.iter().map(|&(kind, _)| hall(&format!("T{kind}"), kind, 250, 180)));
    let script = format!(
        r#"let wad = open("source.wad");
        for on in {TRIGGERS:?} {{ wad.things_set(#{{ tid: 1, on: on, special: 112, args: [99] }}); }}
        wad.things_bake();
        wad.save("out.wad");"#
    );
    sandbox.write("a.rhai", script);
    sandbox.ok("run a.rhai");

    let hold = |buttons, count| vec![Step::hold(buttons, 7); count];
    let steps = [
        command("god"),
        hold(&[], 10),
        hold(&["attack"], 12),
        command("special 133 1"),
        hold(&["forward"], 10),
    ]
    .concat();
    let scenes: Vec<_> =
        stock.iter().map(|(kind, _)| Scene::new(format!("T{kind}"), steps.clone())).collect();
    let [before, after] = ["in.wad", "out.wad"].map(|file| play(&sandbox, file, &scenes));
    let mut changed = Vec::new();
    for ((_, class), (before, after)) in stock.iter().zip(before.iter().zip(&after)) {
        let class = class.as_str().unwrap();
        let is_hidden =
            ["TeleportDest", "BossTarget", "BossEye", "MapSpot", "DeadLostSoul"].contains(&class);
        assert!(is_hidden || named(&before[0], class).count() == 1, "{class}: {:?}", before[0]);
        let step = seen(before).iter().zip(seen(after)).position(|(a, b)| *a != b);
        changed.extend((seen(before) != seen(after)).then_some((class, step)));
    }
    // It vanishes as the level starts, and baked it takes its full six tics to.
    assert_eq!(changed, [("DeadLostSoul", Some(0))]);
}

#[test]
#[ignore = "needs the engine"]
fn the_example_script_makes_a_hurt_imp_jump_in_a_wad_and_in_a_pk3() {
    let sandbox = converted([hall("MAP01", IMP, 300, 0)]);
    sandbox.write("a.rhai", PAIN_SPECIAL);
    sandbox.ok("repack in.wad -o in.pk3");
    sandbox.ok("run a.rhai in.wad out.wad");
    sandbox.ok("run a.rhai in.pk3 out.pk3");
    let scene =
        [Scene::new("MAP01", [command("god"), tics(&[], 20), shot(), shot(), shot()].concat())];
    let jumps = |file| {
        let mut actors =
            play(&sandbox, file, &scene).remove(0).into_iter().flat_map(|it| it.actors);
        actors.any(|it| ["DoomImp", "Lumpkit20000"].contains(&&*it.name) && it.z > 30.0)
    };
    assert_eq!(["in.wad", "out.wad", "out.pk3"].map(jumps), [false, true, true]);
}
