//! From one kind of archive to another.

use std::{
    collections::HashSet,
    path::Path,
    sync::{Mutex, PoisonError},
};

use lumpkit_core::{
    Archive, Container, Error, Finding, Lump, Namespace, Naming, Properties, Property, Result,
    ResultExt, Role, text::counted,
};

use crate::{
    Document, MapStyle,
    check::is_filtered,
    folder::{Export, Style, Tree},
};

impl Document {
    /// Makes it another kind of archive. No lump's bytes change.
    ///
    /// A PK3 made from a WAD carries a manifest, so the way back gives the same WAD. What a WAD
    /// cannot hold of any other PK3 is [noted](crate::Dispatcher::take_notes) and is an error,
    /// unless `lossy` allows leaving it out.
    pub fn convert(&mut self, container: &'static dyn Container, lossy: bool) -> Result<()> {
        let own = self.archive().container();
        if own.info().id == container.info().id {
            return Ok(());
        }
        let plain = |lump: &Lump| Lump::new(lump.name.clone(), lump.data.clone());
        let archive = match (own.naming(), container.naming()) {
            (Naming::Short, Naming::Paths) => Archive::with_lumps(container, self.to_paths()?),
            (Naming::Paths, Naming::Short) => self.to_short_names(container, lossy)?,
            _ => Archive::with_lumps(container, self.archive().lumps.iter().map(plain).collect()),
        };
        self.replace_archive(archive);
        Ok(())
    }

    /// [Converts](Self::convert) it to the kind of archive that a file's name says, if it says one.
    pub fn convert_for(&mut self, path: &Path, lossy: bool) -> Result<()> {
        match self.dispatcher.registry().container_for(path) {
            Ok(container) if !self.is_loose() => self.convert(container, lossy),
            _ => Ok(()),
        }
    }

    fn to_paths(&self) -> Result<Vec<Lump>> {
        let files = Mutex::new(Vec::new());
        let put = |index, path: &str, data| {
            files
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((index, Lump::new(path, data)));
            Ok(())
        };
        let style = Style { converts: false, maps: MapStyle::Wad, is_for_engine: true };
        Export::new(self, &put).all(None, style)?;
        let mut files = files.into_inner().unwrap_or_else(PoisonError::into_inner);
        files.sort_by_key(|(index, _)| *index);
        Ok(files.into_iter().map(|(_, file)| file).collect())
    }

    fn to_short_names(&self, container: &'static dyn Container, lossy: bool) -> Result<Archive> {
        let is_file = |entry: &crate::Entry<'_>| {
            entry.place().role == Role::Content || !entry.data().is_empty()
        };
        let mut tree =
            Tree::of_lumps(self.entries().filter(is_file).map(|entry| entry.lump().clone()));
        let restored = self.dispatcher.restore(&mut tree).within(self.label())?;
        let mut archive = restored.unwrap_or_else(|| Archive::new(container));

        let unlisted: HashSet<_> = tree.untaken().collect();
        let mut entries: Vec<_> = self
            .entries()
            .filter(|entry| is_file(entry) && unlisted.contains(entry.name()))
            .collect();
        // Engines load a PK3 in this order, which decides between lumps of one name.
        entries.sort_by_cached_key(|entry| entry.name().as_bytes().to_ascii_lowercase());
        let (mut files, mut archives) = (Vec::new(), Vec::new());
        let mut losses: Vec<_> = lost_extras(&self.archive().properties).collect();
        for entry in entries {
            losses.extend(lost_extras(&entry.lump().properties).map(|loss| loss.within(entry)));
            let is_in_root = entry.place().namespace == Namespace::Global
                && !is_filtered(entry.name().as_bytes());
            let nested = if is_in_root {
                entry.nested().map_err(|error| entry.locate(error))?
            } else {
                None
            };
            if let Some(mut nested) = nested {
                nested.convert(container, lossy)?;
                archives.push(nested);
            } else if let Err(why) = self.ensure_fits(entry, container) {
                losses.push(Finding::warning(why.message()).within(entry));
            } else {
                files.push(entry.lump().clone());
            }
        }
        self.report_losses(losses, lossy)?;

        container.admit(&mut archive, files, self.dispatcher.limits()).within(self.label())?;
        // An engine loads the archives in a PK3's root after the PK3 itself.
        let inner_lumps = archives.iter().flat_map(|nested| &nested.archive().lumps);
        archive
            .lumps
            .extend(inner_lumps.map(|lump| Lump::new(lump.name.clone(), lump.data.clone())));
        Ok(archive)
    }

    fn ensure_fits(
        &self,
        entry: crate::Entry<'_>,
        container: &'static dyn Container,
    ) -> Result<()> {
        if is_filtered(entry.name().as_bytes()) {
            return Err(Error::lossy("a WAD cannot keep a lump for some games only"));
        }
        if entry.place().namespace == Namespace::Other {
            return Err(Error::lossy("it is found by its path, and a WAD has no such folder"));
        }
        container.admit(
            &mut Archive::new(container),
            vec![entry.lump().clone()],
            self.dispatcher.limits(),
        )
    }

    fn report_losses(&self, losses: Vec<Finding>, lossy: bool) -> Result<()> {
        let count = losses.len();
        let left_out = |loss: Finding| if lossy { loss.with_help("left out") } else { loss };
        self.dispatcher.note_all(losses.into_iter().map(left_out));
        if count == 0 || lossy {
            return Ok(());
        }
        let error =
            Error::lossy(format_args!("a WAD cannot hold {} of it", counted(count, "part")));
        Err(error.suggest("add {option lossy} to go on without").within(self.label()))
    }
}

/// Comments and other bytes that a container holds beside the lumps.
fn lost_extras(properties: &Properties) -> impl Iterator<Item = Finding> {
    let has_content =
        |(_, value): &(_, &Property)| matches!(value, Property::Bytes(_) | Property::Text(_));
    let loss = |(key, _)| Finding::warning(format_args!("a WAD has no place for its `{key}`"));
    properties.iter().filter(has_content).map(loss)
}
