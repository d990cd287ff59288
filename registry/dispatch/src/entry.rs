use std::{
    any::{Any, type_name},
    borrow::Cow,
    fmt, ptr,
};

use lumpkit_core::{
    AnyCodec, Candidate, Claim, Context, Data, Error, Handler, Limit, Lump, Map, Name, Namespace,
    PictureHeader, Place, Result, Role, Scope, ShortName,
    json::{Json, json},
    paths,
};
use rayon::prelude::*;

use crate::Document;

/// One lump of a [`Document`]. It prints as a selector for it, such as `MAP01/THINGS`.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'d> {
    document: &'d Document,
    index: usize,
    forced: Option<&'d Handler>,
}

impl<'d> Entry<'d> {
    pub(crate) fn new(document: &'d Document, index: usize) -> Self {
        assert!(index < document.archive().lumps.len(), "no lump has the index {index}");
        let forced = document.format.and_then(|id| document.dispatcher.registry().get(id).ok());
        Self { document, index, forced }
    }

    /// Takes the lump to be of the format with this id, if one is given, whatever detection says.
    pub fn with_format(self, id: Option<&str>) -> Result<Self> {
        let registry = self.document.dispatcher.registry();
        Ok(Self { forced: id.map(|id| registry.get(id)).transpose()?.or(self.forced), ..self })
    }

    /// The document that holds it.
    pub fn document(&self) -> &'d Document {
        self.document
    }

    /// Its position, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The indices that lead to it from the outermost archive: its [route](Document::follow), and
    /// then its own.
    pub fn address(&self) -> Vec<usize> {
        [self.document.nesting.route(), &[self.index]].concat()
    }

    /// The lump itself.
    pub fn lump(&self) -> &'d Lump {
        &self.document.archive().lumps[self.index]
    }

    /// Its name as the archive spells it.
    pub fn name(&self) -> &'d Name {
        &self.lump().name
    }

    /// Its content, unread.
    pub fn data(&self) -> &'d Data {
        &self.lump().data
    }

    /// Its namespace and role.
    pub fn place(&self) -> Place {
        self.document.outline().places[self.index]
    }

    /// The map that it is part of.
    pub fn map(&self) -> Option<&'d Map> {
        self.document.outline().map_of(self.index)
    }

    /// What a codec may know about its surroundings.
    pub fn context(&self) -> Context<'d> {
        self.document.context_in(self.document.scope(), self.index)
    }

    /// Its content, read into memory if the limits allow.
    pub fn read(&self) -> Result<Cow<'d, [u8]>> {
        self.document.dispatcher.limits().check(Limit::LumpSize, self.data().len())?;
        self.data().bytes()
    }

    /// Its format, if one claims it.
    pub fn format(&self) -> Result<Option<&'d Handler>> {
        Ok(self.format_and_folder_namespace()?.0)
    }

    /// Its format, and the namespace whose folder it goes in.
    pub(crate) fn format_and_folder_namespace(&self) -> Result<(Option<&'d Handler>, Namespace)> {
        let registry = self.document.dispatcher.registry();
        if let (None, Some(&(format, namespace))) =
            (self.forced, self.document.detected(self.index).get())
        {
            return Ok((format.and_then(|place| registry.handlers().nth(place.into())), namespace));
        }
        let head = self.data().head(Candidate::HEAD_LEN)?;
        let candidate = self.candidate(&head);
        let format = self.forced.or_else(|| registry.detect(&candidate));
        Ok((format, self.settle(format, &candidate)))
    }

    /// Remembers its format, and gives the namespace whose folder it goes in.
    fn settle(&self, format: Option<&Handler>, candidate: &Candidate<'_>) -> Namespace {
        let namespace = match format {
            _ if candidate.map.is_some() => Namespace::Maps,
            Some(format) if candidate.namespace == Namespace::Global => {
                format.format().default_namespace_of(candidate)
            }
            _ => candidate.namespace,
        };
        if self.forced.is_none() {
            let mut handlers = (0..).zip(self.document.dispatcher.registry().handlers());
            let place = format.and_then(|format| handlers.find(|(_, it)| ptr::eq(*it, format)));
            self.document.detected(self.index).get_or_init(|| (place.map(|it| it.0), namespace));
        }
        namespace
    }

    /// The namespace whose folder it goes in: a WAD's global sound goes among the sounds.
    pub fn folder_namespace(&self) -> Result<Namespace> {
        Ok(self.format_and_folder_namespace()?.1)
    }

    /// The older name of [`folder_namespace`](Self::folder_namespace).
    #[deprecated = "use `folder_namespace`"]
    pub fn home(&self) -> Result<Namespace> {
        self.folder_namespace()
    }

    /// Its format's id, or else `marker` or `unknown`.
    pub fn format_id(&self) -> Result<&'static str> {
        Ok(match self.format()? {
            Some(format) => format.info().id,
            None if self.place().role != Role::Content => "marker",
            None => "unknown",
        })
    }

    /// Its `archive`, `index`, `name`, `size`, `format`, `namespace` and `map`.
    pub fn describe(&self) -> Json {
        json!({
            "archive": self.document.label(),
            "index": self.index,
            "name": self.name().to_text(),
            "size": self.data().len(),
            "format": self.format_id().unwrap_or("unknown"),
            "namespace": self.place().namespace.as_str(),
            "map": self.map().map(|map| String::from_utf8_lossy(map.name.as_bytes())),
        })
    }

    /// Every format's claim to it, the winner first.
    pub fn claims(&self) -> Result<Vec<(&'d Handler, Claim)>> {
        let head = self.data().head(Candidate::HEAD_LEN)?;
        Ok(self.document.dispatcher.registry().explain(&self.candidate(&head)))
    }

    /// The codec of its format. A lump that has none is an error.
    pub fn codec(&self) -> Result<&'d dyn AnyCodec> {
        match self.format()? {
            Some(format) => codec_of(format),
            None => Err(Error::unsupported("its format is not known")
                .suggest("name one with {option format}, or take the bytes with {command cat}")),
        }
    }

    /// Its decoded value as JSON.
    pub fn decode(&self) -> Result<Json> {
        self.with_codec_in(self.document.scope(), |codec, bytes, context| {
            codec.decode_json(bytes, context)
        })
    }

    /// Its decoded value, which must be of its codec's own type.
    pub(crate) fn value<T: Any>(&self) -> Result<T> {
        self.with_codec_in(self.document.scope(), |codec, bytes, context| {
            let value = codec.decode_any(bytes, context)?.downcast().map_err(|_| {
                let (actual, wanted) = (codec.value_type(), type_name::<T>());
                Error::invalid(format_args!("its value is a `{actual}`, and not a `{wanted}`"))
            });
            value.map(|boxed| *boxed)
        })
    }

    /// Its size and offsets, if it is a picture of any format that says.
    pub fn picture_header(&self) -> Option<PictureHeader> {
        self.format().ok()??.format().picture_header(self.data())
    }

    /// What is worth showing a person of its decoded value, or of a picture that is not decoded.
    pub fn summarise(&self) -> Result<Json> {
        if let (Err(_), Some(header)) = (self.codec(), self.picture_header()) {
            let (left, top) = header.offsets.unzip();
            let PictureHeader { width, height, .. } = header;
            return Ok(json!({ "width": width, "height": height, "left": left, "top": top }));
        }
        self.with_codec_in(self.document.scope(), |codec, bytes, context| {
            codec.summarise_lump(bytes, context)
        })
    }

    /// Runs its codec on its bytes, passes on the codec's notes, and names the lump in an error.
    pub(crate) fn with_codec_in<T>(
        &self,
        scope: &Scope,
        job: impl FnOnce(&dyn AnyCodec, &[u8], &Context<'_>) -> Result<T>,
    ) -> Result<T> {
        let context =
            self.document.context_in(scope, self.index).replacing(Some(self.data().clone()));
        let result = self.codec().and_then(|codec| job(codec, &self.read()?, &context));
        let notes = context.into_notes().into_iter();
        self.document.dispatcher.note_all(notes.map(|note| note.within(self)));
        result.map_err(|error| self.locate(error))
    }

    /// A selector for it that says its namespace too, such as `sprites/TROOA1`.
    pub fn qualified_name(&self) -> String {
        let place = self.place();
        match place.namespace.folder().filter(|_| !self.has_path() && place.role == Role::Content) {
            Some(folder) => format!("{folder}/{self}"),
            None => self.to_string(),
        }
    }

    /// Names the archive and the lump in an error.
    pub fn locate(&self, error: Error) -> Error {
        let error = if self.document.is_loose() { error } else { error.within(self) };
        error.within(self.document.label())
    }

    /// The older name of [`locate`](Self::locate).
    #[deprecated = "use `locate`"]
    pub fn blame(&self, error: Error) -> Error {
        self.locate(error)
    }

    pub(crate) fn candidate<'a>(&self, bytes: &'a [u8]) -> Candidate<'a>
    where
        'd: 'a,
    {
        let mut candidate = Candidate::new(self.place(), self.data().len(), bytes);
        candidate.path = self.has_path().then(|| self.name());
        candidate.map = self.map().map(|map| map.format);
        candidate.is_loose = self.document.is_loose();
        candidate
    }

    /// Whether engines read it even when a later lump has the same name.
    pub(crate) fn is_cumulative(&self) -> bool {
        let place = self.place();
        (place.namespace, place.role, place.map) == (Namespace::Global, Role::Content, None)
            && matches!(self.format(), Ok(Some(own)) if own.format().is_cumulative(place.name))
    }

    pub(crate) fn has_path(&self) -> bool {
        self.document.archive().capabilities().has_paths
    }

    /// Its path as engines see it, with slashes and without any top folder, in its own case.
    pub(crate) fn path(&self) -> Option<Name> {
        let depth = paths::depth_of(self.document.outline().top_folder.as_bytes());
        let path = self.has_path().then(|| paths::with_slashes(self.name()))?;
        Some(if depth == 0 { path } else { paths::below(&path, depth) })
    }
}

impl Document {
    /// Finds the format of every lump now, which is quicker than asking for each in turn.
    pub fn detect_formats(&self) {
        const TOGETHER: usize = 64;
        let count = if self.format.is_some() { 0 } else { self.archive().lumps.len() };
        (0..count).into_par_iter().step_by(TOGETHER).for_each(|start| {
            let indices =
                (start..count).take(TOGETHER).filter(|&it| self.detected(it).get().is_none());
            // One that cannot be read fails when it is asked for.
            let with_head =
                |index| Some((index, self.entry(index).data().head(Candidate::HEAD_LEN).ok()?));
            let heads: Vec<_> = indices.filter_map(with_head).collect();
            let lumps: Vec<_> =
                heads.iter().map(|(index, head)| self.entry(*index).candidate(head)).collect();
            let formats = self.dispatcher.registry().detect_each(&lumps);
            for (((index, _), lump), format) in heads.iter().zip(&lumps).zip(formats) {
                self.entry(*index).settle(format, lump);
            }
        });
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.map() {
            Some(map) if self.place().role != Role::MapMarker => {
                write!(f, "{}/{}", map.name, self.name())
            }
            _ => self.name().fmt(f),
        }
    }
}

pub(crate) fn codec_of(format: &Handler) -> Result<&dyn AnyCodec> {
    format.codec().ok_or_else(|| {
        let id = format.info().id;
        Error::unsupported(format_args!("the format `{id}` is carried as bytes, and not decoded"))
    })
}

/// The namespace and name under which a lump or map competes with others.
pub(crate) fn contested_name(entry: Entry<'_>) -> Option<(Namespace, ShortName)> {
    let place = entry.place();
    let is_filtered = entry.path().is_some_and(|it| paths::split_filter(it.as_bytes()).0.is_some());
    match place.role {
        Role::MapMarker => Some((Namespace::Maps, place.name)),
        Role::Content if place.map.is_none() && place.namespace != Namespace::Other => {
            (!is_filtered).then_some((place.namespace, place.name))
        }
        _ => None,
    }
}
