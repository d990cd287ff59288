//! What could not be checked, for want of the game or the engine.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{Finding, Name, ReferenceKind};

/// What would have to be among the archives for a name to be checked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Supplier {
    Game,
    Engine,
}

#[derive(Default)]
pub(super) struct Gaps(BTreeMap<Supplier, BTreeSet<String>>);

impl Gaps {
    pub(super) fn add(&mut self, supplier: Supplier, kind: ReferenceKind, name: &Name) {
        self.0.entry(supplier).or_default().insert(format!("{kind} {name}"));
    }

    /// One note for all of them.
    pub(super) fn note(&self) -> Option<Finding> {
        const MOST_NAMED: usize = 3;
        let part = |(supplier, names): (&Supplier, &BTreeSet<String>)| {
            let mut shown: Vec<_> = names.iter().take(MOST_NAMED).cloned().collect();
            shown.extend(
                (names.len() > MOST_NAMED)
                    .then(|| format!("and {} more", names.len() - MOST_NAMED)),
            );
            let archive = match supplier {
                Supplier::Game => "the game's IWAD",
                Supplier::Engine => "the engine's own PK3",
            };
            format!("{archive} ({})", shown.join(", "))
        };
        let parts: Vec<_> = self.0.iter().map(part).collect();
        let note = Finding::note(format_args!(
            "not checked: names that may be in {}",
            parts.join(" or in ")
        ));
        (!parts.is_empty()).then(|| note.suggest("to check them, give {option base}"))
    }
}
