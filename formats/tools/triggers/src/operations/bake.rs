use std::collections::BTreeMap;

use lumpkit_core::{
    Error, Result, ResultExt,
    text::{Printable, counted},
};
use lumpkit_dispatch::{
    Document,
    operation::{
        Call, Effect, Form, Operation, OperationInfo, Parameter, Parsed, Remark, ValueKind,
    },
};
use lumpkit_lexer::Game;
use serde::{Deserialize, Serialize};

use super::group::{command, game};
use crate::{
    Engine,
    bake::{BakeOptions, bake},
    levels::Levels,
    roster::may_have_tables,
};

pub(super) struct Bake;

const PARAMETERS: &[Parameter] = &[
    Parameter::new(
        "classes",
        "NUMBER=NAME",
        ValueKind::Pairs,
        "The class of an editor number that Doom and the archive's DECORATE do not define",
    )
    .with_form(Form::NamedAs("class")),
    Parameter::text(
        "game",
        "GAME",
        "Whose editor numbers apply: doom, or heretic, hexen or strife, whose classes you then \
         name [default: the base's, or doom]",
    ),
    Parameter::text(
        "engine",
        "ENGINE",
        "zdoom makes subclasses that the whole family plays; gzdoom keeps every class, by ZScript",
    )
    .with_default("zdoom"),
];

#[derive(Deserialize)]
pub(super) struct Options {
    classes: BTreeMap<String, String>,
    game: Option<Parsed<Game>>,
    engine: Parsed<Engine>,
}

#[derive(Serialize)]
pub(super) struct Output {
    maps: Vec<String>,
    actors: usize,
}

impl Operation for Bake {
    type Options = Options;
    type Output = Output;

    fn info(&self) -> OperationInfo {
        command(
            "bake",
            "Write an archive whose specials work in ZDoom-family engines",
            "lumpkit things bake source.wad -o play.wad",
        )
        .with_effect(Effect::Derives)
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, given: Options) -> Result<Output> {
        let classes = given.classes.into_iter().map(|(it, name)| Ok((editor_number(&it)?, name)));
        let options = BakeOptions {
            classes: classes.collect::<Result<_>>().within("classes")?,
            game: game(call, given.game),
            engine: given.engine.get(),
            limits: *call.dispatcher().limits(),
        };
        if source_has_tables(call.input()) {
            let reason = "baking drops the special tables that this file holds";
            call.input_mut().protect_source(reason);
        }
        let done = call.input_mut().edit(|archive| bake(archive, &options))?;
        call.note(done.findings);
        let made = match options.engine {
            Engine::ZDoom => format!("{} in DECORATE", counted(done.actors, "actor")),
            Engine::GzDoom => format!("{} in ZScript", counted(done.scripted, "thing")),
        };
        call.show(Remark::Done(format!("baked {}, with {made}", counted(done.maps.len(), "map"))));
        Ok(Output { maps: done.maps, actors: done.actors })
    }
}

fn editor_number(text: &str) -> Result<u16> {
    text.parse().map_err(|_| {
        let text = Printable(text);
        Error::invalid(format_args!("`{text}` is not an editor number, which is from 0 to 65535"))
    })
}

/// Whether the file that a document came from has tables. A script may have made its own since.
fn source_has_tables(document: &Document) -> bool {
    let has_tables = |document: &Document| {
        Levels::open(document.archive(), document.dispatcher().limits())
            .is_ok_and(|levels| levels.all.iter().any(may_have_tables))
    };
    match document.path() {
        Some(path) if document.is_changed() => {
            document.dispatcher().open(path).is_ok_and(|source| has_tables(&source))
        }
        _ => has_tables(document),
    }
}
