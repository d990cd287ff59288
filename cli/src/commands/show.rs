use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::{Error, json::json};
use lumpkit_dispatch::Entry;

use crate::{app::App, args::Surroundings, table};

/// Print decoded lumps as tables or JSON
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit show mod.wad MAP01/THINGS")]
pub(crate) struct Show {
    /// An archive or a loose file
    file: PathBuf,
    /// The lumps to show [default: all that decode]
    selector: Option<String>,
    /// Decode as this format, whatever the lump looks like
    #[arg(long, value_name = "ID")]
    format: Option<String>,
    /// Print one JSON object a lump, which `encode` takes back
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Show {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let document = app.dispatcher.open_any(&self.file)?;
        let found = document.select_all(&[self.selector.as_deref().unwrap_or("*")])?;
        let is_single = found.iter().map(|found| found.lumps.len()).sum::<usize>() == 1;
        let mut shown = 0;
        for together in found.chunk_by(|one, next| one.route == next.route) {
            let document = document.follow(&together[0].route)?;
            for index in together.iter().flat_map(|found| found.lumps.clone()) {
                let entry = document.entry(index).with_format(self.format.as_deref())?;
                // A whole archive as JSON is only what `encode` takes back.
                let shows_pictures = self.selector.is_some() || !self.json;
                let is_picture = || shows_pictures && entry.picture_header().is_some();
                if is_single || entry.codec().is_ok() || is_picture() {
                    self.show(app, entry, !is_single)?;
                    shown += 1;
                }
            }
        }
        match shown {
            0 => Err(Error::not_found("none of these lumps has a decoder")
                .within(document.label())
                .into()),
            _ => Ok(()),
        }
    }

    fn show(&self, app: &mut App, entry: Entry<'_>, is_titled: bool) -> Result<()> {
        let is_whole = self.json && entry.codec().is_ok();
        let value = match if is_whole { entry.decode() } else { entry.summarise() } {
            Ok(value) => value,
            Err(error) => {
                app.fail(&error.into());
                return Ok(());
            }
        };
        let format = entry.format_id()?;
        if self.json {
            let (name, index) = (entry.name().to_text(), entry.index());
            return app
                .json(&json!({ "name": name, "index": index, "format": format, "value": value }));
        }
        if is_titled {
            app.line(format_args!("{entry} ({format}):"))?;
        }
        Ok(table::value(&mut app.out, if is_titled { 2 } else { 0 }, &value)?)
    }
}
