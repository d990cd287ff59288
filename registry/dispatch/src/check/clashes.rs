//! Lumps of one archive that have one name, where something asks by that name.

use std::collections::BTreeMap;

use lumpkit_core::{
    Finding, Namespace, Result, Role,
    load::{LoadedLump, Standing},
    text::counted,
};

use super::{Check, Report};
use crate::index::Index;

pub(super) struct Clashes;

impl Check for Clashes {
    fn codes(&self) -> &'static [&'static str] {
        &["name-clash"]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for lump in index.own_lumps().filter(|&lump| competes_by_name(lump)) {
            let visible = lump.visible();
            by_name
                .entry((lump.file_number(), &visible.filter, visible.namespace, visible.name))
                .or_default()
                .push(lump);
        }
        for lumps in by_name.values().filter(|lumps| lumps.len() > 1) {
            let Some((&winner, losers)) = lumps.split_last() else { continue };
            let hidden: Vec<_> = losers.iter().filter(|&&it| is_lost(index, it, winner)).collect();
            let is_asked_for =
                || winner.place().role == Role::MapMarker || index.is_asked_for(winner);
            let Some(&&first) = hidden.first().filter(|_| is_asked_for()) else { continue };
            let winner = index.entry(winner);
            let others = if hidden.len() > 1 {
                format!(", and hides {}", counted(hidden.len() - 1, "other"))
            } else {
                String::new()
            };
            let finding =
                Finding::warning(format_args!("{winner} has the same lump name, and hides it"));
            report.add(
                Some(index.entry(first)),
                finding.with_help(format_args!("that is @{}{others}", winner.index())),
            );
        }
        Ok(())
    }
}

fn competes_by_name(lump: LoadedLump<'_>) -> bool {
    let visible = lump.visible();
    matches!(visible.standing, Standing::Ordinary | Standing::AlsoFlat)
        && !matches!(visible.namespace, Namespace::Other | Namespace::Maps)
}

fn is_lost(index: &Index<'_>, loser: LoadedLump<'_>, winner: LoadedLump<'_>) -> bool {
    let (visible, entry) = (loser.visible(), index.entry(loser));
    // The container reports a path that is repeated exactly.
    let is_repeated_path = visible.path.is_some() && visible.path == winner.visible().path;
    let is_each_read = || {
        entry.is_cumulative()
            || (visible.namespace == Namespace::Global && index.view.stack.walks(visible.name))
    };
    if is_repeated_path || is_each_read() {
        return false;
    }
    entry.map().is_some() || !entry.data().same_bytes(&winner.lump().data).unwrap_or(false)
}
