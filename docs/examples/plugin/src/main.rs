//! lumpkit with one more format, PARS, which is a made-up table of par times; and with a command
//! that scales them.

use std::process::ExitCode;

use binrw::binrw;
use lumpkit::{
    Candidate, Claim, Codec, Confidence, Context, Format, FormatInfo, Result,
    operation::{Call, Effect, Operation, OperationInfo, Parameter, Remark, ValueKind},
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

struct ScalePars;

#[derive(Deserialize)]
struct Scaling {
    percent: u32,
}

impl Operation for ScalePars {
    type Options = Scaling;
    /// The new times added up, in seconds.
    type Output = u32;

    fn info(&self) -> OperationInfo {
        const PERCENT: Parameter =
            Parameter::new("percent", "N", ValueKind::Number(1, 1000), "100 changes nothing");
        const PARAMETERS: &[Parameter] = &[PERCENT.required()];
        let example = "lumpkit scale-pars mod.wad --percent 150";
        OperationInfo::new("scale-pars", "Make every par time longer or shorter", example)
            .with_effect(Effect::Edits)
            .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, Scaling { percent }: Scaling) -> Result<u32> {
        let mut pars: Vec<Par> = call.input().value("PARS")?;
        for par in &mut pars {
            par.seconds =
                records::fit(i64::from(u32::from(par.seconds) * percent / 100), "a par time")?;
        }
        call.input_mut().set_value("PARS", &pars)?;
        call.show(Remark::Done(format!("scaled {} par times", pars.len())));
        Ok(pars.iter().map(|par| u32::from(par.seconds)).sum())
    }
}

fn main() -> Result<ExitCode> {
    let (mut registry, mut operations) = (lumpkit::registry(), lumpkit::operations());
    registry.register_codec(Pars)?;
    operations.register(ScalePars)?;
    Ok(lumpkit::run_with(registry, operations))
}
