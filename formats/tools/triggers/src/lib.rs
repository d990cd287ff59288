//! Converts maps to special tables, edits the tables, and bakes them for stock engines.
//!
//! Each function takes a WAD, or a PK3 that holds WADs, and leaves it as it was on an error.
//!
//! ```
//! use lumpkit_core::{Container, Data, Limits};
//! use lumpkit_map::Action;
//! use lumpkit_specials::{Slot, Trigger};
//! use lumpkit_triggers::{Pick, bake, convert, set};
//! use lumpkit_wad::Wad;
//!
//! let limits = Limits::default();
//! let mut archive = Wad.read(&Data::open("../../../testdata/demo.wad")?, &limits)?;
//! convert(&mut archive, &Default::default())?;
//! let slot = Slot { action: Action::new("Door_Open".parse()?, &[1, 16])?, target: false };
//! set(&mut archive, Some("MAP01"), Pick::Type(3001), Trigger::Pain, slot, &limits)?;
//! assert_eq!(bake(&mut archive, &Default::default())?.actors, 1);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod bake;
mod convert;
mod edit;
mod engine;
mod games;
mod globals;
mod levels;
mod list;
mod map_info;
mod operations;
mod roster;
mod stats;
mod tables;
mod to_udmf;
mod upgrade;
mod wording;

pub use bake::{BakeOptions, Baked, bake};
pub use convert::{Conversion, ConvertOptions, Converted, Layout, convert};
pub use edit::{Edit, Pick, clear, set};
pub use engine::Engine;
pub use list::{Listed, Listing, list};
pub use lumpkit_lexer::Game;
pub use operations::register_operations;
