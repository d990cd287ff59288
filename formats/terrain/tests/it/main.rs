//! TERRAIN through the crate's public interface.
#![cfg(test)]

mod checks;
mod editing;
mod export;
mod meaning;
mod real;

use lumpkit_core::{
    Archive, Codec, Lump, Position, Scope,
    json::{Json, to_json},
    text::position,
};
use lumpkit_terrain::{Engine, Game, Terrain, TerrainSources};
use lumpkit_wad::Wad;

fn swamp() -> String {
    std::fs::read_to_string(lumpkit_testkit::testdata("terrain/swamp.txt")).unwrap()
}

fn files(texts: &[&str]) -> TerrainSources {
    let mut files = TerrainSources::default();
    for (name, text) in ["a", "b", "c"].iter().zip(texts) {
        files.add_file(name, text.as_bytes());
    }
    files
}

fn wad(lumps: &[(&str, &[u8])]) -> Archive {
    Archive::with_lumps(
        &Wad,
        lumps.iter().map(|&(name, data)| Lump::new(name, data.to_vec())).collect(),
    )
}

fn floor(files: &TerrainSources, engine: Engine, game: Game, flat: &str) -> Json {
    to_json(&files.load(engine, game).floor(flat).unwrap()).unwrap()
}

/// Each finding as `LINE severity: message; help`.
fn check(text: impl AsRef<[u8]>, options: &[(&str, &str)]) -> Vec<String> {
    let scope =
        options.iter().fold(Scope::default(), |scope, (key, value)| scope.with_option(key, value));
    let findings = Terrain.check(text.as_ref(), &scope.context());
    let lines = findings.iter().map(|finding| {
        let start = finding.span.clone().unwrap_or_default().start;
        let Position::Text { line, .. } = position(text.as_ref(), start) else { unreachable!() };
        format!("{line} {}: {finding}", finding.severity)
    });
    lines.collect()
}
