//! Builds a WAD from a DeuTex recipe, `wadinfo.txt`, and the folders of sources that it names.
//!
//! ```
//! use std::fs;
//!
//! use lumpkit_core::Scope;
//! use lumpkit_wadinfo::{Options, Recipe};
//!
//! let folder = tempfile::tempdir()?;
//! fs::create_dir(folder.path().join("lumps"))?;
//! fs::write(folder.path().join("lumps/patch.lmp"), "Patch File for DeHackEd v3.0")?;
//!
//! let recipe = Recipe::parse(b"[lumps]\nDEHACKED = patch")?;
//! let built = recipe.build(folder.path(), &Options::default(), &Scope::default())?;
//! assert!(built.archive.lumps[0].name.is("DEHACKED"));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod build;
mod colours;
mod convert;
mod levels;
mod operation;
mod parse;
mod raster;
mod section;
mod sources;
mod textures;
mod wadmerge;

pub use build::{Built, Options};
use lumpkit_core::Result;
use lumpkit_dispatch::operation::Operations;
pub use parse::Recipe;

/// Registers the `build` command.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(operation::Build)
}
