//! Draws a map from above, as SVG. Each thing that has specials is numbered, and listed with its triggers.
//!
//! ```
//! use lumpkit_core::{Container, Data, Scope};
//! use lumpkit_drawing::Drawing;
//! use lumpkit_wad::Wad;
//!
//! let scope = Scope::default();
//! let archive = Wad.read(&Data::open("../../../testdata/demo.wad")?, scope.limits())?;
//! let marker = archive.outline().maps[0].lumps.start;
//! let svg = Drawing::of(&scope.with_archive(archive).context_of(marker))?.to_svg();
//! assert!(svg.contains("death: Door_Open(1, 16)"));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod binary;
mod classes;
mod drawing;
mod key;
mod operation;
mod plan;
mod svg;
mod udmf;

pub use drawing::Drawing;
use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;

/// Registers the `draw` command.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(operation::Draw)
}
