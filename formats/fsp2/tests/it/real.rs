//! Files that other programs wrote.

use std::fs;

use lumpkit_core::{AnyCodec, Codec, Limits, Scope};
use lumpkit_fsp2::{FastSpr, acorn::Acorn, hammer};
use lumpkit_testkit::{asylum, corpus, files_in};
use sha2::{Digest, Sha256};

use crate::{detect, read};

#[test]
#[ignore = "needs the corpus and Asylum's data"]
fn real_files_have_their_known_counts_and_come_back_from_png() {
    let table = fs::read_to_string(corpus("fastspr/expected.tsv")).unwrap();
    assert_eq!(table.lines().skip(1).count(), 11);
    for (name, expected) in table.lines().skip(1).map(|line| line.split_once('\t').unwrap()) {
        let path =
            name.strip_prefix("asylum-data:").map_or_else(|| corpus("fastspr").join(name), asylum);
        let (file, scope) = (fs::read(path).unwrap(), Scope::default());
        let version = if detect(&file) == Some("fsp2") { FastSpr::Fsp2 } else { FastSpr::Fsp1 };
        assert_eq!(detect(&file), Some(lumpkit_core::Format::info(&version).id));

        let folder = version.export_lump(&file, &scope.context()).unwrap();
        let rebuilt = version.import_lump(&folder, &scope.context()).unwrap();
        assert!(rebuilt == *version.comparable(&file, &scope.context()).unwrap(), "{name}");
        assert!(version.round_trips(&file, &scope.context()).unwrap(), "{name}");

        let pool = read(&file).unwrap();
        let opaque: usize = pool.images().map(|(.., image)| image.opaque_pixels()).sum();
        let (hash, len, sprites) = (Sha256::digest(&rebuilt), rebuilt.len(), pool.sprites.len());
        assert_eq!(format!("{hash:x}\t{len}\t{}\t{sprites}\t{opaque}", pool.slots), expected);
    }
}

#[test]
#[ignore = "needs Asylum's data"]
fn a_file_that_unpacks_a_byte_too_far_is_cut_to_its_size() {
    let file = fs::read(asylum("Id/Neurons/Cell7")).unwrap();
    assert_eq!(detect(&file), Some("hammer"));
    assert_eq!(hammer::decompress(&file, &Limits::default()).unwrap().len(), crate::word(&file, 4));
}

#[test]
#[ignore = "needs the corpus"]
fn acorn_files_decode_and_come_back() {
    for path in files_in(&corpus("acorn")) {
        let (file, scope) = (fs::read(&path).unwrap(), Scope::default());
        assert_eq!(detect(&file), Some("acorn-sprites"));
        let folder = Acorn.export_lump(&file, &scope.context()).unwrap();
        assert!(Acorn.import_lump(&folder, &scope.context()).unwrap() == file, "{path:?}");
    }
}
