mod definitions;

use std::collections::BTreeSet;

use lumpkit_core::{Namespace, Result, text::counted};
use serde::{Deserialize, Serialize};

use crate::{
    index::Index,
    loading::{
        compare::in_words,
        effect::{Content, Part, are_same},
        key::Key,
        stack::Stack,
        stock,
        survey::sprite_slots,
        view::View,
    },
    operation::{Call, Input, InputKind, Operation, OperationInfo, Remark},
};

pub(super) struct Conflicts;

#[derive(Deserialize)]
pub(super) struct Options {}

#[derive(Serialize)]
pub(super) struct Conflict {
    /// What the engine asks for, in words.
    subject: String,
    /// The archive and the lump that lose it.
    archive: String,
    name: String,
    /// Those that the engine takes instead, if it takes any.
    winner_archive: Option<String>,
    winner_name: Option<String>,
}

impl Operation for Conflicts {
    type Options = Options;
    type Output = Vec<Conflict>;

    fn info(&self) -> OperationInfo {
        OperationInfo::new(
            "conflicts",
            "List what archives take from each other when they are loaded together",
            "lumpkit conflicts weapons.pk3 monsters.pk3 maps.wad",
        )
        .with_input(Input::new(
            InputKind::Several,
            "ARCHIVE",
            "Archives and folders, in load order",
        ))
        .using_load_order()
    }

    /// Each archive is loaded alone, to see what of that is left when all are loaded.
    fn run(&self, call: &mut Call<'_>, _: Options) -> Result<Vec<Conflict>> {
        let stack = Stack::new(call.dispatcher(), call.inputs());
        let setup = stack.setup()?;
        let together = View::new(&stack, &setup)?;
        let mut conflicts = Vec::new();
        for input in stack.inputs() {
            let own_stack = Stack::of(input);
            let alone = View::new(&own_stack, &setup)?;
            let mut lost = BTreeSet::new();
            for key in alone.keys(true)?.into_iter().collect::<BTreeSet<_>>() {
                let (own, all) = (alone.effect(&key)?, together.effect(&key)?);
                let Some(loser) = first_lost(&alone, &key, &own, &all)? else { continue };
                // One line a lump is enough, where it loses its name, its path and its use.
                if is_spoken_for(&key, &stack)? || !lost.insert(subject_of(&key, loser)) {
                    continue;
                }
                let (before, after) =
                    (in_words(&alone, &key, &own, true), in_words(&together, &key, &all, true));
                let after = if after.is_empty() { "nothing".into() } else { after };
                call.show(Remark::Line(format!("{key}: {after}, instead of {before}")));
                let loser = alone.entry(alone.loaded.lump(loser.lump));
                let winner = all.iter().map(|part| part.lump).max();
                let winner = winner.map(|position| together.entry(together.loaded.lump(position)));
                conflicts.push(Conflict {
                    subject: key.to_string(),
                    archive: loser.document().label().into(),
                    name: loser.to_string(),
                    winner_archive: winner.map(|it| it.document().label().into()),
                    winner_name: winner.map(|it| it.to_string()),
                });
            }
        }
        for (line, conflict) in definitions::conflicts(&Index::new(&stack)?) {
            call.show(Remark::Line(line));
            conflicts.push(conflict);
        }
        call.show(Remark::Status(counted(conflicts.len(), "conflict")));
        if !conflicts.is_empty() {
            call.mark_findings();
        }
        Ok(conflicts)
    }
}

/// The first of an archive's own parts that the engine no longer gets.
fn first_lost<'p>(
    alone: &View<'_>,
    key: &Key,
    own: &'p [Part],
    all: &[Part],
) -> Result<Option<&'p Part>> {
    let is_own = |part: &&Part| alone.input_of(alone.loaded.lump(part.lump)).is_some();
    let own_parts: Vec<_> = own.iter().filter(is_own).collect();
    if let Key::Frame(..) = key {
        return first_lost_rotation(&own_parts, all);
    }
    if !matches!(key, Key::Named(Namespace::Global, _) | Key::Group(_) | Key::Path(_) | Key::Skins)
    {
        return Ok(own_parts.first().copied().filter(|_| !are_same(own, all).unwrap_or(false)));
    }
    // These may be read one after another, and then each must only still be among them.
    let mut rest = all.iter();
    for part in own_parts {
        let mut found = rest.by_ref().map(|other| other.content.is_same(&part.content));
        if found.find(|same| !matches!(same, Ok(false))).transpose()?.is_none() {
            return Ok(Some(part));
        }
    }
    Ok(None)
}

/// A frame's parts are rotations, each followed by its picture.
fn first_lost_rotation<'p>(own: &[&'p Part], all: &[Part]) -> Result<Option<&'p Part>> {
    for ours in own.windows(2).filter(|pair| matches!(pair[0].content, Content::Sides(..))) {
        let mut is_kept = false;
        for theirs in all.windows(2) {
            is_kept |= ours[0].content.is_same(&theirs[0].content)?
                && ours[1].content.is_same(&theirs[1].content)?;
        }
        if !is_kept {
            return Ok(Some(ours[0]));
        }
    }
    Ok(None)
}

/// A sprite's picture is reported by its frame.
fn is_spoken_for(key: &Key, stack: &Stack) -> Result<bool> {
    match key {
        Key::Named(Namespace::Sprites, name) if !sprite_slots(*name).is_empty() => {
            Ok(!stack.mentions(name)?)
        }
        Key::Path(path) if stock::font_of(path).is_some() => Ok(true),
        Key::Path(path) if Namespace::of_path(path) != Namespace::Other => {
            Ok(!stack.mentions(path)?)
        }
        _ => Ok(false),
    }
}

/// A lump, or one of its definitions or frames.
fn subject_of(key: &Key, part: &Part) -> (usize, Option<Key>) {
    (part.lump, (!matches!(part.content, Content::Bytes(_))).then(|| key.clone()))
}

/// A line for each class, sound's name or other definition that one archive takes from another.
pub(crate) fn definition_conflicts(index: &Index<'_>) -> impl Iterator<Item = String> {
    definitions::conflicts(index).into_iter().map(|(line, _)| line)
}
