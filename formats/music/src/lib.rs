//! MUS, the music of the original games, to and from MIDI.
//!
//! Both are carried as bytes, so this crate has conversions and no codec.

mod from_midi;
mod mus;
mod score;
mod to_midi;

use lumpkit_core::{Conversion, Registry, Result};

/// Registers this crate's conversions.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_conversion(Conversion::new("mus", "midi", |lump, _| {
        to_midi::write(&mus::read(lump)?).map(Some)
    }))?;
    registry.register_conversion(Conversion::new("midi", "mus", |lump, context| {
        mus::write(&from_midi::read(lump, context)?).map(Some)
    }))
}
