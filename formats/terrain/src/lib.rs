//! TERRAIN, as GZDoom and k8vavoom read it.

use lumpkit_core::{Registry, Result};

/// Registers this crate's formats.
pub fn register(_registry: &mut Registry) -> Result<()> {
    Ok(())
}
