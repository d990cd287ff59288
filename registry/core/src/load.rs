//! What an engine takes from a list of archives.
//!
//! [`Loaded`] answers every "which lump wins?". The rules are those of GZDoom 4.14, and of the
//! classic engines where a [`Setup`] names one.

mod conventions;
mod files;
mod setup;
mod visible;

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
    iter,
    sync::{Arc, OnceLock},
};

pub use conventions::{DOOM_SPRITES, GroupRule, LumpGroup, usual_namespace};
pub use files::{Layer, LoadedFile, OpenEmbedded, Source};
pub use setup::{Family, Game, Setup};
pub use visible::{Standing, Visible};
pub(crate) use visible::{of_outline, of_paths};

use crate::{Archive, Lump, Name, Namespace, Place, Result, Role, ShortName, paths};

/// Archives as one engine has loaded them.
pub struct Loaded {
    family: Family,
    files: Vec<LoadedFile>,
    /// Every file's lumps in load order, each with its file's number.
    lumps: Vec<(u32, Visible)>,
    by_name: OnceLock<Chains<ShortName>>,
    by_path: OnceLock<Chains<Name>>,
}

/// One lump of a [`Loaded`].
#[derive(Clone, Copy)]
pub struct LoadedLump<'l> {
    loaded: &'l Loaded,
    position: usize,
}

impl Loaded {
    /// Loads archives in order. An archive's embedded ones follow it.
    pub fn new(sources: &[Source], setup: &Setup, open: OpenEmbedded<'_>) -> Result<Self> {
        let (files, mut lumps) = files::load(sources, setup, open)?;
        if setup.family == Family::Vanilla {
            // It takes sprites from the last S_START alone.
            let is_sprite = |lump: &Visible| lump.namespace == Namespace::Sprites;
            let last = lumps.iter().rfind(|(_, lump)| is_sprite(lump)).map(|(file, _)| *file);
            lumps.retain(|(file, lump)| !is_sprite(lump) || Some(*file) == last);
        }
        Ok(Self {
            family: setup.family,
            files,
            lumps,
            by_name: OnceLock::new(),
            by_path: OnceLock::new(),
        })
    }

    /// The archives, embedded ones too, in load order.
    pub fn files(&self) -> &[LoadedFile] {
        &self.files
    }

    /// Every lump, in load order.
    pub fn lumps(&self) -> impl DoubleEndedIterator<Item = LoadedLump<'_>> + Clone {
        (0..self.lumps.len()).map(|position| self.lump(position))
    }

    /// The lump at a [position](LoadedLump::position).
    pub fn lump(&self, position: usize) -> LoadedLump<'_> {
        LoadedLump { loaded: self, position }
    }

    /// The lump that an engine takes when it asks a namespace for a name.
    pub fn find(&self, namespace: Namespace, name: ShortName) -> Option<LoadedLump<'_>> {
        self.named(name).find(|lump| lump.visible().answers(namespace))
    }

    /// The lumps of every namespace that have a name, the last loaded first.
    pub fn named(&self, name: ShortName) -> impl Iterator<Item = LoadedLump<'_>> {
        let key = |lump: &Visible| lump.has_name().then_some(lump.name);
        let chains = self.by_name.get_or_init(|| Chains::new(&self.lumps, key));
        chains.of(&name).map(|position| self.lump(position))
    }

    /// The files that have a path, in any letter case. An engine takes the first.
    pub fn at_path(&self, path: &Name) -> impl Iterator<Item = LoadedLump<'_>> + use<'_> {
        let chains = self.by_path.get_or_init(|| Chains::new(&self.lumps, |it| it.path.clone()));
        let folded = paths::fold(path);
        let path = folded.as_bytes().strip_prefix(b"/").unwrap_or(folded.as_bytes());
        chains.of(&path.into()).map(|position| self.lump(position))
    }

    /// What an `#include` or a SNDINFO line gets: a path, or else a name that has no `/` or `.`.
    pub fn find_file(&self, namespace: Namespace, name: &Name) -> Option<LoadedLump<'_>> {
        let bytes = name.as_bytes();
        let is_short = bytes.len() <= 8 && !bytes.iter().any(|byte| b"./".contains(byte));
        let by_name = || is_short.then(|| self.find(namespace, ShortName::new(name))).flatten();
        self.at_path(name).next().or_else(by_name)
    }

    /// The markers and `maps/` files of a map, the last loaded first. An engine opens the first.
    /// Any other global lump of that name is among them, for it hides the map.
    pub fn maps_named(&self, name: &Name) -> Vec<LoadedLump<'_>> {
        let path = [b"maps/", name.as_bytes(), b".wad"].concat().into();
        let mut found: Vec<_> = self.at_path(&path).collect();
        if name.as_bytes().len() <= 8 {
            let named = self.named(ShortName::new(name));
            found.extend(named.filter(|lump| lump.visible().answers(Namespace::Global)));
        }
        found.sort_by_key(|lump| std::cmp::Reverse(lump.position));
        found
    }

    /// The lumps of a group that an engine reads, in that order.
    pub fn read_of(&self, group: &LumpGroup) -> Vec<LoadedLump<'_>> {
        let rule = match (group.rule, self.family) {
            (rule, Family::ZDoom) => rule,
            (GroupRule::LastOfEachFile, _) => GroupRule::LastOfAll,
            (GroupRule::FirstHidesRest, _) => GroupRule::InOrder,
            (rule, _) => rule,
        };
        let (mut read, mut files_with_earlier_name) = (Vec::new(), HashSet::new());
        for name in group.names {
            let named = self.named(ShortName::new(name));
            let mut named: Vec<_> =
                named.filter(|it| it.visible().answers(Namespace::Global)).collect();
            match rule {
                GroupRule::InOrder => {}
                GroupRule::FirstHidesRest => {
                    named.retain(|lump| !files_with_earlier_name.contains(&lump.file_number()));
                    files_with_earlier_name.extend(named.iter().map(|lump| lump.file_number()));
                }
                GroupRule::LastOfEachFile => named.dedup_by_key(|lump| lump.file_number()),
                GroupRule::LastOfAll => named.truncate(1),
            }
            read.extend(named);
        }
        read.sort_by_key(|lump| lump.position);
        read
    }

    /// One archive with [nothing out of sight](Setup::showing_all), and its embedded ones shut.
    pub fn of_archive(archive: &Archive) -> Result<Self> {
        let layer = Arc::new((archive.clone(), archive.outline()));
        Self::new(&[Source::new(layer, "")], &Setup::showing_all(), &mut |_, _| Ok(None))
    }
}

impl<'l> LoadedLump<'l> {
    /// Its place in load order.
    pub fn position(self) -> usize {
        self.position
    }

    /// What it was loaded with.
    pub fn loaded(self) -> &'l Loaded {
        self.loaded
    }

    /// How the engine sees it.
    pub fn visible(self) -> &'l Visible {
        &self.loaded.lumps[self.position].1
    }

    /// The place of its archive among [`Loaded::files`].
    pub fn file_number(self) -> usize {
        self.loaded.lumps[self.position].0 as usize
    }

    /// Its archive.
    pub fn file(self) -> &'l LoadedFile {
        &self.loaded.files[self.file_number()]
    }

    /// The lump as it is stored.
    pub fn lump(self) -> &'l Lump {
        &self.file().layer.0.lumps[self.visible().index]
    }

    /// Its place in its archive's outline.
    pub fn place(self) -> &'l Place {
        &self.file().layer.1.places[self.visible().index]
    }

    /// Whether it is a map's marker, or a file in `maps/`.
    #[doc(hidden)]
    pub fn is_map(self) -> bool {
        self.place().role == Role::MapMarker || self.visible().namespace == Namespace::Maps
    }
}

/// The lumps that share a key, each linked to the one loaded before it.
struct Chains<K> {
    last: HashMap<K, u32>,
    previous: Vec<Option<u32>>,
}

impl<K: Hash + Eq> Chains<K> {
    fn new(lumps: &[(u32, Visible)], key: impl Fn(&Visible) -> Option<K>) -> Self {
        let mut last = HashMap::with_capacity(lumps.len());
        let link =
            |(position, (_, lump)): (u32, &(u32, Visible))| last.insert(key(lump)?, position);
        let previous = (0..).zip(lumps).map(link).collect();
        Self { last, previous }
    }

    fn of(&self, key: &K) -> impl Iterator<Item = usize> + use<'_, K> {
        iter::successors(self.last.get(key).copied(), |&at| self.previous[at as usize])
            .map(|position| position as usize)
    }
}
