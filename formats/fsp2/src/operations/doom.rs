//! The commands that convert to and from Doom sprites.

use lumpkit_core::{Codec, Result, ResultExt};
use lumpkit_dispatch::operation::{
    Call, Effect, Form, Input, InputKind, Operation, OperationInfo, Parameter, Product, ValueKind,
};
use serde::Deserialize;

use super::group::{SELECT, SPRITE_NUMBER, command, with_pool};
use crate::{codec::FastSpr, doom, pool::Pool};

pub(super) struct ToDoom;

#[derive(Deserialize)]
pub(super) struct ToDoomOptions {
    select: Option<String>,
    sprite: Vec<u16>,
    name: String,
}

impl Operation for ToDoom {
    type Options = ToDoomOptions;
    type Output = ();

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[
            SELECT,
            Parameter::new(
                "sprite",
                "N,...",
                SPRITE_NUMBER,
                "The sprites whose frames become frames A, B and so on",
            )
            .list()
            .required(),
            Parameter::text("name", "NAME", "The Doom sprite's four letters").required(),
        ];
        command(
            "to-doom",
            "Make a new archive of Doom sprite lumps from FastSpr frames",
            "lumpkit fastspr to-doom Monsters --sprite 1,2 --name BLOB --palette doom2.wad -o blob.wad",
        )
        .with_effect(Effect::MakesArchive)
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, options: ToDoomOptions) -> Result<()> {
        let lumps = with_pool(call, options.select.as_deref(), |pool, context| {
            doom::to_lumps(pool, &options.sprite, &options.name, context)
        })?;
        let mut document = call.dispatcher().create(call.output()?)?;
        let limits = call.dispatcher().limits();
        document.edit(|archive| archive.container().admit(archive, lumps, limits))?;
        call.make(Product::Archive(document.into()));
        Ok(())
    }
}

pub(super) struct FromDoom;

#[derive(Deserialize)]
pub(super) struct FromDoomOptions {
    name: Vec<String>,
    frames: Option<String>,
    rotation: u8,
    hammer: bool,
}

impl Operation for FromDoom {
    type Options = FromDoomOptions;
    type Output = ();

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[
            Parameter::text(
                "name",
                "NAME",
                "Each Doom sprite's four letters; they become sprites 0, 1 and so on",
            )
            .list()
            .required()
            .with_form(Form::Positional),
            Parameter::text(
                "frames",
                "LETTERS",
                "The frames to take, in this order [default: all]",
            ),
            Parameter::new(
                "rotation",
                "N",
                ValueKind::Number(0, 255),
                "The side to take of frames that have several; 1 is the front",
            )
            .with_default("1"),
            Parameter::switch("hammer", "Compress the file"),
        ];
        command(
            "from-doom",
            "Make an FSP2 file from the frames of Doom sprites",
            "lumpkit fastspr from-doom doom2.wad TROO --frames ABCD -o Imp",
        )
        .with_input(Input::new(InputKind::Archive, "ARCHIVE", "The archive that has the sprites"))
        .with_effect(Effect::MakesFile("The file to write"))
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, options: FromDoomOptions) -> Result<()> {
        let context = call.input().scope().context();
        let convert = |(number, name): (u16, &String)| {
            let frames = options.frames.as_deref();
            Ok((number, doom::from_lumps(name, frames, options.rotation, &context)?))
        };
        let pool: Result<Pool> = (0..=u16::MAX).zip(&options.name).map(convert).collect();
        let mut pool = pool.within(call.input().label())?;
        pool.hammer = options.hammer;
        let file = FastSpr::Fsp2.encode(&pool, &context)?;
        context.into_notes().into_iter().for_each(|note| call.dispatcher().note(note));
        call.make(Product::File(file));
        Ok(())
    }
}
