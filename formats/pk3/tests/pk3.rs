//! The PK3 container against the `zip` crate, and against itself.
#![cfg(test)]

use std::io::{Cursor, Read, Write};

use lumpkit_core::{Archive, Container, ErrorKind, Limit, Limits, Lump, WriteOptions};
use lumpkit_pk3::Pk3;
use lumpkit_testkit::testdata;
use proptest::prelude::*;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

type Files = Vec<(Vec<u8>, Vec<u8>)>;

fn read(bytes: &[u8]) -> Archive {
    Pk3.read(&bytes.into(), &Limits::default()).unwrap()
}

fn files(archive: &Archive) -> Files {
    let file = |lump: &Lump| {
        let mut streamed = Vec::new();
        lump.data.reader().unwrap().read_to_end(&mut streamed).unwrap();
        assert!(streamed == *lump.data.bytes().unwrap());
        (lump.name.as_bytes().to_vec(), streamed)
    };
    archive.lumps.iter().map(file).collect()
}

fn files_by_zip_crate(bytes: &[u8]) -> Files {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).unwrap();
    let file = |index| {
        let (mut entry, mut content) = (zip.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut content).unwrap();
        (entry.name_raw().to_vec(), content)
    };
    (0..ZipArchive::new(Cursor::new(bytes)).unwrap().len()).map(file).collect()
}

fn archive_of(files: &Files) -> Archive {
    let lumps = files.iter().map(|(name, data)| Lump::new(name.clone(), data.clone()));
    Archive::with_lumps(&Pk3, lumps.collect())
}

fn text(repeats: usize) -> Vec<u8> {
    (0..repeats).flat_map(|line| format!("line {line}\n").into_bytes()).collect()
}

/// Three entries and a folder, streamed so that each has a data descriptor.
fn foreign_zip(options: SimpleFileOptions) -> Vec<u8> {
    let mut zip = ZipWriter::new_stream(Vec::new());
    zip.add_directory("sprites", SimpleFileOptions::default()).unwrap();
    for name in ["a.txt", "b.txt", "sprites/c.txt"] {
        zip.start_file(name, options).unwrap();
        zip.write_all(&text(2000)).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

proptest! {
    #[test]
    fn any_entries_come_back_in_order(
        entries in prop::collection::vec((prop::collection::vec(any::<u8>(), 0..4), "[ab]{0,200}"), 0..12),
        level in prop::option::of(0..=12_u8),
    ) {
        let entries: Files = entries.into_iter().map(|(name, data)| (name, data.into())).collect();
        let (mut out, mut options) = (Cursor::new(Vec::new()), WriteOptions::default());
        options.level = level;
        Pk3.write(&archive_of(&entries), &mut out, &options).unwrap();
        let archive = read(out.get_ref());
        prop_assert_eq!(files(&archive), entries);
        prop_assert_eq!(&archive.to_bytes().unwrap(), out.get_ref());
    }
}

#[test]
fn every_method_that_the_zip_crate_writes_is_read() {
    use CompressionMethod::{Bzip2, Deflated, Stored, Xz};
    for method in [Stored, Deflated, Bzip2, Xz] {
        for wide in [false, true] {
            let options = SimpleFileOptions::default().compression_method(method);
            let bytes = foreign_zip(options.large_file(wide));
            let expected = files_by_zip_crate(&bytes);
            assert_eq!(expected.len(), 4);
            assert_eq!(files(&read(&bytes)), expected, "{method}");
        }
    }
}

#[test]
fn the_methods_that_only_other_tools_write_are_read() {
    let archive = read(&std::fs::read(testdata("pk3/methods.zip")).unwrap());
    let expected = ["lzma", "shrink", "implode"].map(|name| (name.into(), text(40)));
    assert_eq!(files(&archive), expected);
}

#[test]
fn an_edit_copies_the_other_entries_as_they_lie() {
    let bytes = foreign_zip(SimpleFileOptions::default().compression_method(CompressionMethod::Xz));
    let mut archive = read(&bytes);
    assert!(archive.to_bytes().unwrap() == bytes);

    archive.lumps[2].data = "new".into();
    Pk3.rename(&mut archive, 3, "é.txt".into()).unwrap();
    let edited = archive.to_bytes().unwrap();
    assert_eq!(files_by_zip_crate(&edited), files(&archive));
    let mut zip = ZipArchive::new(Cursor::new(edited)).unwrap();
    assert_eq!(zip.by_name("a.txt").unwrap().compression(), CompressionMethod::Xz);
    assert_eq!(zip.by_name("é.txt").unwrap().compression(), CompressionMethod::Xz);
}

#[test]
fn a_repeated_path_is_kept_with_a_warning_and_never_made() {
    let entries = vec![(b"a.txt".into(), b"1".into()), (b"A.TXT".into(), b"2".into())];
    let mut archive = read(&archive_of(&entries).to_bytes().unwrap());
    assert_eq!(files(&archive), entries);
    assert!(archive.outline().findings[0].message.contains("repeated"));
    for name in ["a.txt", "../b", "/b"] {
        assert!(Pk3.admit(&mut archive, vec![Lump::empty(name)], &Limits::default()).is_err());
    }
}

#[test]
fn a_prefix_and_a_comment_that_looks_like_an_end_record_survive() {
    let mut archive = archive_of(&vec![(b"a".into(), text(9))]);
    archive.properties.set("comment", archive_of(&Vec::new()).to_bytes().unwrap());
    let bytes = [b"#!stub\n", &archive.to_bytes().unwrap()[..], b"after"].concat();
    assert!(Pk3.is_embedded_in(&bytes.clone().into()).unwrap());
    assert_eq!(files(&read(&bytes)), files(&archive));
    assert_eq!(read(&bytes).to_bytes().unwrap(), bytes);
}

#[test]
fn more_than_65535_entries_use_zip64() {
    let entries: Files = (0..70_000).map(|n| (format!("{n}").into(), Vec::new())).collect();
    let bytes = archive_of(&entries).to_bytes().unwrap();
    assert_eq!(ZipArchive::new(Cursor::new(&bytes)).unwrap().len(), 70_000);
    assert_eq!(read(&bytes).lumps.len(), 70_000);
}

#[test]
fn a_lump_too_large_to_buffer_is_streamed() {
    let entries = vec![(b"big".into(), vec![7; 17 << 20]), (b"small".into(), text(3))];
    assert!(files_by_zip_crate(&archive_of(&entries).to_bytes().unwrap()) == entries);
}

#[test]
fn a_wrong_crc_is_an_error_and_salvage_keeps_the_rest() {
    let mut bytes =
        foreign_zip(SimpleFileOptions::default().compression_method(CompressionMethod::Stored));
    bytes[500] ^= 1;
    let archive = read(&bytes);
    assert!(archive.lumps[1].data.bytes().unwrap_err().message().contains("CRC"));
    assert!(archive.lumps[1].data.reader().unwrap().read_to_end(&mut Vec::new()).is_err());
    let (saved, losses) = Pk3.salvage(&bytes.into(), &Limits::default()).unwrap();
    assert_eq!((saved.lumps.len(), losses.len()), (3, 1));
    assert!(losses[0].to_string().starts_with("a.txt: "));
}

#[test]
fn a_zip_that_is_cut_short_is_salvaged_from_its_local_headers() {
    let bytes = foreign_zip(SimpleFileOptions::default());
    let cut = bytes[..bytes.len() * 3 / 4].into();
    assert_eq!(Pk3.read(&cut, &Limits::default()).unwrap_err().kind(), ErrorKind::Malformed);
    let (saved, losses) = Pk3.salvage(&cut, &Limits::default()).unwrap();
    assert_eq!(files_by_zip_crate(&saved.to_bytes().unwrap()), files_by_zip_crate(&bytes)[..3]);
    assert!(losses[1].to_string().starts_with("sprites/c.txt: "), "{losses:?}");
}

#[test]
fn limits_are_checked_before_anything_is_unpacked() {
    let bytes = foreign_zip(SimpleFileOptions::default());
    for (limit, value) in [(Limit::Lumps, 3), (Limit::Size, 1000)] {
        let mut limits = Limits::default();
        limits.set(limit, value);
        assert_eq!(Pk3.read(&bytes.clone().into(), &limits).unwrap_err().kind(), ErrorKind::Limit);
    }
}
