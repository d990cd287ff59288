//! The `things` commands, and what the engine makes of their output.

mod baking;
mod checks;
mod commands;
mod games;
mod gzdoom;
mod line_types;
mod real_maps;
mod scripts;
mod triggers;
mod udmf;

use lumpkit_core::{Archive, Lump, json::Json};
use lumpkit_map::Record;
use lumpkit_sketch::Sketch;
use lumpkit_things::DoomThing;
use lumpkit_wad::Wad;

use crate::support::Sandbox;

/// A thing of every skill, in the middle of a square of a sketch.
fn thing(kind: u16, (column, row): (i16, i16), angle: i16) -> DoomThing {
    let (x, y) = lumpkit_sketch::centre(column, row);
    DoomThing { x, y, angle, kind, flags: 7 }
}

/// A sandbox in which `in.wad` has these lumps.
fn sandbox_with(lumps: Vec<Lump>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in.wad", Archive::with_lumps(&Wad, lumps).to_bytes().unwrap());
    sandbox
}

/// A Doom-format map of one square, with a thing of each of these types.
fn doom_map(name: &str, kinds: &[u16]) -> Vec<Lump> {
    let sketch = Sketch::new(&["a"]);
    let things: Vec<_> = kinds.iter().map(|&kind| thing(kind, (0, 0), 0)).collect();
    sketch.lumps(name, &things, &sketch.lines)
}

/// A sandbox that holds `demo.wad`, and its conversion as `source.wad`.
fn with_source() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.ok("things convert demo.wad -o source.wad");
    sandbox
}

fn listed(sandbox: &Sandbox, file: &str) -> Vec<Json> {
    let lines = sandbox.ok(&format!("things list {file} --json")).stdout;
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The records of a WAD's last map.
fn records<R: Record>(sandbox: &Sandbox, file: &str) -> Vec<R> {
    let found = sandbox.lumps(file).into_iter().rfind(|(name, _)| name == R::LUMP.as_bytes());
    R::read_all(&found.unwrap().1).unwrap()
}
