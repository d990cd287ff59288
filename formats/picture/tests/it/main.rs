//! Pictures, flats and screens through their codecs.

mod detection;
mod freedoom;
mod offsets;
mod posts;
mod sprites;
