use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use lumpkit_core::{Error, ErrorKind};
use lumpkit_dispatch::{Document, Entry};

use crate::{app::App, wildcards};

const NAMESPACE_WIDTH: usize = "namespace".len();

/// List the lumps of archives, with their formats
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit list mod.wad --select 'sprites/TROO*'")]
pub(crate) struct List {
    /// Archives or folders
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
        let archives = wildcards::expand(&self.archives)?;
        app.for_each(&archives, |app, path| {
            let (document, damage) = open(app, path)?;
            let listed = self.list(app, &document, archives.len() > 1);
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

    fn print<'d>(
        &self,
        app: &mut App,
        document: &'d Document,
        chosen: Option<BTreeSet<usize>>,
        is_titled: bool,
    ) -> Result<()> {
        let is_chosen = |entry: &Entry<'_>| {
            chosen.as_ref().is_none_or(|chosen| chosen.contains(&entry.index()))
        };
        if chosen.is_none() {
            document.detect_formats();
        }
        let detected = document.entries().filter(is_chosen).map(|entry| (entry, entry.format_id()));
        let mut failures = Vec::new();
        let or_unknown = |(entry, format): (Entry<'d>, lumpkit_core::Result<&'static str>)| {
            (entry, format.map_err(|error| failures.push(entry.locate(error))).unwrap_or("unknown"))
        };
        let rows: Vec<_> = detected.map(or_unknown).collect();
        if self.json {
            rows.iter().try_for_each(|(entry, _)| app.json(&entry.describe()))?;
        } else {
            if is_titled {
                app.line(format_args!("{}:", document.label()))?;
            }
            self.table(&mut app.out, &rows)?;
        }
        let archives = rows.iter().map(|&(entry, _)| entry);
        let archives = archives.filter(|entry| self.recursive && entry.format().is_ok());
        for entry in archives {
            match entry.nested() {
                Ok(inner) => inner.map_or(Ok(()), |inner| self.print(app, &inner, None, true))?,
                Err(error) => failures.push(entry.locate(error)),
            }
        }
        failures.into_iter().for_each(|error| app.fail(&error.into()));
        Ok(())
    }

    /// The columns are known, so no cell is held as text: there can be a million rows.
    fn table(&self, out: &mut impl Write, rows: &[(Entry<'_>, &str)]) -> io::Result<()> {
        let widest = |title: &str, width: fn(&(Entry<'_>, &str)) -> usize| {
            rows.iter().map(width).fold(title.len(), usize::max)
        };
        let index = widest("index", |(entry, _)| digits(entry.index() as u64));
        let size = widest("size", |(entry, _)| digits(entry.data().len()));
        let format = widest("format", |(_, format)| format.len());
        writeln!(
            out,
            "{:>index$}  {:>size$}  {:format$}  namespace  name",
            "index", "size", "format"
        )?;
        // Widths in a format string would take a third of the whole command's time.
        let spaces = vec![b' '; index + size + format + NAMESPACE_WIDTH];
        for (entry, id) in rows {
            for (number, width) in [(entry.index() as u64, index), (entry.data().len(), size)] {
                out.write_all(&spaces[digits(number)..width])?;
                write!(out, "{number}  ")?;
            }
            for (word, width) in
                [(*id, format), (entry.place().namespace.as_str(), NAMESPACE_WIDTH)]
            {
                out.write_all(word.as_bytes())?;
                out.write_all(&spaces[..2 + width.saturating_sub(word.len())])?;
            }
            match self.explain {
                true => writeln!(out, "{}", explained(*entry))?,
                false => writeln!(out, "{entry}")?,
            }
        }
        Ok(())
    }
}

fn digits(number: u64) -> usize {
    number.max(1).ilog10() as usize + 1
}

/// A lump's name, and every format's claim to it.
fn explained(entry: Entry<'_>) -> String {
    let claims = entry.claims().unwrap_or_default().into_iter();
    let claims = claims.map(|(format, claim)| format!("{}: {}", format.info().id, claim.reason));
    let claims = claims.collect::<Vec<_>>().join("; ");
    format!("{:16}  {claims}", entry.to_string()).trim_end().into()
}

/// Opens what there is of an archive, and gives what is wrong with it.
fn open(app: &App, path: &Path) -> Result<(Document, Vec<Error>)> {
    match app.dispatcher.skim(path) {
        Ok(document) => Ok((document, Vec::new())),
        Err(error) if error.kind() == ErrorKind::Malformed => match app.dispatcher.salvage(path) {
            Ok((document, losses)) if losses.is_empty() => Ok((document, vec![error])),
            Ok(salvaged) => Ok(salvaged),
            Err(_) => Err(error.into()),
        },
        Err(error) => Err(error.into()),
    }
}
