//! Small Doom-format maps, played before and after conversion.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{Lump, MapFormat};
use lumpkit_map::{DoomLinedef, HexenLinedef, Record, Sector, SideIndex, Sidedef, Vertex};
use lumpkit_sketch::{Sketch, name};
use lumpkit_things::DoomThing;

use super::{sandbox_with, thing};
use crate::engine::{Engine, Film, Scene, Step, compare, sample};

/// The player walks east from `a`. The line on trial lies between `b` and `c`, and acts on `d`,
/// whose neighbours have other heights, flats and light. Monsters start in `b`, and those in the
/// lower lane meet the same kind of line at a step that they cannot climb.
const PLAN: [&str; 4] = [
    "    eg  ", //
    "abbcddhh", "    f  h", " iijhhhh",
];
/// Where the line on trial is.
const LINE_X: i16 = 192;
const LANE_Y: i16 = -96;
/// The tag of `b`.
const FRONT_TAG: u16 = 2;

/// A change to the map that a few types need in order to show what they do.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Staging {
    #[default]
    Plain,
    /// `f` is level with `d`, and so a model for its flat.
    Model,
    /// The ceiling of `b` is in view and lower than that of `d`, which is a pit.
    Pit,
    /// The line's upper texture is the name of a colour.
    Colour,
    /// The player can be hurt.
    Mortal,
    /// No ceiling comes down to anyone. In Doom format the engine's generalised crushers do no
    /// damage, though its own table gives them ten points, as Boom does and we do.
    Lofty,
}

/// One map. Its defaults are a line that does nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Trial {
    kind: u16,
    tag: u16,
    flags: u16,
    /// The type and tag of the line between `a` and `b`, which is crossed first.
    before: (u16, u16),
    /// The type of the line between `d` and `h`, which has the same tag.
    beyond: u16,
    sector_special: u16,
    has_monsters: bool,
    staging: Staging,
}

impl Trial {
    /// A trial in which this type has something to do.
    fn of(kind: u16, tag: u16) -> Self {
        let before = match kind {
            54 | 89 | 163 | 182 => (53, tag),
            57 | 74 | 168 | 188 => (25, tag),
            214..=218 | 245..=249 => (58, FRONT_TAG),
            288 => (260, tag),
            352 => (250, tag),
            353 | 354 => (253, tag),
            _ => (0, 0),
        };
        let staging = match kind {
            78 | 239..=241 => Staging::Model,
            332 | 333 | 351 | 352 | 413..=417 => Staging::Pit,
            282 | 334 => Staging::Colour,
            335 => Staging::Mortal,
            0x2F80..0x3000 => Staging::Lofty,
            _ => Staging::Plain,
        };
        // Boom's friction and wind bits.
        Self { kind, tag, before, staging, sector_special: 0x0300, ..Self::default() }
    }

    fn draw(&self) -> (Sketch, Vec<DoomThing>) {
        let mut sketch = Sketch::new(&PLAN);
        for (letter, floor, ceiling, light, flat) in [
            ('b', 0, 136, 208, "FLAT14"),
            ('c', 4, 120, 176, "FLAT1"),
            ('d', 12, 112, 160, "FLOOR4_8"),
            ('e', -40, 88, 96, "NUKAGE1"),
            ('f', 44, 200, 240, "FLAT5"),
            ('g', -8, 160, 128, "FLAT10"),
            ('h', 16, 144, 192, "FLOOR4_8"),
            ('j', 32, 144, 192, "FLAT1"),
        ] {
            let sector = sketch.sector(letter);
            *sector = Sector { floor, ceiling, light, floor_flat: name(flat), ..*sector };
        }
        sketch.sector('b').tag = FRONT_TAG;
        (sketch.sector('d').tag, sketch.sector('d').special) = (self.tag, self.sector_special);
        if matches!(self.kind, 271 | 272) {
            sketch.sector('d').ceiling_flat = name("F_SKY1");
        }
        match self.staging {
            Staging::Model => sketch.sector('f').floor = sketch.sector('d').floor,
            Staging::Pit => (sketch.sector('b').ceiling, sketch.sector('d').floor) = (72, -60),
            Staging::Colour => {
                let line = sketch.lines[sketch.between('b', Some('c'))[0]];
                sketch.sides[usize::from(line.front.0)].upper = name("FF8000");
            }
            Staging::Lofty => "cdj".chars().for_each(|it| sketch.sector(it).ceiling = 2000),
            Staging::Plain | Staging::Mortal => {}
        }
        let mut set = |front, back, kind, tag, flags: u16| {
            let index = sketch.between(front, back)[0];
            let line = &mut sketch.lines[index];
            *line = DoomLinedef { kind, tag, flags: line.flags | flags, ..*line };
            if back.is_some() {
                let side = &mut sketch.sides[usize::from(line.front.0)];
                // The offsets are type 255's speed.
                (side.middle, side.x_offset, side.y_offset) = (name("MIDGRATE"), 3, 2);
            }
        };
        set('a', Some('b'), self.before.0, self.before.1, 0);
        set('b', Some('c'), self.kind, self.tag, self.flags);
        set('d', Some('h'), self.beyond, self.tag, 0);
        if self.has_monsters {
            set('i', Some('j'), self.kind, self.tag, self.flags);
        }
        if matches!(self.kind, 336 | 337) {
            set('c', None, self.kind, self.tag, 0);
        }
        // A teleport destination, a point pusher, and an item to ride the floor.
        let mut things = [14, 5001, 2046].map(|kind| thing(kind, (5, 1), 0)).to_vec();
        things.extend(match self.has_monsters {
            true => vec![thing(1, (7, 1), 180), thing(3004, (1, 1), 0), thing(3001, (2, 3), 0)],
            false => vec![thing(1, (0, 1), 0)],
        });
        (sketch, things)
    }

    fn steps(&self) -> Vec<Step> {
        let waits = |count, tics| vec![Step::wait(tics); count];
        let mut steps = vec![match self.staging {
            Staging::Mortal => Step::wait(1),
            _ => Step::wait(1).after("god"),
        }];
        if self.has_monsters {
            // A punch at the air is noise enough to wake them.
            steps.extend([Step::wait(20).after("use Fist"), Step::hold(&["attack"], 20)]);
            return [steps, waits(8, 41)].concat();
        }
        steps.push(Step::hold(&["forward"], 12));
        // The first round is without keys, and the third shows whether the line repeats.
        for (command, pause) in [("give ammo", 9), ("give keys", 53), ("give ammo", 23)] {
            let warp = format!("warp {} {LANE_Y}", LINE_X - 40);
            steps.push(Step::wait(20).after(command).unfilmed());
            steps.push(Step::hold(&["use"], 2).after(warp));
            steps.extend([Step::hold(&["attack"], 6), Step::hold(&["forward"], 17)]);
            steps.extend(waits(4, pause));
        }
        steps
    }
}

/// Converts the maps, and asserts that each that converts plays as before. Returns its film.
fn replay(lumps: Vec<Lump>, scenes: &[Scene]) -> Vec<Option<Film>> {
    let sandbox = sandbox_with(lumps);
    sandbox.run("things convert in.wad --keep-going -o source.wad");
    sandbox.ok("things bake source.wad -o out.wad");
    let [before, after] =
        ["in.wad", "out.wad"].map(|file| Engine::with_file(sandbox.path(file)).play(scenes));
    let differences = compare(scenes, &before, &after);
    assert!(differences.is_empty(), "{differences:#?}");
    let maps = sandbox.open("out.wad").archive().outline().maps;
    assert_eq!(maps.len(), scenes.len());
    maps.iter().zip(after).map(|(map, it)| (map.format == MapFormat::Hexen).then_some(it)).collect()
}

/// Each map is named after its line's type and its place in the list.
fn staged(trials: &[Trial]) -> (Vec<Lump>, Vec<Scene>) {
    let (mut lumps, mut scenes) = (Vec::new(), Vec::new());
    for (index, trial) in trials.iter().enumerate() {
        let (map, (sketch, things)) = (format!("T{}_{index:X}", trial.kind % 1000), trial.draw());
        lumps.extend(sketch.lumps(&map, &things, &sketch.lines));
        scenes.push(Scene::new(map, trial.steps()));
    }
    (lumps, scenes)
}

fn run(trials: &[Trial]) -> Vec<Option<Film>> {
    let (lumps, scenes) = staged(trials);
    replay(lumps, &scenes)
}

/// The maps that play otherwise once `commands` have made `out.wad` of `in.wad`.
fn changed_by(commands: &[&str], trials: &[Trial], is_gzdoom: bool) -> Vec<String> {
    let (lumps, scenes) = staged(trials);
    let sandbox = sandbox_with(lumps);
    commands.iter().for_each(|command| _ = sandbox.ok(command));
    let [before, after] =
        ["in.wad", "out.wad"].map(|file| Engine::with_file(sandbox.path(file)).gzdoom(is_gzdoom));
    before.differences(&after, &scenes)
}

fn numbered_types() -> impl Iterator<Item = u16> {
    [
        1..=269,
        271..=272,
        280..=282,
        284..=289,
        300..=306,
        332..=354,
        400..=417,
        422..=428,
        434..=439,
    ]
    .into_iter()
    .flatten()
}

/// Each generalised kind with each trigger, with and without monsters.
fn generalised_samples() -> impl Iterator<Item = u16> {
    let kinds = [0x2F88, 0x3108, 0x3418, 0x3888, 0x3C08, 0x4048, 0x60C8];
    let with_monsters = |kind: u16| kind | if kind == 0x3C08 { 0x80 } else { 0x20 };
    let kinds = kinds.into_iter().flat_map(move |kind| [kind, with_monsters(kind)]);
    kinds.flat_map(|kind| kind..kind + 8)
}

#[test]
#[ignore = "needs the engine"]
fn every_numbered_type_does_for_a_player_what_it_did() {
    let trials: Vec<_> = sample(numbered_types().chain(generalised_samples()), 4)
        .into_iter()
        .map(|it| Trial::of(it, 7))
        .collect();
    let mut controls: Vec<_> = trials.iter().map(|&trial| Trial { kind: 0, ..trial }).collect();
    controls.sort_by_key(|control| (control.before, control.staging));
    controls.dedup();
    let films = run(&[&controls[..], &trials].concat());
    let (control_films, films) = films.split_at(controls.len());
    let shows_nothing = |(trial, film): (&Trial, &Option<Film>)| {
        assert!(film.is_some(), "{trial:?} was not converted");
        let control = controls.iter().position(|it| *it == Trial { kind: 0, ..*trial }).unwrap();
        (*film == control_films[control]).then_some(trial.kind)
    };
    let unseen: Vec<_> = trials.iter().zip(films).filter_map(shows_nothing).collect();
    let mut expected = [&FOR_MONSTERS[..], &AUTOSAVES].concat();
    expected.retain(|&kind| trials.iter().any(|trial| trial.kind == kind));
    assert_eq!(unseen, expected);
}

/// No film can show these.
const AUTOSAVES: [u16; 2] = [348, 349];
/// The next test sees these.
const FOR_MONSTERS: [u16; 8] = [125, 126, 264, 265, 266, 267, 268, 269];

#[test]
#[ignore = "needs the engine"]
fn monsters_work_the_lines_that_they_did_and_no_others() {
    // Any special on a line changes how monsters turn at it, so the control has one for players.
    const CONTROL: u16 = 35;
    let doors_and_lifts = [1, 4, 10, 32, 33, 34, 88];
    let teleports = [39, 97, 174, 195, 207, 208, 209, 210, 243, 244, 262, 263];
    let worked = [&doors_and_lifts[..], &teleports, &FOR_MONSTERS].concat();
    let unworked = [2, 29, 63, 90, 117, 120, 121];
    let mut kinds =
        BTreeSet::from_iter(sample((0..=269).chain(434..=439).chain(generalised_samples()), 4));
    kinds.extend(worked.iter().chain(&unworked).chain(&[CONTROL]));
    let trial = |&kind| Trial { has_monsters: true, before: (0, 0), ..Trial::of(kind, 7) };
    let films = run(&kinds.iter().map(trial).collect::<Vec<_>>());
    assert!(films.iter().all(Option::is_some), "a map was not converted");
    let films = BTreeMap::from_iter(kinds.into_iter().zip(films));
    let is_worked = |kind: &u16| films[kind] != films[&CONTROL];
    assert!(worked.iter().all(is_worked));
    assert!(!unworked.iter().any(is_worked));
}

#[test]
#[ignore = "needs the engine"]
fn of_the_lines_that_are_shot_monsters_work_only_the_door() {
    // The line is impassable, so they stay behind it and shoot.
    let trial = |kind| Trial { has_monsters: true, flags: 1, ..Trial::of(kind, 7) };
    let films = run(&[46, 24, 47, 438, 439].map(trial));
    let moved: Vec<_> =
        films.iter().flatten().map(|film| film[film.len() - 1].sectors_moved).collect();
    assert_eq!(moved, [1, 0, 0, 0, 0]);
}

#[test]
#[ignore = "needs the engine"]
fn a_generalised_crusher_hurts_as_booms_does() {
    let trial = Trial { staging: Staging::Mortal, ..Trial::of(0x2F88, 7) };
    let (sketch, things) = trial.draw();
    let sandbox = sandbox_with(sketch.lumps("MAP01", &things, &sketch.lines));
    sandbox.ok("things convert in.wad --to hexen");
    let films =
        Engine::with_file(sandbox.path("in.wad")).play(&[Scene::new("MAP01", trial.steps())]);
    assert_eq!(films[0].iter().map(|frame| frame.health).find(|&it| it < 100.0), Some(90.0));
}

#[test]
#[ignore = "needs the engine"]
fn tags_that_no_byte_holds_and_no_tag_at_all() {
    // These act while the level loads, before a script can give them the bosses' tag.
    let at_load = [213..=217, 223..=226, 242..=242, 245..=248, 250..=253, 261..=261, 271..=272];
    let at_load: Vec<_> = at_load.into_iter().flatten().collect();
    let mut kinds = BTreeSet::from_iter(sample((1..=269).chain([271, 272]), 8));
    kinds.extend(&at_load);
    let trials: Vec<_> = [666, 0]
        .into_iter()
        .flat_map(|tag| kinds.iter().map(move |&it| Trial::of(it, tag)))
        .collect();
    let trials =
        [trials, [2, 47, 97, 242, 244, 253, 260].map(|it| Trial::of(it, 40_000)).into()].concat();
    let films = run(&trials);
    let refused = trials.iter().zip(films).filter(|(_, film)| film.is_none());
    let refused: Vec<_> = refused.map(|(trial, _)| (trial.kind, trial.tag)).collect();
    let expected: Vec<_> = at_load.into_iter().map(|kind| (kind, 666)).collect();
    assert_eq!(refused, expected);
}

#[test]
#[ignore = "needs the engine"]
fn flags_shared_tags_and_sector_effects() {
    let mut trials = Vec::new();
    // Secret, pass use, a solid middle texture, and the junk of old editors.
    for flags in [0x0020, 0x0200, 0x0400, 0xFE00] {
        for (kind, has_monsters) in
            [0, 1, 29, 195, 244, 260].into_iter().flat_map(|it| [(it, false), (it, true)])
        {
            trials.push(Trial { flags, has_monsters, ..Trial::of(kind, 7) });
        }
    }
    trials.extend([29, 63].map(|kind| Trial { has_monsters: true, ..Trial::of(kind, 0) }));
    for (kind, beyond) in [(244, 244), (244, 88), (263, 243), (260, 88), (88, 260), (254, 254)] {
        trials.push(Trial { beyond, ..Trial::of(kind, 7) });
    }
    for kind in [48, 85, 255].into_iter().chain(422..=428) {
        trials.push(Trial { beyond: 260, ..Trial::of(kind, 7) });
        trials.push(Trial { flags: 0x0400, ..Trial::of(kind, 7) });
    }
    let effects = (0..32).chain([0x20, 0x29, 0x41, 0x68, 0x80, 0x89]);
    trials.extend(effects.map(|sector_special| Trial { sector_special, ..Trial::of(97, 7) }));
    assert!(run(&trials).iter().all(Option::is_some));
}

#[test]
#[ignore = "needs the engine"]
fn things_appear_where_they_did() {
    let sketch = Sketch::new(&["a".repeat(33).as_str(); 17]);
    let flagged = |flags: u16| {
        let (kind, place) = (if flags & 0x80 == 0 { 2014 } else { 3004 }, (flags % 32, flags / 32));
        DoomThing { flags, ..thing(kind, (place.0 as i16 + 1, place.1 as i16), 180) }
    };
    let things: Vec<_> = (0..512).map(flagged).chain([thing(1, (0, 16), 0)]).collect();
    let films = replay(sketch.lumps("MAP01", &things, &sketch.lines), &[Scene::walk("MAP01", 20)]);
    assert!(films[0].is_some());
}

/// All 20,608 of them, in maps that hold a column of trials each.
#[test]
#[ignore = "needs the engine"]
fn every_generalised_type_moves_what_it_did() {
    const PER_MAP: u16 = 112;
    const SPACING: i16 = 288;
    let (booth, _) = Trial::of(1, 1).draw();
    let on_trial = booth.between('b', Some('c'))[0];
    let mut column = Sketch { vertices: vec![], lines: vec![], sides: vec![], sectors: vec![] };
    for tag in (0..PER_MAP).map(|number| number + FRONT_TAG + 1) {
        let [vertices, sides, sectors] =
            [column.vertices.len(), column.sides.len(), column.sectors.len()].map(|it| it as u16);
        let south = (tag - FRONT_TAG - 1) as i16 * SPACING;
        let retag = |old| if old == 1 { tag } else { 0 };
        let side = |side: SideIndex| side.get().map(|side| side + sides).into();
        column
            .vertices
            .extend(booth.vertices.iter().map(|it| Vertex { y: it.y - south + 16_000, ..*it }));
        column
            .sides
            .extend(booth.sides.iter().map(|it| Sidedef { sector: it.sector + sectors, ..*it }));
        column.sectors.extend(booth.sectors.iter().map(|it| Sector { tag: retag(it.tag), ..*it }));
        column.lines.extend(booth.lines.iter().map(|it| DoomLinedef {
            start: it.start + vertices,
            end: it.end + vertices,
            tag: retag(it.tag),
            front: side(it.front),
            back: side(it.back),
            ..*it
        }));
    }

    let (mut lumps, mut scenes) = (Vec::new(), Vec::new());
    let player = [DoomThing { y: LANE_Y + 16_000, ..thing(1, (0, 1), 0) }];
    // Crushers, stairs, lifts, locked doors, doors, ceilings and floors are each sampled apart.
    let firsts: Vec<u16> = (0x2F80..0x8000).step_by(PER_MAP.into()).collect();
    let kind_of = |first: &u16| {
        [0x3000, 0x3400, 0x3800, 0x3C00, 0x4000, 0x6000].partition_point(|it| it <= first)
    };
    for first in
        firsts.chunk_by(|a, b| kind_of(a) == kind_of(b)).flat_map(|maps| sample(maps, 16)).copied()
    {
        let start = Step::wait(40).after("god").after("give keys").after("give Chaingun");
        let mut steps = vec![start.after("use Chaingun").after("give Backpack").after("give ammo")];
        for (number, kind) in (0..PER_MAP).zip(first..) {
            column.lines[usize::from(number) * booth.lines.len() + on_trial].kind = kind;
            // Some lifts go down to a neighbour's ceiling.
            let alcove = &mut column.sectors[usize::from(number) * booth.sectors.len() + 4];
            alcove.ceiling = if (0x3400..0x3800).contains(&kind) { 0 } else { 88 };
            let (button, x) = [("forward", 1), ("use", 40), ("attack", 40), ("use", 40)]
                [usize::from(kind >> 1 & 3)];
            let warp = format!("warp {} {}", LINE_X - x, LANE_Y + 16_000 - number as i16 * SPACING);
            steps.push(Step::hold(&[button], 3).after(warp).unfilmed());
            steps.push(if number % 8 == 7 { Step::wait(6) } else { Step::wait(6).unfilmed() });
        }
        steps.extend(vec![Step::wait(97); 11]);
        lumps.extend(column.lumps(&format!("G{first:X}"), &player, &column.lines));
        scenes.push(Scene::new(format!("G{first:X}"), steps));
    }
    for (scene, film) in scenes.iter().zip(replay(lumps, &scenes)) {
        let moved = film.expect("every generalised type converts").pop().unwrap().sectors_moved;
        // A quick lift can be back in its place before the next frame.
        assert!(moved > usize::from(PER_MAP / 2), "only {moved} sectors of {} moved", scene.map);
    }
}

#[test]
#[ignore = "needs the engine"]
fn lines_work_as_udmf_as_they_did() {
    let kinds = sample(numbered_types().chain(generalised_samples()), 8);
    let mut trials: Vec<_> = kinds.into_iter().map(|kind| Trial::of(kind, 7)).collect();
    trials.extend(
        [2, 97, 208, 244, 254, 260, 287]
            .into_iter()
            .flat_map(|it| [0, 40_000].map(|tag| Trial::of(it, tag))),
    );
    trials.extend([0x0200, 0x0400, 0xFE00].map(|flags| Trial { flags, ..Trial::of(29, 7) }));
    let commands = ["things convert in.wad --to udmf -o out.wad"];
    assert_eq!(changed_by(&commands, &trials, false), [""; 0]);
}

#[test]
#[ignore = "needs the engine"]
fn hexen_formats_lines_work_as_udmf_as_they_did() {
    let (lumps, scenes) = staged(&{
        let for_players = [48, 97, 244, 254, 260, 281, 340].map(|kind| Trial::of(kind, 7));
        let for_monsters =
            [1, 29, 46, 88, 97].map(|it| Trial { has_monsters: true, ..Trial::of(it, 7) });
        [&for_players[..], &for_monsters].concat()
    });
    let sandbox = sandbox_with(lumps);
    sandbox.ok("things convert in.wad --to hexen");
    // Hexen format lets monsters work these lines without their flag.
    let mut archive = sandbox.open("in.wad").archive().clone();
    for lump in archive.lumps.iter_mut().filter(|lump| lump.name.is("LINEDEFS")) {
        let mut lines = HexenLinedef::read_all(&lump.data.bytes().unwrap()).unwrap();
        lines.iter_mut().for_each(|line| line.flags &= !0x2000);
        lump.data = HexenLinedef::write_all(&lines).unwrap().into();
    }
    sandbox.write("lax.wad", archive.to_bytes().unwrap());
    sandbox.ok("things convert lax.wad --to udmf -o out.wad");
    let [before, after] = ["lax.wad", "out.wad"].map(|it| Engine::with_file(sandbox.path(it)));
    assert_eq!(before.differences(&after, &scenes), [""; 0]);
}

#[test]
#[ignore = "needs GZDoom"]
fn its_own_table_makes_lines_work_as_they_did_in_gzdoom() {
    let crushes = |kind| Trial { staging: Staging::Plain, ..Trial::of(kind, 7) };
    let own = [207, 208, 209, 210, 100, 127, 257, 259, 0x2F81, 0x2F8B, 0x2F9D].map(crushes);
    let monsters = [268, 269].map(|kind| Trial { has_monsters: true, ..Trial::of(kind, 7) });
    let own = [&own[..], &monsters].concat();
    let exits = [11, 51, 52, 124, 197, 198];
    let others =
        sample(numbered_types().chain(generalised_samples()).filter(|it| !exits.contains(it)), 16);
    let all = [own.clone(), others.into_iter().map(|kind| Trial::of(kind, 7)).collect()].concat();
    let convert = "things convert in.wad --to hexen -o out.wad";
    assert_eq!(changed_by(&[&format!("{convert} --engine gzdoom")], &all, true), [""; 0]);
    assert!(!changed_by(&[convert], &own, true).is_empty());
}
