//! Findings about things, each said once with all the things that it is about.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

use lumpkit_core::{Finding, Severity};

use crate::wording::numbered;

#[derive(Default)]
pub(super) struct Report(BTreeMap<(Severity, String), (Finding, BTreeSet<usize>)>);

impl Report {
    pub(super) fn add(&mut self, thing: usize, finding: Finding) {
        let kind = (finding.severity, finding.message.clone());
        self.0.entry(kind).or_insert((finding, BTreeSet::new())).1.insert(thing);
    }

    pub(super) fn warn(&mut self, thing: usize, message: impl fmt::Display) {
        self.add(thing, Finding::warning(message));
    }

    pub(super) fn into_findings(self) -> Vec<Finding> {
        self.0
            .into_values()
            .map(|(finding, things)| finding.within(numbered("thing", things)))
            .collect()
    }
}
