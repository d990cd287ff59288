//! What an engine takes from several documents, and how two such lists differ.
//!
//! A [`Stack`] is the documents, a [`View`] is one engine's and one game's sight of them, and a
//! [`Key`] is one thing that the engine asks for.

mod compare;
mod effect;
mod key;
mod mentions;
mod queries;
mod stack;
pub(crate) mod stock;
mod survey;
mod view;

pub(crate) use compare::{Difference, Origin, Strictness, differences};
pub(crate) use key::Key;
pub(crate) use mentions::{is_for_people, scan_words};
pub(crate) use queries::{definition_conflicts, register_operations};
pub(crate) use stack::Stack;
pub(crate) use survey::{Texture, sprite_slots};
pub(crate) use view::View;
