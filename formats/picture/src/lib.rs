//! Doom pictures, flats and raw screens.
//!
//! ```
//! use lumpkit_core::{Codec, Scope};
//! use lumpkit_picture::{Image, Picture, Pixel};
//!
//! let scope = Scope::default();
//! let mut image = Image::from_pixels(2, vec![Pixel::of(247), Pixel::HOLE])?;
//! image.left = 1;
//! let lump = Picture.encode(&image, &scope.context())?;
//! assert_eq!(Picture.decode(&lump, &scope.context())?, image);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod columns;
mod conversions;
mod offsets;
mod picture;
mod posts;
mod raw;
mod sharing;
pub mod sprite;

use lumpkit_core::{Registry, Result};
pub use lumpkit_indexed::{Image, Pixel};
pub use picture::Picture;
pub use raw::{Flat, Screen};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Picture)?;
    registry.register_codec(Flat)?;
    registry.register_codec(Screen)?;
    conversions::ALL.into_iter().try_for_each(|it| registry.register_conversion(it))
}
