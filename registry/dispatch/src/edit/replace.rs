//! Replaces a lump or a map with a file's content.

use std::{ops::Range, ptr};

use lumpkit_core::{Candidate, Data, Error, Handler, Lump, Properties, Result, ResultExt};

use super::{dependents::Meanings, intake::RAW_ADVICE};
use crate::{Document, Entry, Match, NewFile, folder::Import};

/// What becomes of a file that replaces a lump.
enum Way<'d> {
    AsItIs,
    /// It is this format's editable form.
    Converted(&'d Handler),
    /// It is not known to be, and the codec will say what is wrong with it.
    Tried(&'d Handler),
}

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
        let edited = (!file.raw).then_some(entry);
        let meanings = Meanings::before_changing(edited.into_iter())?;
        let (data, amendments) = match way_over(entry, file).map_err(|error| entry.locate(error))? {
            Way::AsItIs => (with_old_offsets(entry, file)?, Vec::new()),
            Way::Converted(format) => import_over(entry, format, file)?,
            Way::Tried(format) => import_over(entry, format, file).map_err(|error| {
                let id = format.info().id;
                entry.locate(error.within(format_args!("as `{id}`")).suggest(RAW_ADVICE))
            })?,
        };
        self.keeping_meanings(meanings, |it| it.store(index, data, amendments))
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

fn way_over<'d>(entry: Entry<'d>, file: &NewFile) -> Result<Way<'d>> {
    if file.raw {
        return Ok(Way::AsItIs);
    }
    let (document, head) = (entry.document(), file.data.head(Candidate::HEAD_LEN)?);
    let mut as_lump = entry.candidate(&head);
    as_lump.len = file.data.len();
    let mut as_file = as_lump;
    as_file.path = Some(&file.file_name);
    let (old, registry) = (entry.format()?, document.dispatcher.registry());
    let is_lump_of = |format| document.is_lump_of(format, &as_lump, file);
    let holds_pictures = document.holds_only_pictures(as_lump.namespace);
    let way = match old.map(|old| (old, old.codec())) {
        Some((old, Some(codec))) if codec.adopt_file(&as_file).is_some() => Way::Converted(old),
        Some((old, Some(_))) if is_lump_of(old) => Way::AsItIs,
        Some((old, Some(_))) if old.info().is_text => {
            let error = Error::invalid("the lump is text, and the file is UTF-16 or no text");
            return Err(error.suggest(RAW_ADVICE).within(&file.file_name));
        }
        Some((old, Some(_))) => Way::Tried(old),
        // What is stored as PNG or WAV stays so.
        Some((old, None)) if !entry.data().is_empty() && old.info().extension != "lmp" => {
            match holds_pictures {
                true if !old.info().is_text && is_lump_of(old) => return Ok(Way::AsItIs),
                true => registry.adopter(&as_file).map_or(Way::AsItIs, Way::Converted),
                false => Way::AsItIs,
            }
        }
        None if entry.has_path() => Way::AsItIs,
        _ => registry.adopter(&as_file).map_or(Way::AsItIs, Way::Converted),
    };
    if matches!(way, Way::AsItIs) {
        document.ensure_may_stay(&as_lump, file)?;
    }
    Ok(way)
}

/// The file, with the offsets of the picture that it replaces if an editor has dropped its own.
fn with_old_offsets(entry: Entry<'_>, file: &NewFile) -> Result<Data> {
    let old = entry.picture_header().and_then(|header| header.offsets).filter(|_| !file.raw);
    let Some((offsets, format)) = old.zip(entry.format().ok().flatten()) else {
        return Ok(file.data.clone());
    };
    let (format, bytes) = (format.format(), file.data.bytes()?);
    let lacks_them = format.detect(&entry.candidate(&bytes)).is_some()
        && format.picture_header(&file.data).is_some_and(|new| new.offsets.is_none());
    let kept = if lacks_them { format.with_offsets(&bytes, offsets)? } else { None };
    Ok(kept.map_or_else(|| file.data.clone(), Data::from))
}

/// Gives the new bytes, and the other lumps that they need amended.
fn import_over(entry: Entry<'_>, format: &Handler, file: &NewFile) -> Result<(Data, Vec<Lump>)> {
    let (document, index) = (entry.document(), entry.index());
    let mut import =
        Import::of_file(index, format, &Lump::new(file.file_name.clone(), file.data.clone()));
    // What an editor drops, such as a sprite's offsets, is kept from the old lump.
    if let Some(codec) =
        entry.format()?.filter(|old| ptr::eq(*old, format)).and_then(Handler::codec)
        && let Ok(exported) =
            codec.export_lump(&entry.read()?, &document.context_in(&document.scope().fork(), index))
    {
        (import.properties, import.original) = (exported.properties, Some(entry.data().clone()));
    }
    let changes_format = import.original.is_none();
    let mut archive = document.archive().clone();
    let amendments =
        document.dispatcher.import_all(&mut archive, &[import], &Properties::default())?;
    let mut data = archive.lumps.swap_remove(index).data;
    // Only a file of the old lump's own format could have brought offsets, and this is none.
    if changes_format
        && let Some(offsets) = entry.picture_header().and_then(|header| header.offsets)
        && let Some(moved) = format.format().with_offsets(&data.bytes()?, offsets)?
    {
        data = moved.into();
    }
    Ok((data, amendments))
}
