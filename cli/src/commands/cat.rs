use std::path::PathBuf;

use anyhow::Result;

use crate::app::App;

/// Write one lump's bytes to standard output
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit cat mod.pk3 maps/MAP01.wad/THINGS > things.lmp")]
pub(crate) struct Cat {
    /// An archive or a folder
    archive: PathBuf,
    /// The lump to write
    selector: String,
}

impl Cat {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        let document = app.dispatcher.open(&self.archive)?;
        let (route, index) = document.select_lump(&self.selector)?;
        let document = document.follow(&route)?;
        let entry = document.entry(index);
        Ok(entry.data().copy_to(&mut app.out).map_err(|error| entry.locate(error))?)
    }
}
