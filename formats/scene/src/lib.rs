//! Scenes and prefabs of the Gamacon engine.
//!
//! ```
//! use lumpkit_scene::{Kind, SceneText, Value};
//!
//! let text = br#"<gc_entities><gc_entity id="25"><gravity_component force="9"/></gc_entity></gc_entities>"#;
//! let mut prefab = SceneText::parse(text);
//! prefab.set("gc_entity#25/gravity_component/force", Some("12"))?;
//!
//! let root = prefab.root()?;
//! let gravity = root.children[0].child(&Kind::Gravity);
//! assert_eq!(gravity.map(|gravity| &gravity.attributes["force"]), Some(&Value::Integer(12)));
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

mod assets;
mod check;
mod codec;
mod edit;
mod model;
mod parse;
mod schema;
mod text;
mod tree;
mod write;

pub use codec::Scene;
use lumpkit_core::{Registry, Result};
pub use model::{Element, Value};
pub use schema::Kind;
pub use text::SceneText;

/// The old name of [`SceneText`]. Use that instead.
#[deprecated(note = "use `SceneText`")]
pub use text::SceneText as Document;

/// Registers this crate's formats.
pub fn register(registry: &mut Registry) -> Result<()> {
    registry.register_codec(Scene)
}
