//! Puts all references in the order that an engine meets them, following includes.

mod readers;

use std::collections::{HashMap, HashSet};

use lumpkit_core::{
    Error, Finding, MapFormat, Namespace, Need, Reference, ReferenceKind, Relation, Role,
    ShortName,
    load::{Game, LoadedLump},
};
use readers::{Job, JobKey, Parsed, Readers, scope_for};

use crate::{Document, Entry, loading::View};

#[derive(Default)]
pub(super) struct Reading {
    pub(super) sources: Vec<Source>,
    /// Each reference, with its place in `sources` unless the engine has it built in.
    pub(super) sites: Vec<(Option<u32>, Reference)>,
    pub(super) repeats: Vec<Repeat>,
    pub(super) map_files: Vec<Document>,
    /// The markers of the maps that the engine would open.
    pub(super) maps: Vec<Location>,
}

/// A loaded lump, or a lump inside one that is a map's file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Location {
    pub(super) position: usize,
    /// The place among the map files, and the index in that.
    inside: Option<(usize, usize)>,
}

/// A lump as it is read in one language.
pub(super) struct Source {
    pub(super) location: Location,
    pub(super) language: ShortName,
    pub(super) is_text: bool,
    pub(super) is_read: bool,
    /// The source that the engine began with, and that led to this one.
    pub(super) root: usize,
    /// The site of the first class that it or its includes define.
    pub(super) first_class: Option<usize>,
    pub(super) findings: Vec<Finding>,
    pub(super) error: Option<Error>,
}

/// An include of a file that is read already.
pub(super) struct Repeat {
    pub(super) site: usize,
    pub(super) source: usize,
    pub(super) is_circular: bool,
}

impl Location {
    fn of(lump: LoadedLump<'_>) -> Self {
        Self { position: lump.position(), inside: None }
    }

    pub(super) fn entry<'v>(self, view: &'v View<'_>, map_files: &'v [Document]) -> Entry<'v> {
        match self.inside {
            Some((file, index)) => map_files[file].entry(index),
            None => view.entry(view.loaded.lump(self.position)),
        }
    }
}

impl Reading {
    pub(super) fn of(view: &View<'_>, game: &Game) -> Self {
        let mut reading = Self::default();
        let map_lumps = reading.find_maps(view);
        let map_files = std::mem::take(&mut reading.map_files);
        let mut readers = Readers::new(view, &map_files);
        let mut roots = readers.global_roots(game);
        roots.extend(
            map_lumps
                .into_iter()
                .filter_map(|(at, is_read)| Some((readers.job_in_map(at)?, is_read))),
        );
        readers.read_all(roots.iter().map(|&(job, _)| job).collect());
        roots.extend(readers.read_mentioned().into_iter().map(|job| (job, false)));
        // What the engine passes over comes last, so that no file counts as read only by that.
        roots.sort_by_key(|&(job, is_read)| (!is_read, job.location.position));

        let mut visited = HashMap::new();
        for &(job, is_read) in &roots {
            reading.add_root(&mut readers, job.key(), is_read, &mut visited);
        }
        reading.add_built_in(view, &roots);
        reading.note_maps_without_codecs(view, &map_files);
        reading.map_files = map_files;
        reading
    }

    /// Notes the maps of the archives themselves, and gives their lumps.
    fn find_maps(&mut self, view: &View<'_>) -> Vec<(Location, bool)> {
        let mut lumps = Vec::new();
        for lump in view.loaded.lumps().filter(|&it| view.input_of(it).is_some()) {
            let (entry, position) = (view.entry(lump), lump.position());
            let is_opened = |name: &[u8]| {
                view.loaded
                    .maps_named(&name.into())
                    .first()
                    .is_some_and(|it| it.position() == position)
            };
            let (locations, is_read): (Vec<_>, _) = match entry.map() {
                Some(map) if lump.place().role == Role::MapMarker => {
                    let positions = position..position + map.lumps.len();
                    let locations = positions.map(|position| Location { position, inside: None });
                    (locations.collect(), is_opened(map.name.as_bytes()))
                }
                None if lump.visible().namespace == Namespace::Maps => {
                    // The check of each lump reports a file that does not open.
                    let Ok(Some(file)) = entry.nested() else { continue };
                    let indices = file.outline().maps.first().map(|map| map.lumps.clone());
                    let inside =
                        |index| Location { position, inside: Some((self.map_files.len(), index)) };
                    let locations = indices.unwrap_or_default().map(inside).collect();
                    self.map_files.push(file);
                    (locations, is_opened(entry.name().stem()))
                }
                _ => continue,
            };
            self.maps.extend(locations.first().filter(|_| is_read));
            lumps.extend(locations.into_iter().map(|location| (location, is_read)));
        }
        lumps
    }

    /// Adds a lump's references, with those of each file that it includes in their place.
    fn add_root(
        &mut self,
        readers: &mut Readers<'_>,
        key: JobKey,
        is_read: bool,
        visited: &mut HashMap<JobKey, usize>,
    ) {
        let root = self.sources.len();
        let Some(first) = self.open(readers, key, is_read, root, visited) else { return };
        let mut open = vec![first];
        while let Some((number, references)) = open.last_mut() {
            let (number, Some(reference)) = (*number, references.next()) else {
                open.pop();
                continue;
            };
            let (site, source) = (self.sites.len(), &self.sources[number]);
            let included = readers.included_by(source.location, source.language, &reference);
            let is_read = source.is_read && reference.need != Need::Optional;
            let is_once = matches!(reference.relation, Relation::Includes { is_once: true, .. });
            if reference.kind == ReferenceKind::Class && reference.relation.is_definition() {
                for &(includer, _) in open.iter().rev() {
                    if self.sources[includer].first_class.is_some() {
                        break;
                    }
                    self.sources[includer].first_class = Some(site);
                }
            }
            self.sites.push((Some(number as u32), reference));
            match included.map(|key| (key, visited.get(&key).copied())) {
                Some((_, Some(source))) if !is_once || self.sources[source].root != root => {
                    let is_circular = open.binary_search_by_key(&source, |&(it, _)| it).is_ok();
                    self.repeats.push(Repeat { site, source, is_circular });
                }
                Some((key, _)) => open.extend(self.open(readers, key, is_read, root, visited)),
                None => {}
            }
        }
    }

    fn open(
        &mut self,
        readers: &mut Readers<'_>,
        key @ (location, language): JobKey,
        is_read: bool,
        root: usize,
        visited: &mut HashMap<JobKey, usize>,
    ) -> Option<(usize, std::vec::IntoIter<Reference>)> {
        let Parsed { references, findings, error, is_text } = readers.take(key)?;
        let (number, first_class) = (self.sources.len(), None);
        visited.insert(key, number);
        self.sources.push(Source {
            location,
            language,
            is_text,
            is_read,
            root,
            first_class,
            findings,
            error,
        });
        Some((number, references.into_iter()))
    }

    fn add_built_in(&mut self, view: &View<'_>, roots: &[(Job<'_>, bool)]) {
        let read = roots.iter().filter(|(_, is_read)| *is_read);
        let loaded: HashSet<_> = read.map(|(job, _)| job.format.info().id).collect();
        let scope = scope_for(view, &view.stack.dispatcher.scope);
        for format in view.stack.dispatcher.registry().handlers() {
            if !loaded.contains(format.info().id) {
                let references = format.format().built_in_references(&scope.context());
                self.sites.extend(references.into_iter().map(|reference| (None, reference)));
            }
        }
    }

    fn note_maps_without_codecs(&mut self, view: &View<'_>, map_files: &[Document]) {
        for &location in &self.maps {
            let format = location.entry(view, map_files).map().map(|it| it.format);
            if let Some(Err(error)) = format.map(MapFormat::ensure_decoded) {
                self.sources.push(Source {
                    location,
                    language: ShortName::default(),
                    is_text: false,
                    is_read: true,
                    root: self.sources.len(),
                    first_class: None,
                    findings: Vec::new(),
                    error: Some(error),
                });
            }
        }
    }
}
