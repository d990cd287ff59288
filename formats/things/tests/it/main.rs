//! The THINGS codecs, and the demo archive.

mod codecs;
mod demo;
mod sketch;
