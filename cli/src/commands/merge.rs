use std::path::PathBuf;

use anyhow::Result;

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
        let (merged, overrides) =
            dispatcher.merge(documents, container, self.target.writing.lossy)?;
        // The report comes last, so that a reader who closes the pipe does not stop the work.
        self.target.save(app, merged)?;
        overrides.iter().try_for_each(|found| {
            let part = found.part.as_ref().map(|part| format!(": {part}")).unwrap_or_default();
            app.line(format_args!("{} overrides {}{part}", found.archive, found.name))
        })
    }
}
