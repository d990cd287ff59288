//! Decides the form and the path of each lump before anything is written.

use std::collections::{BTreeMap, HashMap};

use lumpkit_core::{Handler, Namespace, Result, Role, paths};
use rayon::prelude::*;

use super::{
    MapStyle, PRIVATE,
    names::{Namer, safe},
    round_trip::RoundTrip,
};
use crate::{Document, Entry, Match, entry::contested_name};

/// How an archive is laid out as files.
#[derive(Clone, Copy)]
pub(crate) struct Style<'a> {
    pub(crate) converts: bool,
    /// See [`ExtractOptions::convert_to`](super::ExtractOptions::convert_to).
    pub(crate) convert_to: Option<&'a str>,
    pub(crate) maps: MapStyle,
    /// The files become a PK3, so an engine must find the same lumps under the same names.
    /// This gives the folder of a lump, by its index, where that is not the one for its format.
    pub(crate) for_engine: Option<&'a (dyn Fn(usize) -> Option<&'a str> + Sync)>,
}

/// Some lumps of an archive, and for a nested one perhaps only some of its own.
#[derive(Default)]
pub(crate) struct Selection(BTreeMap<usize, Option<Selection>>);

impl Selection {
    pub(crate) fn of(matches: &[Match]) -> Self {
        let mut selection = Self::default();
        matches.iter().for_each(|found| selection.add(&found.route, found));
        selection
    }

    fn add(&mut self, route: &[usize], found: &Match) {
        let Some((&outer, route)) = route.split_first() else {
            return self.0.extend(found.lumps.clone().map(|index| (index, None)));
        };
        if let Some(inner) = self.0.entry(outer).or_insert_with(|| Some(Self::default())) {
            inner.add(route, found);
        }
    }
}

pub(crate) struct Item<'d> {
    pub(crate) entry: Entry<'d>,
    pub(crate) form: Form<'d>,
    /// For an editable lump, it lacks the extension.
    pub(crate) path: String,
    /// The extension of the lump's own bytes, with its dot.
    pub(crate) extension: String,
}

#[derive(Clone, Copy)]
pub(crate) enum Form<'d> {
    /// An empty marker, which has a line and no file.
    Marker,
    Raw,
    /// With the conversions that stand in for a codec, if the format has none.
    Editable(&'d Handler, Option<RoundTrip<'d>>),
    /// The marker of a map that goes in one file, with all its lumps.
    Map,
    Part,
    Archive(Option<&'d Selection>),
}

pub(crate) fn plan<'d>(
    document: &'d Document,
    selection: Option<&'d Selection>,
    style: Style<'_>,
) -> Result<Vec<Item<'d>>> {
    let chosen = chosen(document, selection);
    let is_whole: Vec<_> = (document.outline().maps.iter())
        .map(|map| style.maps == MapStyle::Wad && map.lumps.clone().all(|index| chosen[index]))
        .collect();
    if selection.is_none() && (style.converts || !document.archive().capabilities().has_paths) {
        document.detect_formats();
    }
    let drafts = document.map_entries(|entry| {
        let inner = selection.and_then(|selection| selection.0.get(&entry.index())?.as_ref());
        let in_whole_map = entry.place().map.is_some_and(|map| is_whole[map]);
        let draft = chosen[entry.index()].then(|| draft(entry, inner, in_whole_map, style));
        draft.transpose().map_err(|error| entry.locate(error))
    });
    let drafts: Vec<_> = drafts.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
    Ok(name(document, drafts, style))
}

/// The selected lumps, and the markers that keep them in their maps and namespaces.
fn chosen(document: &Document, selection: Option<&Selection>) -> Vec<bool> {
    let places = &document.outline().places;
    let Some(Selection(selected)) = selection else { return vec![true; places.len()] };
    let mut chosen = vec![false; places.len()];
    let mut namespaces = Vec::new();
    for entry in selected.keys().map(|&index| document.entry(index)) {
        chosen[entry.index()] = true;
        entry.map().inspect(|map| chosen[map.lumps.start] = true);
        if !entry.has_path() && !namespaces.contains(&entry.place().namespace) {
            namespaces.push(entry.place().namespace);
        }
    }
    for (chosen, place) in chosen.iter_mut().zip(places) {
        *chosen |= place.role == Role::Marker && namespaces.contains(&place.namespace);
    }
    chosen
}

struct Draft<'d> {
    item: Item<'d>,
    namespace: Namespace,
    is_text: bool,
}

fn draft<'d>(
    entry: Entry<'d>,
    inner: Option<&'d Selection>,
    in_whole_map: bool,
    style: Style<'_>,
) -> Result<Draft<'d>> {
    let role = entry.place().role;
    let needs_format = !in_whole_map && (style.converts || !entry.has_path());
    let (format, namespace) =
        if needs_format { entry.format_and_folder_namespace()? } else { (None, Namespace::Maps) };
    let is_text = format.is_some_and(|format| format.info().is_text);
    let is_archive = format.is_some_and(|format| format.container().is_some());
    let converts = if entry.map().is_some() {
        style.converts && style.maps != MapStyle::Raw
    } else {
        style.converts
    };
    let has_maps = || matches!(entry.nested(), Ok(Some(inner)) if !inner.outline().maps.is_empty());

    let form = match format {
        _ if in_whole_map && role == Role::MapMarker => Form::Map,
        _ if in_whole_map => Form::Part,
        _ if role != Role::Content && entry.data().is_empty() => Form::Marker,
        _ if inner.is_some() => Form::Archive(inner),
        _ if is_archive && style.maps == MapStyle::Json && has_maps() => Form::Archive(None),
        Some(format) if converts && !is_text && format.codec().is_some() => {
            Form::Editable(format, None)
        }
        Some(format) if converts => {
            let registry = entry.document().dispatcher.registry();
            let trip = style.convert_to.and_then(|id| RoundTrip::to(id, format, registry));
            trip.map_or(Form::Raw, |trip| Form::Editable(format, Some(trip)))
        }
        _ => Form::Raw,
    };
    let extension = match (form, format) {
        _ if entry.has_path() => paths::with_slashes(entry.name()).extension().map(safe),
        (Form::Map, _) => Some(entry.document().archive().container().info().extension.into()),
        // An engine would load an archive in the root of a PK3, and did not load this one.
        (_, Some(format)) if !(is_archive && style.for_engine.is_some()) => {
            Some(format.info().extension.into())
        }
        _ => Some("lmp".into()),
    };
    let extension = extension.map(|extension| format!(".{extension}")).unwrap_or_default();
    Ok(Draft { item: Item { entry, form, path: String::new(), extension }, namespace, is_text })
}

fn name<'d>(document: &Document, mut drafts: Vec<Draft<'d>>, style: Style<'_>) -> Vec<Item<'d>> {
    let mut namer = Namer::new();
    let map_folders = map_folders(document);
    let hidden =
        if style.for_engine.is_some() { settle_duplicates(&mut drafts) } else { Vec::new() };
    let folder_of = |draft: &Draft<'_>| {
        let Item { entry, form, .. } = draft.item;
        match (form, entry.place().map) {
            _ if hidden.binary_search(&entry.index()).is_ok() => format!("{PRIVATE}/hidden/"),
            _ if entry.has_path() => {
                let path = paths::with_slashes(entry.name());
                let parts: Vec<_> = path.as_bytes().split(|&byte| byte == b'/').collect();
                namer.folder(parts[..parts.len() - 1].iter().copied())
            }
            (Form::Marker | Form::Part, _) => String::new(),
            (Form::Map, _) | (_, None) => {
                let chosen = style.for_engine.and_then(|folder_of| folder_of(entry.index()));
                let folder = chosen.or(draft.namespace.folder()).unwrap_or_default();
                namer.folder(folder.split('/').map(str::as_bytes))
            }
            (_, Some(map)) => namer.folder([&b"maps"[..], map_folders[map].as_bytes()]),
        }
    };
    let folders: Vec<_> = drafts.iter().map(folder_of).collect();

    let mut items: Vec<_> = drafts.into_iter().map(|draft| draft.item).collect();
    let files: Vec<_> = items.par_iter().map(Item::file_name).collect();
    for ((item, folder), file) in items.iter_mut().zip(folders).zip(&files) {
        item.path = match item.form {
            Form::Marker | Form::Part | Form::Editable(..) => folder,
            _ => namer.file(&folder, file),
        };
    }
    for item in items.iter_mut().filter(|item| matches!(item.form, Form::Editable(..))) {
        item.path = namer.stem(&item.path, &safe(&item.stem()));
    }
    items
}

impl Item<'_> {
    fn stem(&self) -> Vec<u8> {
        self.entry.path().map_or_else(|| self.entry.name().as_bytes().into(), |it| it.stem().into())
    }

    fn file_name(&self) -> String {
        safe(&[&self.stem(), self.extension.as_bytes()].concat())
    }
}

/// A folder name for each map, numbered where maps share a name.
fn map_folders(document: &Document) -> Vec<String> {
    let mut namer = Namer::new();
    document.outline().maps.iter().map(|map| namer.file("", &safe(map.name.as_bytes()))).collect()
}

/// Makes lumps of one name behave in a PK3 as they did in order, and gives the indices of those
/// that are to be put out of an engine's sight.
///
/// Text may be read cumulatively, so every copy stays, with an extension that sorts in order.
fn settle_duplicates(drafts: &mut [Draft<'_>]) -> Vec<usize> {
    let mut rivals: HashMap<_, Vec<&mut Draft<'_>>> = HashMap::new();
    for draft in drafts {
        if let Some(key) = contested_name(draft.item.entry) {
            rivals.entry(key).or_default().push(draft);
        }
    }
    let mut hidden = Vec::new();
    for rivals in rivals.into_values().filter(|rivals| rivals.len() > 1) {
        if rivals.iter().all(|draft| draft.is_text || draft.item.entry.is_cumulative()) {
            let width = rivals.len().to_string().len();
            for (number, draft) in (1..).zip(rivals) {
                draft.item.extension = format!(".txt{number:0width$}");
            }
        } else {
            hidden.extend(rivals.iter().rev().skip(1).map(|draft| draft.item.entry.index()));
        }
    }
    hidden.sort_unstable();
    hidden
}
