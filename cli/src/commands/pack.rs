use std::path::PathBuf;

use anyhow::Result;

use crate::{
    app::App,
    args::{Loading, Surroundings},
    saving::NewArchive,
};

/// Build an archive from a folder: an extracted one, or any in PK3 layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit pack mod -o mod.pk3 --level 12")]
pub(crate) struct Pack {
    /// The folder to pack
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    target: NewArchive,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Pack {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.loading.load(app)?;
        self.surroundings.load(app)?;
        let document = app.watch(|| app.dispatcher.pack(&self.folder, &self.target.output))?;
        self.target.save(app, document)
    }
}
