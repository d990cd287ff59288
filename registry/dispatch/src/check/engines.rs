//! Runs the checks of a whole mod, for the chosen engine or for each that could load it.

use std::collections::{BTreeSet, HashSet};

use lumpkit_core::{
    ErrorKind, Finding, MapFormat, Result, Severity, code,
    load::{Family, LoadedLump, Standing},
    text::counted,
};

use super::{Report, Whole, lumps::with_code};
use crate::{Dispatcher, Document, index::Index, loading::Stack};

/// How far a mod is one for classic engines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    ZDoomOnly,
    /// They can load it, and pass over some of it.
    Mixed,
    /// Nothing in it is for ZDoom alone.
    Classic,
}

pub(super) fn check(document: &Document) -> Whole {
    let mut whole = Whole::new();
    if !document.is_loose() {
        let findings = for_all_engines(document).unwrap_or_else(|error| {
            let finding = Finding::from(error).within("what uses what was not checked");
            vec![(Vec::new(), finding.with_code(code::UNREADABLE))]
        });
        findings
            .into_iter()
            .for_each(|(address, finding)| whole.entry(address).or_default().push(finding));
    }
    whole
}

fn for_all_engines(document: &Document) -> Result<Vec<(Vec<usize>, Finding)>> {
    let dispatcher = &document.dispatcher;
    let (mut report, audience) = {
        let stack = Stack::of(document);
        let index = Index::new(&stack)?;
        let report = run(dispatcher, &index)?;
        let notes = report.gaps.note().into_iter().chain(note_of_unloaded(&index, document));
        let notes = notes.chain(note_of_undecoded(&index));
        dispatcher.note_all(notes.map(|note| note.within(document.label())));
        (report, if index.engine().is_some() { Audience::ZDoomOnly } else { audience(&index) })
    };
    let has_errors = report.findings.iter().any(|(_, it)| it.severity == Severity::Error);
    if audience == Audience::Classic || (audience == Audience::Mixed && has_errors) {
        let run_for = |engine| {
            let stack = Stack::new(
                &dispatcher.with_option("engine", engine),
                std::slice::from_ref(document),
            );
            run(dispatcher, &Index::new(&stack)?)
        };
        let (in_ports, in_vanilla) = rayon::join(|| run_for("mbf21"), || run_for("vanilla"));
        let for_ports = report.keep_shared_errors(in_ports?);
        report.findings.extend(for_ports.into_iter().filter(|_| audience == Audience::Classic));
        let for_vanilla = report.keep_shared_errors(in_vanilla?);
        let note = note_of_vanilla(&for_vanilla).filter(|_| audience == Audience::Classic);
        dispatcher.note_all(note.map(|note| note.within(document.label())));
    }
    Ok(report.findings)
}

fn run(dispatcher: &Dispatcher, index: &Index<'_>) -> Result<Report> {
    let mut report = Report::default();
    index.mistakes().for_each(|(entry, finding)| report.add(Some(entry), finding.clone()));
    for check in dispatcher.checks.iter() {
        let start = report.findings.len();
        check.run(index, &mut report)?;
        for (_, finding) in &mut report.findings[start..] {
            *finding = with_code(finding.clone(), check.codes().first().unwrap_or(&"other"));
        }
    }
    Ok(report)
}

impl Report {
    /// Makes a warning of each error that another engine's report lacks. It gives the findings
    /// that only the other has, as warnings.
    fn keep_shared_errors(&mut self, other: Self) -> Vec<(Vec<usize>, Finding)> {
        let key = |(address, it): &(Vec<usize>, Finding)| {
            (address.clone(), it.code, it.span.clone(), it.place.clone())
        };
        let is_error = |(_, finding): &&(Vec<usize>, Finding)| finding.severity == Severity::Error;
        let their_errors: HashSet<_> = other.findings.iter().filter(is_error).map(key).collect();
        let ours: HashSet<_> = self.findings.iter().map(key).collect();
        for found in &mut self.findings {
            if found.1.severity == Severity::Error && !their_errors.contains(&key(found)) {
                found.1.severity = Severity::Warning;
            }
        }
        let others = other
            .findings
            .into_iter()
            .filter(|it| it.1.severity != Severity::Note && !ours.contains(&key(it)));
        others.map(|(address, finding)| (address, finding.into_warning())).collect()
    }
}

fn audience(index: &Index<'_>) -> Audience {
    let is_in_wad =
        |lump: LoadedLump<'_>| lump.file().layer.0.capabilities().is_for_classic_engines;
    // A zip of a WAD and its manual is as good as the WAD.
    let is_packaging = |lump: LoadedLump<'_>| {
        let is_text = matches!(index.entry(lump).format(), Ok(Some(it)) if it.info().is_text);
        lump.visible().standing == Standing::Embedded || (is_text && !index.is_asked_for(lump))
    };
    let is_loadable = index.own_lumps().any(is_in_wad)
        && index.own_lumps().all(|it| is_in_wad(it) || is_packaging(it));
    let own_format =
        if index.game().kind() == "hexen" { MapFormat::Hexen } else { MapFormat::Doom };
    if !is_loadable
        || index.maps().any(|marker| marker.map().is_some_and(|it| it.format != own_format))
    {
        return Audience::ZDoomOnly;
    }
    let is_for_zdoom = |(lump, entry): (LoadedLump<'_>, crate::Entry<'_>)| {
        let is_unread =
            |it: &lumpkit_core::Handler| !it.format().is_read_by(lump.visible().name, Family::Boom);
        entry.map().is_none()
            && entry.is_cumulative()
            && entry.format().is_ok_and(|it| it.is_some_and(is_unread))
    };
    if index.roots().any(is_for_zdoom) { Audience::Mixed } else { Audience::Classic }
}

/// Most WADs are for ports, so what only the original program minds is not listed unasked.
fn note_of_vanilla(findings: &[(Vec<usize>, Finding)]) -> Option<Finding> {
    let codes: BTreeSet<_> = findings.iter().filter_map(|(_, finding)| finding.code).collect();
    let (count, codes) =
        (counted(findings.len(), "more finding"), Vec::from_iter(codes).join(", "));
    let note = Finding::note(format_args!("vanilla Doom has {count} ({codes})"));
    (!findings.is_empty()).then(|| note.suggest("to see them, give {option engine} vanilla"))
}

/// What is damaged has a finding of its own, and what no codec reads has none.
fn note_of_undecoded(index: &Index<'_>) -> Option<Finding> {
    let mut undecoded = index.unreadable().filter(|(_, why)| why.kind() == ErrorKind::Unsupported);
    let (first, why) = undecoded.next()?;
    let others = and_more(undecoded.count());
    Some(Finding::note(format_args!("not checked: {first}{others}, as {}", why.message())))
}

fn and_more(count: usize) -> String {
    if count > 0 { format!(" and {count} more") } else { String::new() }
}

fn note_of_unloaded(index: &Index<'_>, document: &Document) -> Option<Finding> {
    let is_archive = |entry: &crate::Entry<'_>| {
        entry.format().is_ok_and(|it| it.is_some_and(|it| it.container().is_some()))
    };
    let opened = index.opened_routes();
    let route = |entry: &crate::Entry<'_>| [document.nesting.route(), &[entry.index()]].concat();
    let shut: Vec<_> = document
        .entries()
        .filter(|it| is_archive(it) && !opened.contains(&route(it)[..]))
        .collect();
    let (first, others) = shut.split_first()?;
    let others = and_more(others.len());
    let note = format!(
        "engines do not load {first}{others} from here, so what uses what was not checked there"
    );
    Some(Finding::note(note).with_help("check it by itself"))
}
