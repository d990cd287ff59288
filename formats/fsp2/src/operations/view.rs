//! The commands that show what a FastSpr file holds.

use std::time::Duration;

use lumpkit_core::{
    Result,
    json::{Json, json},
};
use lumpkit_dispatch::operation::{
    Call, Effect, Form, Operation, OperationInfo, Parameter, Parsed, Product, ValueKind,
};
use serde::Deserialize;

use super::group::{SELECT, SPRITE_NUMBER, command, with_pool};
use crate::playback::PlotWord;

const PNG: Effect = Effect::MakesFile("The PNG to write");

pub(super) struct Resolve;

#[derive(Deserialize)]
pub(super) struct ResolveOptions {
    select: Option<String>,
    word: Parsed<PlotWord>,
}

impl Operation for Resolve {
    type Options = ResolveOptions;
    type Output = Json;

    fn info(&self) -> OperationInfo {
        const WORD: Parameter = Parameter::text(
            "word",
            "WORD",
            "Pool, frame number and sprite, as '&04030007' or 0x04030007",
        );
        const PARAMETERS: &[Parameter] = &[WORD.required().with_form(Form::Positional), SELECT];
        command(
            "resolve",
            "Say which image a plot word shows",
            "lumpkit fastspr resolve Monsters '&04030007'",
        )
        .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: ResolveOptions) -> Result<Json> {
        let word @ PlotWord { pool, frame_number, sprite } = options.word.get();
        with_pool(call, options.select.as_deref(), |sprites, _| {
            let (frame, image) = sprites.resolve(word)?;
            Ok(json!({
                "pool": pool,
                "sprite": sprite,
                "frame_number": frame_number,
                "frame": frame,
                "image": format!("{sprite}_{frame}"),
                "width": image.width(),
                "height": image.height(),
                "centre_x": image.left,
                "centre_y": image.top,
            }))
        })
    }
}

pub(super) struct Sheet;

#[derive(Deserialize)]
pub(super) struct SheetOptions {
    select: Option<String>,
}

impl Operation for Sheet {
    type Options = SheetOptions;
    type Output = ();

    fn info(&self) -> OperationInfo {
        command(
            "sheet",
            "Draw every frame on one labelled contact sheet",
            "lumpkit fastspr sheet Monsters -o monsters.png",
        )
        .with_effect(PNG)
        .with_parameters(&[SELECT])
    }

    fn run(&self, call: &mut Call<'_>, options: SheetOptions) -> Result<()> {
        let png = with_pool(call, options.select.as_deref(), |pool, context| {
            pool.to_contact_sheet(context.limits())
        })?;
        call.make(Product::File(png));
        Ok(())
    }
}

pub(super) struct Animate;

#[derive(Deserialize)]
pub(super) struct AnimateOptions {
    select: Option<String>,
    sprite: u16,
    delay: u64,
}

impl Operation for Animate {
    type Options = AnimateOptions;
    type Output = ();

    fn info(&self) -> OperationInfo {
        const PARAMETERS: &[Parameter] = &[
            SELECT,
            Parameter::new("sprite", "N", SPRITE_NUMBER, "The sprite's number").required(),
            Parameter::new(
                "delay",
                "MS",
                ValueKind::Number(0, u16::MAX as i64),
                "How long each step is shown, in milliseconds",
            )
            .with_default("100"),
        ];
        command(
            "animate",
            "Write a sprite as an animated PNG, in playback order",
            "lumpkit fastspr animate Monsters --sprite 7 -o walk.png",
        )
        .with_effect(PNG)
        .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: AnimateOptions) -> Result<()> {
        let delay = Duration::from_millis(options.delay);
        let png = with_pool(call, options.select.as_deref(), |pool, context| {
            pool.sprite(options.sprite)?.to_animation(delay, context.limits())
        })?;
        call.make(Product::File(png));
        Ok(())
    }
}
