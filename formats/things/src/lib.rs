//! THINGS in the Doom, Hexen and extended layouts.
//!
//! The lumps beside it decide the layout: BEHAVIOR makes it Hexen's, and SPECIALS as well makes
//! it the extended one.
//!
//! ```
//! use lumpkit_map::Record;
//! use lumpkit_things::DoomThing;
//!
//! let things = DoomThing::read_all(&[32, 0, 64, 0, 90, 0, 1, 0, 7, 0])?;
//! assert_eq!((things[0].kind, things[0].angle), (1, 90));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod doom;
mod extended;
mod hexen;

pub use doom::DoomThing;
pub use extended::ExtendedThing;
pub use hexen::HexenThing;
use lumpkit_core::{Registry, Result};
use lumpkit_map::Records;

/// The flags that put a thing in the easy, the medium and the hard skills.
const SKILLS: u16 = 0b111;

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Records::<DoomThing>::new())?;
    registry.register_codec(Records::<HexenThing>::new())?;
    registry.register_codec(Records::<ExtendedThing>::new())
}
