mod lookups;
mod scope;

use std::{
    any::{Any, TypeId},
    fmt,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

#[doc(hidden)]
pub use lookups::Lookups;
pub use scope::Scope;

use crate::{
    Archive, Data, Finding, Limits, Lump, Map, Namespace, Outline, Place, Properties, Property,
    Result, ShortName,
    load::{Family, Game, Loaded, LoadedLump},
};

impl Scope {
    /// The context of one lump of the top archive.
    pub fn context_of(&self, index: usize) -> Context<'_> {
        Context { index: Some(index), ..self.context() }
    }

    /// The context of data that is not in the top archive.
    pub fn context(&self) -> Context<'_> {
        Context { scope: self, index: None, replaced: None, notes: Mutex::default() }
    }
}

/// What a codec may know and do beyond the bytes of its lump.
pub struct Context<'a> {
    scope: &'a Scope,
    index: Option<usize>,
    replaced: Option<Data>,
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
        self.scope.option(key)
    }

    /// The engines that the option `engine` names, if it is set to any.
    pub fn family(&self) -> Option<Family> {
        self.option("engine")?.parse().ok()
    }

    /// The game that the option `game` names, if it is set to any.
    pub fn game(&self) -> Option<Game> {
        self.option("game")?.parse().ok()
    }

    /// The path of the loose file, if the data is one.
    pub fn file(&self) -> Option<&'a Path> {
        self.scope.file.as_deref()
    }

    /// Says that what is encoded here takes the place of these bytes, of the same format.
    #[must_use]
    pub fn replacing(self, replaced: Option<Data>) -> Self {
        Self { replaced, ..self }
    }

    /// The lump that an edit replaces. An encoder can keep what an engine needs of its layout.
    pub fn replaced(&self) -> Option<&Data> {
        self.replaced.as_ref()
    }

    /// The lump and its place, if the data is in an archive.
    pub fn lump(&self) -> Option<(&'a Lump, &'a Place)> {
        let (archive, outline, index) = self.in_layer()?;
        Some((&archive.lumps[index], &outline.places[index]))
    }

    /// The lump's archive, its outline and the lump's index, if the data is in an archive.
    pub fn in_archive(&self) -> Option<(&'a Archive, &'a Outline, usize)> {
        self.scope.record(None);
        self.in_layer()
    }

    fn in_layer(&self) -> Option<(&'a Archive, &'a Outline, usize)> {
        let (archive, outline) = &*self.scope.layers.last()?.layer;
        Some((archive, outline, self.index?))
    }

    /// The older name of [`in_archive`](Self::in_archive).
    #[deprecated = "use `in_archive`"]
    pub fn home(&self) -> Option<(&'a Archive, &'a Outline, usize)> {
        self.in_archive()
    }

    /// The map that the lump is part of.
    pub fn map(&self) -> Option<&'a Map> {
        let (_, outline, index) = self.in_layer()?;
        outline.map_of(index)
    }

    /// Another lump of the same map.
    pub fn map_lump(&self, name: &str) -> Option<&'a Data> {
        let (archive, outline, _) = self.in_layer()?;
        Some(&archive.lumps[outline.find_in_map(self.map()?, name)?].data)
    }

    /// The lump that an engine would take for a name, from this archive or one beneath it.
    pub fn find(&self, namespace: Namespace, name: impl AsRef<[u8]>) -> Option<Data> {
        self.find_where(namespace, ShortName::new(name), &|_| true)
    }

    /// [`find`](Self::find), but not in archives that this one embeds. Those are loaded after it,
    /// and so after a lump that is read as each archive is loaded.
    pub fn find_so_far(&self, namespace: Namespace, name: impl AsRef<[u8]>) -> Option<Data> {
        let top = self.scope.layers.last().filter(|_| self.index.is_some());
        let is_later = |loaded: &Loaded| {
            top.is_some_and(|top| Arc::ptr_eq(&top.layer, &loaded.files()[0].layer))
        };
        let is_so_far = |(loaded, lump): (&Loaded, &LoadedLump<'_>)| {
            lump.file().route.is_empty() || !is_later(loaded)
        };
        self.find_where(namespace, ShortName::new(name), &is_so_far)
    }

    fn find_where(
        &self,
        namespace: Namespace,
        name: ShortName,
        is_wanted: &dyn Fn((&Loaded, &LoadedLump<'_>)) -> bool,
    ) -> Option<Data> {
        self.scope.record(Some(name));
        if namespace == Namespace::Global
            && let Some(amended) = self.scope.shared().amendments.get(&name)
        {
            return Some(amended.clone());
        }
        self.scope.loaded().rev().find_map(|(loaded, counts)| {
            let mut named = loaded.named(name).filter(counts);
            let found = named.find(|it| it.visible().answers(namespace) && is_wanted((loaded, it)));
            found.map(|lump| lump.lump().data.clone())
        })
    }

    /// Every lump that an engine loads from this archive and those beneath it, in load order.
    pub fn loaded_lumps(&self) -> impl Iterator<Item = LoadedLump<'a>> + use<'a> {
        self.scope.record(None);
        self.scope.loaded().flat_map(|(loaded, counts)| loaded.lumps().filter(counts))
    }

    /// Those of [`loaded_lumps`](Self::loaded_lumps) that are this archive's, or embedded in it.
    pub fn own_lumps(&self) -> impl Iterator<Item = LoadedLump<'a>> + use<'a> {
        self.scope.record(None);
        self.scope.loaded().next_back().into_iter().flat_map(|(loaded, _)| loaded.lumps())
    }

    /// [`loaded_lumps`](Self::loaded_lumps), as they are stored.
    pub fn lumps(&self) -> impl Iterator<Item = (&'a Lump, &'a Place)> + use<'a> {
        self.loaded_lumps().map(|lump| (lump.lump(), lump.place()))
    }

    /// Whether there is any archive beneath this one.
    pub fn has_base(&self) -> bool {
        self.scope.layers.len() > 1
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
