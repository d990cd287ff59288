//! What users stored with one release opens whole in every later one.
//!
//! Each folder of `testdata/stored` is one version of the formats, and is never made anew.

use std::fs;

use lumpkit_testkit::testdata;
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::Sandbox;

fn stored(version: &str) -> Sandbox {
    let (sandbox, version) = (Sandbox::new(), testdata(&format!("stored/{version}")));
    for file in WalkDir::new(&version).into_iter().map(|found| found.unwrap().into_path()) {
        if file.is_file() {
            sandbox.copy(&file, file.strip_prefix(&version).unwrap().to_str().unwrap());
        }
    }
    sandbox
}

#[test]
fn a_folder_and_a_converted_archive_give_the_wad_back() {
    for (version, command, wad) in [
        ("v1", "pack folder", "archive.wad"),
        ("v1", "repack converted.pk3", "archive.wad"),
        // Big-endian, with a picture in two folders and an animation in subfolders.
        ("v1.1", "pack folder", "archive.wad"),
        ("v1.1", "repack converted.pk3", "archive.wad"),
        ("v1.1", "repack converted.pk7", "archive.wad"),
        // Embedded whole.
        ("v1.1", "repack skin.pk3", "skin.wad"),
        // MUS as MIDI, with its original kept and without.
        ("v1.3", "pack folder", "archive.wad"),
    ] {
        let sandbox = stored(version);
        sandbox.ok(&format!("{command} -o again.wad"));
        assert!(sandbox.read("again.wad") == sandbox.read(wad), "{version}: {command}");
    }
}

#[test]
fn json_forms_encode_to_their_lumps() {
    let sandbox = stored("v1");
    let archive = sandbox.open("archive.wad");
    let lines = fs::read_to_string(sandbox.path("values.jsonl")).unwrap();
    assert!(lines.lines().count() >= 30);
    for shown in lines.lines().map(|line| line.parse::<Value>().unwrap()) {
        let entry = archive.entry(shown["index"].as_u64().unwrap() as usize);
        let (codec, context) = (entry.codec().unwrap(), entry.context());
        assert_eq!(shown["format"], codec.info().id);
        let lump = codec.encode_json(shown["value"].clone(), None, &context).unwrap();
        assert_eq!(codec.decode_json(&lump, &context).unwrap(), entry.decode().unwrap());
        // Text loses its comments on the way.
        assert!(codec.info().is_text || lump == *entry.read().unwrap(), "{entry}");
    }
}

#[test]
fn a_udmf_map_keeps_its_tables() {
    let sandbox = stored("v1.2");
    assert_eq!(
        sandbox.ok("things list tables.wad --json").stdout.as_bytes(),
        sandbox.read("things.jsonl")
    );
    sandbox.ok("check tables.wad");
    sandbox.ok("things bake tables.wad -o play.wad --engine gzdoom");
}
