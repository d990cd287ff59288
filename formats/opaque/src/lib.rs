//! Formats that lumpkit recognises and carries as bytes.

use lumpkit_core::{Registry, Result};

/// Registers this crate's formats.
pub fn register(_registry: &mut Registry) -> Result<()> {
    Ok(())
}
