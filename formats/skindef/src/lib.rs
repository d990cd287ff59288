//! Player skins: SKINDEF, `S_SKIN` and SKININFO.
//!
//! ```
//! use lumpkit_skindef::{Action, SkindefText};
//!
//! let mut text = SkindefText::parse(b"[Info]\nSprite = BOB1\n[Idle]\nFrames = AB* ; blinks\n");
//! text.set("Idle/Rate", Some("7"))?;
//! assert!(text.to_bytes().ends_with(b"; blinks\nRate = 7\n"));
//!
//! let steps = text.skin()?.steps(Action::Idle)?;
//! assert_eq!((&*steps[1].sprite, steps[1].frame.frame), ("BOB1", 'B'));
//! assert_eq!(steps[1].duration.as_millis(), 200);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod assets;
mod check_legacy;
mod check_s_skin;
mod check_skindef;
mod codecs;
mod convert;
mod find;
mod frames;
mod group;
mod operations;
mod preview;
mod references;
mod s_skin;
mod skin;
mod skindef;
mod standard;
mod tree;
mod words;

pub use codecs::{SkinLump, Skindef};
pub use convert::Converted;
pub use find::AnySkin;
pub use frames::{Frame, Modifier};
use lumpkit_core::{Registry, Result};
pub use lumpkit_lexer::Game;
pub use operations::register_operations;
pub use s_skin::{SSkin, SSkinText};
pub use skin::{Animation, Skin, Step};
pub use skindef::SkindefText;
pub use words::{Action, Gender, Sound};

/// The old name of [`SkinLump`]. Use that instead.
#[deprecated(note = "use `SkinLump`")]
pub use codecs::SkinLump as Simple;

/// The old name of [`SSkin`]. Use that instead.
#[deprecated(note = "use `SSkin`")]
pub use s_skin::SSkin as SimpleSkin;

/// The old name of [`SSkinText`]. Use that instead.
#[deprecated(note = "use `SSkinText`")]
pub use s_skin::SSkinText as SimpleText;

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Skindef)?;
    registry.register_codec(SkinLump::SSkin)?;
    registry.register_codec(SkinLump::Skininfo)
}
