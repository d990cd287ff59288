//! Doom's two kinds of sound effect: sampled (DMX) and PC speaker.
//!
//! ```
//! use lumpkit_core::{Codec, Scope};
//! use lumpkit_sound::{Dmx, Sound};
//!
//! let scope = Scope::default();
//! let lump = Dmx.encode(&Sound::new(11_025, vec![10, 200]), &scope.context())?;
//! assert_eq!(lump[8..], [[10; 17], [200; 17]].concat());
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod dmx;
mod speaker;
mod wav;

pub use dmx::{Dmx, Sound};
use lumpkit_core::{Candidate, Conversion, Namespace, Properties, Registry, Result, text::counted};
pub use speaker::{PcSpeaker, Tune};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Dmx)?;
    registry.register_codec(PcSpeaker)?;
    registry.register_conversion(Conversion::new("dmx", "wav", dmx::to_wav))?;
    registry.register_conversion(Conversion::new("wav", "dmx", dmx::from_wav))
}

/// The manifest's key for bytes after a sound's stated length.
const TRAILING: &str = "after_sound";

fn keep_trailing(trailing: &[u8], properties: &mut Properties) {
    if !trailing.is_empty() {
        properties.set(TRAILING, trailing);
    }
}

fn may_be_sound(lump: &Candidate<'_>) -> bool {
    lump.map.is_none() && matches!(lump.namespace.in_wad(), Namespace::Global | Namespace::Voices)
}

/// Whether its name or place says that it is a sound of either kind.
fn is_placed_as_sound(lump: &Candidate<'_>) -> bool {
    matches!(lump.namespace, Namespace::Sounds | Namespace::Voices)
        || (may_be_sound(lump) && (lump.name.starts_with("DS") || lump.name.starts_with("DP")))
}

fn difference(old: &[u8], new: &[u8], noun: &str) -> Option<String> {
    if old.len() != new.len() {
        return Some(format!("{} -> {}", counted(old.len(), noun), new.len()));
    }
    let changed = old.iter().zip(new).filter(|(old, new)| old != new).count();
    (changed > 0).then(|| counted(changed, noun))
}
