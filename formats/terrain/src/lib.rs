//! TERRAIN, as GZDoom and k8vavoom read it.
//!
//! A [`TerrainText`] is one lump, kept byte for byte. [`TerrainSources`] gathers many in load
//! order, and loads them into a [`World`] that says what each flat does.
//!
//! ```
//! use lumpkit_terrain::{Engine, Game, TerrainSources, TerrainText, Value};
//!
//! let mut lump = TerrainText::parse(b"terrain Mud { footclip 4 } // shallow\nfloor MUD1 Mud\n");
//! lump.set("terrain/mud/footclip", Some("6"))?;
//! assert_eq!(lump.to_bytes(), b"terrain Mud { footclip 6 } // shallow\nfloor MUD1 Mud\n");
//!
//! let mut sources = TerrainSources::default();
//! sources.add_file("terrain.txt", &lump.to_bytes());
//! let world = sources.load(Engine::GzDoom, Game::Doom);
//! let floor = world.floor("mud1")?;
//! assert_eq!(floor.terrain.and_then(|mud| mud.get("footclip")), Some(&Value::Integer(6)));
//! assert_eq!(floor.terrain_from.map(|origin| origin.line), Some(2));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod check;
mod codec;
mod decals_and_players;
mod defaults;
mod edit;
mod engine;
mod export;
mod flats;
mod glob;
mod keywords;
mod lint;
mod load;
mod load_order;
mod model;
mod operations;
mod origin;
mod parse;
mod references;
mod resolved;
mod shade;
mod sources;
mod text;
mod tree;
mod update;
mod world;
mod write;

pub use codec::Terrain;
pub use engine::Engine;
pub use export::Export;
use lumpkit_core::{Registry, Result};
pub use lumpkit_lexer::Game;
pub use model::{Assignment, Definition, Properties, Statement, Value};
pub use operations::register_operations;
pub use origin::{Origin, Problem};
pub use resolved::{Resolved, Setting};
pub use sources::TerrainSources;
pub use text::TerrainText;
pub use world::{Floor, World};

/// The old name of [`TerrainSources`]. Use that instead.
#[deprecated(note = "use `TerrainSources`")]
pub use sources::TerrainSources as Files;

/// The old name of [`TerrainText`]. Use that instead.
#[deprecated(note = "use `TerrainText`")]
pub use text::TerrainText as Document;

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Terrain)
}
