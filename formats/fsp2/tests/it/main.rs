//! FastSpr, Hammer and Acorn sprite files.
#![cfg(test)]

mod acorn;
mod damage;
mod doom;
mod files;
mod hammer;
mod playback;
mod real;

use lumpkit_core::{Candidate, Codec, Place, Registry, Result, Scope};
use lumpkit_fsp2::{FastSpr, Image, Pool, Sprite};
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { cases: 64, rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

/// Sprite 7, whose frames are each one pixel of their own number.
fn counting(frames: u8) -> Pool {
    let frames = (0..frames).map(|frame| Image::from_indices(1, &[frame]).unwrap());
    Pool::from_iter([(7, Sprite::new(frames.collect()))])
}

fn encode(version: FastSpr, pool: &Pool) -> Result<Vec<u8>> {
    version.encode(pool, &Scope::default().context())
}

fn read(file: &[u8]) -> Result<Pool> {
    Pool::read(file, Scope::default().limits())
}

fn detect(file: &[u8]) -> Option<&'static str> {
    let mut registry = Registry::default();
    lumpkit_fsp2::register(&mut registry).unwrap();
    let lump = Candidate::new(Place::default(), file.len() as u64, file);
    registry.detect(&lump).map(|handler| handler.info().id)
}

fn word(file: &[u8], at: usize) -> usize {
    u32::from_le_bytes(file[at..at + 4].try_into().unwrap()) as usize
}

fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
