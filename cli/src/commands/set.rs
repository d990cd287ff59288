use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::{app::App, args::Surroundings, saving::InPlace};

/// Set one value in a lump or loose file, and leave the rest as it is
#[derive(clap::Args)]
#[command(
    override_usage = "lumpkit set [OPTIONS] <FILE> [SELECTOR] <KEY> <VALUE>",
    after_help = "Example:\n  lumpkit set mod.wad MAP01/THINGS 3/angle 90"
)]
pub(crate) struct Set {
    /// An archive or a loose file
    file: PathBuf,
    /// The selector of a lump (leave it out for a loose file), a key such as 3/angle, and the value
    #[arg(required = true, num_args = 2..=3, allow_negative_numbers = true, value_name = "WORD")]
    words: Vec<String>,
    #[command(flatten)]
    shared: Shared,
}

/// Remove one value from a lump or loose file, and leave the rest as it is
#[derive(clap::Args)]
#[command(
    override_usage = "lumpkit unset [OPTIONS] <FILE> [SELECTOR] <KEY>",
    after_help = "Example:\n  lumpkit unset mod.wad MAP01/THINGS 3"
)]
pub(crate) struct Unset {
    /// An archive or a loose file
    file: PathBuf,
    /// The selector of a lump (leave it out for a loose file), and the key to remove
    #[arg(required = true, num_args = 1..=2, value_name = "WORD")]
    words: Vec<String>,
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
struct Shared {
    /// Decode as this format, whatever the lump looks like
    #[arg(long, value_name = "ID")]
    format: Option<String>,
    #[command(flatten)]
    target: InPlace,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Set {
    pub(crate) fn run(mut self, app: &mut App) -> Result<()> {
        let value = self.words.pop();
        self.shared.change(app, &self.file, &self.words, value.as_deref())
    }
}

impl Unset {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.shared.change(app, &self.file, &self.words, None)
    }
}

impl Shared {
    fn change(
        &self,
        app: &mut App,
        file: &Path,
        words: &[String],
        value: Option<&str>,
    ) -> Result<()> {
        self.surroundings.load(app)?;
        let mut document = app.dispatcher.open_any(file)?;
        let (selector, key) = match (words, document.is_loose()) {
            ([key], true) => ("@0", key),
            ([selector, key], false) => (selector.as_str(), key),
            (_, true) => {
                bail!("{}: a loose file takes no selector before the key", document.label())
            }
            (_, false) => bail!("{}: an archive needs a selector before the key", document.label()),
        };
        document.set(selector, self.format.as_deref(), key, value)?;
        self.target.save(app, document).map(drop)
    }
}
