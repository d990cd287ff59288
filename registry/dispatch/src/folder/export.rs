//! Turns an archive into files and a manifest.

use lumpkit_core::{Content, Data, Editable, Error, Finding, Handler, Lump, Result, Scope, Stage};
use rayon::prelude::*;

use super::{
    Extracted, MANIFEST, PRIVATE,
    manifest::{EditableSource, Line, Manifest, Source, ensure_no_own_key},
    map_file::map_file,
    names::safe,
    plan::{Form, Item, Selection, Style, plan},
    round_trip::RoundTrip,
};
use crate::{Document, Entry, entry::codec_of};

/// Takes a file, and the index of the lump that it came from. A path that ends in a slash is a
/// folder.
pub(crate) type Put<'a> = &'a (dyn Fn(usize, &str, Data) -> Result<()> + Sync);

pub(crate) struct Export<'a> {
    document: &'a Document,
    scope: Scope,
    put: Put<'a>,
    /// Whether the files go in a folder, and not in a PK3.
    is_for_people: bool,
}

impl<'a> Export<'a> {
    pub(crate) fn new(document: &'a Document, put: Put<'a>) -> Self {
        Self { document, scope: document.scope().fork(), put, is_for_people: false }
    }

    pub(super) fn for_people(self) -> Self {
        Self { is_for_people: true, ..self }
    }

    /// Writes every lump and then the manifest, which goes among the private files in a PK3.
    pub(crate) fn all(&self, selection: Option<&Selection>, style: Style<'_>) -> Result<Extracted> {
        let dispatcher = &self.document.dispatcher;
        let items = plan(self.document, selection, style)?;
        dispatcher.progress().begin(items.iter().map(|item| item.entry.data().len()).sum());
        let write = |item: &Item<'_>| {
            let written = self.item(item).map_err(|error| item.entry.locate(error));
            dispatcher.progress().advance(item.entry.data().len());
            written
        };
        let written: Vec<_> = items.par_iter().map(write).collect();

        let (mut lines, mut counts) = (Vec::new(), Extracted::default());
        for (item, written) in items.iter().zip(written) {
            let (source, notes) = written?;
            dispatcher.note_all(notes.into_iter().map(|note| note.within(item.entry)));
            counts.lumps += 1;
            match (&source, item.form) {
                (Source::Editable(editable), _) => {
                    counts.converted += 1;
                    counts.kept += usize::from(editable.original.is_some());
                }
                (_, Form::Archive(inner)) => self.nested(item, inner, style, &mut counts)?,
                _ => {}
            }
            // Recorded positions mean nothing in a part of the archive.
            let keeps_layout = selection.is_none() || item.entry.has_path();
            let layout =
                if keeps_layout { item.entry.lump().properties.clone() } else { <_>::default() };
            if !(matches!(source, Source::Part) && layout.is_empty()) {
                lines.push(Line::new(item.entry.name().clone(), source, layout));
            }
        }
        let path = if style.for_engine.is_some() {
            format!("{PRIVATE}/{MANIFEST}")
        } else {
            MANIFEST.into()
        };
        self.manifest(&path, "", lines, selection.is_none())?;
        Ok(counts)
    }

    pub(super) fn manifest(
        &self,
        path: &str,
        owner: &str,
        lines: Vec<Line>,
        is_whole: bool,
    ) -> Result<()> {
        self.document.dispatcher.note_all(self.scope.notes());
        let archive = self.document.archive();
        let layout = if is_whole { archive.properties.clone() } else { <_>::default() };
        let container = self.document.storable_container()?.info().id.into();
        let manifest = Manifest { container, layout, memory: self.scope.memory(), lines };
        let text = manifest.print(&|name, data| {
            let path = format!("{PRIVATE}/{}.bin", safe(format!("{owner}{name}").as_bytes()));
            (self.put)(usize::MAX, &path, data.clone()).map(|()| path)
        })?;
        (self.put)(usize::MAX, path, text.into_bytes().into())
    }

    fn nested(
        &self,
        item: &Item<'_>,
        inner: Option<&Selection>,
        style: Style<'_>,
        counts: &mut Extracted,
    ) -> Result<()> {
        let put = |_, path: &str, data| {
            (self.put)(item.entry.index(), &format!("{}/{path}", item.path), data)
        };
        let nested = self.document.follow(&[item.entry.index()])?;
        let inside = Export { is_for_people: self.is_for_people, ..Export::new(&nested, &put) }
            .all(inner, style)?;
        counts.lumps += inside.lumps;
        counts.converted += inside.converted;
        counts.kept += inside.kept;
        Ok(())
    }

    fn item(&self, item: &Item<'_>) -> Result<(Source, Vec<Finding>)> {
        let (entry, path) = (item.entry, item.path.clone());
        let put = |path: String, data| (self.put)(entry.index(), &path, data).map(|()| path);
        let source = match item.form {
            Form::Marker if path.is_empty() => Source::Empty,
            Form::Marker => put(path, Data::default()).map(|_| Source::Empty)?,
            Form::Part => Source::Part,
            Form::Archive(_) => Source::Archive(path),
            Form::Raw if self.has_conflict(&path, entry) => {
                Source::Verbatim(put(path, entry.data().clone())?)
            }
            Form::Raw => Source::File(put(path, entry.data().clone())?),
            Form::Map => Source::Map(put(path, map_file(entry)?)?),
            Form::Editable(format, trip) => match trip
                .map_or_else(|| self.convert(entry, format), |trip| by_way_of(trip, entry))
            {
                Ok(converted) => return self.put_editable(entry, format, &path, converted),
                Err(error) => {
                    let source = Source::File(put(path + &item.extension, entry.data().clone())?);
                    let id = format.info().id;
                    let warning =
                        format!("it is carried raw, as it does not convert as {id}: {error}");
                    return Ok((source, vec![Finding::warning(warning)]));
                }
            },
        };
        Ok((source, Vec::new()))
    }

    fn has_conflict(&self, path: &str, entry: Entry<'_>) -> bool {
        let file = Lump::new(path, entry.data().clone());
        self.is_for_people && self.document.dispatcher.ensure_no_conflict(&file).is_err()
    }

    /// Exports a lump, and imports it again to learn whether that gives the same bytes.
    pub(super) fn convert(&self, entry: Entry<'_>, format: &Handler) -> Result<Converted> {
        let (codec, original) = (codec_of(format)?, entry.read()?);
        let context = self.document.context_in(&self.scope, entry.index());
        let editable = codec.export_lump(&original, &context)?;
        ensure_no_own_key(&editable.properties)?;

        // A pack sees no archive beneath, and must not have to amend any lump of this one.
        let alone =
            (format.info().stage == Stage::Amends && !self.document.is_loose()).then(|| {
                let scope = Scope::new(*self.scope.limits()).with_memory(self.scope.memory());
                scope.with_layer(self.document.layer())
            });
        let trial = self.document.context_in(alone.as_ref().unwrap_or(&self.scope), entry.index());
        let again = codec.import_lump(&editable, &trial)?;
        if let Some(needed) = alone.as_ref().and_then(|scope| scope.amendments().pop()) {
            return Err(Error::lossy(format_args!(
                "it needs a {} that this archive lacks",
                needed.name
            )));
        }
        let is_exact = again == *original
            || (self.document.is_loose() && codec.are_equivalent(&again, &original, &trial)?);
        Ok(Converted { editable, is_exact, notes: context.into_notes() })
    }

    pub(super) fn put_editable(
        &self,
        entry: Entry<'_>,
        format: &Handler,
        stem: &str,
        Converted { editable, is_exact, notes }: Converted,
    ) -> Result<(Source, Vec<Finding>)> {
        let put = |path: String, data| (self.put)(entry.index(), &path, data).map(|()| path);
        let (path, is_folder) = match editable.content {
            Content::File { extension, bytes } => {
                (put(format!("{stem}.{}", safe(extension.as_bytes())), bytes.into())?, false)
            }
            Content::Folder(files) => {
                // The files of a loose lump have the folder to themselves.
                let folder = if self.document.is_loose() { "." } else { stem };
                for (name, bytes) in files {
                    put(format!("{folder}/{}", safe(name.as_bytes())), bytes.into())?;
                }
                (folder.into(), true)
            }
        };
        let original = (!is_exact)
            .then(|| put(format!("{PRIVATE}/original/{stem}.lmp"), entry.data().clone()));
        let (format, properties, original) =
            (format.info().id.into(), editable.properties, original.transpose()?);
        Ok((
            Source::Editable(EditableSource { path, is_folder, format, properties, original }),
            notes,
        ))
    }
}

fn by_way_of(trip: RoundTrip<'_>, entry: Entry<'_>) -> Result<Converted> {
    let (editable, is_exact) = trip.export(&entry.read()?, &entry.context())?;
    Ok(Converted { editable, is_exact, notes: Vec::new() })
}

pub(super) struct Converted {
    editable: Editable,
    is_exact: bool,
    notes: Vec<Finding>,
}
