//! Tests of the `lumpkit` binary, as one program so that it is linked once.
#![cfg(test)]

mod build;
mod check;
mod diff;
mod docs;
mod editing;
mod editor;
mod engine;
mod fastspr;
mod folders;
mod gallery;
mod gzdoom;
mod intake;
mod limits;
mod loading;
mod media;
mod merge;
mod operations;
mod plain_folders;
mod playing;
mod release;
mod released;
mod round_trip;
mod scripts;
mod stored;
mod strays;
mod support;
mod text_formats;
mod things;
mod turns;
mod windows;
mod writes;
