use std::path::PathBuf;

use anyhow::Result;
use lumpkit_core::json::json;
use lumpkit_dispatch::{Change, Document};

use crate::{
    app::App,
    args::{Loading, Surroundings},
};

/// How many details of one change are printed without --all.
const SHOWN: usize = 20;

/// Say what differs between two archives, extracted folders or loose files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit diff old.wad new.wad")]
pub(crate) struct Diff {
    /// The earlier archive, folder or loose file
    old: PathBuf,
    /// The later one
    new: PathBuf,
    /// Compare what an engine would load, and not how it is stored
    #[arg(long)]
    loaded: bool,
    /// Print every detail of a lump that changed in many places
    #[arg(long)]
    all: bool,
    /// Print one JSON object a change
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Diff {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.loading.load(app)?;
        self.surroundings.load(app)?;
        let open = |path| app.dispatcher.open_file_or_folder(path);
        let compare = if self.loaded { Document::diff_loaded } else { Document::diff };
        let changes = app.watch(|| compare(&open(&self.old)?, &open(&self.new)?))?;
        if !changes.is_empty() {
            app.mark_findings();
        }
        changes.iter().try_for_each(|change| self.print(app, change))
    }

    fn print(
        &self,
        app: &mut App,
        Change { kind, name, old_name, details, .. }: &Change,
    ) -> Result<()> {
        let kind = kind.as_str();
        if self.json {
            return app.json(
                &json!({ "change": kind, "name": name, "old_name": old_name, "details": details }),
            );
        }
        let old_name = old_name.as_ref().map(|old| format!("{old} -> ")).unwrap_or_default();
        if let [detail] = &details[..] {
            return app.line(format_args!("{kind:7}  {old_name}{name}: {detail}"));
        }
        app.line(format_args!("{kind:7}  {old_name}{name}"))?;
        let shown = if self.all { details.len() } else { details.len().min(SHOWN) };
        details[..shown]
            .iter()
            .try_for_each(|detail| app.line(format_args!("{:11}{detail}", "")))?;
        match details.len() - shown {
            0 => Ok(()),
            more => app.line(format_args!("{:11}and {more} more, which --all shows", "")),
        }
    }
}
