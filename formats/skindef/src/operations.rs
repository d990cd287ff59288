//! The `skin` commands.

use lumpkit_core::{Error, Result, ResultExt, json::Json};
use lumpkit_dispatch::{
    Document,
    operation::{
        Call, Effect, Group, Input, InputKind, Operation, OperationInfo, Operations, Parameter,
        Parsed, Product, ValueKind,
    },
};
use lumpkit_lexer::Game;
use serde::Deserialize;

use crate::{find::AnySkin, words::Action};

/// Registers the `skin` commands.
pub fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(Convert)?;
    operations.register(Preview)
}

const CONVERT_EXAMPLE: &str = "lumpkit skin convert sarge.wad -o skindef.txt";
const GROUP: Group = Group::new("skin", "Convert or preview a player skin", CONVERT_EXAMPLE);
const INPUT: Input = Input::new(InputKind::Any, "FILE", "An archive, a folder or a loose file");
const SKIN: Parameter = Parameter::text("skin", "NAME", "The skin's name, where there are several");

fn choose_skin(document: &Document, name: Option<&str>) -> Result<AnySkin> {
    let skins = match document.is_loose() {
        true => AnySkin::in_text(&document.entry(0).read()?),
        false => AnySkin::among(document.scope().context().own_lumps().collect()),
    };
    skins.and_then(|skins| AnySkin::choose(skins, name)).within(document.label())
}

struct Convert;

#[derive(Deserialize)]
struct ConvertOptions {
    skin: Option<String>,
    game: Parsed<Game>,
    lossy: bool,
}

impl Operation for Convert {
    type Options = ConvertOptions;
    type Output = Json;

    fn info(&self) -> OperationInfo {
        const GAME: Parameter = Parameter::text(
            "game",
            "GAME",
            "The game that a SKINDEF is for: doom, heretic, hexen or strife",
        );
        const PARAMETERS: &[Parameter] = &[SKIN, GAME.with_default("doom"), Parameter::LOSSY];
        let about = "Turn a SKINDEF into an S_SKIN or the reverse, and list what that cannot hold";
        OperationInfo::new("convert", about, CONVERT_EXAMPLE)
            .in_group(GROUP)
            .with_input(INPUT)
            .with_effect(Effect::MakesText)
            .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: ConvertOptions) -> Result<Json> {
        let skin = choose_skin(call.input(), options.skin.as_deref())?;
        let converted = skin.convert(options.game.get()).within(call.input().label())?;
        call.make_text(converted.value, &converted.losses, options.lossy)
    }
}

struct Preview;

#[derive(Deserialize)]
struct PreviewOptions {
    skin: Option<String>,
    animation: Parsed<Action>,
    rotation: u8,
}

impl Operation for Preview {
    type Options = PreviewOptions;
    type Output = ();

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[
            SKIN,
            Parameter::text(
                "animation",
                "NAME",
                "Idle, Running, Death or any other section of a SKINDEF",
            )
            .with_default("Idle"),
            Parameter::new(
                "rotation",
                "N",
                ValueKind::Number(1, 8),
                "The side to show, from 1 for the front to 8",
            )
            .with_default("1"),
        ];
        OperationInfo::new(
            "preview",
            "Write one animation as an animated PNG",
            "lumpkit skin preview sarge.wad --base doom2.wad --animation Running -o run.png",
        )
        .in_group(GROUP)
        .with_input(INPUT)
        .with_effect(Effect::MakesFile("The PNG file to write"))
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, options: PreviewOptions) -> Result<()> {
        let output = call.output()?;
        let extension = output.extension().unwrap_or_default();
        if !["png", "apng"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            let error = Error::invalid("a preview is an animated PNG, so end its name in .png");
            return Err(error.within(output.display()));
        }
        let document = call.input();
        let context = document.scope().context();
        let file = choose_skin(document, options.skin.as_deref())?
            .animated()
            .and_then(|skin| skin.preview(options.animation.get(), options.rotation, &context))
            .within(document.label())?;
        for note in [context.into_notes(), document.scope().notes()].concat() {
            call.dispatcher().note(note);
        }
        call.make(Product::File(file));
        Ok(())
    }
}
