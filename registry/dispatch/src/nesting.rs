//! Archives inside archives.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use lumpkit_core::{Data, Handler, Limit, Limits, Result, ResultExt};

use crate::{Document, Entry};

/// Where an archive lies in its file, and how much all that file's archives unpack to.
#[derive(Clone)]
pub(crate) struct Nesting {
    pub(crate) depth: u64,
    route: Vec<usize>,
    stored: u64,
    opened: Arc<Mutex<Opened>>,
}

#[derive(Default)]
struct Opened {
    routes: HashSet<Vec<usize>>,
    unpacked: u64,
}

impl Nesting {
    pub(crate) fn outermost(stored: u64) -> Self {
        Self { depth: 0, route: Vec::new(), stored, opened: Arc::default() }
    }

    /// The lump indices that lead to the archive from the outermost.
    pub(crate) fn route(&self) -> &[usize] {
        &self.route
    }

    /// The limits apply to a file's archives together, or nesting would multiply them.
    fn enter(&self, index: usize, unpacked: u64, limits: &Limits) -> Result<Self> {
        let route = [&self.route[..], &[index]].concat();
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if opened.routes.insert(route.clone()) {
            opened.unpacked = opened.unpacked.saturating_add(unpacked);
        }
        limits.check_unpacked(self.stored, opened.unpacked)?;
        Ok(Self { depth: self.depth + 1, route, ..self.clone() })
    }
}

impl Entry<'_> {
    /// Opens the lump as an archive, if it is one. Its lumps can see those of the outer archive.
    pub fn nested(&self) -> Result<Option<Document>> {
        let Some(container) = self.format()?.and_then(Handler::container) else { return Ok(None) };
        let outer = self.document();
        let limits = outer.dispatcher.limits();
        limits.check(Limit::Nesting, outer.nesting.depth + 1)?;
        let data = match self.data().is_packed() {
            true => self.read()?.into_owned().into(),
            false => self.data().clone(),
        };
        let archive = container.read(&data, limits)?;
        let nesting = outer.nesting.enter(self.index(), archive.size(), limits)?;
        let mut inner = Document::new(
            &outer.as_base_of(self.index()),
            archive,
            format!("{}/{self}", outer.label()),
        );
        inner.nesting = nesting;
        Ok(Some(inner))
    }
}

impl Document {
    /// Shows `visit` this document and then each archive inside it.
    pub fn visit_all(&self, visit: &mut dyn FnMut(&Document) -> Result<()>) -> Result<()> {
        visit(self)?;
        for entry in self.entries() {
            if let Some(inner) = entry.nested().map_err(|error| entry.locate(error))? {
                inner.visit_all(visit)?;
            }
        }
        Ok(())
    }

    /// Lets `change` edit this document and then each archive inside it. Those that it leaves
    /// alone are not rewritten.
    pub fn edit_all(&mut self, change: &mut dyn FnMut(&mut Document) -> Result<()>) -> Result<()> {
        let mut edited = self.clone();
        change(&mut edited)?;
        let mut archive = edited.archive().clone();
        for entry in edited.entries() {
            if let Some(mut inner) = entry.nested().map_err(|error| entry.locate(error))? {
                inner.edit_all(change)?;
                if inner.is_changed() {
                    archive.lumps[entry.index()].data = inner.to_bytes()?.into();
                }
            }
        }
        self.replace_archive(archive);
        Ok(())
    }

    /// The archive that these lump indices lead to, each inside the one before.
    pub fn follow(&self, route: &[usize]) -> Result<Document> {
        route.iter().try_fold(self.clone(), |outer, &index| outer.enter(index))
    }

    /// Edits the archive at the end of a [route](Self::follow).
    pub fn edit_at<T>(
        &mut self,
        route: &[usize],
        change: impl FnOnce(&mut Document) -> Result<T>,
    ) -> Result<T> {
        let Some((&index, rest)) = route.split_first() else { return change(self) };
        let mut inner = self.enter(index)?;
        let result = inner.edit_at(rest, change)?;
        if inner.is_changed() {
            let data = inner.to_bytes()?.into();
            self.edit(|archive| {
                archive.lumps[index].data = data;
                Ok(())
            })?;
        }
        Ok(result)
    }

    fn enter(&self, index: usize) -> Result<Document> {
        let entry = self.entry(index);
        let not_an_archive = || lumpkit_core::Error::invalid("this lump is not an archive");
        let inner = entry.nested().and_then(|inner| inner.ok_or_else(not_an_archive));
        inner.map_err(|error| entry.locate(error))
    }

    /// Its file's own bytes, if it is unchanged, and otherwise [new ones](Self::to_bytes).
    pub(crate) fn to_stored_bytes(&self) -> Result<Data> {
        match self.origin.as_ref().filter(|origin| !self.is_changed && origin.files.is_none()) {
            Some(origin) => Ok(origin.data.clone()),
            None => Ok(self.to_bytes()?.into()),
        }
    }

    /// Writes it to memory.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.archive().to_bytes().within(self.label())
    }
}
