//! lumpkit with one more format: PARS, a made-up table of par times.

use std::process::ExitCode;

use binrw::binrw;
use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Format, FormatInfo, Result,
    records::{self, NameField},
};
use serde::{Deserialize, Serialize};

#[binrw]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Par {
    map: NameField,
    seconds: u16,
}

const PAR_LEN: usize = 10;

struct Pars;

impl Format for Pars {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("pars", "Par times")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        Confidence::Named.when(lump.is_named("PARS"), "is called PARS")
    }
}

impl Codec for Pars {
    type Value = Vec<Par>;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Vec<Par>> {
        records::read_table(bytes, PAR_LEN)
    }

    fn encode(&self, pars: &Vec<Par>, _: &Context<'_>) -> Result<Vec<u8>> {
        records::write(pars)
    }
}

fn main() -> Result<ExitCode> {
    let mut registry = lumpkit_builtin::registry();
    registry.register_codec(Pars)?;
    Ok(lumpkit::run(registry))
}
