//! Finds which old lump or map each new one is.

use std::{
    collections::{HashMap, VecDeque},
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
};

use lumpkit_core::{Name, Namespace, Result};

use crate::Entry;

/// A lump, or a map with all its lumps.
pub(super) struct Unit<'d> {
    pub(super) entry: Entry<'d>,
    pub(super) lumps: Range<usize>,
}

impl<'d> Unit<'d> {
    /// A map's lumps after its marker.
    pub(super) fn parts(&self) -> Vec<Unit<'d>> {
        let part =
            |index| Unit { entry: self.entry.document().entry(index), lumps: index..index + 1 };
        self.lumps.clone().skip(1).map(part).collect()
    }

    /// Its name, or its path as engines see it.
    pub(super) fn spelling(&self) -> Name {
        self.entry.path().unwrap_or_else(|| self.entry.name().clone())
    }

    fn name(&self) -> (Namespace, Vec<u8>) {
        let namespace =
            if self.lumps.len() > 1 { Namespace::Maps } else { self.entry.place().namespace };
        (namespace, self.spelling().as_bytes().to_ascii_uppercase())
    }

    /// A hash of the content, or `None` if there is none. A GL marker holds its map's name, and
    /// so is left out.
    fn content(&self) -> Result<Option<u64>> {
        let (mut hasher, mut is_empty) = (DefaultHasher::new(), true);
        for entry in self.lumps.clone().map(|index| self.entry.document().entry(index)) {
            let bytes = entry.read().map_err(|error| entry.locate(error))?;
            if !(bytes.is_empty() || self.lumps.len() > 1 && bytes.starts_with(b"LEVEL=")) {
                bytes.hash(&mut hasher);
                is_empty = false;
            }
        }
        Ok((!is_empty).then(|| hasher.finish()))
    }
}

pub(super) struct Pairing {
    /// For each new unit, the old one that it is.
    pub(super) partners: Vec<Option<usize>>,
    /// For each new unit, whether it is out of its old order.
    pub(super) is_moved: Vec<bool>,
    pub(super) removed: Vec<usize>,
}

pub(super) fn pair<'d>(old: &[Unit<'d>], new: &[Unit<'d>]) -> Result<Pairing> {
    let mut uses: HashMap<_, usize> = HashMap::new();
    old.iter().chain(new).for_each(|unit| *uses.entry(unit.name()).or_default() += 1);
    let mut matcher =
        Matcher { old, new, partners: vec![None; new.len()], is_taken: vec![false; old.len()] };
    // Among lumps of one name, those that did not change find each other first.
    matcher.pair_by(|unit| {
        (uses[&unit.name()] > 2).then(|| Ok((unit.name(), unit.content()?))).transpose()
    })?;
    matcher.pair_by(|unit| Ok(Some(unit.name())))?;
    matcher.pair_by(Unit::content)?;

    let Matcher { partners, is_taken, .. } = matcher;
    let removed = (0..old.len()).filter(|&at| !is_taken[at]).collect();
    Ok(Pairing { is_moved: out_of_order(&partners), partners, removed })
}

struct Matcher<'a, 'd> {
    old: &'a [Unit<'d>],
    new: &'a [Unit<'d>],
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'d> Matcher<'_, 'd> {
    /// Pairs the units that are still free and have equal keys, in order.
    fn pair_by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&Unit<'d>) -> Result<Option<K>>,
    ) -> Result<()> {
        let mut waiting: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (at, unit) in self.old.iter().enumerate().filter(|(at, _)| !self.is_taken[*at]) {
            key(unit)?.into_iter().for_each(|key| waiting.entry(key).or_default().push_back(at));
        }
        if waiting.is_empty() {
            return Ok(());
        }
        for (unit, partner) in
            self.new.iter().zip(&mut self.partners).filter(|(_, partner)| partner.is_none())
        {
            *partner = key(unit)?.and_then(|key| waiting.get_mut(&key)?.pop_front());
            partner.iter().for_each(|&at| self.is_taken[at] = true);
        }
        Ok(())
    }
}

/// Marks the fewest units whose moving explains the new order: all but a longest rising run.
fn out_of_order(partners: &[Option<usize>]) -> Vec<bool> {
    // The last unit of the best run of each length, and the unit before each in its run.
    let (mut ends, mut previous): (Vec<usize>, _) = (Vec::new(), vec![None; partners.len()]);
    for (at, partner) in partners.iter().enumerate().filter(|(_, partner)| partner.is_some()) {
        let len = ends.partition_point(|&end| partners[end] < *partner);
        previous[at] = len.checked_sub(1).map(|before| ends[before]);
        ends.splice(len..ends.len().min(len + 1), [at]);
    }
    let mut is_moved: Vec<_> = partners.iter().map(Option::is_some).collect();
    std::iter::successors(ends.last().copied(), |&at| previous[at])
        .for_each(|at| is_moved[at] = false);
    is_moved
}
