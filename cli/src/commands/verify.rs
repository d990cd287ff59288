use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use lumpkit_core::json::{Json, json};
use lumpkit_dispatch::{Document, Entry, Verdict};

use crate::{app::App, args::Surroundings};

/// Decode and re-encode every lump, and compare the bytes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit verify mod.wad")]
pub(crate) struct Verify {
    /// Archives or loose files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take loose files to be of this format
    #[arg(long, value_name = "ID")]
    format: Option<String>,
    /// Print one JSON object a lump
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Verify {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        app.for_each(&self.files, |app, path| {
            let document = app.dispatcher.open_any(path)?.with_format(self.format.as_deref())?;
            self.verify(app, &document)
        })
    }

    fn verify(&self, app: &mut App, document: &Document) -> Result<()> {
        let (mut objects, mut lines, mut counts) = (Vec::new(), Vec::new(), BTreeMap::new());
        app.watch(|| {
            document.verify(&mut |entry, verdict| {
                *counts.entry(verdict.as_str()).or_insert(0) += 1;
                objects.extend(self.json.then(|| to_json(entry, verdict)));
                lines.extend(complaint(entry, verdict));
            })
        });
        if !lines.is_empty() {
            app.mark_findings();
        }
        if self.json {
            return objects.iter().try_for_each(|object| app.json(object));
        }
        lines.into_iter().try_for_each(|line| app.line(line))?;
        let count = |result| format!("{} {result}", counts.get(result).unwrap_or(&0));
        let counts = ["identical", "differs", "opaque", "error"].map(count).join(", ");
        app.line(format_args!("{}: {counts}", document.label()))
    }
}

fn complaint(entry: Entry<'_>, verdict: &Verdict) -> Option<String> {
    let error = match verdict {
        Verdict::Identical | Verdict::Opaque => return None,
        Verdict::Differs => lumpkit_core::Error::lossy("differs when encoded again"),
        Verdict::Error(error) => error.clone(),
    };
    Some(entry.locate(error).to_string())
}

fn to_json(entry: Entry<'_>, verdict: &Verdict) -> Json {
    let mut object = json!({
        "archive": entry.document().label(),
        "index": entry.index(),
        "name": entry.name().to_text(),
        "format": entry.format_id().unwrap_or("unknown"),
        "result": verdict.as_str(),
    });
    if let Verdict::Error(error) = verdict {
        object["error"] = error.to_string().into();
    }
    object
}
