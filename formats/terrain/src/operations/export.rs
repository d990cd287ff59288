use lumpkit_core::{Error, Result, json::Json};
use lumpkit_dispatch::operation::{Call, Effect, Operation, OperationInfo, Parameter, Parsed};
use lumpkit_lexer::Game;
use serde::Deserialize;

use super::group::{NO_TERRAIN, command, gather};
use crate::engine::Engine;

pub(super) struct Export;

const PARAMETERS: &[Parameter] = &[
    Parameter::text("engine", "ENGINE", "The engine to write for: gzdoom, k8vavoom or zdoom")
        .required(),
    Parameter::text(
        "from",
        "ENGINE",
        "The engine that the files are for [default: the one whose keywords they use, else the other]",
    ),
    Parameter::text("game", "GAME", "Keep only what applies to this game"),
    Parameter::LOSSY,
];

#[derive(Deserialize)]
pub(super) struct Options {
    engine: Parsed<Engine>,
    from: Option<Parsed<Engine>>,
    game: Option<Parsed<Game>>,
    lossy: bool,
}

impl Operation for Export {
    type Options = Options;
    type Output = Json;

    fn info(&self) -> OperationInfo {
        command(
            "export",
            "Rewrite TERRAIN for another engine, and list what that cannot hold",
            "lumpkit terrain export doom2.wad mod.pk3 --engine gzdoom --lossy -o terrain.txt",
        )
        .with_effect(Effect::MakesText)
        .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<Json> {
        let sources = gather(call)?;
        if !sources.has_terrain() {
            return Err(Error::not_found(NO_TERRAIN));
        }
        let (from, game) = (options.from.map(Parsed::get), options.game.map(Parsed::get));
        let export = sources.export(from, options.engine.get(), game)?;
        call.make_text(export.document.to_bytes(), &export.losses, options.lossy)
    }
}
