//! Runs the target that `LUMPKIT_FUZZ` names under libFuzzer.
#![no_main]

use std::{env, sync::LazyLock};

use lumpkit_fuzz::{Target, targets};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("LUMPKIT_FUZZ").expect("LUMPKIT_FUZZ names a target");
    targets().into_iter().find(|target| target.name == name).expect("there is such a target")
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| (TARGET.run)(input));
