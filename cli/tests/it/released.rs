//! Programs that were written against a release still compile, and do the same.
#![expect(deprecated, reason = "these are the older names")]

/// Release 1's example plugin, unchanged.
#[expect(dead_code, reason = "it only has to compile")]
mod plugin;

use lumpkit::formats::{scene, skindef, terrain};
use lumpkit_core::{
    Archive, Candidate, Claim, Confidence, Error, Format, FormatInfo, Lump, Namespace, Registry,
};
use lumpkit_dispatch::Dispatcher;

/// What a script wants written can be shared between threads.
const _: fn(&lumpkit_script::Pending) -> &(dyn Send + Sync) = |pending| pending;

struct Jingle;

impl Format for Jingle {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("jingle", "").with_home(Namespace::Sounds)
    }

    fn detect(&self, _: &Candidate<'_>) -> Option<Claim> {
        Confidence::Shape.when(true, "always")
    }

    fn home_of(&self, lump: &Candidate<'_>) -> Namespace {
        if lump.len > 3 { Namespace::Music } else { self.info().home }
    }
}

#[test]
fn a_format_that_overrides_the_older_method_is_heeded() {
    let mut registry = Registry::default();
    registry.register_opaque(Jingle).unwrap();
    let lumps = vec![Lump::new("SHORT", "la"), Lump::new("LONG", "lalala")];
    let archive = Archive::with_lumps(&lumpkit_wad::Wad, lumps);
    let document = Dispatcher::new(registry).document(archive, "a.wad");
    let (short, long) = (document.entry(0), document.entry(1));
    assert_eq!(short.home().unwrap(), Namespace::Sounds);
    assert_eq!(long.folder_namespace().unwrap(), Namespace::Music);
    assert_eq!(long.context().home().unwrap().2, 1);
    assert_eq!(long.blame(Error::invalid("no")).to_string(), "a.wad: LONG: no");
}

#[test]
fn the_older_type_names_are_the_same_types() {
    let text: terrain::TerrainText = terrain::Document::parse(b"floor A B");
    let mut sources: terrain::TerrainSources = terrain::Files::default();
    sources.add_file("terrain.txt", &text.to_bytes());
    assert!(sources.has_terrain());
    let _: scene::SceneText = scene::Document::parse(b"");
    assert_eq!(skindef::Simple::SSkin.info().id, "s-skin");
}
