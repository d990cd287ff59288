//! Replaces a lump or a map with a file's content.

use std::ops::Range;

use lumpkit_core::{Candidate, Error, Lump, Properties, Result, ResultExt};

use crate::{Document, Entry, Match, NewFile, folder::Import};

impl Document {
    /// Replaces a lump's content, converted to the lump's format. A map is replaced whole, by the
    /// first map of a WAD.
    pub fn replace(&mut self, selector: &str, file: &NewFile) -> Result<()> {
        let Match { route, lumps } = self.select_one(selector)?;
        self.edit_at(&route, |document| match lumps.len() {
            1 => document.replace_lump(lumps.start, file),
            _ => document.replace_map(lumps, file),
        })
    }

    fn replace_lump(&mut self, index: usize, file: &NewFile) -> Result<()> {
        let entry = self.entry(index);
        let Some(import) = import_over(entry, file).map_err(|error| entry.locate(error))? else {
            return self.store(index, file.data.clone(), Vec::new());
        };
        let mut archive = self.archive().clone();
        let amendments =
            self.dispatcher.import_all(&mut archive, &[import], &Properties::default())?;
        self.store(index, archive.lumps[index].data.clone(), amendments)
    }

    fn replace_map(&mut self, lumps: Range<usize>, file: &NewFile) -> Result<()> {
        let no_map = || Error::invalid("a map can be replaced only by a WAD that holds one");
        let read = || -> Result<Vec<Lump>> {
            let container =
                self.dispatcher.registry().container_of(&file.data)?.ok_or_else(no_map)?;
            let mut new = container.read(&file.data, self.dispatcher.limits())?;
            let map = new.outline().maps.first().ok_or_else(no_map)?.lumps.clone();
            container.rename(&mut new, map.start, self.entry(lumps.start).name().clone())?;
            Ok(new.lumps.drain(map).map(|lump| Lump::new(lump.name, lump.data)).collect())
        };
        let new = read().within(&file.file_name)?;
        self.edit(|archive| {
            archive.lumps.splice(lumps, new);
            Ok(())
        })
    }
}

/// How a file becomes the format of the lump that it replaces. `None` takes it as it is.
fn import_over<'d>(entry: Entry<'d>, file: &NewFile) -> Result<Option<Import<'d>>> {
    if file.raw {
        return Ok(None);
    }
    let head = file.data.head(Candidate::HEAD_LEN)?;
    let mut candidate = entry.candidate(&head);
    (candidate.path, candidate.len) = (Some(&file.file_name), file.data.len());
    let old = entry.format()?;
    let own =
        old.filter(|old| old.codec().is_some_and(|codec| codec.adopt_file(&candidate).is_some()));
    let adopter = entry.document().dispatcher.registry().adopter(&candidate);
    let format = match old {
        _ if own.is_some() => own,
        // What is stored as PNG or WAV stays so.
        Some(old)
            if old.codec().is_none()
                && !entry.data().is_empty()
                && old.info().extension != "lmp" =>
        {
            None
        }
        None if entry.has_path() => None,
        _ => adopter,
    };
    let Some(format) = format else { return Ok(None) };
    let mut import = Import::of_file(
        entry.index(),
        format,
        &Lump::new(file.file_name.clone(), file.data.clone()),
    );
    // What an editor drops, such as a sprite's offsets, is kept from the old lump.
    if let Some(codec) = own.and_then(|own| own.codec())
        && let Ok(exported) = codec
            .export_lump(&entry.read()?, &entry.document().scope().fork().context_of(entry.index()))
    {
        import.properties = exported.properties;
    }
    Ok(Some(import))
}
