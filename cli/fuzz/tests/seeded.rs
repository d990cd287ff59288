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
    try_all(|seed| (0..=seed.len()).map(|len| seed[..len].into()).collect());
}

#[test]
fn every_seed_can_be_mutated() {
    try_all(|seed| {
        let mut rng = Rng::with_seed(1993);
        let mutant = |_| {
            let mut input = seed.to_vec();
            (0..rng.u8(1..4)).for_each(|_| mutate(&mut input, &mut rng));
            input
        };
        (0..(BYTES_PER_SEED / seed.len()).clamp(10, 300)).map(mutant).collect()
    });
}

#[test]
fn past_findings_stay_fixed() {
    let targets = targets();
    for file in files_in(&testdata("regressions")) {
        let name = file.file_stem().unwrap().to_str().unwrap().split('.').next().unwrap();
        let target = targets.iter().find(|target| target.name == name).unwrap();
        assert_eq!(failure(target, &fs::read(&file).unwrap()), None, "{}", file.display());
    }
}

/// Reports the first failure of each target, among the inputs that are made from its seeds.
fn try_all(inputs: fn(&[u8]) -> Vec<Vec<u8>>) {
    let first = |target: &Target| {
        assert!(!target.seeds.is_empty(), "{} has no seeds", target.name);
        target.seeds.iter().flat_map(|seed| inputs(seed)).find_map(|input| failure(target, &input))
    };
    let targets = targets();
    assert!(targets.len() > 20, "there are only {} targets", targets.len());
    let failures: Vec<_> = targets.par_iter().filter_map(first).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn failure(target: &Target, input: &[u8]) -> Option<String> {
    let panic = panic::catch_unwind(panic::AssertUnwindSafe(|| (target.run)(input))).err()?;
    let message = panic.downcast_ref::<String>().map_or("it panics", String::as_str);
    Some(format!("{}: {message}, on b\"{}\"", target.name, input.escape_ascii()))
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
