use std::{
    fmt,
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use lumpkit_core::{
    Archive, Context, Data, Lookups, Lump, Namespace, Outline, Result, ResultExt, Scope,
    load::{Setup, Visible},
    text::Printable,
};
use rayon::prelude::*;

use crate::{
    Dispatcher, Entry, convert::Shortcomings, loose, nesting::Nesting, select::SharedNames,
};

/// An open archive, or a loose file as an archive of one lump.
///
/// Edits change it in memory, and one that fails changes nothing. Only
/// [`save`](Self::save) and its kin touch the disk.
#[derive(Clone)]
pub struct Document {
    pub(crate) dispatcher: Dispatcher,
    pub(crate) origin: Option<Origin>,
    pub(crate) nesting: Nesting,
    pub(crate) is_changed: bool,
    /// The format that a loose file is taken for.
    pub(crate) format: Option<&'static str>,
    /// Why it must not be saved over its origin.
    pub(crate) source_protection: Option<&'static str>,
    /// What packing it lost or changed, which must be allowed before it is saved.
    pub(crate) unresolved: Shortcomings,
    label: String,
    content: Content,
}

/// The file or folder that a document was read from.
#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) path: PathBuf,
    pub(crate) data: Data,
    /// The files that it had, if it is a folder.
    pub(crate) files: Option<Arc<(Archive, Outline)>>,
}

#[derive(Clone)]
struct Content {
    layer: Arc<(Archive, Outline)>,
    scope: Arc<Scope>,
    /// Each lump's format and folder, once detected.
    detected: Arc<OnceLock<Box<[OnceLock<Detected>]>>>,
    names: Arc<SharedNames>,
}

/// A format by its place in the registry, and the namespace whose folder the lump goes in.
pub(crate) type Detected = (Option<u16>, Namespace);

impl Content {
    fn new(
        dispatcher: &Dispatcher,
        archive: Archive,
        outline: Outline,
        path: Option<&Path>,
    ) -> Self {
        let layer = Arc::new((archive, outline));
        let scope = match path {
            Some(path) if loose::is_loose(&layer.0) => dispatcher.scope.fork().with_file(path),
            _ => dispatcher.scope.fork().with_layer(layer.clone()),
        };
        Self { layer, scope: Arc::new(scope), detected: Arc::default(), names: Arc::default() }
    }
}

impl Document {
    pub(crate) fn new(dispatcher: &Dispatcher, archive: Archive, label: String) -> Self {
        Self::with_origin(dispatcher, archive, label, None)
    }

    pub(crate) fn of_file(
        dispatcher: &Dispatcher,
        archive: Archive,
        path: &Path,
        data: Data,
    ) -> Self {
        Self::with_origin(
            dispatcher,
            archive,
            label_of(path),
            Some(Origin { path: path.into(), data, files: None }),
        )
    }

    pub(crate) fn of_folder(dispatcher: &Dispatcher, archive: Archive, path: &Path) -> Self {
        let mut document = Self::new(dispatcher, archive, label_of(path));
        let files = Some(document.layer());
        document.origin = Some(Origin { path: path.into(), data: Data::default(), files });
        document
    }

    fn with_origin(
        dispatcher: &Dispatcher,
        archive: Archive,
        label: String,
        origin: Option<Origin>,
    ) -> Self {
        let stored = origin.as_ref().map_or_else(|| archive.size(), |origin| origin.data.len());
        let (outline, path) = (archive.outline(), origin.as_ref().map(|origin| &*origin.path));
        let content = Content::new(dispatcher, archive, outline, path);
        Self {
            dispatcher: dispatcher.clone(),
            origin,
            nesting: Nesting::outermost(stored),
            is_changed: false,
            format: None,
            source_protection: None,
            unresolved: Shortcomings::default(),
            label,
            content,
        }
    }

    /// Takes a loose file to be of the format with this id, if one is given. An archive's lumps
    /// are still detected.
    pub fn with_format(mut self, id: Option<&str>) -> Result<Self> {
        let format = id.map(|id| self.dispatcher.registry().get(id)).transpose()?;
        self.format = format.filter(|_| self.is_loose()).map(|format| format.info().id);
        Ok(self)
    }

    /// The same, but an operation on it reads other files as if these were written or gone.
    #[doc(hidden)]
    pub fn with_pending_files(self, files: Vec<crate::PendingFile>) -> Self {
        Self { dispatcher: self.dispatcher.with_pending_files(files), ..self }
    }

    /// The dispatcher that opened it.
    pub fn dispatcher(&self) -> &Dispatcher {
        &self.dispatcher
    }

    /// What messages call it: its path, and for a nested archive the lump's name after that.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The file that it was read from, or is to be saved to.
    pub fn path(&self) -> Option<&Path> {
        self.origin.as_ref().map(|origin| &*origin.path)
    }

    /// The lumps.
    pub fn archive(&self) -> &Archive {
        &self.content.layer.0
    }

    /// The namespaces and maps.
    pub fn outline(&self) -> &Outline {
        &self.content.layer.1
    }

    /// What its lumps can see: each other, and the archives beneath.
    pub fn scope(&self) -> &Scope {
        &self.content.scope
    }

    /// Whether it is a file in no archive.
    pub fn is_loose(&self) -> bool {
        loose::is_loose(self.archive())
    }

    /// Whether an edit has changed it since it was opened.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    /// One lump, with what is known about it.
    ///
    /// # Panics
    ///
    /// If there is no lump at `index`.
    pub fn entry(&self, index: usize) -> Entry<'_> {
        Entry::new(self, index)
    }

    /// Every lump, in order.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = Entry<'_>> + ExactSizeIterator {
        (0..self.archive().lumps.len()).map(|index| self.entry(index))
    }

    /// Does a job for every lump on all cores, and gives the results in order.
    pub fn map_entries<'d, T: Send>(&'d self, job: impl Fn(Entry<'d>) -> T + Sync) -> Vec<T> {
        let progress = self.dispatcher.progress();
        let is_outermost = self.nesting.depth == 0;
        if is_outermost {
            progress.begin(self.archive().size());
        }
        let run = |index| {
            let entry = self.entry(index);
            let result = job(entry);
            progress.advance(if is_outermost { entry.data().len() } else { 0 });
            result
        };
        (0..self.archive().lumps.len()).into_par_iter().map(run).collect()
    }

    /// Changes the lumps in any way. An error is given the document's label.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Archive) -> Result<T>) -> Result<T> {
        let mut archive = self.archive().clone();
        let result = change(&mut archive).within(&self.label)?;
        self.replace_archive(archive);
        Ok(result)
    }

    pub(crate) fn replace_archive(&mut self, archive: Archive) {
        // A lump that cannot be read is as good as changed: it may be what the edit replaced.
        self.is_changed = self.is_changed || !is_same(self.archive(), &archive).unwrap_or(false);
        let keeps_outline = same_container(self.archive(), &archive)
            && same_names(&self.archive().lumps, &archive.lumps);
        let outline = if keeps_outline { self.outline().clone() } else { archive.outline() };
        self.content = Content::new(&self.dispatcher, archive, outline, self.path());
    }

    pub(crate) fn into_archive(self) -> Archive {
        let Content { layer, scope, .. } = self.content;
        drop(scope);
        Arc::try_unwrap(layer).map_or_else(|shared| shared.0.clone(), |(archive, _)| archive)
    }

    pub(crate) fn detected(&self, index: usize) -> &OnceLock<Detected> {
        let unknown = || self.archive().lumps.iter().map(|_| OnceLock::new()).collect();
        &self.content.detected.get_or_init(unknown)[index]
    }

    pub(crate) fn names(&self) -> &SharedNames {
        &self.content.names
    }

    /// An unchanged document like this one, of other lumps, whose codecs' lookups are recorded.
    pub(crate) fn standing_in(&self, lumps: Vec<Lump>, lookups: &Lookups) -> Self {
        let mut archive = Archive::with_lumps(self.archive().container(), lumps);
        archive.properties = self.archive().properties.clone();
        let scope = self.dispatcher.scope.fork().with_lookups(lookups.clone());
        let (dispatcher, outline) = (self.dispatcher.with_scope(scope), archive.outline());
        Self {
            content: Content::new(&dispatcher, archive, outline, None),
            nesting: self.nesting.clone(),
            ..Self::new(&dispatcher, Archive::new(self.archive().container()), self.label.clone())
        }
    }

    /// Its own lumps as an engine sees them, in load order.
    pub(crate) fn visible(&self, setup: &Setup) -> Vec<Visible> {
        let stem = Path::new(&self.label).file_stem().unwrap_or_default().to_string_lossy();
        self.archive().container().load(self.archive(), self.outline(), &stem, setup)
    }

    pub(crate) fn layer(&self) -> Arc<(Archive, Outline)> {
        self.content.layer.clone()
    }

    /// Data is read when it is used, so a source that changed meanwhile may have given anything.
    pub(crate) fn ensure_source_unchanged(&self) -> Result<()> {
        self.origin.as_ref().map_or(Ok(()), |origin| origin.data.ensure_unchanged())
    }

    /// A dispatcher for the archive in one of its lumps, for which this document lies beneath.
    pub(crate) fn as_base_of(&self, index: usize) -> Dispatcher {
        let mut dispatcher = self.dispatcher.clone();
        dispatcher.scope = Arc::new(self.content.scope.fork().entering(index));
        dispatcher
    }

    pub(crate) fn context_in<'s>(&self, scope: &'s Scope, index: usize) -> Context<'s> {
        if self.is_loose() { scope.context() } else { scope.context_of(index) }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({})", self.label)
    }
}

pub(crate) fn label_of(path: &Path) -> String {
    Printable(path.as_os_str().as_encoded_bytes()).to_string()
}

fn is_same(old: &Archive, new: &Archive) -> Result<bool> {
    let same_properties = |(old, new): (&Lump, &Lump)| old.properties == new.properties;
    Ok(same_container(old, new)
        && old.properties == new.properties
        && old.lumps.iter().zip(&new.lumps).all(same_properties)
        && same_lumps(&old.lumps, &new.lumps)?)
}

fn same_container(one: &Archive, other: &Archive) -> bool {
    one.container().info().id == other.container().info().id
}

fn same_names(ours: &[Lump], theirs: &[Lump]) -> bool {
    ours.iter().map(|lump| &lump.name).eq(theirs.iter().map(|lump| &lump.name))
}

/// Whether two lists have the same names and contents in the same order.
pub(crate) fn same_lumps(ours: &[Lump], theirs: &[Lump]) -> Result<bool> {
    if !same_names(ours, theirs) {
        return Ok(false);
    }
    for (ours, theirs) in ours.iter().zip(theirs) {
        if !ours.data.same_bytes(&theirs.data)? {
            return Ok(false);
        }
    }
    Ok(true)
}
