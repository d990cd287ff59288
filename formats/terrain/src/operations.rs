//! The `terrain` commands.

mod export;
mod group;
mod report;
mod resolve;

use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;

/// Registers the `terrain` commands.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(resolve::Resolve)?;
    operations.register(export::Export)
}
