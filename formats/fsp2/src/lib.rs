//! FastSpr, the sprite format of Acorn Archimedes games: FSP1, FSP2 with its animation frames,
//! their Hammer compression, and the Acorn sprite files that they were made from.
//!
//! ```
//! use lumpkit_core::{Codec, Scope};
//! use lumpkit_fsp2::{FastSpr, Image, PlotWord, Pool, Sprite};
//!
//! let frames = (0..3).map(|colour| Image::from_indices(1, &[colour]));
//! let pool = Pool::from_iter([(7, Sprite::new(frames.collect::<Result<_, _>>()?))]);
//! let scope = Scope::default();
//! let file = FastSpr::Fsp2.encode(&pool, &scope.context())?;
//!
//! // Three frames bounce, so frame number 3 shows frame 1.
//! let word: PlotWord = "&04030007".parse()?;
//! assert_eq!(Pool::read(&file, scope.limits())?.resolve(word)?.0, 1);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

pub mod acorn;
mod codec;
mod colours;
pub mod doom;
mod folder;
mod fsp1;
mod fsp2;
pub mod hammer;
mod operations;
mod playback;
mod pool;
mod preview;
mod sections;

pub use codec::FastSpr;
pub use colours::palette;
use lumpkit_core::{Registry, Result};
pub use lumpkit_indexed::{Image, Pixel};
pub use operations::register_operations;
pub use playback::{MAX_FRAMES, PlotWord};
pub use pool::{Pool, Sprite};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(FastSpr::Fsp1)?;
    registry.register_codec(FastSpr::Fsp2)?;
    registry.register_codec(hammer::Hammer)?;
    registry.register_codec(acorn::Acorn)
}
