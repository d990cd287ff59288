//! Textures, patch names, animations and switches.
#![cfg(test)]

mod boom;
mod textures;

use lumpkit_core::{AnyCodec, Archive, Editable, Lump, Result, Scope};
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

fn scope_of(lumps: &[(&str, &[u8])]) -> Scope {
    let lumps = lumps.iter().map(|&(name, bytes)| Lump::new(name, bytes)).collect();
    Scope::default().with_archive(Archive::with_lumps(&lumpkit_wad::Wad, lumps))
}

fn import(codec: &dyn AnyCodec, text: &str, scope: &Scope) -> Result<Vec<u8>> {
    codec.import_lump(&Editable::file("txt", text.into()), &scope.context())
}

fn through_text(codec: &dyn AnyCodec, lump: &[u8], scope: &Scope) -> Result<Vec<u8>> {
    codec.import_lump(&codec.export_lump(lump, &scope.context())?, &scope.context())
}
