//! Text that people type, and that is no lump.

use std::path::Path;

use lumpkit_core::Container;

use crate::{DISPATCHER, SAMPLES, Target, open};

pub(crate) fn targets() -> [Target; 2] {
    [manifest(), selector()]
}

/// A PK3 that is made from a WAD carries a manifest, which is read on the way back.
fn manifest() -> Target {
    let mut demo = open("demo.wad");
    demo.convert(container("a.pk3"), false).expect("the demo converts");
    let (_, index) = demo.select_lump(".lumpkit/lumpkit.toml").expect("the PK3 has a manifest");
    let seeds = vec![demo.entry(index).read().expect("the manifest can be read").into()];
    let run = move |input: &[u8]| {
        let mut archive = demo.archive().clone();
        archive.lumps[index].data = input.into();
        let mut document = DISPATCHER.document(archive, "input");
        if document.convert(container("a.wad"), true).is_ok()
            && let Ok(bytes) = document.to_bytes()
        {
            let read = document.archive().container().read(&bytes.into(), &Default::default());
            let count = read.expect("what is written can be read").lumps.len();
            assert_eq!(count, document.archive().lumps.len());
        }
        DISPATCHER.take_notes();
    };
    Target { name: "manifest", seeds, run: Box::new(run) }
}

fn selector() -> Target {
    let seeds = ["PLAYPAL", "sprites/*A?", "MAP01/THINGS@1", "@12", "maps/MAP01.wad/THINGS"];
    let run = |input: &[u8]| {
        for found in SAMPLES.select(&String::from_utf8_lossy(input)).unwrap_or_default() {
            let document = SAMPLES.follow(&found.route).expect("a match can be followed");
            assert!(found.lumps.end <= document.archive().lumps.len());
        }
    };
    Target { name: "selector", seeds: seeds.map(Vec::from).into(), run: Box::new(run) }
}

fn container(file: &str) -> &'static dyn Container {
    DISPATCHER.registry().container_for(Path::new(file)).expect("the container is registered")
}
