use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use lumpkit_core::ResultExt;
use lumpkit_wadinfo::{Options, Recipe};

use crate::{
    app::App,
    args::{NewArchive, Surroundings},
};

/// Build an archive from a DeuTex recipe and the sources that it names
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit build wadinfo.txt --base doom2.wad -o mod.wad")]
pub(crate) struct Build {
    #[arg(value_name = "WADINFO")]
    recipe: PathBuf,
    #[command(flatten)]
    target: NewArchive,
    /// The folder that holds sprites/, lumps/ and the rest [default: the recipe's]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Make an IWAD, with the markers of one
    #[arg(long)]
    iwad: bool,
    /// Close a PWAD's sprites with S_END, not SS_END
    #[arg(long)]
    s_end: bool,
    /// Let a PNG's grAb chunk override the recipe's offsets
    #[arg(long)]
    png_offsets: bool,
    /// The colour that stands for a hole [default: 0,47,47]
    #[arg(long, value_name = "R,G,B", value_parser = colour)]
    transparent: Option<[u8; 3]>,
    #[command(flatten)]
    surroundings: Surroundings,
}

fn colour(text: &str) -> Result<[u8; 3]> {
    let channels: Option<Vec<u8>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    channels.and_then(|it| it.try_into().ok()).context("write three numbers from 0 to 255")
}

impl Build {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let mut options = Options::default();
        (options.iwad, options.s_end, options.png_offsets) =
            (self.iwad, self.s_end, self.png_offsets);
        options.transparent = self.transparent.unwrap_or(options.transparent);
        let folder = self.dir.as_deref().or(self.recipe.parent()).unwrap_or(Path::new(""));

        let file = app.dispatcher.open_any(&self.recipe)?;
        let label = file.label();
        ensure!(file.is_loose(), "{label}: this is an archive, and a recipe is needed");
        let built = (file.entry(0).read())
            .and_then(|text| Recipe::parse(&text)?.build(folder, &options, file.scope()))
            .within(label)?;
        built.findings.into_iter().for_each(|finding| app.tell(&finding.within(label)));
        self.target.save(app, app.dispatcher.document(built.archive, label))
    }
}
