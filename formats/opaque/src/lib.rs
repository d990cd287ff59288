//! Formats that lumpkit recognises and carries as bytes.
//!
//! Recognising a lump gives it an id in listings, a file extension and a folder. It also keeps
//! a PNG called TITLEPIC from being read as a Doom picture.

mod binary;
mod blockmap;
mod integrity;
mod mpeg;
mod png;
mod text;

use lumpkit_core::{Registry, Result};

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    binary::FORMATS.iter().try_for_each(|&format| registry.register_opaque(format))?;
    text::FORMATS.iter().try_for_each(|&format| registry.register_opaque(format))
}
