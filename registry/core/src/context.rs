use std::{
    any::{Any, TypeId},
    collections::{BTreeMap, HashMap},
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use crate::{
    Archive, Data, Finding, Limits, Lump, Map, Namespace, Outline, Place, Properties, Property,
    Result, ShortName,
};

/// What the lumps of one archive can see: each other, the archives beneath, and the settings.
///
/// It is shared between threads. Each lump gets its own [`Context`] from it.
#[derive(Default)]
pub struct Scope {
    /// In load order, so the last is the archive being worked on.
    layers: Vec<Arc<(Archive, Outline)>>,
    limits: Limits,
    options: BTreeMap<String, String>,
    file: Option<PathBuf>,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    amendments: BTreeMap<ShortName, Data>,
    memory: Properties,
    notes: Vec<Finding>,
    cache: HashMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl Scope {
    /// A scope with no archive.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// A new scope with the same archives and settings, and nothing noted or remembered.
    pub fn fork(&self) -> Self {
        let (layers, options) = (self.layers.clone(), self.options.clone());
        Self { layers, options, file: self.file.clone(), ..Self::new(self.limits) }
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
        self.layers.push(layer);
        self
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
        self
    }

    /// Names the loose file being worked on.
    #[must_use]
    pub fn with_file(mut self, path: &Path) -> Self {
        self.file = Some(path.into());
        self
    }

    /// Restores what codecs [remembered](Context::remember) when a folder was extracted.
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
        self.layers.last().map(|layer| (&layer.0, &layer.1))
    }

    /// The context of one lump of the top archive.
    pub fn context_of(&self, index: usize) -> Context<'_> {
        Context { index: Some(index), ..self.context() }
    }

    /// The context of data that is not in the top archive.
    pub fn context(&self) -> Context<'_> {
        Context { scope: self, index: None, notes: Mutex::default() }
    }

    /// The global lumps that codecs [amended](Context::amend).
    pub fn amendments(&self) -> Vec<Lump> {
        self.shared().amendments.iter().map(|(name, data)| Lump::new(*name, data.clone())).collect()
    }

    /// What codecs [remembered](Context::remember).
    pub fn memory(&self) -> Properties {
        self.shared().memory.clone()
    }

    /// What codecs [noted once](Context::note_once).
    pub fn notes(&self) -> Vec<Finding> {
        self.shared().notes.clone()
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a codec may know and do beyond the bytes of its lump.
pub struct Context<'a> {
    scope: &'a Scope,
    index: Option<usize>,
    notes: Mutex<Vec<Finding>>,
}

impl<'a> Context<'a> {
    /// The limits in force.
    pub fn limits(&self) -> &'a Limits {
        &self.scope.limits
    }

    /// A choice that the user made, such as `engine` or `game`. Declare it in
    /// [`FormatInfo::options`](crate::FormatInfo::options).
    pub fn option(&self, key: &str) -> Option<&'a str> {
        self.scope.options.get(key).map(String::as_str)
    }

    /// The path of the loose file, if the data is one.
    pub fn file(&self) -> Option<&'a Path> {
        self.scope.file.as_deref()
    }

    /// The lump's archive, its outline and the lump's index, if the data is in an archive.
    pub fn in_archive(&self) -> Option<(&'a Archive, &'a Outline, usize)> {
        let (archive, outline) = self.scope.top()?;
        Some((archive, outline, self.index?))
    }

    /// The older name of [`in_archive`](Self::in_archive).
    #[deprecated = "use `in_archive`"]
    pub fn home(&self) -> Option<(&'a Archive, &'a Outline, usize)> {
        self.in_archive()
    }

    /// The map that the lump is part of.
    pub fn map(&self) -> Option<&'a Map> {
        let (_, outline, index) = self.in_archive()?;
        outline.map_of(index)
    }

    /// Another lump of the same map.
    pub fn map_lump(&self, name: &str) -> Option<&'a Data> {
        let (archive, outline, _) = self.in_archive()?;
        Some(&archive.lumps[outline.find_in_map(self.map()?, name)?].data)
    }

    /// The lump that an engine would take for a name, from this archive or one beneath it.
    pub fn find(&self, namespace: Namespace, name: impl AsRef<[u8]>) -> Option<Data> {
        let name = ShortName::new(name);
        if namespace == Namespace::Global
            && let Some(amended) = self.scope.shared().amendments.get(&name)
        {
            return Some(amended.clone());
        }
        self.scope.layers.iter().rev().find_map(|layer| {
            let (archive, outline) = &**layer;
            Some(archive.lumps[outline.find(namespace, name)?].data.clone())
        })
    }

    /// Every lump of this archive and those beneath it, in load order.
    pub fn lumps(&self) -> impl Iterator<Item = (&'a Lump, &'a Place)> + use<'a> {
        self.scope.layers.iter().flat_map(|layer| layer.0.lumps.iter().zip(&layer.1.places))
    }

    /// Replaces or adds a global lump that this one's encoding depends on, as TEXTURE1 does
    /// PNAMES. Only a format of [`Stage::Amends`](crate::Stage::Amends) may.
    pub fn amend(&self, name: &str, bytes: Vec<u8>) {
        self.scope.shared().amendments.insert(ShortName::new(name), bytes.into());
    }

    /// Computes a value once for the whole scope. Its type is the key.
    pub fn cached<T: Any + Send + Sync>(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let known = self.scope.shared().cache.get(&TypeId::of::<T>()).cloned();
        if let Some(value) = known.and_then(|value| value.downcast().ok()) {
            return Ok(value);
        }
        // The lock is not held meanwhile, because `make` looks things up. Two threads may both
        // compute the value, and get equal ones.
        let value = Arc::new(make()?);
        self.scope.shared().cache.insert(TypeId::of::<T>(), value.clone());
        Ok(value)
    }

    /// Keeps a fact about the whole export in the manifest, for the import to recall.
    pub fn remember(&self, key: &'static str, value: impl Into<Property>) {
        self.scope.shared().memory.set(key, value);
    }

    /// What was remembered.
    pub fn memory(&self) -> Properties {
        self.scope.memory()
    }

    /// Tells the user something about this lump.
    pub fn note(&self, message: impl fmt::Display) {
        self.tell(Finding::note(message));
    }

    /// [`note`](Self::note) for a whole finding.
    pub fn tell(&self, finding: Finding) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(finding);
    }

    /// Tells the user something once, however many lumps say it.
    pub fn note_once(&self, message: impl fmt::Display) {
        self.tell_once(Finding::note(message));
    }

    /// [`note_once`](Self::note_once) for a whole finding.
    pub fn tell_once(&self, finding: Finding) {
        let mut shared = self.scope.shared();
        if !shared.notes.contains(&finding) {
            shared.notes.push(finding);
        }
    }

    /// What was [noted](Self::note).
    pub fn into_notes(self) -> Vec<Finding> {
        self.notes.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}
