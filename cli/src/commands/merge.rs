use std::path::PathBuf;

use anyhow::Result;
use lumpkit_dispatch::{MergeOptions, OnClash};

use crate::{
    app::App,
    args::{Loading, Surroundings},
    saving::NewArchive,
    wildcards,
};

/// Make one archive with the effect of loading several in order
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit merge textures.wad monsters.pk3 maps.wad -o release.pk3"
)]
pub(crate) struct Merge {
    /// Archives or extracted folders; later ones win
    #[arg(required = true, value_name = "ARCHIVE")]
    archives: Vec<PathBuf>,
    /// Where two archives give one name to different things: later (it wins), fail, or rename (textures, flats and patches)
    #[arg(long, value_name = "RULE", default_value = "later")]
    on_clash: OnClash,
    #[command(flatten)]
    target: NewArchive,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Merge {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.loading.load(app)?;
        self.surroundings.load(app)?;
        let dispatcher = &app.dispatcher;
        let container = dispatcher.registry().container_for(&self.target.output)?;
        let paths = wildcards::expand(&self.archives)?;
        let documents = paths.iter().map(|path| dispatcher.open(path)).collect::<Result<_, _>>()?;
        let mut options = MergeOptions::default();
        (options.lossy, options.on_clash) = (self.target.writing.lossy, self.on_clash);
        let merged = dispatcher.merge_with(documents, container, &options)?;
        // The report comes last, so that a reader who closes the pipe does not stop the work.
        self.target.save(app, merged.document)?;
        merged.renamed.iter().try_for_each(|renamed| app.line(renamed))?;
        merged.overrides.iter().try_for_each(|found| app.line(found))
    }
}
