//! The THINGS codecs, and the demo archive.
#![cfg(test)]

mod codecs;
mod demo;
