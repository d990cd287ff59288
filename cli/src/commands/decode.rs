use std::path::PathBuf;

use anyhow::{Result, bail};
use lumpkit_dispatch::{Existing, Staged};

use crate::{app::App, args::Surroundings};

/// Write one loose lump in its editable form
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit decode TROOA1.lmp -o art --palette doom2.wad")]
pub(crate) struct Decode {
    /// A lump that is saved as a file of its own
    file: PathBuf,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Decode as this format, whatever the file looks like
    #[arg(long, value_name = "ID")]
    format: Option<String>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Decode {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let document = app.dispatcher.open_any(&self.file)?;
        if !document.is_loose() {
            bail!("{}: this is an archive; use `lumpkit extract`", document.label());
        }
        let existing = if self.force { Existing::Replace } else { Existing::Keep };
        Ok(document
            .entry(0)
            .with_format(self.format.as_deref())?
            .decode_to(&self.output, existing)?)
    }
}

/// Make one loose lump from its editable form, or from the JSON of `show`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit encode art/TROOA1.png --format picture -o TROOA1.lmp")]
pub(crate) struct Encode {
    /// The editable file or folder, such as a PNG
    path: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The format to make [default: the one that `decode` or `show` recorded]
    #[arg(long, value_name = "ID")]
    format: Option<String>,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Encode {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let lump = app.dispatcher.encode(&self.path, self.format.as_deref())?;
        Ok(Staged::write(&self.output, |out| lump.copy_to(out))?.commit()?)
    }
}
