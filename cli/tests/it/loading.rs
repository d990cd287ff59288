//! What an engine loads does not change in silence.

mod archives;
mod boundaries;
mod conversions;
mod gzdoom;
mod merges;
pub(crate) mod pieces;
mod queries;
mod random;
