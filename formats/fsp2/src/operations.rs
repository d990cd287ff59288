//! The `fastspr` commands.

mod doom;
mod group;
mod view;

use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;

/// Registers the `fastspr` commands.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(view::Resolve)?;
    operations.register(view::Sheet)?;
    operations.register(view::Animate)?;
    operations.register(doom::ToDoom)?;
    operations.register(doom::FromDoom)
}
