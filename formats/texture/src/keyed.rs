//! Compares and combines lists whose records are known by a name, not by their position.

use std::{collections::HashMap, fmt::Display, hash::Hash};

use indexmap::IndexMap;

pub(crate) trait Keyed: Sized {
    type Key: Hash + Eq + Copy;

    fn key(&self) -> Self::Key;

    fn label(&self) -> String;

    /// The differences that an engine would see.
    fn changes(&self, new: &Self) -> Vec<String>;
}

pub(crate) fn change<T: Display + PartialEq>(field: &str, old: T, new: T) -> Option<String> {
    (old != new).then(|| format!("{field} {old} -> {new}"))
}

/// Numbers the repeats of each key, so that the second pairs with the other list's second.
fn by_key<T: Keyed>(records: &[T]) -> IndexMap<(T::Key, usize), &T> {
    let mut seen = HashMap::new();
    let mut repeat = |key| *seen.entry(key).and_modify(|count| *count += 1).or_insert(0);
    records.iter().map(|record| ((record.key(), repeat(record.key())), record)).collect()
}

pub(crate) fn compare<T: Keyed>(old: &[T], new: &[T]) -> Vec<String> {
    let (old, new) = (by_key(old), by_key(new));
    let mut lines = Vec::new();
    for (key, record) in &old {
        let changes = new.get(key).map_or_else(|| vec!["removed".into()], |it| record.changes(it));
        lines.extend(changes.iter().map(|change| format!("{}: {change}", record.label())));
    }
    let added = new.iter().filter(|(key, _)| !old.contains_key(*key));
    lines.extend(added.map(|(_, record)| format!("{}: added", record.label())));
    if !old.keys().filter_map(|key| new.get_index_of(key)).is_sorted() {
        lines.push("the order changed".into());
    }
    lines
}

/// Later records replace their namesakes in place. New ones that stand between two of those stay
/// between them, which keeps animation ranges whole, and the rest follow. The labels are those of
/// the records that this changes.
pub(crate) fn combine<T: Keyed + Clone>(earlier: &[T], later: &[T]) -> (Vec<T>, Vec<String>) {
    let (mut known, mut overridden) = (by_key(earlier), Vec::new());
    let (mut before, mut new) = (vec![Vec::new(); known.len()], Vec::new());
    let mut previous = None;
    for (key, record) in by_key(later) {
        let Some((index, _, old)) = known.get_full_mut(&key) else {
            new.push(record);
            continue;
        };
        if !std::mem::replace(old, record).changes(record).is_empty() {
            overridden.push(record.label());
        }
        if previous.replace(index).is_some_and(|previous| previous < index) {
            before[index].append(&mut new);
        }
    }
    let in_order = before.into_iter().zip(known.into_values());
    let in_order = in_order.flat_map(|(before, record)| before.into_iter().chain([record]));
    (in_order.chain(new).cloned().collect(), overridden)
}
