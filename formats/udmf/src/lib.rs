//! TEXTMAP, a map in the Universal Doom Map Format.
//!
//! A [`Textmap`] keeps its text as it is and reads one block at a time, so comments and unknown
//! fields survive every edit, and a large map needs little more memory than its text.
//!
//! ```
//! use lumpkit_udmf::{Editor, Textmap, Value};
//!
//! let map = Textmap::from(b"thing { x = 8.5; type = 3001; } // an imp".to_vec());
//! let mut editor = Editor::new(&map);
//! for block in map.blocks() {
//!     editor.set(&block?, [("type", Some(Value::Integer(3002)))]);
//! }
//! assert_eq!(editor.finish().as_bytes(), b"thing { x = 8.5; type = 3002; } // an imp");
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod check;
mod codec;
mod editor;
mod form;
mod references;
mod schema;
mod syntax;
mod textmap;
mod thing;
mod value;

pub use codec::Udmf;
pub use editor::Editor;
use lumpkit_core::{Registry, Result};
pub use syntax::Block;
pub use textmap::Textmap;
pub use thing::{OwnSpecial, Thing, ThingSpecials};
pub use value::Value;

/// Registers this crate's format.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Udmf)
}
