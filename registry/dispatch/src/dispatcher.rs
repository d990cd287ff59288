use std::{
    mem,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use lumpkit_core::{
    Archive, Capabilities, Container, Data, Error, Finding, Limits, Lump, Namespace, Progress,
    Registry, Result, ResultExt, Scope, ShortName,
};

use crate::{Check, Document, check, loose};

/// A registry and the settings that every job shares. Clones are cheap.
#[derive(Clone)]
pub struct Dispatcher {
    registry: Arc<Registry>,
    pub(crate) scope: Arc<Scope>,
    /// The archives beneath, as the scope has them.
    bases: Arc<Vec<Document>>,
    /// Patterns for the files that are left out of folders.
    pub(crate) exclusions: Arc<Vec<String>>,
    pub(crate) pending_files: Arc<Vec<PendingFile>>,
    pub(crate) checks: Arc<Vec<Arc<dyn Check>>>,
    progress: Progress,
    notes: Arc<Mutex<Vec<Finding>>>,
}

impl Dispatcher {
    /// A dispatcher with the default limits.
    pub fn new(registry: Registry) -> Self {
        let registry = Arc::new(registry);
        Self {
            scope: Arc::new(Scope::default().with_registry(registry.clone())),
            registry,
            bases: Arc::default(),
            exclusions: Arc::default(),
            pending_files: Arc::default(),
            checks: Arc::new(check::built_in()),
            progress: Progress::default(),
            notes: Arc::default(),
        }
    }

    /// Sets the limits.
    #[must_use]
    pub fn with_limits(&self, limits: Limits) -> Self {
        self.with_scope(self.scope.fork().with_limits(limits))
    }

    /// Sets a choice that codecs may ask for, such as `engine` or `game`.
    #[must_use]
    pub fn with_option(&self, key: &str, value: &str) -> Self {
        self.with_scope(self.scope.fork().with_option(key, value))
    }

    /// Loads an archive beneath all others, as an engine does an IWAD. Codecs look there for what
    /// an archive borrows: the palette, patches, sprites.
    #[must_use]
    pub fn with_base(&self, base: Archive) -> Self {
        self.with_base_document(self.document(base, "the base"))
    }

    /// [`with_base`](Self::with_base) for an open archive, which reports then call by its label.
    #[must_use]
    pub fn with_base_document(&self, base: Document) -> Self {
        let mut dispatcher = self.with_scope(self.scope.fork().with_layer(base.layer()));
        if !base.is_loose() {
            Arc::make_mut(&mut dispatcher.bases).push(base);
        }
        dispatcher
    }

    pub(crate) fn bases(&self) -> &[Document] {
        &self.bases
    }

    /// Leaves the files that a pattern matches out of folders, as a line of `.lumpkitignore` does.
    #[must_use]
    pub fn with_exclusion(&self, pattern: &str) -> Self {
        let mut dispatcher = self.clone();
        Arc::make_mut(&mut dispatcher.exclusions).push(pattern.into());
        dispatcher
    }

    /// The same, but it reads folders as if these files were written or gone already.
    #[doc(hidden)]
    pub fn with_pending_files(&self, files: Vec<PendingFile>) -> Self {
        Self { pending_files: files.into(), ..self.clone() }
    }

    /// The files that it reads as written or gone.
    #[doc(hidden)]
    pub fn pending_files(&self) -> &[PendingFile] {
        &self.pending_files
    }

    pub(crate) fn pending_file(&self, path: &Path) -> Option<&Data> {
        let path = std::path::absolute(path).ok()?;
        self.pending_files.iter().rfind(|(file, _)| *file == path)?.1.as_ref()
    }

    /// Loads one global lump beneath all archives. The file is that lump, its editable form, or
    /// an archive that has it.
    pub fn with_base_lump(&self, name: &str, path: impl AsRef<Path>) -> Result<Self> {
        let source = self.open_any(path)?;
        let mut files = match source.is_loose() {
            true => {
                let file = source.entry(0);
                let extension = file.name().extension().unwrap_or_default();
                vec![Lump::new([name.as_bytes(), b".", extension].concat(), file.data().clone())]
            }
            false => {
                let found = source.scope().context().own_lumps().filter(|lump| {
                    lump.visible().name == ShortName::new(name)
                        && lump.visible().answers(Namespace::Global)
                });
                let found = found.last().map(|lump| Lump::new(name, lump.lump().data.clone()));
                let missing =
                    || Error::invalid(format_args!("it has no {name}")).within(source.label());
                vec![found.ok_or_else(missing)?]
            }
        };
        let mut base = Archive::new(&loose::Loose);
        self.import_files(&base, &mut files, &Default::default()).within(source.label())?;
        base.lumps = files;
        Ok(self.with_base(base))
    }

    pub(crate) fn with_scope(&self, scope: Scope) -> Self {
        Self { scope: Arc::new(scope), ..self.clone() }
    }

    /// The formats it knows.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        self.scope.limits()
    }

    /// How far the current job has come, for another thread to watch.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Keeps something to tell the user.
    pub fn note(&self, finding: Finding) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(finding);
    }

    /// The notes and warnings of the work done since the last call.
    pub fn take_notes(&self) -> Vec<Finding> {
        mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Does a job whose result may be thrown away, and gives its notes instead of keeping them.
    pub(crate) fn holding_notes<T>(&self, job: impl FnOnce() -> T) -> (T, Vec<Finding>) {
        let notes = || self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        let earlier = notes().len();
        let (result, mut all) = (job(), notes());
        let first_own = earlier.min(all.len());
        (result, all.split_off(first_own))
    }

    pub(crate) fn note_all(&self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.note(finding));
    }

    /// Opens an archive, whatever its file is called, or a [folder](Self::open_file_or_folder).
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Document> {
        let document = self.open_any(&path)?;
        self.ensure_archive(&document)?;
        Ok(document)
    }

    /// [`open`](Self::open) for an archive that is only looked at, which is quicker. If it is
    /// saved, it has the same lumps and may have other bytes between them.
    pub fn skim(&self, path: impl AsRef<Path>) -> Result<Document> {
        let path = path.as_ref();
        let Some(data) = path.is_file().then(|| Data::open(path)).transpose()? else {
            return self.open(path);
        };
        let container = self.registry.container_of(&data).within(path.display())?;
        let Some(container) = container else { return self.open(path) };
        let archive = container.skim(&data, self.limits()).within(path.display())?;
        Ok(Document::of_file(self, archive, path, data))
    }

    pub(crate) fn ensure_archive(&self, document: &Document) -> Result<()> {
        match document.is_loose() {
            true => Err(self.not_an_archive(document.entry(0).data()).within(document.label())),
            false => Ok(()),
        }
    }

    /// Opens an archive or a folder, or any other file as a document of one lump.
    pub fn open_any(&self, path: impl AsRef<Path>) -> Result<Document> {
        match path.as_ref() {
            folder if folder.is_dir() => self.open_folder(folder),
            file => self.open_data(file, Data::open(file)?),
        }
    }

    /// [`open_any`](Self::open_any) for a file's content that is at hand.
    pub fn open_data(&self, path: &Path, data: Data) -> Result<Document> {
        let archive = match self.registry.container_of(&data).within(path.display())? {
            Some(container) => container.read(&data, self.limits()).within(path.display())?,
            // A WAD whose signature is damaged must not pass as an unknown lump.
            None if self.registry.container_for(path).is_ok() => {
                return Err(self.not_an_archive(&data).within(path.display()));
            }
            None => loose::of_file(path, data.clone()),
        };
        Ok(Document::of_file(self, archive, path, data))
    }

    /// Opens what is left of a damaged archive, and says what is lost.
    pub fn salvage(&self, path: impl AsRef<Path>) -> Result<(Document, Vec<Error>)> {
        let path = path.as_ref();
        let data = Data::open(path)?;
        let container = self.registry.container_of(&data).within(path.display())?;
        let container = container.ok_or_else(|| self.not_an_archive(&data));
        let salvaged = container.and_then(|container| container.salvage(&data, self.limits()));
        let (archive, losses) = salvaged.within(path.display())?;
        let mut document = Document::of_file(self, archive, path, data);
        document.is_changed = !losses.is_empty();
        Ok((document, losses.into_iter().map(|loss| loss.within(path.display())).collect()))
    }

    /// Starts an empty archive of the kind that a path names. Saving it writes that file.
    pub fn create(&self, path: impl AsRef<Path>) -> Result<Document> {
        let archive = Archive::new(self.registry.container_for(path.as_ref())?);
        let mut document = Document::of_file(self, archive, path.as_ref(), Data::default());
        document.is_changed = true;
        Ok(document)
    }

    /// Takes up an archive that is in no file. Messages call it by `label`.
    pub fn document(&self, archive: Archive, label: &str) -> Document {
        Document::new(self, archive, label.into())
    }

    /// The first kind of archive, by id, that can hold the same.
    pub(crate) fn container_that(&self, can: Capabilities) -> Result<&'static dyn Container> {
        let found = self.registry.containers().find(|container| container.capabilities() == can);
        found.ok_or_else(|| Error::unsupported("no kind of archive that is known can hold this"))
    }

    fn not_an_archive(&self, data: &Data) -> Error {
        if data.is_empty() {
            return Error::malformed("the file is empty");
        }
        let kinds: Vec<_> = self.registry.containers().map(|kind| kind.info().id).collect();
        let message = format!("this is not an archive of a known kind ({})", kinds.join(", "));
        Error::malformed(message).at(0)
    }
}

/// A file's absolute path, and what it will hold. `None` is for one that is to be left out.
#[doc(hidden)]
pub type PendingFile = (std::path::PathBuf, Option<Data>);
