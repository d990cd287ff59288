//! The `draw` command.

use lumpkit_core::{Error, Result};
use lumpkit_dispatch::operation::{Call, Effect, Operation, OperationInfo, Parameter, Product};
use serde::Deserialize;

use crate::drawing::Drawing;

pub(crate) struct Draw;

const PARAMETERS: &[Parameter] =
    &[Parameter::text("map", "NAME", "The map's name, or a selector for it").required()];

#[derive(Deserialize)]
pub(crate) struct Options {
    map: String,
}

impl Operation for Draw {
    type Options = Options;
    type Output = ();

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "draw",
            "Draw a map from above as SVG, with the triggers of its things",
            "lumpkit draw mod.wad --map MAP01 -o map01.svg",
        )
        .with_effect(Effect::MakesFile("The SVG file to write"))
        .with_parameters(PARAMETERS)
    }

    fn run(&self, call: &mut Call<'_>, options: Options) -> Result<()> {
        let output = call.output()?;
        if output.extension().is_some_and(|end| !end.eq_ignore_ascii_case("svg")) {
            let error = Error::invalid("a drawing is SVG, so end its name in .svg");
            return Err(error.within(output.display()));
        }
        let found = call.input().select_one(&options.map)?;
        let holder = call.input().follow(&found.route)?;
        let entry = holder.entry(found.lumps.start);
        // In a PK3, the name selects the WAD that holds the map.
        let inner = entry.nested().map_err(|error| entry.locate(error))?;
        let marker = inner.as_ref().and_then(|inner| inner.entries().find(|it| it.map().is_some()));
        let entry = marker.unwrap_or(entry);

        let context = entry.context();
        let drawing = Drawing::of(&context).map_err(|error| entry.locate(error))?;
        for note in context.into_notes() {
            call.dispatcher().note(note.within(entry));
        }
        call.make(Product::File(drawing.to_svg().into_bytes()));
        Ok(())
    }
}
