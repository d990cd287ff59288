//! PLAYPAL and COLORMAP, and the colours that an archive's pictures are exported in.

mod colormap;
mod colours;
mod playpal;

pub use colormap::Colormap;
pub use colours::{export_image, find, find_or_grey, import_image};
use lumpkit_core::{Registry, Result};
pub use lumpkit_indexed::Palette;
pub use playpal::{Palettes, Playpal};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Playpal)?;
    registry.register_codec(Colormap)
}
