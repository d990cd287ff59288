use std::path::PathBuf;

use anyhow::{Result, ensure};
use lumpkit_dispatch::Staged;
use lumpkit_drawing::Drawing;

use crate::app::App;

/// Draw a map from above as SVG, with the triggers of its things
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit draw mod.wad --map MAP01 -o map01.svg")]
pub(crate) struct Draw {
    /// An archive or an extracted folder
    archive: PathBuf,
    /// The map's name, or a selector for it
    #[arg(long, value_name = "NAME")]
    map: String,
    /// The SVG file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Draw {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        let output = self.output.display();
        ensure!(
            self.output.extension().is_none_or(|end| end.eq_ignore_ascii_case("svg")),
            "{output}: a drawing is SVG, so end its name in .svg"
        );
        let document = app.dispatcher.open_file_or_folder(&self.archive)?;
        let found = document.select_one(&self.map)?;
        let holder = document.follow(&found.route)?;
        let entry = holder.entry(found.lumps.start);
        // In a PK3, the name selects the WAD that holds the map.
        let inner = entry.nested().map_err(|error| entry.blame(error))?;
        let marker = inner.as_ref().and_then(|inner| inner.entries().find(|it| it.map().is_some()));
        let entry = marker.unwrap_or(entry);

        let context = entry.context();
        let drawing = Drawing::of(&context).map_err(|error| entry.blame(error))?;
        context.into_notes().into_iter().for_each(|note| app.tell(&note.within(entry)));
        Staged::bytes(&self.output, drawing.to_svg().as_bytes())?.commit()?;
        app.say(format_args!("wrote {output}"));
        Ok(())
    }
}
