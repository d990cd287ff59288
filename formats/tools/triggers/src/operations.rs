//! The `things` commands.

mod bake;
mod convert;
mod edit;
mod group;
mod list;

use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;

/// Registers the `things` commands.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(convert::Convert)?;
    operations.register(list::List)?;
    operations.register(edit::Set)?;
    operations.register(edit::Clear)?;
    operations.register(bake::Bake)
}
