//! Skins through the crate's public interface.
#![cfg(test)]

mod checks;
mod convert;
mod real;
mod text;

use lumpkit_core::{Archive, Codec, Context, Lump};
use lumpkit_wad::Wad;

fn sample(name: &str) -> String {
    std::fs::read_to_string(lumpkit_testkit::testdata(&format!("skins/{name}.txt"))).unwrap()
}

/// A WAD of skin lumps, and then lumps that only have names.
fn wad(texts: &[(&str, &str)], names: &str) -> Archive {
    let all = texts.iter().copied().chain(names.split_whitespace().map(|name| (name, "x")));
    Archive::with_lumps(
        &Wad,
        all.map(|(name, text)| Lump::new(name, text.as_bytes().to_vec())).collect(),
    )
}

/// Each finding as `severity at TEXT: message; help`.
fn check(codec: impl Codec, text: &str, context: &Context<'_>) -> Vec<String> {
    let findings = codec.check(text.as_bytes(), context);
    let line = |finding: &lumpkit_core::Finding| {
        format!(
            "{} at {}: {finding}",
            finding.severity,
            &text[finding.span.clone().unwrap_or_default()]
        )
    };
    findings.iter().map(line).collect()
}
