//! SPECIALS, the tables that give a thing one special for each [`Trigger`].
//!
//! ```
//! use lumpkit_map::{Action, Record};
//! use lumpkit_specials::{Slot, Table, Trigger};
//!
//! let mut table = Table::default();
//! let action = Action::new("Door_Open".parse()?, &[1, 16])?;
//! table.set(Trigger::Pain, Slot { action, target: false });
//! assert_eq!(Table::write_all(&[table])?[28..31], [11, 1, 16]);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod codec;
mod form;
mod table;
mod trigger;

use lumpkit_core::{Registry, Result};
use lumpkit_map::Records;
pub use table::{Slot, Table};
pub use trigger::Trigger;

/// Registers this crate's format.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Records::<Table>::new())
}
