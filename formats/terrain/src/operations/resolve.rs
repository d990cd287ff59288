use lumpkit_core::{
    Finding, Result, Severity,
    json::{Json, to_json},
};
use lumpkit_dispatch::operation::{Call, Operation, OperationInfo, Parameter, Parsed};
use lumpkit_lexer::Game;
use serde::Deserialize;

use super::{
    group::{NO_TERRAIN, command, gather},
    report,
};
use crate::engine::Engine;

pub(super) struct Resolve;

const PARAMETERS: &[Parameter] = &[
    Parameter::text(
        "engine",
        "ENGINE",
        "gzdoom, k8vavoom or zdoom [default: k8vavoom if its keywords are used, else gzdoom]",
    ),
    Parameter::text("game", "GAME", "doom, heretic, hexen or strife").with_default("doom"),
    Parameter::text("flat", "NAME", "The flat to explain [default: a table of all]"),
];

#[derive(Deserialize)]
pub(super) struct Options {
    engine: Option<Parsed<Engine>>,
    game: Parsed<Game>,
    flat: Option<String>,
}

impl Operation for Resolve {
    type Options = Options;
    /// An object for one flat, or an array for all.
    type Output = Json;

    fn info(&self) -> OperationInfo {
        command(
            "resolve",
            "Say what a flat does, and which line decided it",
            "lumpkit terrain resolve doom2.wad mod.pk3 --flat FWATER1",
        )
        .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Json> {
        let sources = gather(call)?;
        let engine = options.engine.map_or_else(|| sources.engine(), Parsed::get);
        let world = sources.load(engine, options.game.get());
        if !sources.has_terrain() {
            call.dispatcher().note(Finding::note(NO_TERRAIN));
        }
        for problem in world.problems() {
            call.dispatcher().note(problem.located());
            if problem.finding.severity == Severity::Error {
                call.mark_findings();
            }
        }
        let Some(flat) = &options.flat else {
            let floors =
                world.flats().iter().map(|flat| world.floor(flat)).collect::<Result<Vec<_>>>()?;
            report::tabulate(call, &world, &floors);
            return to_json(&floors);
        };
        let floor = world.floor(flat)?;
        report::explain(call, &world, &floor);
        let mut object = to_json(&floor)?;
        object["players"] = to_json(&world.players())?;
        object["decals"] = to_json(&world.decals())?;
        Ok(object)
    }
}
