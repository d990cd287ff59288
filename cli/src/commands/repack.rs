use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::{ErrorKind, Finding};

use crate::{
    app::App,
    args::{Loading, Surroundings},
    saving::{Writing, write},
};

/// Rewrite an archive: WAD to PK3 and back, smaller, or rescued from damage
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit repack mod.wad -o mod.pk3")]
pub(crate) struct Repack {
    /// The archive to rewrite
    archive: PathBuf,
    /// The archive to write; the extension chooses WAD or PK3 [default: the input]
    #[arg(short, long, value_name = "ARCHIVE")]
    output: Option<PathBuf>,
    /// Keep every intact lump of a damaged archive, and name each loss
    #[arg(long, requires = "output")]
    salvage: bool,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Repack {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.loading.load(app)?;
        self.surroundings.load(app)?;
        if let Some(output) = &self.output {
            app.dispatcher.registry().container_for(output)?;
        }
        let (document, losses) = match self.salvage {
            true => app.dispatcher.salvage(&self.archive)?,
            false => {
                let opened =
                    app.dispatcher.open(&self.archive).map_err(|error| match error.kind() {
                        ErrorKind::Malformed => error.advise("--salvage recovers what is intact"),
                        _ => error,
                    });
                (opened?, Vec::new())
            }
        };
        for loss in losses {
            app.tell(&Finding::warning(loss));
            app.mark_findings();
        }
        let output = self.output.as_ref().unwrap_or(&self.archive);
        write(app, document, output, &self.writing).map(|saved| saved.report(app))
    }
}
