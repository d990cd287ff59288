//! Finds the lumps that may have a name, without looking at the others.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::{
        OnceLock,
        atomic::{AtomicU32, Ordering},
    },
};

use lumpkit_core::{Name, Namespace, Place, Role, ShortName, paths};

use crate::{Document, Entry, loading::sprite_slots};

/// Something that lumps can have in common. It is a hash, so it may find more than those.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Key(u64);

impl Key {
    fn new(kind: &str, value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (kind, value).hash(&mut hasher);
        Self(hasher.finish())
    }

    /// One of the ways that a selector can spell a lump.
    pub(crate) fn spelt(name: &[u8]) -> Self {
        Self::new("spelt", paths::fold(&String::from_utf8_lossy(name).as_ref().into()))
    }

    /// The name that an engine asks for.
    pub(crate) fn asked(name: ShortName) -> Self {
        Self::new("asked", name)
    }

    /// A file that may be an archive which engines load after its own.
    pub(crate) fn embedded() -> Self {
        Self::new("embedded", ())
    }

    /// Those of what a selector's name matches, unless it has wildcards.
    pub(crate) fn of_name(selector: &str) -> Option<Vec<Self>> {
        if selector.contains(['*', '?']) || selector.ends_with('/') {
            return None;
        }
        let within =
            selector.split_once('/').filter(|(first, _)| first.parse::<Namespace>().is_ok());
        let spellings = [selector].into_iter().chain(within.map(|(_, rest)| rest));
        Some(spellings.map(|name| Self::spelt(name.as_bytes())).collect())
    }

    /// Those that a lump shares with any that it could take the place of.
    pub(crate) fn of_rivals(place: Place) -> Vec<Self> {
        let slots = (place.namespace == Namespace::Sprites).then(|| sprite_slots(place.name));
        let frames =
            slots.into_iter().flatten().map(|it| Self::new("frame", (it.sprite, it.frame)));
        let is_named = place.role == Role::MapMarker || place.map.is_none();
        frames.chain(is_named.then(|| Self::asked(place.name))).collect()
    }

    fn of_spellings(entry: Entry<'_>) -> Vec<Self> {
        let mut keys = vec![Self::spelt(entry.name().as_bytes())];
        if let Some(path) = entry.path() {
            let (file_name, lump_name): (_, Name) =
                (paths::split_file_name(path.as_bytes()).1, path.to_lump_name());
            keys.extend(
                [path.as_bytes(), file_name, path.stem(), lump_name.as_bytes()].map(Self::spelt),
            );
        }
        keys
    }

    pub(crate) fn all_of(entry: Entry<'_>) -> Vec<Self> {
        let is_wad = entry.name().extension().is_some_and(|it| it.eq_ignore_ascii_case(b"wad"));
        let is_embedded = is_wad && entry.place().namespace != Namespace::Maps;
        let mut keys = Self::of_spellings(entry);
        keys.extend(
            Self::of_rivals(entry.place()).into_iter().chain(is_embedded.then(Self::embedded)),
        );
        keys
    }
}

/// The numbers of lumps, by their keys.
#[derive(Default)]
pub(crate) struct Names(HashMap<Key, Vec<usize>>);

impl Names {
    pub(crate) fn add(&mut self, number: usize, keys: Vec<Key>) {
        for key in keys {
            let numbers = self.0.entry(key).or_default();
            if numbers.last() != Some(&number) {
                numbers.push(number);
            }
        }
    }

    /// Those with a key, after forgetting those that are gone.
    pub(crate) fn living(&mut self, key: Key, is_alive: impl Fn(usize) -> bool) -> &[usize] {
        let Some(numbers) = self.0.get_mut(&key) else { return &[] };
        numbers.retain(|&number| is_alive(number));
        numbers
    }
}

/// A document's [`Names`], made once it is searched often enough to repay that.
#[derive(Default)]
pub(crate) struct SharedNames {
    searches: AtomicU32,
    names: OnceLock<Names>,
}

impl SharedNames {
    /// The indices of the lumps with any of the keys, in order, if the names are indexed.
    pub(crate) fn find(&self, document: &Document, keys: &[Key]) -> Option<Vec<usize>> {
        const OFTEN: u32 = 16;
        if self.names.get().is_none() && self.searches.fetch_add(1, Ordering::Relaxed) < OFTEN {
            return None;
        }
        let names = self.names.get_or_init(|| {
            let mut names = Names::default();
            document.entries().for_each(|entry| names.add(entry.index(), Key::of_spellings(entry)));
            names
        });
        let mut found: Vec<_> =
            keys.iter().filter_map(|key| names.0.get(key)).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        Some(found)
    }
}
