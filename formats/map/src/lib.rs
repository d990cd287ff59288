//! The line, side, vertex and sector records of binary maps.

use lumpkit_core::{Registry, Result};

/// Registers this crate's formats.
pub fn register(_registry: &mut Registry) -> Result<()> {
    Ok(())
}
