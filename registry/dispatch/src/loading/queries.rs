//! The `which` and `conflicts` commands.

mod conflicts;
mod which;

pub(crate) use conflicts::definition_conflicts;
use lumpkit_core::Result;

use crate::operation::Operations;

pub(crate) fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(which::Which)?;
    operations.register(conflicts::Conflicts)
}
