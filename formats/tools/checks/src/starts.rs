//! Maps in which the player has nowhere to begin.

use std::collections::{HashMap, HashSet};

use lumpkit_core::{Finding, MapFormat, ReferenceKind, Relation, Result};
use lumpkit_dispatch::{Check, Entry, Report, index::Index};

pub(crate) struct Starts;

/// A map by its archive's label and the index of its marker.
fn key(entry: Entry<'_>) -> Option<(&str, usize)> {
    Some((entry.document().label(), entry.map()?.lumps.start))
}

impl Check for Starts {
    fn codes(&self) -> &'static [&'static str] {
        &["no-start"]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let mut numbers = HashMap::<_, HashSet<_>>::new();
        // MAPINFO can make any number a start.
        let mut first_starts = vec![&b"1"[..]];
        for site in index.sites().filter(|it| it.reference().kind == ReferenceKind::EditorNumber) {
            let number = site.reference().name.as_bytes();
            match (&site.reference().relation, site.entry().and_then(key)) {
                (Relation::Defines(thing), _) if thing.starts_with("$player1start") => {
                    first_starts.push(number)
                }
                (Relation::Uses, Some(map)) => _ = numbers.entry(map).or_default().insert(number),
                _ => {}
            }
        }
        let unreadable: HashSet<_> =
            index.unreadable().filter_map(|(entry, _)| key(entry)).collect();
        for marker in
            index.maps().filter(|it| it.map().is_some_and(|it| it.format != MapFormat::Doom64))
        {
            let Some(map) = key(marker).filter(|map| !unreadable.contains(map)) else { continue };
            let has_any = |wanted: &[&[u8]]| {
                numbers.get(&map).is_some_and(|all| wanted.iter().any(|it| all.contains(it)))
            };
            if has_any(&first_starts) {
                continue;
            }
            // One with starts for other players was meant to have the first's.
            let is_meant_for_one = has_any(&[b"2", b"3", b"4"]) && index.engine().is_some();
            let finding = match has_any(&[b"11"]) && !is_meant_for_one {
                true => Finding::warning(
                    "the map has no start for player 1, so it can be played only in deathmatch",
                ),
                false => Finding::error("the map has no start for player 1"),
            };
            report.add(Some(marker), finding.with_help("add a thing of type 1"));
        }
        Ok(())
    }
}
