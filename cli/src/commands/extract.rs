use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::text::counted;
use lumpkit_dispatch::{ExtractOptions, MapStyle};

use crate::{app::App, args::Surroundings};

/// Write lumps as files that you can edit, and that `pack` rebuilds exactly
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit extract mod.wad 'sprites/*' MAP01 -o mod --palette doom2.wad"
)]
pub(crate) struct Extract {
    /// The archive to take apart
    archive: PathBuf,
    /// The lumps to extract [default: all]
    #[arg(value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write each lump's own bytes, and convert nothing
    #[arg(long)]
    raw: bool,
    /// Write MUS music as MIDI, which more players open; it packs back to MUS
    #[arg(long, conflicts_with = "raw")]
    midi: bool,
    /// The form of maps [default: wad, or raw with --raw]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    maps: Option<Maps>,
    /// Write into a folder that is not empty
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    surroundings: Surroundings,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Maps {
    /// maps/NAME.wad, for a map editor
    Wad,
    /// maps/NAME/, with the records as JSON
    Json,
    /// maps/NAME/, with each lump's own bytes
    Raw,
}

impl Extract {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let mut options = ExtractOptions::default();
        (options.selectors, options.raw, options.force) = (self.selectors, self.raw, self.force);
        options.convert_to = self.midi.then(|| "midi".into());
        options.maps = self.maps.map(|maps| match maps {
            Maps::Wad => MapStyle::Wad,
            Maps::Json => MapStyle::Json,
            Maps::Raw => MapStyle::Raw,
        });
        let document = app.dispatcher.open(&self.archive)?;
        let done = app.watch(|| document.extract(&self.output, &options))?;

        let mut summary =
            format!("extracted {} to {}", counted(done.lumps, "lump"), self.output.display());
        if done.converted > 0 {
            summary += &format!(", {} converted", done.converted);
        }
        if done.kept > 0 {
            summary += &format!(", {} with the original kept in .lumpkit", done.kept);
        }
        app.say(summary);
        Ok(())
    }
}
