//! `check`, and the commands that share its index of references.

mod classic;
mod fixtures;
mod policy;
mod queries;
mod real;
mod renames;
mod zdoom;
