use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use super::Lookups;
use crate::{
    Archive, Data, Finding, Limit, Limits, Lump, Outline, Properties, Registry, Result, ShortName,
    load::{Layer, Loaded, LoadedFile, LoadedLump, Setup, Source},
};

/// What the lumps of one archive can see: each other, the archives beneath, and the settings.
///
/// It is shared between threads. Each lump gets its own [`Context`](crate::Context) from it.
#[derive(Default)]
pub struct Scope {
    /// In load order, so the last is the archive being worked on.
    pub(super) layers: Vec<Stratum>,
    /// For opening embedded archives, which otherwise stay shut.
    registry: Option<Arc<Registry>>,
    pub(super) limits: Limits,
    options: BTreeMap<String, String>,
    pub(super) file: Option<PathBuf>,
    lookups: Option<Lookups>,
    shared: Mutex<Shared>,
}

/// One archive of a scope.
#[derive(Clone)]
pub(super) struct Stratum {
    pub(super) layer: Layer,
    /// What an engine takes from it, worked out when first asked for.
    loaded: Arc<OnceLock<Option<Loaded>>>,
    /// The index of the embedded archive that the next stratum is, which must not count twice.
    entered: Option<usize>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub(super) amendments: BTreeMap<ShortName, Data>,
    pub(super) memory: Properties,
    pub(super) notes: Vec<Finding>,
    pub(super) cache: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl Scope {
    /// A scope with no archive.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// A new scope with the same archives and settings, and nothing noted or remembered.
    pub fn fork(&self) -> Self {
        let (layers, options) = (self.layers.clone(), self.options.clone());
        let (registry, file) = (self.registry.clone(), self.file.clone());
        let lookups = self.lookups.clone();
        Self { layers, registry, options, file, lookups, ..Self::new(self.limits) }
    }

    /// Has it and its forks record what is looked up.
    #[doc(hidden)]
    pub fn with_lookups(self, lookups: Lookups) -> Self {
        Self { lookups: Some(lookups), ..self }
    }

    pub(super) fn record(&self, name: Option<ShortName>) {
        self.lookups.iter().for_each(|lookups| lookups.record(name));
    }

    /// Loads an archive on top, where its lumps hide earlier ones of the same name.
    #[must_use]
    pub fn with_archive(self, archive: Archive) -> Self {
        let outline = archive.outline();
        self.with_layer(Arc::new((archive, outline)))
    }

    /// [`with_archive`](Self::with_archive) for one that is shared and already outlined.
    #[must_use]
    pub fn with_layer(mut self, layer: Arc<(Archive, Outline)>) -> Self {
        self.layers.push(Stratum { layer, loaded: Arc::default(), entered: None });
        self
    }

    /// Says that the next layer is the archive in this lump of the top one.
    #[must_use]
    pub fn entering(mut self, index: usize) -> Self {
        self.layers.last_mut().into_iter().for_each(|top| top.entered = Some(index));
        self
    }

    /// Lets lookups reach into embedded archives of the kinds that a registry knows.
    #[must_use]
    pub fn with_registry(self, registry: Arc<Registry>) -> Self {
        Self { registry: Some(registry), ..self }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Sets a choice that codecs may ask for, such as `engine` or `game`.
    #[must_use]
    pub fn with_option(mut self, key: &str, value: &str) -> Self {
        self.options.insert(key.into(), value.into());
        self.layers.iter_mut().for_each(|stratum| stratum.loaded = Arc::default());
        self
    }

    /// A choice that was [set](Self::with_option).
    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.get(key).map(String::as_str)
    }

    /// Names the loose file being worked on.
    #[must_use]
    pub fn with_file(mut self, path: &Path) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Restores what codecs [remembered](crate::Context::remember) when a folder was extracted.
    #[must_use]
    pub fn with_memory(self, memory: Properties) -> Self {
        self.shared().memory = memory;
        self
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The top archive and its outline.
    pub fn top(&self) -> Option<(&Archive, &Outline)> {
        self.record(None);
        self.layers.last().map(|top| (&top.layer.0, &top.layer.1))
    }

    /// The global lumps that codecs [amended](crate::Context::amend).
    pub fn amendments(&self) -> Vec<Lump> {
        self.shared().amendments.iter().map(|(name, data)| Lump::new(*name, data.clone())).collect()
    }

    /// What codecs [remembered](crate::Context::remember).
    pub fn memory(&self) -> Properties {
        self.shared().memory.clone()
    }

    /// What codecs [noted once](crate::Context::note_once).
    pub fn notes(&self) -> Vec<Finding> {
        self.shared().notes.clone()
    }

    /// What an engine takes from each archive, and a test for the lumps that count.
    pub(super) fn loaded(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Loaded, impl Fn(&LoadedLump<'_>) -> bool + use<>)> {
        self.layers.iter().filter_map(|stratum| {
            let loaded = stratum.loaded.get_or_init(|| self.load(&stratum.layer)).as_ref()?;
            let entered = stratum.entered;
            let counts = move |lump: &LoadedLump<'_>| {
                entered.is_none() || lump.file().route.first().copied() != entered
            };
            Some((loaded, counts))
        })
    }

    fn load(&self, layer: &Layer) -> Option<Loaded> {
        let setup = Setup {
            game: self.option("game").and_then(|it| it.parse().ok()),
            ..Setup::showing_all()
        };
        let mut unpacked = 0_u64;
        let mut open = |file: &LoadedFile, index: usize| -> Result<Option<Layer>> {
            let (Some(registry), data) = (&self.registry, &file.layer.0.lumps[index].data) else {
                return Ok(None);
            };
            unpacked = unpacked.saturating_add(data.len());
            self.limits.check(Limit::Nesting, file.route.len() as u64 + 1)?;
            self.limits.check(Limit::LumpSize, data.len())?;
            self.limits.check_unpacked(layer.0.size(), unpacked)?;
            let data = if data.is_packed() { data.load()? } else { data.clone() };
            let Some(container) = registry.container_of(&data)? else { return Ok(None) };
            let archive = container.read(&data, &self.limits)?;
            let outline = archive.outline();
            Ok(Some(Arc::new((archive, outline))))
        };
        // An engine goes on without an embedded archive that is damaged, and `check` reports it.
        let mut open_if_sound = |file: &LoadedFile, index| Ok(open(file, index).unwrap_or(None));
        Loaded::new(&[Source::new(layer.clone(), "")], &setup, &mut open_if_sound).ok()
    }

    pub(super) fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
