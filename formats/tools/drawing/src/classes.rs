//! The class that GZDoom 4.14 has for each editor number, in each game.

use std::{collections::HashMap, sync::LazyLock};

use lumpkit_core::Context;

use crate::plan::Thing;

type Table = HashMap<i64, &'static str>;

/// The numbers that all games share, and then each game's own, with Doom first.
static TABLES: LazyLock<Vec<(&str, Table)>> = LazyLock::new(|| {
    let entry = |word: &'static str| {
        let (number, class) = word.split_once('=')?;
        Some((number.parse().ok()?, class))
    };
    let sections = include_str!("classes.txt").split('[').filter_map(|it| it.split_once(']'));
    sections
        .map(|(game, words)| (game, words.split_whitespace().filter_map(entry).collect()))
        .collect()
});

/// Names each thing's class. Unless the game is given, it is the one that knows most of the things.
pub(crate) fn name_all(things: &mut [Thing], context: &Context<'_>) {
    let Some(((_, shared), games)) = TABLES.split_first() else { return };
    let chosen =
        context.game().and_then(|game| games.iter().find(|(name, _)| *name == game.kind()));
    let known =
        |(_, table): &&(_, Table)| things.iter().filter(|it| table.contains_key(&it.kind)).count();
    let Some((_, own)) = chosen.or_else(|| games.iter().rev().max_by_key(known)) else { return };
    for thing in things {
        thing.class = own.get(&thing.kind).or_else(|| shared.get(&thing.kind)).copied();
    }
}
