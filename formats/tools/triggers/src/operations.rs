//! The `things` commands, and `stats`.

mod bake;
mod convert;
mod edit;
mod group;
mod list;
mod stats;

use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;

/// Registers the `things` commands, and `stats`.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(convert::Convert)?;
    operations.register(list::List)?;
    operations.register(edit::Set)?;
    operations.register(edit::Clear)?;
    operations.register(bake::Bake)?;
    operations.register(stats::Stats)
}
