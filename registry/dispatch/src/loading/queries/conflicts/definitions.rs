//! Classes, replacements, editor numbers, sounds and DEHACKED things that two archives both have.

use std::collections::BTreeMap;

use lumpkit_core::{Reference, ReferenceKind, Relation, paths};

use super::Conflict;
use crate::index::{Index, LineCache, Site};

/// Each with the line that tells of it.
pub(super) fn conflicts(index: &Index<'_>) -> Vec<(String, Conflict)> {
    use ReferenceKind::{Class, DehackedThing, EditorNumber, SoundName};
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for site in index.sites().filter(|site| site.is_own() && site.is_read()) {
        let Reference { kind, name, relation, .. } = site.reference();
        let is_replacement = *relation == Relation::Replaces && *kind == Class;
        if is_replacement
            || (relation.is_definition()
                && matches!(kind, Class | DehackedThing | EditorNumber | SoundName))
        {
            claims.entry((*kind, is_replacement, paths::fold(name))).or_default().push(site);
        }
    }
    let (mut lines, mut found) = (LineCache::default(), Vec::new());
    let input = |site: &Site<'_>| site.lump().and_then(|lump| index.view.input_of(lump));
    for ((kind, is_replacement, _), mut sites) in claims {
        if kind == Class {
            // GZDoom reads all ZScript before any DECORATE.
            sites.sort_by_key(|site| site.language() != "ZSCRIPT");
        }
        // A class keeps its first definition. In all else the last counts.
        let is_class = kind == Class && !is_replacement;
        let Some(&winner) = (if is_class { sites.first() } else { sites.last() }) else { continue };
        let last_of_each: BTreeMap<_, _> = sites.iter().map(|site| (input(site), *site)).collect();
        let differs = |site: &Site<'_>| {
            kind == Class || site.reference().relation != winner.reference().relation
        };
        for loser in
            last_of_each.into_values().filter(|it| input(it) != input(&winner) && differs(it))
        {
            let (Some(lost), Some(won)) = (loser.entry(), winner.entry()) else { continue };
            let name = &loser.reference().name;
            let subject = if is_replacement {
                format!("the replacement of class {name}")
            } else {
                format!("{kind} {name}")
            };
            let [after, before] = [(won, winner), (lost, loser)].map(|(entry, site)| {
                format!("{}: {}", entry.document().label(), lines.describe(site))
            });
            let line = match (is_class, kind) {
                (true, _) => format!("{subject}: defined by {after}, and again by {before}"),
                (_, DehackedThing) => format!("{subject}: changed by {after}, over {before}"),
                _ => format!("{subject}: {after}, instead of {before}"),
            };
            let conflict = Conflict {
                subject,
                archive: lost.document().label().into(),
                name: lost.to_string(),
                winner_archive: Some(won.document().label().into()),
                winner_name: Some(won.to_string()),
            };
            found.push((line, conflict));
        }
    }
    found
}
