//! Whatever a WAD's layout, it is written back as it was, and an edit touches one lump.

use lumpkit_core::{Archive, Container, ErrorKind, Limits, Lump, WriteOptions};
use lumpkit_wad::Wad;
use proptest::prelude::*;

fn read(bytes: &[u8]) -> lumpkit_core::Result<Archive> {
    Wad.read(&bytes.into(), &Limits::default())
}

fn contents(archive: &Archive) -> lumpkit_core::Result<Vec<(String, Vec<u8>)>> {
    archive
        .lumps
        .iter()
        .map(|lump| Ok((lump.name.to_string(), lump.data.bytes()?.into())))
        .collect()
}

/// A file with `before` and `after` around its directory.
fn wad(before: &[u8], entries: &[(u32, u32, [u8; 8])], after: &[u8]) -> Vec<u8> {
    let (count, directory) = (entries.len() as u32, 12 + before.len() as u32);
    let mut bytes = [b"PWAD", &count.to_le_bytes(), &directory.to_le_bytes(), before].concat();
    for (offset, size, name) in entries {
        bytes.extend([&offset.to_le_bytes()[..], &size.to_le_bytes(), name].concat());
    }
    [&bytes, after].concat()
}

/// Lumps anywhere in the file, over each other, the header and the directory too.
fn scattered() -> impl Strategy<Value = Vec<u8>> {
    let body = || prop::collection::vec(0..3u8, 0..40);
    let name = prop::array::uniform8(prop::sample::select(&b"\0\0aZ\\\xff"[..]));
    let entries = prop::collection::vec((any::<u32>(), prop_oneof![Just(0), 0..24u32], name), 0..8);
    (body(), entries, body()).prop_map(|(before, mut entries, after)| {
        let len = (12 + before.len() + 16 * entries.len() + after.len()) as u32;
        for (offset, size, _) in &mut entries {
            *offset %= if *size == 0 { 2 * len } else { len - *size + 1 };
        }
        wad(&before, &entries, &after)
    })
}

/// Lumps in order, with and without alignment, filler and gaps.
fn sequential() -> impl Strategy<Value = Vec<u8>> {
    let lumps = prop::collection::vec((0..9u32, prop_oneof![4 => Just(0), 1 => 0..6usize]), 0..8);
    (lumps, any::<bool>(), any::<[bool; 3]>()).prop_map(|(lumps, align, filler)| {
        let (mut body, mut entries) = (Vec::new(), Vec::new());
        for (size, gap) in lumps {
            entries.push((12 + body.len() as u32, size, *b"LUMP\0\0\0\0"));
            body.extend((0..size).map(|byte| byte as u8).chain(vec![7; gap]));
            let pad = if align { body.len().next_multiple_of(4) - body.len() } else { 0 };
            body.extend(filler[..pad].iter().map(|&byte| u8::from(byte)));
        }
        wad(&body, &entries, &[])
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(3000))]

    #[test]
    fn any_layout_is_written_back(bytes in prop_oneof![scattered(), sequential()]) {
        prop_assert_eq!(read(&bytes)?.to_bytes()?, bytes);
    }

    #[test]
    fn an_edit_changes_only_what_was_edited(
        bytes in prop_oneof![scattered(), sequential()],
        edits in prop::collection::vec((0..4u8, any::<prop::sample::Index>(), 0..6usize), 1..4),
    ) {
        let mut archive = read(&bytes)?;
        for (kind, index, len) in edits {
            let count = archive.lumps.len();
            if kind == 0 || count == 0 {
                archive.lumps.insert(index.index(count + 1), Lump::new("NEW", vec![9; len]));
                continue;
            }
            let lump = &mut archive.lumps[index.index(count)];
            match kind {
                1 => lump.data = vec![9; len].into(),
                2 => lump.data = vec![9; lump.data.len() as usize].into(),
                _ => drop(archive.lumps.remove(index.index(count))),
            }
        }
        prop_assert_eq!(contents(&read(&archive.to_bytes()?)?)?, contents(&archive)?);
    }

    #[test]
    fn compacting_keeps_every_lump(bytes in scattered()) {
        let (archive, mut options) = (read(&bytes)?, WriteOptions::default());
        options.compact = true;
        let mut out = std::io::Cursor::new(Vec::new());
        Wad.write(&archive, &mut out, &options)?;
        prop_assert_eq!(contents(&read(out.get_ref())?)?, contents(&archive)?);
    }
}

#[test]
fn lumps_that_share_data_are_edited_apart_and_the_rest_stay_shared() {
    let entries =
        [*b"A\0\0\0\0\0\0\0", *b"B\0\0\0\0\0\0\0", *b"C\0\0\0\0\0\0\0"].map(|name| (12, 4, name));
    let bytes = wad(b"same", &entries, &[]);
    let mut archive = read(&bytes).unwrap();
    archive.lumps[0].data = "diff".into();
    let edited = archive.to_bytes().unwrap();
    assert_eq!(&edited[12..20], b"diffsame");
    assert_eq!(edited.len(), bytes.len() + 4);
}

#[test]
fn a_directory_that_comes_first_stays_first_when_a_lump_grows() {
    let bytes = wad(&[], &[(44, 2, *b"FIRST\0\0\0"), (46, 2, *b"SECOND\0\0")], b"aabbtail");
    let mut archive = read(&bytes).unwrap();
    archive.lumps[0].data = "aaaaa".into();
    let expected = wad(&[], &[(44, 5, *b"FIRST\0\0\0"), (49, 2, *b"SECOND\0\0")], b"aaaaabbtail");
    assert_eq!(archive.to_bytes().unwrap(), expected);
}

#[test]
fn a_hundred_thousand_lumps_round_trip() {
    let lumps = (0..100_000).map(|number| Lump::new(format!("L{number}"), "x")).collect();
    let bytes = Archive::with_lumps(&Wad, lumps).to_bytes().unwrap();
    let archive = read(&bytes).unwrap();
    assert_eq!(archive.outline().places.len(), 100_000);
    assert_eq!(archive.to_bytes().unwrap(), bytes);
}

#[test]
fn damage_is_named_with_its_place() {
    let error = read(b"PWAD\xff\xff\xff\x7f\x0c\0\0\0").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
    let bytes = wad(b"ok", &[(12, 2, *b"GOOD\0\0\0\0"), (12, 999, *b"BAD\0\0\0\0\0")], &[]);
    let message = "lump 1 (BAD): at byte 30: its 999 bytes start at 12, and the file ends at 46";
    assert_eq!(read(&bytes).unwrap_err().to_string(), message);
    let (rest, losses) = Wad.salvage(&bytes.into(), &Limits::default()).unwrap();
    assert_eq!(contents(&rest).unwrap(), [("GOOD".into(), b"ok".into())]);
    assert_eq!(losses[0].to_string(), message);
}

#[test]
fn a_long_name_is_an_error_not_a_cut() {
    let archive = Archive::with_lumps(&Wad, vec![Lump::empty("NINEBYTES")]);
    assert_eq!(archive.to_bytes().unwrap_err().kind(), ErrorKind::Invalid);
}
