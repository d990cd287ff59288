use std::{
    mem,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use lumpkit_core::{
    Archive, Data, Error, Finding, Limits, Lump, Namespace, Progress, Registry, Result, ResultExt,
    Scope, ShortName,
};

use crate::{Document, loose};

/// A registry and the settings that every job shares. Clones are cheap.
#[derive(Clone)]
pub struct Dispatcher {
    registry: Arc<Registry>,
    pub(crate) scope: Arc<Scope>,
    progress: Progress,
    notes: Arc<Mutex<Vec<Finding>>>,
}

impl Dispatcher {
    /// A dispatcher with the default limits.
    pub fn new(registry: Registry) -> Self {
        Self {
            registry: Arc::new(registry),
            scope: Arc::default(),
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
        self.with_scope(self.scope.fork().with_archive(base))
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
                let mut found = None;
                source.visit_all(&mut |document| {
                    let index = document.outline().find(Namespace::Global, ShortName::new(name));
                    found = index
                        .map(|index| Lump::new(name, document.entry(index).data().clone()))
                        .or(found.take());
                    Ok(())
                })?;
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

    fn with_scope(&self, scope: Scope) -> Self {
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

    pub(crate) fn note_all(&self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.note(finding));
    }

    /// Opens an archive, whatever its file is called.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Document> {
        let document = self.open_any(&path)?;
        self.ensure_archive(&document)?;
        Ok(document)
    }

    pub(crate) fn ensure_archive(&self, document: &Document) -> Result<()> {
        match document.is_loose() {
            true => Err(self.not_an_archive(document.entry(0).data()).within(document.label())),
            false => Ok(()),
        }
    }

    /// Opens an archive, or any other file as a document of one lump.
    pub fn open_any(&self, path: impl AsRef<Path>) -> Result<Document> {
        self.open_data(path.as_ref(), Data::open(&path)?)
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

    fn not_an_archive(&self, data: &Data) -> Error {
        if data.is_empty() {
            return Error::malformed("the file is empty");
        }
        let kinds: Vec<_> = self.registry.containers().map(|kind| kind.info().id).collect();
        let message = format!("this is not an archive of a known kind ({})", kinds.join(", "));
        Error::malformed(message).at(0)
    }
}
