//! Brings the tags that lines act on into the range of a byte.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::Finding;

use super::{
    meaning::{Cause, TAG},
    source::Source,
};

/// The tags of a map.
pub(super) struct Tags {
    /// The new number of each that changes.
    changes: BTreeMap<u16, u16>,
    on_sectors: BTreeSet<u16>,
}

impl Tags {
    /// A tag that stays above 255 needs a script, which is too late for a line that acts while
    /// the level loads. Such lines choose first, and may take the tag of a line that can wait.
    pub(super) fn choose(
        source: &Source,
        fixed: &BTreeSet<u16>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let (mut at_load, mut later) = (BTreeSet::new(), BTreeSet::new());
        for (_, line, meaning) in source.specials().filter(|(.., meaning)| meaning.takes(TAG)) {
            if meaning.cause == Cause::Loading { &mut at_load } else { &mut later }
                .insert(line.tag);
        }
        let on_sectors: BTreeSet<_> = source.sectors.iter().map(|sector| sector.tag).collect();
        let small = (1..=255).filter(|tag| !fixed.contains(tag) && !at_load.contains(tag));
        let (taken, free): (Vec<u16>, Vec<u16>) =
            small.partition(|tag| on_sectors.contains(tag) || later.contains(tag));
        let (mut taken, mut free) = (taken.into_iter(), free.into_iter());

        let mut changes = BTreeMap::new();
        let must_change = |tag: &&u16| **tag > 255 && !fixed.contains(tag);
        for &tag in at_load.iter().filter(must_change) {
            if let Some(new) = free.next() {
                changes.insert(tag, new);
            } else if let Some(other) = taken.next() {
                changes.extend([(tag, other), (other, tag)]);
            }
        }
        changes.extend(later.difference(&at_load).filter(must_change).copied().zip(free));

        if !changes.is_empty() {
            let list: Vec<_> = changes.iter().map(|(old, new)| format!("{old} to {new}")).collect();
            findings.push(Finding::note(format_args!("tags renumbered: {}", list.join(", "))));
        }
        Self { changes, on_sectors }
    }

    pub(super) fn is_on_a_sector(&self, old: u16) -> bool {
        self.on_sectors.contains(&old)
    }

    pub(super) fn get(&self, tag: u16) -> u16 {
        self.changes.get(&tag).copied().unwrap_or(tag)
    }
}

/// A tag as a special's argument. Engines read tags as signed.
pub(super) fn argument(tag: u16) -> i32 {
    i32::from(tag.cast_signed())
}
