//! An archive's lumps in a form that excerpts are taken from and put back into.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    mem,
    ops::Range,
};

use lumpkit_core::{Lookups, Lump, Name, Namespace, Role, paths};

use super::{Wanted, order::Order};
use crate::{
    Document, Entry,
    select::{Key, Names},
};

/// A placeholder's name. It is no marker in a WAD, and a folder that engines pass over in a PK3.
const GAP: &str = "\u{1}/";
/// The property that tells a placeholder from a lump of that name.
const IS_GAP: &str = "placeholder";

pub(super) struct Draft {
    /// By number. A lump that is renamed gets a new one.
    slots: Vec<Slot>,
    order: Order,
    names: Names,
    /// The lumps that others have their places from: markers, and what shows a top folder.
    landmarks: BTreeSet<usize>,
    /// The files that engines load. The first and the last decide if they share a folder.
    paths: BTreeSet<(Name, usize)>,
    top_folder: Name,
    is_edited: bool,
    may_have_new_top: bool,
}

#[derive(Default)]
struct Slot {
    lump: Lump,
    standing: Standing,
}

/// A lump's namespace and role, and whether it is in a map.
type Standing = (Namespace, Role, bool);

fn standing(entry: Entry<'_>) -> Standing {
    (entry.place().namespace, entry.place().role, entry.place().map.is_some())
}

fn is_gap(entry: &Entry<'_>) -> bool {
    entry.lump().properties.get(IS_GAP).is_some()
}

/// Which lumps an excerpt was made of.
pub(super) struct Taken {
    /// The index at which each run begins and its lumps' numbers, with a gap before and after it.
    runs: Vec<(usize, Vec<usize>)>,
    gaps: Vec<Standing>,
    indices: Vec<usize>,
    numbers: HashSet<usize>,
    folded_names: HashSet<Name>,
}

impl Taken {
    /// For each lump of the excerpt, its index in the whole, or the first that it stands for.
    pub(super) fn indices(&self) -> &[usize] {
        &self.indices
    }

    pub(super) fn had(&self, folded_name: &Name) -> bool {
        self.folded_names.contains(folded_name)
    }
}

impl Draft {
    pub(super) fn of(document: &Document) -> Self {
        let mut draft = Self {
            slots: Vec::new(),
            order: Order::new(document.archive().lumps.len()),
            names: Names::default(),
            landmarks: BTreeSet::new(),
            paths: BTreeSet::new(),
            top_folder: document.outline().top_folder.clone(),
            is_edited: false,
            may_have_new_top: false,
        };
        document.entries().for_each(|entry| draft.add_slot(entry));
        if !draft.top_folder.as_bytes().is_empty() {
            let shows_it = |&number: &usize| {
                let few =
                    draft.outer_paths().chain([number]).map(|it| draft.slots[it].lump.clone());
                paths::outline(&few.collect::<Vec<_>>()).top_folder == draft.top_folder
            };
            let sign = (0..draft.slots.len()).find(shows_it);
            draft.landmarks.extend(sign);
        }
        draft
    }

    fn add_slot(&mut self, entry: Entry<'_>) {
        let (number, folded) = (self.slots.len(), paths::fold(entry.name()));
        self.names.add(number, Key::all_of(entry));
        if entry.has_path() && paths::is_loaded(&folded) {
            self.paths.insert((folded, number));
        } else if !entry.has_path() && entry.place().role == Role::Marker {
            self.landmarks.insert(number);
        }
        self.slots.push(Slot { lump: entry.lump().clone(), standing: standing(entry) });
    }

    fn remove_slot(&mut self, number: usize) {
        let Slot { lump, .. } = mem::take(&mut self.slots[number]);
        self.order.remove(number);
        self.landmarks.remove(&number);
        self.paths.remove(&(paths::fold(&lump.name), number));
    }

    fn outer_paths(&self) -> impl Iterator<Item = usize> + use<> {
        [self.paths.first(), self.paths.last()].map(|it| Some(it?.1)).into_iter().flatten()
    }

    /// The folders that all the files are in.
    fn common_folder(&self) -> Vec<u8> {
        let (Some((first, _)), Some((last, _))) = (self.paths.first(), self.paths.last()) else {
            return Vec::new();
        };
        let same =
            first.as_bytes().iter().zip(last.as_bytes()).take_while(|(one, other)| one == other);
        paths::split_file_name(&first.as_bytes()[..same.count()]).0.into()
    }

    pub(super) fn is_edited(&self) -> bool {
        self.is_edited
    }

    pub(super) fn take_lumps_if_edited(&mut self) -> Option<Vec<Lump>> {
        let is_edited = mem::take(&mut self.is_edited);
        is_edited.then(|| {
            self.order.starting_at(0).map(|number| self.slots[number].lump.clone()).collect()
        })
    }

    fn with_key(&mut self, key: Key) -> &[usize] {
        self.names.living(key, |number| self.order.contains(number))
    }

    pub(super) fn has_all(&mut self, taken: &Taken, key: Key) -> bool {
        self.with_key(key).iter().all(|number| taken.numbers.contains(number))
    }

    /// The map that the lump at an index is in, or else that lump alone.
    fn unit_at(&self, index: usize) -> Range<usize> {
        let is_part =
            |number: usize| matches!(self.slots[number].standing, (_, Role::Content, true));
        let is_start = |&index: &usize| !self.order.starting_at(index).next().is_some_and(is_part);
        let start = (0..=index).rfind(is_start).unwrap_or(0);
        start..index + 1 + self.order.starting_at(index + 1).take_while(|&it| is_part(it)).count()
    }

    /// The ranges of indices that an excerpt needs, in order and apart.
    fn ranges_for(&mut self, wanted: &Wanted) -> Option<Vec<Range<usize>>> {
        let len = self.order.len();
        let numbers: Vec<_> =
            wanted.keys.iter().flat_map(|&key| self.with_key(key).to_vec()).collect();
        let index_of = |number| self.order.index_of(number);
        let mut ends = BTreeMap::new();
        let mut add = |range: Range<usize>| {
            let end = ends.entry(range.start).or_default();
            *end = range.end.max(*end);
        };
        // A change to a lump can join it to its neighbours in a map, and so can one after the last.
        for index in numbers.into_iter().filter_map(index_of).chain(wanted.indices.iter().copied())
        {
            let own = (index < len).then(|| self.unit_at(index))?;
            add(self.unit_at(own.start.saturating_sub(1)).start
                ..self.unit_at(own.end.min(len - 1)).end);
        }
        len.checked_sub(1).into_iter().for_each(|last| add(self.unit_at(last)));
        let landmarks = self.landmarks.iter().copied().chain(self.outer_paths());
        landmarks.filter_map(index_of).for_each(|index| add(index..index + 1));

        let mut ranges: Vec<Range<usize>> = Vec::new();
        for (start, end) in ends {
            match ranges.last_mut().filter(|last| start <= last.end) {
                Some(last) => last.end = last.end.max(end),
                None => ranges.push(start..end),
            }
        }
        Some(ranges)
    }

    /// `None` means that the lumps would not stand in it as they do in the whole.
    pub(super) fn excerpt(
        &mut self,
        wanted: &Wanted,
        whole: &Document,
        lookups: &Lookups,
    ) -> Option<(Taken, Document)> {
        let mut gap = Lump::empty(GAP);
        gap.properties.set(IS_GAP, true);
        let (mut runs, mut lumps, mut indices, mut end) = (Vec::new(), Vec::new(), Vec::new(), 0);
        for range in self.ranges_for(wanted)? {
            if range.start > 0 {
                // What goes in before the first gap needs a run too.
                runs.extend(runs.is_empty().then(|| (0, Vec::new())));
                lumps.push(gap.clone());
                indices.push(end);
            }
            let numbers: Vec<_> = self.order.starting_at(range.start).take(range.len()).collect();
            lumps.extend(numbers.iter().map(|&number| self.slots[number].lump.clone()));
            indices.extend(range.clone());
            runs.push((range.start, numbers));
            end = range.end;
        }
        runs.extend(runs.is_empty().then(|| (0, Vec::new())));

        let document = whole.standing_in(lumps, lookups);
        let numbers = || runs.iter().flat_map(|(_, numbers)| numbers).copied();
        let (gaps, others): (Vec<_>, Vec<_>) = document.entries().partition(is_gap);
        let gaps: Vec<_> = gaps.into_iter().map(standing).collect();
        let is_faithful =
            others.iter().map(|&it| standing(it)).eq(numbers().map(|it| self.slots[it].standing))
                && gaps.iter().all(|(.., is_in_map)| !is_in_map)
                && document.outline().top_folder == self.top_folder;
        let folded_names = others.iter().map(|entry| paths::fold(entry.name())).collect();
        let taken = Taken { numbers: numbers().collect(), runs, gaps, indices, folded_names };
        is_faithful.then_some((taken, document))
    }

    /// Takes in an excerpt's changes, unless they reach beyond it. Says whether it has.
    pub(super) fn take_back(&mut self, taken: &Taken, edited: &Document) -> bool {
        let entries: Vec<_> = edited.entries().collect();
        let gaps = entries.iter().copied().filter(is_gap).map(standing);
        if !gaps.eq(taken.gaps.iter().copied()) || edited.outline().top_folder != self.top_folder {
            return false;
        }
        if edited.is_changed() {
            let folder = self.common_folder();
            // From the end, so that the indices of the rest still hold.
            for ((start, old), new) in taken.runs.iter().rev().zip(entries.rsplit(is_gap)) {
                self.replace_run(*start, old, new);
            }
            self.is_edited = true;
            self.may_have_new_top = self.common_folder() != folder;
        }
        true
    }

    /// Whether the last edit has changed which folder all the files are in, which a draft cannot
    /// judge.
    pub(super) fn is_outdated(&self) -> bool {
        self.may_have_new_top
    }

    fn replace_run(&mut self, start: usize, old: &[usize], new: &[Entry<'_>]) {
        let is_kept = |&(&number, entry): &(&usize, &Entry<'_>)| {
            let slot = &self.slots[number];
            slot.lump.name == *entry.name() && slot.standing == standing(*entry)
        };
        let head = old.iter().zip(new).take_while(is_kept).count();
        let tail =
            old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_kept).count();
        let (old_end, new_end) = (old.len() - tail, new.len() - tail);
        let kept = old[..head].iter().zip(new).chain(old[old_end..].iter().zip(&new[new_end..]));
        kept.for_each(|(&number, entry)| self.slots[number].lump = entry.lump().clone());
        old[head..old_end].iter().for_each(|&number| self.remove_slot(number));
        for (index, &entry) in (start + head..).zip(&new[head..new_end]) {
            self.order.insert(index);
            self.add_slot(entry);
        }
    }
}
