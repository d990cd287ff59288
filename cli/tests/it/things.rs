//! The `things` commands, and what the engine makes of their output.

mod commands;
mod line_types;
mod real_maps;
mod triggers;

use lumpkit_core::{Archive, Lump};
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
