use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::Result;
use lumpkit_core::{Error, ErrorKind};
use lumpkit_dispatch::{Document, Entry};

use crate::{app::App, table};

/// List the lumps of archives, with their formats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit list mod.wad --select 'sprites/TROO*'")]
pub(crate) struct List {
    #[arg(required = true, value_name = "ARCHIVE")]
    archives: Vec<PathBuf>,
    /// List only what this matches
    #[arg(long, value_name = "SELECTOR")]
    select: Vec<String>,
    /// Also list the lumps of archives inside archives
    #[arg(short, long)]
    recursive: bool,
    /// Say why each lump was taken for its format, and what else claimed it
    #[arg(long, conflicts_with = "json")]
    explain: bool,
    /// Print one JSON object a lump
    #[arg(long)]
    json: bool,
}

impl List {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        app.for_each(&self.archives, |app, path| {
            let (document, damage) = open(app, path)?;
            let listed = self.list(app, &document, self.archives.len() > 1);
            damage.into_iter().for_each(|error| app.fail(&error.into()));
            listed
        })
    }

    fn list(&self, app: &mut App, document: &Document, is_titled: bool) -> Result<()> {
        if self.select.is_empty() {
            return self.print(app, document, None, is_titled);
        }
        let found = document.select_all(&self.select)?;
        for together in found.chunk_by(|one, next| one.route == next.route) {
            let (route, lumps) =
                (&together[0].route, together.iter().flat_map(|found| found.lumps.clone()));
            self.print(
                app,
                &document.follow(route)?,
                Some(lumps.collect()),
                is_titled || !route.is_empty(),
            )?;
        }
        Ok(())
    }

    fn print(
        &self,
        app: &mut App,
        document: &Document,
        chosen: Option<BTreeSet<usize>>,
        is_titled: bool,
    ) -> Result<()> {
        let is_chosen = |entry: &Entry<'_>| {
            chosen.as_ref().is_none_or(|chosen| chosen.contains(&entry.index()))
        };
        let detected = document.map_entries(|entry| {
            let format = is_chosen(&entry).then(|| entry.format_id())?;
            let row = (!self.json).then(|| self.row(entry, format.as_ref().unwrap_or(&"unknown")));
            Some((entry, row, format.err()))
        });
        let mut rows =
            vec![["index", "size", "format", "namespace", "name"].map(String::from).to_vec()];
        let (mut failures, mut archives) = (Vec::new(), Vec::new());
        for (entry, row, failure) in detected.into_iter().flatten() {
            failures.extend(failure.map(|error| entry.blame(error)));
            archives.extend(self.recursive.then_some(entry).filter(|entry| entry.format().is_ok()));
            match row {
                Some(row) => rows.push(row),
                None => app.json(&entry.describe())?,
            }
        }
        if !self.json {
            if is_titled {
                app.line(format_args!("{}:", document.label()))?;
            }
            table::columns(&mut app.out, 0, rows)?;
        }
        for entry in archives {
            match entry.nested() {
                Ok(inner) => inner.map_or(Ok(()), |inner| self.print(app, &inner, None, true))?,
                Err(error) => failures.push(entry.blame(error)),
            }
        }
        failures.into_iter().for_each(|error| app.fail(&error.into()));
        Ok(())
    }

    fn row(&self, entry: Entry<'_>, format: &str) -> Vec<String> {
        let (index, size, namespace) = (entry.index(), entry.data().len(), entry.place().namespace);
        let format = format.into();
        let mut row = vec![
            index.to_string(),
            size.to_string(),
            format,
            namespace.to_string(),
            entry.to_string(),
        ];
        if self.explain {
            let claims = entry.claims().unwrap_or_default().into_iter();
            let claims =
                claims.map(|(format, claim)| format!("{}: {}", format.info().id, claim.reason));
            row.push(claims.collect::<Vec<_>>().join("; "));
        }
        row
    }
}

/// Opens what there is of an archive, and gives what is wrong with it.
fn open(app: &App, path: &Path) -> Result<(Document, Vec<Error>)> {
    match app.dispatcher.open(path) {
        Ok(document) => Ok((document, Vec::new())),
        Err(error) if error.kind() == ErrorKind::Malformed => match app.dispatcher.salvage(path) {
            Ok((document, losses)) if losses.is_empty() => Ok((document, vec![error])),
            Ok(salvaged) => Ok(salvaged),
            Err(_) => Err(error.into()),
        },
        Err(error) => Err(error.into()),
    }
}
