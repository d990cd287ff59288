use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::Result;
use lumpkit_core::{
    Data, Finding, ResultExt, Severity, code,
    json::{Json, json},
    text::{Printable, counted},
};
use lumpkit_dispatch::{CheckPolicy, Document, Problem};

use crate::{
    app::{App, style_of},
    args::{Loading, Surroundings},
    snippet::Source,
};

/// Find what an engine would trip over
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  lumpkit check mod.pk3 --base doom2.wad --base gzdoom.pk3 --engine gzdoom"
)]
pub(crate) struct Check {
    /// Archives, loose files or extracted folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Take loose files to be of this format
    #[arg(long, value_name = "ID")]
    format: Option<String>,
    /// Print one JSON object a finding
    #[arg(long)]
    json: bool,
    /// Drop the findings that have this code; may be repeated
    #[arg(long, value_name = "CODE")]
    allow: Vec<String>,
    /// Make errors of the findings that have this code, or of all `warnings`; may be repeated
    #[arg(long, value_name = "CODE")]
    deny: Vec<String>,
    /// Drop the findings that are in this file, which `check --json` wrote
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    loading: Loading,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Check {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        self.loading.load(app)?;
        self.surroundings.load(app)?;
        let mut policy = CheckPolicy::new(&app.dispatcher, &self.allow, &self.deny)?;
        if let Some(path) = &self.baseline {
            policy = policy.with_baseline(&Data::open(path)?.bytes()?).within(path.display())?;
        }
        app.for_each(&self.files, |app, path| {
            let document =
                app.dispatcher.open_file_or_folder(path)?.with_format(self.format.as_deref())?;
            self.check(app, &document, &mut policy)
        })
    }

    fn check(&self, app: &mut App, document: &Document, policy: &mut CheckPolicy) -> Result<()> {
        let (mut objects, mut text, mut severities) = (Vec::new(), String::new(), Vec::new());
        let (mut sources, mut is_unchecked) = (Sources::default(), false);
        app.watch(|| {
            document.check(&mut |problem| {
                let worded = app.worded(problem.finding);
                let Some(finding) = policy.judge(problem.with_finding(&worded)) else { return };
                is_unchecked |= finding.code == Some(code::UNCHECKED);
                severities.push(finding.severity);
                let source = sources.of(problem);
                match self.json {
                    true => objects.push(to_json(problem, &finding, source)),
                    false => text.extend([render(problem, &finding, source), "\n".into()]),
                }
            })
        });
        if severities.contains(&Severity::Error) {
            app.mark_findings();
        }
        if is_unchecked {
            app.mark_failure();
        }
        objects.iter().try_for_each(|object| app.json(object))?;
        app.out.flush()?;
        anstream::AutoStream::auto(io::stdout()).write_all(text.as_bytes())?;

        let count = |severity| severities.iter().filter(|&&found| found == severity).count();
        let (errors, warnings) = (
            counted(count(Severity::Error), "error"),
            counted(count(Severity::Warning), "warning"),
        );
        app.say(format_args!("{}: {errors}, {warnings}", document.label()));
        Ok(())
    }
}

/// The text of the latest lump that had a finding with a span.
#[derive(Default)]
struct Sources(Option<((String, usize), Source)>);

impl Sources {
    fn of(&mut self, problem: Problem<'_>) -> Option<&Source> {
        let entry = problem.entry.filter(|_| problem.finding.span.is_some())?;
        let key = (problem.document.label().to_string(), entry.index());
        if self.0.as_ref().is_none_or(|(known, _)| *known != key) {
            self.0 = Some((key, Source::new(entry.read().ok()?.into_owned())));
        }
        self.0.as_ref().map(|(_, source)| source)
    }
}

fn render(
    Problem { document, entry, .. }: Problem<'_>,
    finding: &Finding,
    source: Option<&Source>,
) -> String {
    let place = match entry.filter(|_| !document.is_loose()) {
        Some(entry) => format!("{}: {entry}", document.label()),
        None => document.label().into(),
    };
    match (source, finding.span.clone()) {
        (Some(source), Some(span)) => source.render(&place, finding, span),
        _ => {
            let (style, text) = (style_of(finding.severity), Printable(finding.to_string()));
            let code = finding.code.unwrap_or_default();
            format!("{style}{}:{style:#} {place}: {text} [{code}]", finding.severity)
        }
    }
}

fn to_json(
    Problem { document, entry, .. }: Problem<'_>,
    finding: &Finding,
    source: Option<&Source>,
) -> Json {
    let position =
        source.zip(finding.span.as_ref()).map(|(source, span)| source.position(span.start));
    json!({
        "archive": document.label(),
        "index": entry.map(|entry| entry.index()),
        "name": entry.map(|entry| entry.name().to_text()),
        "map": entry.and_then(|entry| entry.map()).map(|map| map.name.to_string()),
        "severity": finding.severity.to_string(),
        "code": finding.code,
        "place": Some(&finding.place).filter(|place| !place.is_empty()),
        "line": position.map(|(line, _)| line),
        "column": position.map(|(_, column)| column),
        "message": finding.message,
        "help": finding.help,
    })
}
