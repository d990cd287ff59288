//! The `build` command.

use std::path::{Path, PathBuf};

use lumpkit_core::{Error, Result, ResultExt};
use lumpkit_dispatch::operation::{
    Call, Effect, Input, InputKind, Operation, OperationInfo, Parameter, Product, ValueKind,
};
use serde::Deserialize;

use crate::{build, parse::Recipe};

pub(crate) struct Build;

const PARAMETERS: &[Parameter] = &[
    Parameter::new(
        "dir",
        "DIR",
        ValueKind::Path,
        "The folder that holds sprites/, lumps/ and the rest [default: the recipe's]",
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
];

#[derive(Deserialize)]
pub(crate) struct Options {
    dir: Option<PathBuf>,
    iwad: bool,
    s_end: bool,
    png_offsets: bool,
    transparent: Vec<u8>,
}

impl Operation for Build {
    type Options = Options;
    type Output = ();

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "build",
            "Build an archive from a DeuTex recipe and the sources that it names",
            "lumpkit build wadinfo.txt --base doom2.wad -o mod.wad",
        )
        .with_input(Input::new(InputKind::Any, "WADINFO", "The recipe"))
        .with_effect(Effect::MakesArchive)
        .with_parameters(PARAMETERS)
        .using_base()
    }

    fn run(&self, call: &mut Call<'_>, given: Options) -> Result<()> {
        let Options { dir, iwad, s_end, png_offsets, transparent } = given;
        let transparent = match transparent[..] {
            [] => build::Options::default().transparent,
            [red, green, blue] => [red, green, blue],
            _ => {
                let error = Error::invalid("write three numbers from 0 to 255");
                return Err(error.within("transparent"));
            }
        };
        let options = build::Options { iwad, s_end, png_offsets, transparent };

        let (file, label) = (call.input(), call.input().label());
        if !file.is_loose() {
            return Err(Error::invalid("this is an archive, and a recipe is needed").within(label));
        }
        let beside_recipe = || file.path().and_then(Path::parent).map(Path::to_owned);
        let folder = dir.map(|dir| call.resolve(&dir)).or_else(beside_recipe).unwrap_or_default();
        let built = (file.entry(0).read())
            .and_then(|text| Recipe::parse(&text)?.build(&folder, &options, file.scope()))
            .within(label)?;
        call.note(built.findings);
        let document = call.dispatcher().document(built.archive, label);
        call.make(Product::Archive(document.into()));
        Ok(())
    }
}
