//! The end of a command that turns one text into another.

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use lumpkit_core::{Error, Finding, text::counted};
use lumpkit_dispatch::Staged;

use crate::app::App;

#[derive(clap::Args)]
pub(super) struct TextOutput {
    /// The text file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out what the target cannot hold, instead of stopping
    #[arg(long)]
    lossy: bool,
}

impl TextOutput {
    /// Lists the losses, and writes the text if there are none or the user allows them.
    pub(super) fn write(&self, app: &mut App, text: &[u8], losses: &[String]) -> Result<()> {
        losses.iter().for_each(|loss| app.tell(&Finding::warning(loss)));
        if !losses.is_empty() && !self.lossy {
            let error =
                Error::lossy(format_args!("{} would be lost", counted(losses.len(), "thing")));
            return Err(error.advise("give --lossy to go on").into());
        }
        match &self.output {
            Some(path) if app.dispatcher.registry().container_for(path).is_ok() => {
                let error = Error::invalid("the result is text, not an archive");
                Err(error
                    .advise("write it to a file, then `lumpkit add` that")
                    .within(path.display())
                    .into())
            }
            Some(path) => Ok(Staged::bytes(path, text)?.commit()?),
            None => Ok(app.out.write_all(text)?),
        }
    }
}
