//! The `build` command.

use std::path::{Path, PathBuf};

use lumpkit_core::{Error, Result, ResultExt};
use lumpkit_dispatch::operation::{
    Call, Effect, Form, Input, InputKind, Operation, OperationInfo, Parameter, Product, ValueKind,
};
use lumpkit_wadmerge::Script;
use serde::Deserialize;

use crate::{build, parse::Recipe, wadmerge};

pub(crate) struct Build;

const PARAMETERS: &[Parameter] = &[
    Parameter::new(
        "dir",
        "DIR",
        ValueKind::Path,
        "The folder that paths are relative to [default: the recipe's, or the current one for a script]",
    ),
    Parameter::switch("iwad", "Make an IWAD, with the markers of one"),
    Parameter::switch("s_end", "Close a PWAD's sprites with S_END, not SS_END"),
    Parameter::switch("png_offsets", "Let a PNG's grAb chunk override the recipe's offsets"),
    Parameter::new(
        "transparent",
        "R,G,B",
        ValueKind::Number(0, 255),
        "The colour that stands for a hole [default: 0,47,47]",
    )
    .list(),
    Parameter::text("args", "ARG", "What $0, $1 and so on stand for in a WadMerge script")
        .list()
        .with_form(Form::Trailing),
];

#[derive(Deserialize)]
pub(crate) struct Options {
    dir: Option<PathBuf>,
    iwad: bool,
    s_end: bool,
    png_offsets: bool,
    transparent: Vec<u8>,
    args: Vec<String>,
}

impl Operation for Build {
    type Options = Options;
    type Output = ();

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "build",
            "Build from a DeuTex recipe or a WadMerge script",
            "lumpkit build wadinfo.txt --base doom2.wad -o mod.wad\n\
             lumpkit build scripts/merge-assets.txt -- build src assets.wad",
        )
        .with_input(Input::new(
            InputKind::Any,
            "SCRIPT",
            "The recipe or script, which is known by its content",
        ))
        .with_effect(Effect::Builds)
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, given: Options) -> Result<()> {
        let Options { dir, iwad, s_end, png_offsets, transparent, args } = given;
        let (file, dir) = (call.input().clone(), dir.map(|dir| call.resolve(&dir)));
        let label = file.label();
        if !file.is_loose() {
            return Err(Error::invalid("this is an archive, and a recipe is needed").within(label));
        }
        let text = file.entry(0).read().within(label)?;
        if Script::is_one(&text) {
            if iwad || s_end || png_offsets || !transparent.is_empty() || call.output().is_ok() {
                return Err(Error::invalid(
                    "a WadMerge script says for itself what it writes, and where",
                )
                .suggest("leave out {option output}, and the options for DeuTex recipes")
                .within(label));
            }
            return wadmerge::run(call, &text, dir, &args).within(label);
        }
        if !args.is_empty() {
            let message =
                "it does not begin with a WadMerge command, and a DeuTex recipe takes no arguments";
            return Err(Error::invalid(message).within(label));
        }
        call.output()?;
        let transparent = match transparent[..] {
            [] => build::Options::default().transparent,
            [red, green, blue] => [red, green, blue],
            _ => {
                let error = Error::invalid("write three numbers from 0 to 255");
                return Err(error.within("transparent"));
            }
        };
        let options = build::Options { iwad, s_end, png_offsets, transparent };

        let beside_recipe = || file.path().and_then(Path::parent).map(Path::to_owned);
        let folder = dir.or_else(beside_recipe).unwrap_or_default();
        let built = Recipe::parse(&text)
            .and_then(|it| it.build(&folder, &options, file.scope()))
            .within(label)?;
        call.note(built.findings);
        let document = call.dispatcher().document(built.archive, label);
        call.make(Product::Archive(document.into()));
        Ok(())
    }
}
