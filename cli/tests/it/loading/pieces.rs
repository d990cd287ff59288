//! Small lumps and archives, and a room in which they show.

use lumpkit_core::{Archive, Container, Lump};
use lumpkit_pk3::Pk3;
use lumpkit_sketch::{Sketch, centre, name};
use lumpkit_things::DoomThing;
use lumpkit_wad::Wad;

use crate::{
    engine::{Engine, Film, Scene, Step},
    support::Sandbox,
};

pub(super) const LAMP: &str = "actor Lamp 15000 { states { Spawn: COLU A -1\n stop } }\n";

pub(crate) fn lump(name: &str, bytes: impl AsRef<[u8]>) -> Lump {
    Lump::new(name, bytes.as_ref())
}

fn archive(container: &'static dyn Container, lumps: impl IntoIterator<Item = Lump>) -> Vec<u8> {
    Archive::with_lumps(container, lumps.into_iter().collect()).to_bytes().unwrap()
}

pub(crate) fn wad(lumps: impl IntoIterator<Item = Lump>) -> Vec<u8> {
    archive(&Wad, lumps)
}

pub(crate) fn pk3(lumps: impl IntoIterator<Item = Lump>) -> Vec<u8> {
    archive(&Pk3, lumps)
}

pub(crate) fn between(start: &str, end: &str, lumps: impl IntoIterator<Item = Lump>) -> Vec<Lump> {
    [Lump::empty(start)].into_iter().chain(lumps).chain([Lump::empty(end)]).collect()
}

/// A square of one colour, which as a sprite stands on the floor.
pub(crate) fn picture(colour: u8) -> Vec<u8> {
    const SIDE: u8 = 64;
    let header = [SIDE, SIDE, SIDE / 2, SIDE].map(|number| [number, 0]).concat();
    let starts = (8 + 4 * u32::from(SIDE)).to_le_bytes().repeat(SIDE.into());
    [header, starts, vec![0, SIDE], vec![colour; usize::from(SIDE) + 2], vec![0xFF]].concat()
}

pub(crate) fn flat(name: &str, colour: u8) -> Lump {
    lump(name, [colour; 4096])
}

pub(super) fn ogg(len: usize) -> Vec<u8> {
    [&b"OggS\0\x02"[..], &vec![0; len]].concat()
}

fn field<const N: usize>(name: &str) -> [u8; N] {
    std::array::from_fn(|at| name.as_bytes().get(at).copied().unwrap_or(0))
}

pub(crate) fn animated(first: &str, last: &str) -> Lump {
    lump(
        "ANIMATED",
        [&[0], &field::<9>(last)[..], &field::<9>(first), &[8, 0, 0, 0, 0xFF]].concat(),
    )
}

/// PNAMES and TEXTURE1, for textures that are each this one patch.
pub(crate) fn textures(names: &str, patch: &str) -> [Lump; 2] {
    let names: Vec<_> = names.split(' ').collect();
    let count = names.len() as u32;
    let mut list: Vec<_> =
        (0..count).flat_map(|at| (4 + 4 * count + 32 * at).to_le_bytes()).collect();
    for name in names {
        list.extend(field::<8>(name));
        list.extend([0, 0, 64, 64, 0, 0, 1, 0, 0, 0, 0, 0].map(u16::to_le_bytes).concat());
    }
    [
        lump("PNAMES", [&1_u32.to_le_bytes()[..], &field::<8>(patch)].concat()),
        lump("TEXTURE1", [&count.to_le_bytes()[..], &list].concat()),
    ]
}

/// A room whose floor is GOO1 and whose walls are `wall`. The player looks at these things.
pub(crate) fn room(map: &str, wall: &str, kinds: &[u16]) -> Vec<Lump> {
    let mut sketch = Sketch::new(&["aaaaa", "aaaaa", "aaaaa"]);
    sketch.sector('a').floor_flat = name("GOO1");
    sketch.sides.iter_mut().for_each(|side| side.middle = name(wall));
    let thing = |(x, y), kind| DoomThing { x, y, angle: 0, kind, flags: 7 };
    let seen = (0..).zip(kinds).map(|(row, &kind)| thing(centre(3, row), kind));
    let things: Vec<_> = [thing(centre(0, 1), 1)].into_iter().chain(seen).collect();
    sketch.lumps(map, &things, &sketch.lines)
}

/// A sandbox with these files, and `room.wad`, which has things 15000 and 2028.
pub(super) fn sandbox_with(files: &[(&str, &[u8])]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("room.wad", wad(room("MAP01", "STARTAN2", &[15000, 2028])));
    files.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    sandbox
}

/// What the player sees in four frames of an animation, with these files loaded after the room.
pub(super) fn film(sandbox: &Sandbox, files: &str) -> Film {
    let room = Engine::with_file(sandbox.path("room.wad")).detailed();
    let files = files.split_whitespace();
    let engine = files.fold(room, |engine, file| engine.and_file(sandbox.path(file)));
    engine.play(&[Scene::new("MAP01", vec![Step::wait(8); 4])]).remove(0)
}

/// The engine shows the output as it does the inputs, and those show at all.
#[track_caller]
pub(super) fn assert_plays_alike(sandbox: &Sandbox, inputs: &str, output: &str) {
    let expected = film(sandbox, inputs);
    assert!(expected != film(sandbox, ""), "{inputs} changes nothing that is seen");
    assert!(expected == film(sandbox, output), "{output} does not play as {inputs}");
}
