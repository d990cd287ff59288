//! A quick, repeatable run of every fuzz target.

use std::{fs, panic};

use fastrand::Rng;
use lumpkit_fuzz::{Target, targets};
use lumpkit_testkit::{files_in, testdata};
use rayon::prelude::*;

/// Shared among a seed's mutants, so that a long seed has fewer.
const BYTES_PER_SEED: usize = 200_000;

#[test]
fn every_seed_can_be_cut_at_every_length() {
    for_each_seed(|target, seed| (0..=seed.len()).for_each(|len| run(target, &seed[..len])));
}

#[test]
fn every_seed_can_be_mutated() {
    for_each_seed(|target, seed| {
        let mut rng = Rng::with_seed(1993);
        for _ in 0..(BYTES_PER_SEED / seed.len()).clamp(10, 300) {
            let mut input = seed.to_vec();
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut input, &mut rng));
            run(target, &input);
        }
    });
}

#[test]
fn past_findings_stay_fixed() {
    let targets = targets();
    for file in files_in(&testdata("regressions")) {
        let name = file.file_stem().unwrap().to_str().unwrap().split('.').next().unwrap();
        run(targets.iter().find(|target| target.name == name).unwrap(), &fs::read(file).unwrap());
    }
}

fn for_each_seed(job: impl Fn(&Target, &[u8]) + Sync) {
    targets().par_iter().for_each(|target| target.seeds.iter().for_each(|seed| job(target, seed)));
}

fn run(target: &Target, input: &[u8]) {
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| (target.run)(input)));
    assert!(outcome.is_ok(), "{} fails on b\"{}\"", target.name, input.escape_ascii());
}

fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
    const EDGES: [&[u8]; 6] = [b"\0\0", b"\xff\xff\xff\xff", b"\xff\x7f", b"\x80", b"\"", b"-9e99"];
    let start = rng.usize(..=input.len());
    let end = input.len().min(start + rng.usize(1..5));
    let new = match rng.u8(..4) {
        0 => Vec::new(),
        1 => input[start..end].repeat(2),
        2 => EDGES[rng.usize(..EDGES.len())].into(),
        _ => (start..end).map(|_| rng.u8(..)).collect(),
    };
    input.splice(start..end, new);
}
