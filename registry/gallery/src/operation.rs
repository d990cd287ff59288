//! The `gallery` command.

use lumpkit_core::{Result, text::counted};
use lumpkit_dispatch::operation::{
    Call, Effect, Input, InputKind, Operation, OperationInfo, Parameter, Product, Remark,
};
use serde::{Deserialize, Serialize};

use crate::site::{self, FRONT_PAGE, Options};

pub(crate) struct Gallery(pub(crate) Options);

const PARAMETERS: &[Parameter] =
    &[Parameter::switch("force", "Write into a folder that is not empty")];

#[derive(Deserialize)]
pub(crate) struct Given {
    force: bool,
}

#[derive(Serialize)]
pub(crate) struct Output {
    cards: usize,
}

impl Operation for Gallery {
    type Options = Given;
    type Output = Output;

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "gallery",
            "Write a web page of an archive's pictures, sounds, texts and maps, to open from its folder",
            "lumpkit gallery mod.wad --base doom2.wad -o site",
        )
        .with_input(Input::new(InputKind::Any, "ARCHIVE", "An archive, a folder or a loose file"))
        .with_effect(Effect::MakesFolder)
        .with_parameters(PARAMETERS)
        .using_load_order()
    }

    fn run(&self, call: &mut Call<'_>, Given { force }: Given) -> Result<Output> {
        let (folder, options) = (call.output()?, Options { force, ..self.0 });
        let (site, cards) = site::stage(call.input(), folder, &options)?;
        call.make(Product::Folder(site));
        let page = folder.join(FRONT_PAGE);
        call.show(Remark::Done(format!("wrote {} to {}", counted(cards, "card"), page.display())));
        Ok(Output { cards })
    }
}
