use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::text::counted;
use lumpkit_drawing::Drawing;
use lumpkit_gallery::{FRONT_PAGE, Options};

use crate::{app::App, args::Surroundings};

/// Write a web page of an archive's pictures, sounds, texts and maps, to open from its folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit gallery mod.wad --base doom2.wad -o site")]
pub(crate) struct Gallery {
    /// An archive, an extracted folder or a loose file
    archive: PathBuf,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write into a folder that is not empty
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Gallery {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let mut options = Options::default();
        options.force = self.force;
        options.draw_map = Some(|context| Ok(Drawing::of(context)?.to_preview()));
        let document = app.dispatcher.open_file_or_folder(&self.archive)?;
        let cards = app.watch(|| lumpkit_gallery::write(&document, &self.output, &options))?;
        let page = self.output.join(FRONT_PAGE);
        app.say(format_args!("wrote {} to {}", counted(cards, "card"), page.display()));
        Ok(())
    }
}
