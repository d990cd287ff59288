//! Tests of the `lumpkit` binary, as one program so that it is linked once.
#![cfg(test)]

mod round_trip;
mod support;
mod text_formats;
