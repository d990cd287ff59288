//! Which lumps are recognised, and under which extension.
#![cfg(test)]

use lumpkit_core::{Candidate, MapFormat, Name, Registry, ShortName};

fn registry() -> Registry {
    let mut registry = Registry::default();
    lumpkit_opaque::register(&mut registry).unwrap();
    registry
}

fn detect_in(map: Option<MapFormat>, path: &str, bytes: &[u8]) -> Option<String> {
    let path = Name::from(path);
    let mut lump = Candidate::at_path(&path, bytes.len() as u64, bytes);
    lump.map = map;
    registry().detect(&lump).map(|found| format!("{}.{}", found.info().id, found.info().extension))
}

fn detect(path: &str, bytes: &[u8]) -> Option<String> {
    detect_in(None, path, bytes)
}

fn after(padding: usize, tag: &[u8]) -> Vec<u8> {
    [&vec![0; padding], tag].concat()
}

#[test]
fn a_signature_wins_over_any_name() {
    let cases: [(&[u8], &str); 13] = [
        (b"\x89PNG\r\n\x1a\n", "png.png"),
        (b"\xFF\xD8\xFF\xE0", "jpeg.jpg"),
        (b"RIFF\0\0\0\0WAVE", "wav.wav"),
        (b"OggS\0", "ogg.ogg"),
        (b"fLaC", "flac.flac"),
        (b"ID3\x03\0", "mp3.mp3"),
        (b"MThd", "midi.mid"),
        (b"MUS\x1a", "mus.mus"),
        (b"IMPM", "it.it"),
        (b"Extended Module: a", "xm.xm"),
        (&after(44, b"SCRM"), "s3m.s3m"),
        (&after(1080, b"M.K."), "mod.mod"),
        (b"ACSe", "acs.o"),
    ];
    for (bytes, expected) in cases {
        assert_eq!(detect("DECORATE", bytes).as_deref(), Some(expected));
    }
}

#[test]
fn recorded_audio_is_filed_by_name_then_size() {
    let folder = |name: &str, len| {
        let (registry, name) = (registry(), Name::from(name));
        let lump = Candidate::at_path(&name, len, b"OggS\0");
        registry.detect(&lump).unwrap().format().default_namespace_of(&lump).as_str()
    };
    assert_eq!([folder("D_RUNNIN", 9), folder("THEME", 3 << 20)], ["music"; 2]);
    assert_eq!([folder("DSWIND", 3 << 20), folder("RIFLE1", 9)], ["sounds"; 2]);
}

#[test]
fn an_untagged_mp3_needs_a_second_frame() {
    // 128 kbit/s at 44,100 Hz is 417 bytes a frame.
    let frame = [&b"\xFF\xFB\x90\x00"[..], &[1; 413]].concat();
    assert_eq!(detect("D_RUNNIN", &frame.repeat(3)).as_deref(), Some("mp3.mp3"));
    assert_eq!(detect("D_RUNNIN", &[frame, vec![1; 900]].concat()), None);
}

#[test]
fn text_is_known_by_name_extension_or_content() {
    assert_eq!(detect("dehacked", b"Patch File\r\n\0\0").as_deref(), Some("dehacked.deh"));
    assert_eq!(detect("zscript/imp.ZS", b"class A {}").as_deref(), Some("zscript.zs"));
    assert_eq!(detect("umapinfo.txt", b"").as_deref(), Some("mapinfo.txt"));
    assert_eq!(detect("COMPLVL", b"MBF21").as_deref(), Some("text.txt"));
    assert_eq!(detect("README", b"Caf\xe9 notes\r\n\x1a").as_deref(), Some("text.txt"));
}

#[test]
fn pixels_are_not_text() {
    assert_eq!(detect("OPTIONS", b"\x01\0\x01\0\0\0\0\0\x0c\0\0\0\xff"), None);
    assert_eq!(detect("flats/grey", &[b'd'; 5000]), None);
    assert_eq!(detect("DSDAPREF", b""), None);
}

#[test]
fn node_lumps_are_known_inside_maps_only() {
    let in_map = |name, bytes| detect_in(Some(MapFormat::Udmf), name, bytes);
    assert_eq!(in_map("REJECT", b"MThd").as_deref(), Some("reject.lmp"));
    assert_eq!(in_map("ZNODES", b"XGLN").as_deref(), Some("nodes.lmp"));
    assert_eq!(detect("REJECT", &[0; 8]), None);
}

#[test]
fn a_demo_is_known_by_name_or_header() {
    let demo = [109, 3, 1, 7, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0x80];
    assert_eq!(detect("uv-max.lmp", &demo).as_deref(), Some("demo.lmp"));
    assert_eq!(detect("DEMO2", &[2, 1, 1, 1, 0, 0, 0]).as_deref(), Some("demo.lmp"));
    assert_eq!(detect("DEMON", &[2, 1, 1, 1, 0, 0, 0]), None);
}

#[test]
fn only_lumps_that_add_up_are_cumulative() {
    let registry = registry();
    let is_cumulative = |name| {
        registry.handlers().any(|handler| handler.format().is_cumulative(ShortName::new(name)))
    };
    assert!(["DECORATE", "SNDINFO", "LANGUAGE", "DEHACKED"].into_iter().all(is_cumulative));
    assert!(!["GAMEINFO", "COMPLVL", "README", "TEXTMAP"].into_iter().any(is_cumulative));
}
