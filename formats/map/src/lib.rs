//! The geometry of binary maps: LINEDEFS, SIDEDEFS, VERTEXES and SECTORS.
//!
//! It also holds what all level data shares: [`Record`], which makes a codec of a fixed-size
//! struct, and the [`Action`] that Hexen-format lines and things carry.
//!
//! ```
//! use lumpkit_map::{Record, Vertex};
//!
//! let vertices = Vertex::read_all(&[64, 0, 0xFF, 0xFF])?;
//! assert_eq!(vertices, [Vertex { x: 64, y: -1 }]);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod action;
mod engine_fixes;
mod geometry;
mod linedef;
mod packing;
mod record;
pub mod references;
mod special_names;
#[doc(hidden)]
pub mod vanilla;

pub use action::{Action, Special};
#[doc(hidden)]
pub use engine_fixes::has_engine_fixes;
pub use geometry::{Sector, Sidedef, Vertex};
pub use linedef::{DoomLinedef, HexenLinedef, SideIndex};
use lumpkit_core::{Registry, Result};
pub use record::{Record, Records, Row};

/// The BEHAVIOR of a map with no scripts. Hexen cannot load one of no bytes.
pub const EMPTY_BEHAVIOR: &[u8] = b"ACS\0\x08\0\0\0\0\0\0\0\0\0\0\0";

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Records::<DoomLinedef>::new())?;
    registry.register_codec(Records::<HexenLinedef>::new())?;
    registry.register_codec(Records::<Sidedef>::new())?;
    registry.register_codec(Records::<Vertex>::new())?;
    registry.register_codec(Records::<Sector>::new())
}
