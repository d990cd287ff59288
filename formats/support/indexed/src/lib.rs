//! Images of 256 colours with holes, and their PNG form. The picture and sprite formats share it.
//!
//! ```
//! use lumpkit_core::Limits;
//! use lumpkit_indexed::{Image, Palette, Pixel, Png};
//!
//! let image = Image::from_pixels(2, vec![Pixel::of(247), Pixel::HOLE])?;
//! let file = image.to_png(&Palette::grey())?;
//! let (again, _) = Png::read(&file, &Limits::default())?.match_to(&Palette::grey());
//! assert_eq!(again, image);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod animation;
mod chunks;
mod colour;
mod image;
mod matching;
mod other_files;
mod palette;
mod read;
mod write;

pub use animation::animate;
pub use image::{Image, Pixel};
pub use matching::Moved;
pub use palette::Palette;
pub use read::Png;
pub use write::rgba_to_png;
