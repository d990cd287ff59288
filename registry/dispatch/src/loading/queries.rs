//! The `which` and `conflicts` commands.

mod conflicts;
mod which;

use lumpkit_core::Result;

use crate::operation::Operations;

/// Registers the commands that ask what an engine loads, and what uses what.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(which::Which)?;
    operations.register(conflicts::Conflicts)?;
    crate::index::register_operations(operations)
}
