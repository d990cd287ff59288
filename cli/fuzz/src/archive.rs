//! A container gives back what it read, also by way of every other container.

use std::fs;

use lumpkit_core::{Archive, Container, Data, Limits, Lump, Naming};
use lumpkit_testkit::testdata;

use crate::{DISPATCHER, Target, open};

pub(crate) fn target(container: &'static dyn Container) -> Target {
    let mut demo = open("demo.wad");
    demo.convert(container, false).expect("the demo converts");
    let mut seeds = vec![demo.to_bytes().expect("the demo can be written")];
    let fixture = fs::read(testdata("pk3/methods.zip")).expect("the fixture can be read");
    if container.read(&fixture.clone().into(), DISPATCHER.limits()).is_ok() {
        seeds.push(fixture);
    }
    Target { name: container.info().id, seeds, run: Box::new(move |input| run(container, input)) }
}

fn run(container: &'static dyn Container, input: &[u8]) {
    let (data, limits) = (Data::from(input), DISPATCHER.limits());
    if let Ok((salvaged, _)) = container.salvage(&data, limits) {
        _ = salvaged.to_bytes();
    }
    let Ok(archive) = container.read(&data, limits) else { return };
    let document = DISPATCHER.document(archive.clone(), "input");
    document.check(&mut |_| {});
    document.verify(&mut |_, _| {});
    let mut extended = archive.clone();
    if lumpkit_triggers::convert(&mut extended, &Default::default()).is_ok() {
        _ = lumpkit_triggers::bake(&mut extended, &Default::default());
    }

    let is_exact = container.naming() == Naming::Short;
    if is_exact {
        assert!(archive.to_bytes().expect("what is read can be written") == input);
    } else if let Some(lumps) = contents(&archive) {
        let written = archive.to_bytes().expect("what is read can be written").into();
        // A PK7's packed directory needs more memory than the low limits allow.
        let again =
            container.read(&written, &Limits::default()).expect("what is written can be read");
        assert!(contents(&again) == Some(lumps), "a rewrite keeps every entry");
    }

    for other in DISPATCHER.registry().containers() {
        let mut converted = document.clone();
        if converted.convert(other, true).is_ok() && is_exact {
            converted.convert(container, false).expect("there is a way back");
            assert!(converted.to_bytes().expect("it can be written") == input, "and it is exact");
        }
    }
    DISPATCHER.take_notes();
}

/// Every name and content, if all can be unpacked.
fn contents(archive: &Archive) -> Option<Vec<[Vec<u8>; 2]>> {
    let read = |lump: &Lump| Some([lump.name.as_bytes().into(), lump.data.bytes().ok()?.into()]);
    archive.lumps.iter().map(read).collect()
}
