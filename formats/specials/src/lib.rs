//! SPECIALS, the tables of actions that things carry.

use lumpkit_core::{Registry, Result};

/// Registers this crate's formats.
pub fn register(_registry: &mut Registry) -> Result<()> {
    Ok(())
}
