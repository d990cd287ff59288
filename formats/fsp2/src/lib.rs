//! FastSpr sprite files, FSP1 and FSP2.

use lumpkit_core::{Registry, Result};

/// Registers this crate's formats.
pub fn register(_registry: &mut Registry) -> Result<()> {
    Ok(())
}
