//! Finds what an engine would trip over.
//!
//! Each format checks its own lumps. Each [`Check`] looks at a whole mod, through its [`Index`].

mod clashes;
mod engines;
mod gaps;
mod lumps;
mod missing;
mod near;
mod policy;
mod repeats;
mod sprites;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use lumpkit_core::{Finding, Result, code};
pub use policy::CheckPolicy;

use crate::{Dispatcher, Document, Entry, index::Index};

/// One finding of a [check](Document::check).
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Problem<'a> {
    /// The archive or file.
    pub document: &'a Document,
    /// The lump, unless the finding is about the archive's structure.
    pub entry: Option<Entry<'a>>,
    /// What is wrong.
    pub finding: &'a Finding,
}

impl<'a> Problem<'a> {
    /// The same, with its finding as a front has reworded it.
    #[must_use]
    pub fn with_finding(self, finding: &'a Finding) -> Self {
        Self { finding, ..self }
    }
}

/// A test of a whole mod. Add one with [`Dispatcher::with_check`].
///
/// It is run for one engine at a time. Report an error if [that engine](Index::family) stops, and
/// a warning if it plays wrongly. Where the user names no engine, an error that does not hold for
/// all that could load the mod becomes a warning.
pub trait Check: Send + Sync + 'static {
    /// The codes of its findings. A finding that has none gets the first.
    fn codes(&self) -> &'static [&'static str];

    /// Reports what is wrong with the [archive's own lumps](Index::own_lumps).
    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()>;
}

/// What checks have found.
#[derive(Default)]
pub struct Report {
    /// Each with the indices that lead to its lump. Those of the archive as a whole have none.
    findings: Vec<(Vec<usize>, Finding)>,
    /// What was left out, for want of the game or the engine.
    gaps: gaps::Gaps,
}

impl Report {
    /// Adds a finding about a lump, or about the whole archive.
    pub fn add(&mut self, entry: Option<Entry<'_>>, finding: Finding) {
        let address = entry.map(|it| it.address());
        self.findings.push((address.unwrap_or_default(), finding));
    }
}

/// Those that need to know no format.
pub(crate) fn built_in() -> Vec<Arc<dyn Check>> {
    vec![
        Arc::new(missing::Missing),
        Arc::new(repeats::Repeats),
        Arc::new(clashes::Clashes),
        Arc::new(sprites::Sprites),
    ]
}

impl Dispatcher {
    /// Adds a check of whole mods to those that [`Document::check`] runs.
    #[must_use]
    pub fn with_check(&self, check: impl Check) -> Self {
        let mut dispatcher = self.clone();
        Arc::make_mut(&mut dispatcher.checks).push(Arc::new(check));
        dispatcher
    }

    /// Every code that a finding may have.
    pub fn check_codes(&self) -> BTreeSet<&'static str> {
        let of_checks = self.checks.iter().flat_map(|check| check.codes());
        let of_formats = self.registry().handlers().map(|format| format.info().id);
        code::ALL.iter().chain(lumps::CODES).chain(of_checks).copied().chain(of_formats).collect()
    }
}

/// The findings about a whole mod, by the indices that lead to their lumps.
type Whole = HashMap<Vec<usize>, Vec<Finding>>;

impl Document {
    /// Checks the structure, every lump, nested archives too, and what uses what. It reports in
    /// order, and [notes](Dispatcher::take_notes) what it could not check.
    pub fn check(&self, report: &mut dyn FnMut(Problem<'_>)) {
        match self.as_classic_archive() {
            Ok(packed) => {
                let document = packed.as_ref().unwrap_or(self);
                let mut whole = engines::check(document);
                for finding in &whole.remove(&Vec::new()).unwrap_or_default() {
                    report(Problem { document, entry: None, finding });
                }
                lumps::check(document, &mut whole, report);
            }
            Err(error) => {
                let finding = &Finding::from(error).with_code(code::UNCHECKED);
                report(Problem { document: self, entry: None, finding });
            }
        }
    }

    fn is_plain_folder(&self) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.files.is_some())
    }

    /// A classic engine loads no folder, so for one the WAD that it packs to is checked.
    fn as_classic_archive(&self) -> Result<Option<Self>> {
        let registry = self.dispatcher.registry();
        let is_classic = self.scope().context().family().is_some_and(|it| it != Default::default());
        let classic = registry.containers().find(|it| it.capabilities().is_for_classic_engines);
        match (classic.and_then(|it| it.extensions().first()), self.path()) {
            (Some(extension), Some(folder))
                if is_classic && self.is_plain_folder() && !self.is_changed() =>
            {
                // Opening the folder has told of what is left out, and the rest is `pack`'s to tell.
                let pack = || self.dispatcher.pack(folder, format!(".{extension}.{extension}"));
                self.dispatcher.holding_notes(pack).0.map(Some)
            }
            _ => Ok(None),
        }
    }
}
