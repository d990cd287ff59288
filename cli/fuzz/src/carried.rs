//! Lumps that are looked into or packed anew without being decoded.

use lumpkit_core::{Archive, Lump, WriteOptions};
use lumpkit_dispatch::Document;

use crate::{DISPATCHER, SAMPLES, Target, open, typed::container};

pub(crate) fn targets() -> [Target; 3] {
    [media(), conversions(), packing()]
}

fn sample(selector: &str) -> Vec<u8> {
    let (_, index) = SAMPLES.select_lump(selector).expect("the samples have it");
    SAMPLES.entry(index).read().expect("it can be read").into()
}

fn converted(lump: &[u8], from: &str, to: &str) -> Option<Vec<u8>> {
    let conversion = DISPATCHER.registry().conversion(from, to)?;
    (conversion.convert)(lump, &SAMPLES.scope().fork().context()).ok()?
}

/// A picture, a song, and what each converts to.
fn seeds() -> Vec<Vec<u8>> {
    let song = open("stored/v1.3/archive.wad").entry(0).read().expect("it can be read").to_vec();
    let picture = sample("LAMPA0");
    let others = [converted(&picture, "picture", "png"), converted(&song, "mus", "midi")];
    others.into_iter().flatten().chain([picture, song]).collect()
}

/// Any file, as a PK3 has it. It is checked, shown, moved and shrunk.
fn media() -> Target {
    let headers: [&[u8]; 3] = [
        b"RIFF$\0\0\0WAVEdata\x02\0\0\0ab",
        b"OggS\0\x02 a page of one part..\x01\x01a",
        b"\xFF\xD8\xFF\xE0\xFF\xDA\xFF\xD9",
    ];
    let run = |input: &[u8]| {
        let archive = Archive::with_lumps(container("a.pk3"), vec![Lump::new("graphics/a", input)]);
        let document = DISPATCHER.document(archive, "input");
        document.check(&mut |_| {});
        let entry = document.entry(0);
        if let (Ok(Some(format)), Some(_)) = (entry.format(), entry.picture_header())
            && let Ok(Some(moved)) = format.format().with_offsets(input, (-3, 4))
        {
            let offsets = format.format().picture_header(&moved.into()).and_then(|it| it.offsets);
            assert!(offsets == Some((-3, 4)) || input.get(12..16) != Some(b"IHDR"));
        }
        assert_shrinks_to_the_same(&document);
    };
    let seeds = seeds().into_iter().chain(headers.map(Vec::from)).collect();
    Target { name: "media", seeds, run: Box::new(run) }
}

/// What a song converts to converts back, and then stays as it is.
fn conversions() -> Target {
    let run = |input: &[u8]| {
        for conversion in DISPATCHER.registry().conversions() {
            let Some(result) = converted(input, conversion.from, conversion.to) else { continue };
            if conversion.to == "mus" {
                let midi = converted(&result, "mus", "midi").expect("a MUS of ours can be read");
                assert_eq!(converted(&midi, "midi", "mus"), Some(result));
            }
        }
    };
    let bmp = b"BM:\0\0\0\0\0\0\x006\0\0\0(\0\0\0\x01\0\0\0\x01\0\0\0\x01\0\x18\0\0\0\0\0\x04\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0abc\0";
    let gif = b"GIF89a\x01\0\x01\0\x80\0\0abcdef,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    let seeds = seeds().into_iter().chain([bmp.into(), gif.into()]).collect();
    Target { name: "conversions", seeds, run: Box::new(run) }
}

/// The first byte chooses a lump of a map, and the rest is that lump.
fn packing() -> Target {
    const LUMPS: [&str; 3] = ["LINEDEFS", "SIDEDEFS", "BLOCKMAP"];
    let blockmap = [0, 0, 2, 1, 6, 9, 0, 5, !0, 0, 5, !0].map(u16::to_le_bytes).concat();
    let lumps = [sample("MAP01/LINEDEFS"), sample("MAP01/SIDEDEFS"), blockmap];
    let seeds = (0..).zip(lumps).map(|(choice, lump)| [vec![choice], lump].concat()).collect();
    let map = &SAMPLES.archive().lumps[SAMPLES.select_one("MAP01").expect("it is there").lumps];
    let run = move |input: &[u8]| {
        let Some((&choice, bytes)) = input.split_first() else { return };
        let mut lumps = map.to_vec();
        let chosen =
            lumps.iter_mut().filter(|it| it.name.is(LUMPS[usize::from(choice) % LUMPS.len()]));
        chosen.for_each(|lump| lump.data = bytes.into());
        assert_shrinks_to_the_same(
            &DISPATCHER.document(Archive::with_lumps(container("a.wad"), lumps), "input"),
        );
    };
    Target { name: "packing", seeds, run: Box::new(run) }
}

fn assert_shrinks_to_the_same(document: &Document) {
    let mut shrunk = document.clone();
    if shrunk.shrink(WriteOptions::default()).is_ok() {
        assert_eq!(document.diff(&shrunk).unwrap_or_default(), []);
    }
    DISPATCHER.take_notes();
}
