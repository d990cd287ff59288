use anyhow::Result;
use lumpkit_core::{Handler, json::json};

use crate::{app::App, table};

/// List the formats that this program knows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit formats --json")]
pub(crate) struct Formats {
    /// Print one JSON object a format
    #[arg(long)]
    json: bool,
}

impl Formats {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        let describe = |format: &Handler| {
            let kind = match (format.container(), format.codec()) {
                (Some(_), _) => "container",
                (_, Some(_)) => "codec",
                _ => "opaque",
            };
            let info = format.info();
            [info.id, kind, info.extension, info.description]
        };
        let formats: Vec<_> = app.dispatcher.registry().handlers().map(describe).collect();
        if self.json {
            return formats.into_iter().try_for_each(|[id, kind, extension, description]| {
                app.json(&json!({ "id": id, "kind": kind, "extension": extension, "description": description }))
            });
        }
        let rows = [["id", "kind", "extension", "description"]].into_iter().chain(formats);
        Ok(table::columns(
            &mut app.out,
            0,
            rows.map(|row| row.map(String::from).to_vec()).collect(),
        )?)
    }
}
