//! Chooses the lumps that have references, and asks their formats for them on all cores.

use std::collections::{HashMap, HashSet};

use lumpkit_core::{
    Candidate, Error, Finding, Handler, Namespace, Place, Reference, Relation, Role, Scope,
    ShortName,
    load::{Game, LoadedLump, Standing},
};
use rayon::prelude::*;

use super::Location;
use crate::{
    Document,
    folder::is_private,
    index::{resolve::included_file, stock},
    loading::View,
};

#[derive(Clone, Copy)]
pub(super) struct Job<'v> {
    pub(super) location: Location,
    language: ShortName,
    pub(super) format: &'v Handler,
}

pub(super) type JobKey = (Location, ShortName);

/// What came of a job.
#[derive(Default)]
pub(super) struct Parsed {
    pub(super) references: Vec<Reference>,
    pub(super) findings: Vec<Finding>,
    pub(super) error: Option<Error>,
    pub(super) is_text: bool,
}

pub(super) struct Readers<'v> {
    view: &'v View<'v>,
    map_files: &'v [Document],
    /// The scope of each loaded file, and then of each map file, with the engine and game set.
    scopes: Vec<Scope>,
    parsed: HashMap<JobKey, Parsed>,
}

impl Job<'_> {
    pub(super) fn key(&self) -> JobKey {
        (self.location, self.language)
    }
}

/// Formats read a lump for the view's engine and game.
pub(super) fn scope_for(view: &View<'_>, scope: &Scope) -> Scope {
    let engine =
        view.stack.dispatcher.scope.option("engine").map(|engine| ("engine", engine.into()));
    let game = view.setup.game.as_ref().map(|game| ("game", game.to_string()));
    engine
        .into_iter()
        .chain(game)
        .fold(scope.fork(), |scope, (key, value)| scope.with_option(key, &value))
}

impl<'v> Readers<'v> {
    pub(super) fn new(view: &'v View<'v>, map_files: &'v [Document]) -> Self {
        let scopes = view.documents.iter().chain(map_files).map(|it| scope_for(view, it.scope()));
        Self { view, map_files, scopes: scopes.collect(), parsed: HashMap::new() }
    }

    /// What came of a job, the first time that it is asked for.
    pub(super) fn take(&mut self, key: JobKey) -> Option<Parsed> {
        self.parsed.remove(&key)
    }

    /// The lumps outside maps that may have references, each with whether the engine reads it.
    pub(super) fn global_roots(&self, game: &Game) -> Vec<(Job<'v>, bool)> {
        let (view, loaded) = (self.view, &self.view.loaded);
        let in_groups = view.groups.iter().flat_map(|group| loaded.read_of(group));
        let in_groups: HashSet<_> = in_groups.map(LoadedLump::position).collect();
        let root = |lump: LoadedLump<'v>| {
            let (format, visible) = (self.format_of_root(lump)?, lump.visible());
            let is_taken = match view.group_of(visible.name) {
                _ if visible.standing == Standing::Private => false,
                _ if visible.namespace == Namespace::Other => true,
                Some(_) => in_groups.contains(&lump.position()),
                None if format.format().is_cumulative(visible.name) => true,
                None => loaded
                    .find(visible.namespace, visible.name)
                    .is_some_and(|it| it.position() == lump.position()),
            };
            let is_read = is_taken && format.format().is_read_by(visible.name, view.setup.family);
            let job = Job { location: Location::of(lump), language: visible.name, format };
            (is_read || view.input_of(lump).is_some()).then_some((job, is_read))
        };
        let mut roots: Vec<_> =
            Vec::from_iter(loaded.lumps()).into_par_iter().filter_map(root).collect();

        let (path, language) = stock::engine_file_for(game);
        let file = loaded.at_path(&path.into()).last().zip(self.format_named(language));
        roots.extend(
            file.map(|(file, format)| {
                (Job { location: Location::of(file), language, format }, true)
            }),
        );
        roots
    }

    fn format_of_root(&self, lump: LoadedLump<'v>) -> Option<&'v Handler> {
        let (place, visible) = (lump.place(), lump.visible());
        let is_global =
            visible.namespace == Namespace::Global && place.namespace == Namespace::Global;
        let is_wanted = is_global || self.view.input_of(lump).is_some();
        let is_content =
            place.role == Role::Content && place.map.is_none() && !lump.lump().data.is_empty();
        if !is_wanted || !is_content || is_private(&lump.lump().name) {
            return None;
        }
        // A text that is saved as UTF-16 is no longer detected, and is read all the same.
        let by_name = || self.format_named(visible.name).filter(|_| is_global);
        let format = self.view.entry(lump).format().ok()?.or_else(by_name)?;
        // Of the texts that are carried as bytes, only the global ones are read unasked.
        let is_asked_for = !is_global && format.info().is_text && format.codec().is_none();
        let is_media = format.info().default_namespace() != Namespace::Global;
        (!is_asked_for && !is_media && format.container().is_none()).then_some(format)
    }

    /// The text format that claims a global lump by its name alone.
    fn format_named(&self, name: ShortName) -> Option<&'v Handler> {
        let place = Place::new(name, Namespace::Global, Role::Content);
        let format = self.view.stack.dispatcher.registry().detect(&Candidate::new(place, 0, b""));
        format.filter(|format| format.info().is_text)
    }

    pub(super) fn job_in_map(&self, location: Location) -> Option<Job<'v>> {
        let entry = location.entry(self.view, self.map_files);
        let format = entry.format().ok()??;
        // A marker's data, a dialogue and the like are texts in no language that is known.
        let is_plain_text = format.info().is_text && format.codec().is_none();
        let language = if is_plain_text { ShortName::default() } else { entry.place().name };
        Some(Job { location, language, format })
    }

    pub(super) fn included_by(
        &self,
        location: Location,
        own: ShortName,
        reference: &Reference,
    ) -> Option<JobKey> {
        let Relation::Includes { language, .. } = reference.relation else { return None };
        let file = included_file(self.view.loaded.lump(location.position), &reference.name)?;
        Some((Location::of(file), language.unwrap_or(own)))
    }

    /// Reads these lumps on all cores, then those that they include, and so on.
    pub(super) fn read_all(&mut self, mut jobs: Vec<Job<'v>>) {
        while !jobs.is_empty() {
            let parsed: Vec<_> = jobs.par_iter().map(|&job| self.read(job)).collect();
            let mut next = HashMap::new();
            for (job, parsed) in jobs.into_iter().zip(parsed) {
                for reference in &parsed.references {
                    let included = self.included_by(job.location, job.language, reference);
                    next.extend(included.map(|key @ (location, language)| {
                        (key, Job { location, language, ..job })
                    }));
                }
                self.parsed.insert(job.key(), parsed);
            }
            next.retain(|key, _| !self.parsed.contains_key(key));
            jobs = next.into_values().collect();
        }
    }

    /// Reads the texts that scripts may open by themselves, for those may name others.
    pub(super) fn read_mentioned(&mut self) -> Vec<Job<'v>> {
        let is_known =
            |(key, parsed): (&JobKey, &Parsed)| (!parsed.references.is_empty()).then_some(key.0);
        let mut known: HashSet<_> = self.parsed.iter().filter_map(is_known).collect();
        let (mut all, mut latest) = (Vec::new(), Vec::from_iter(self.parsed.keys().copied()));
        while !latest.is_empty() {
            let references = latest.iter().flat_map(|key| &self.parsed[key].references);
            let jobs = references.filter_map(|reference| self.job_for_mention(reference));
            let jobs: Vec<_> = jobs.filter(|job| known.insert(job.location)).collect();
            latest = jobs.iter().map(Job::key).collect();
            all.extend(&jobs);
            self.read_all(jobs);
        }
        all
    }

    fn job_for_mention(&self, reference: &Reference) -> Option<Job<'v>> {
        let name = Some(&reference.name).filter(|_| reference.relation == Relation::Mentions)?;
        let file = self.view.loaded.find_file(Namespace::Global, name)?;
        self.view.input_of(file)?;
        let format = self.view.entry(file).format().ok()?.filter(|it| it.info().is_text)?;
        Some(Job { location: Location::of(file), language: ShortName::default(), format })
    }

    fn read(&self, Job { location, language, format }: Job<'_>) -> Parsed {
        let entry = location.entry(self.view, self.map_files);
        let scope = match location.inside {
            Some((file, _)) => self.view.documents.len() + file,
            None => self.view.loaded.lump(location.position).file_number(),
        };
        let context = self.scopes[scope].context_of(entry.index());
        let (references, error) = match format.format().references(language, entry.data(), &context)
        {
            Ok(references) => (references, None),
            Err(error) => (Vec::new(), Some(error)),
        };
        let mut findings = context.into_notes();
        findings.retain(|finding| finding.code.is_some());
        Parsed { references, findings, error, is_text: format.info().is_text }
    }
}
