use lumpkit_core::{Error, Finding, Result, text::counted};
use lumpkit_dispatch::operation::{
    Call, Effect, Operation, OperationInfo, Parameter, Parsed, Remark,
};
use lumpkit_lexer::Game;
use serde::{Deserialize, Serialize};

use super::group::{MAPS, bake_reminder, command, game};
use crate::{
    Engine,
    convert::{Conversion, ConvertOptions, Converted, Layout, convert},
};

pub(super) struct Convert;

const PARAMETERS: &[Parameter] = &[
    Parameter::text("to", "LAYOUT", "What to make: specials, hexen or udmf")
        .with_default("specials"),
    MAPS,
    Parameter::text(
        "game",
        "GAME",
        "The game that the maps are for: doom, heretic, hexen or strife [default: the base's, or \
         doom if the maps look like Doom's]",
    ),
    Parameter::text("engine", "ENGINE", "Whose reading of line types to follow: zdoom or gzdoom")
        .with_default("zdoom"),
    Parameter::switch(
        "keep_going",
        "Leave a map that cannot be converted alone, and convert the others",
    ),
    Parameter::LOSSY,
];

#[derive(Deserialize)]
pub(super) struct Options {
    to: Parsed<Layout>,
    map: Vec<String>,
    game: Option<Parsed<Game>>,
    engine: Parsed<Engine>,
    keep_going: bool,
    lossy: bool,
}

#[derive(Serialize)]
pub(super) struct ConvertedMap {
    map: String,
    things: usize,
    tables: usize,
}

impl Operation for Convert {
    type Options = Options;
    type Output = Vec<ConvertedMap>;

    fn info(&self) -> OperationInfo {
        command(
            "convert",
            "Convert binary maps to special tables or to UDMF, or back to Hexen format",
            "lumpkit things convert mod.wad --map MAP01 -o source.wad",
        )
        .with_effect(Effect::Edits)
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, given: Options) -> Result<Vec<ConvertedMap>> {
        let options = ConvertOptions {
            to: given.to.get(),
            maps: given.map,
            game: game(call, given.game),
            engine: given.engine.get(),
            // Going on finds every obstacle, whether or not the result is then kept.
            keep_going: true,
            lossy: given.lossy,
            limits: *call.dispatcher().limits(),
        };
        let done = call.input_mut().edit(|archive| convert(archive, &options))?;
        call.note(done.findings.clone());
        let label = call.input().label().to_owned();
        if done.failed > 0 && !given.keep_going {
            let maps = counted(done.failed, "map");
            return Err(Error::lossy(format_args!("{maps} cannot be converted, so nothing is written"))
                .suggest("{option keep_going} converts the others, and {option lossy} drops what does not fit")
                .within(label));
        }
        if done.skipped > 0 && !given.keep_going {
            let error = Error::unsupported("not every map can be converted");
            call.fall_short(error.suggest("{option keep_going} converts the others").within(label));
        }
        report(call, &done, options.to);
        let describe = |Converted { map, things, tables, .. }| ConvertedMap { map, things, tables };
        Ok(done.converted.into_iter().map(describe).collect())
    }
}

fn report(call: &mut Call<'_>, done: &Conversion, to: Layout) {
    for Converted { map, from, things, tables } in &done.converted {
        let things = counted(*things, "thing");
        let tables =
            if to == Layout::Hexen { "no tables".into() } else { counted(*tables, "table") };
        call.show(Remark::Done(format!("converted {map} from {from} format: {things}, {tables}")));
    }
    match (done.converted.len(), done.unchanged, done.failed + done.skipped) {
        (0, 0, 0) => call.show(Remark::Status(format!("{} has no maps", call.input().label()))),
        (0, same, 0) => {
            call.show(Remark::Status(format!("{} already converted", counted(same, "map"))));
        }
        (_, _, 0) => {}
        (_, _, left) => {
            call.show(Remark::Status(format!("{} left alone", counted(left, "map"))));
            call.mark_findings();
        }
    }
    if to == Layout::Udmf && !done.converted.is_empty() {
        let note = "nodes, REJECT and BLOCKMAP are left out, and the engine builds its own";
        call.show(Remark::Finding(Finding::note(note)));
    }
    if to == Layout::Specials && !done.converted.is_empty() {
        call.show(bake_reminder());
    }
}
