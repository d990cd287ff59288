//! A codec that knows nothing of galleries is shown all the same.
#![allow(clippy::unwrap_used, reason = "a failure should end the test")]

use std::fs;

use lumpkit_core::{
    Archive, Candidate, Claim, Codec, Confidence, Context, Editable, Format, FormatInfo, Lump,
    Registry, Result,
    json::{Json, json},
};
use lumpkit_dispatch::Dispatcher;
use lumpkit_gallery::Options;
use lumpkit_wad::Wad;

/// Claims the lump of its name, and exports it as this says.
struct Exports(&'static str, fn(Vec<u8>) -> Editable);

impl Format for Exports {
    fn info(&self) -> FormatInfo {
        FormatInfo::new(self.0, "")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        Confidence::Named.when(lump.is_named(self.0), "has the name")
    }
}

impl Codec for Exports {
    type Value = Vec<u8>;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(bytes.into())
    }

    fn encode(&self, value: &Vec<u8>, _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(value.clone())
    }

    fn export(&self, value: &Vec<u8>, _: &Context<'_>) -> Result<Editable> {
        Ok(self.1(value.clone()))
    }
}

#[test]
fn what_a_codec_exports_is_shown_or_else_its_summary() {
    let codecs = [
        Exports("PICTURE", |bytes| Editable::file("png", bytes)),
        Exports("WORDS", |bytes| Editable::file("txt", bytes)),
        Exports("PAGE", |bytes| Editable::file("html", bytes)),
        Exports("BANK", |bytes| {
            Editable::folder([("../a.wav".into(), bytes), ("b.toml".into(), vec![])].into())
        }),
    ];
    let lumps = codecs.iter().map(|codec| Lump::new(codec.0, "hi")).collect();
    let mut registry = Registry::default();
    codecs.into_iter().for_each(|codec| registry.register_codec(codec).unwrap());
    let document = Dispatcher::new(registry).document(Archive::with_lumps(&Wad, lumps), "a/b.wad");
    let folder = tempfile::tempdir().unwrap();
    lumpkit_gallery::write(&document, folder.path(), &Options::default()).unwrap();

    let script = fs::read_to_string(folder.path().join("cards.js")).unwrap();
    let data: Json = script.strip_prefix("const GALLERY = ").unwrap().parse().unwrap();
    let shown = |card: &Json| json!([card["name"], card["image"], card["audio"], card["text"]]);
    assert_eq!(data["title"], "b.wad");
    assert_eq!(
        data["cards"].as_array().unwrap().iter().map(shown).collect::<Json>(),
        json!([
            ["PICTURE", "media/0_0.png", null, null],
            ["WORDS", null, null, "hi"],
            ["PAGE", null, null, "[104,105]\n"],
            ["BANK", null, null, null],
            ["../a", null, "media/3_0.wav", null],
        ])
    );
    assert_eq!(fs::read(folder.path().join("media/3_0.wav")).unwrap(), b"hi");
}
