//! The commands that make a release out of contributors' work.

mod combine;
mod convert;
mod parts;
mod real;
mod shrink;
mod stats;
mod trim;
mod wadmerge;
