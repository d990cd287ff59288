//! `check`, and the commands that share its index of references.

mod classic;
pub(crate) mod fixtures;
mod policy;
mod queries;
mod real;
mod renames;
mod zdoom;
