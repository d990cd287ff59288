//! What must hold for any input to any parser. libFuzzer and the seeded tests share these targets.
//!
//! The targets come from the registry, so a new format is fuzzed as soon as it has a sample.

mod archive;
mod carried;
mod codec;
mod typed;

use std::sync::LazyLock;

use lumpkit_core::{Limit, Limits};
use lumpkit_dispatch::{Dispatcher, Document};
use lumpkit_testkit::testdata;

/// One parser, with inputs to start from.
pub struct Target {
    /// A format's id, or the name of another input.
    pub name: &'static str,
    /// Valid inputs.
    pub seeds: Vec<Vec<u8>>,
    /// Panics if an input breaks a guarantee.
    pub run: Box<Run>,
}

type Run = dyn Fn(&[u8]) + Send + Sync;

/// Every target.
pub fn targets() -> Vec<Target> {
    let handlers = || DISPATCHER.registry().handlers();
    let codecs = handlers().filter_map(codec::target);
    let containers = handlers().filter_map(|handler| handler.container()).map(archive::target);
    codecs.chain(containers).chain(carried::targets()).chain(typed::targets()).collect()
}

/// Its limits are low, so that an input which asks for much and is allowed it stays quick.
static DISPATCHER: LazyLock<Dispatcher> = LazyLock::new(|| {
    let mut limits = Limits::default();
    limits.set(Limit::Lumps, 1 << 12);
    limits.set(Limit::Size, 1 << 22);
    limits.set(Limit::LumpSize, 1 << 20);
    limits.set(Limit::Pixels, 1 << 17);
    lumpkit_builtin::dispatcher(lumpkit_builtin::registry()).with_limits(limits)
});

/// An archive with a lump of every format that has a codec.
static SAMPLES: LazyLock<Document> = LazyLock::new(|| {
    let mut archive = open("samples.wad").archive().clone();
    archive.lumps.extend(open("stored/v1.2/tables.wad").archive().lumps.iter().cloned());
    DISPATCHER.document(archive, "samples.wad")
});

fn open(fixture: &str) -> Document {
    DISPATCHER.open(testdata(fixture)).expect("the fixture opens")
}
