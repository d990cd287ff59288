//! What needs what: the names that an archive's lumps define and use, and where each use leads.
//!
//! `check`, `refs`, `unused`, `conflicts` and `rename` are questions to one [`Index`]. It is made
//! of each format's [references](lumpkit_core::Format::references), so a plugin's take part too.

mod demand;
mod links;
mod parts;
mod queries;
mod reading;
mod resolve;
pub(crate) mod stock;

use std::{
    collections::{HashMap, HashSet},
    sync::OnceLock,
};

pub(crate) use demand::Asked;
#[doc(hidden)]
pub use links::{Links, Spot};
use lumpkit_core::{
    Error, Finding, Name, Reference, ReferenceKind, Result, Severity, ShortName, code,
    load::{Family, Game, Loaded, LoadedLump, Setup},
    paths,
};
pub(crate) use parts::{Part, Parts, Picture};
pub(crate) use queries::{LineCache, could_be_unused, register_operations};
use reading::{Location, Reading, Source};
pub use resolve::Target;
pub(crate) use resolve::{four_letters, is_path, kind_of_lump};

use crate::{
    Entry,
    loading::{Stack, View},
};

/// The references of some archives, and of those beneath them, as one engine reads them.
pub struct Index<'s> {
    pub(crate) view: View<'s>,
    game: Game,
    reading: Reading,
    /// The sites that define each name, in the order that they are read.
    definitions: HashMap<DefinitionKey, Vec<usize>>,
    /// The place, among the archives that were given, of the engine's own PK3.
    engine_archive: Option<usize>,
    demand: OnceLock<demand::Demand>,
}

/// A name in lower case. All pictures are of one kind here, since they can stand for each other.
type DefinitionKey = (ReferenceKind, Name);

fn definition_key(kind: ReferenceKind, name: &Name) -> DefinitionKey {
    (if kind.is_picture() { ReferenceKind::Surface } else { kind }, paths::fold(name))
}

/// One [`Reference`], and the lump that it is in.
#[derive(Clone, Copy)]
pub struct Site<'i> {
    index: &'i Index<'i>,
    number: usize,
}

impl<'s> Index<'s> {
    /// For the engine and the game that the user chose, or that the archives show.
    pub(crate) fn new(stack: &'s Stack) -> Result<Self> {
        Self::with_setup(stack, &stack.setup()?)
    }

    /// With nothing out of sight, for what must hold in every engine and game.
    pub(crate) fn showing_all(stack: &'s Stack) -> Result<Self> {
        Self::with_setup(stack, &Setup::showing_all())
    }

    fn with_setup(stack: &'s Stack, setup: &Setup) -> Result<Self> {
        let (view, game) = (View::new(stack, setup)?, stack.setup()?.game.unwrap_or_default());
        let mut index = Self {
            reading: Reading::of(&view, &game),
            definitions: HashMap::new(),
            engine_archive: None,
            demand: OnceLock::new(),
            view,
            game,
        };
        let mut definitions = HashMap::<_, Vec<_>>::new();
        for site in index.sites().filter(|it| it.reference().relation.is_definition()) {
            if site.is_read() || index.shows_all() {
                let Reference { kind, name, .. } = site.reference();
                definitions.entry(definition_key(*kind, name)).or_default().push(site.number);
            }
        }
        index.definitions = definitions;
        let root_class =
            index.definitions_of(ReferenceKind::Class, &stock::ROOT_CLASS.into()).next();
        index.engine_archive = root_class.and_then(Site::lump).map(|lump| lump.file().source);
        Ok(index)
    }

    /// The engine whose rules apply, such as `boom`, unless that is left to GZDoom's.
    pub fn engine(&self) -> Option<&str> {
        self.view.stack.dispatcher.scope.option("engine")
    }

    /// That engine's family.
    pub fn family(&self) -> Family {
        self.view.setup.family
    }

    /// The game: the one that was chosen, the IWAD's, or else Doom II.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether the game's IWAD is among the archives, so that a lump which none has is missing.
    pub fn knows_game(&self) -> bool {
        self.view.stack.game_archive().is_some()
    }

    /// Whether the engine's own PK3 is among them, with its classes and its names for sounds.
    pub(crate) fn knows_engine(&self) -> bool {
        self.engine_archive.is_some()
    }

    pub(crate) fn is_engines_own(&self, lump: LoadedLump<'_>) -> bool {
        self.engine_archive == Some(lump.file().source)
    }

    fn shows_all(&self) -> bool {
        self.view.setup.game.is_none()
    }

    /// What the engine has loaded, from the archives beneath too.
    pub fn loaded(&self) -> &Loaded {
        &self.view.loaded
    }

    /// A loaded lump, with what is known about it.
    pub fn entry(&self, lump: LoadedLump<'_>) -> Entry<'_> {
        self.view.entry(lump)
    }

    /// Whether a lump is in an archive that is being worked on, and not in one beneath.
    pub fn is_own(&self, lump: LoadedLump<'_>) -> bool {
        self.view.input_of(lump).is_some()
    }

    /// The loaded lumps that are [their own](Self::is_own).
    pub fn own_lumps(&self) -> impl Iterator<Item = LoadedLump<'_>> {
        self.loaded().lumps().filter(|&lump| self.is_own(lump))
    }

    /// The marker of each of their maps that the engine would open.
    pub fn maps(&self) -> impl Iterator<Item = Entry<'_>> {
        self.reading.maps.iter().map(|&marker| self.entry_at(marker))
    }

    /// Every reference, in the order that the engine reads them. Maps beneath are left out.
    pub fn sites(&self) -> impl Iterator<Item = Site<'_>> {
        (0..self.reading.sites.len()).map(|number| self.site(number))
    }

    /// The definitions of a name that the engine reads, in that order.
    pub fn definitions_of(
        &self,
        kind: ReferenceKind,
        name: &Name,
    ) -> impl DoubleEndedIterator<Item = Site<'_>> + use<'_, 's> {
        let numbers = self.definitions.get(&definition_key(kind, name));
        numbers.into_iter().flatten().map(|&number| self.site(number))
    }

    pub(crate) fn site(&self, number: usize) -> Site<'_> {
        Site { index: self, number }
    }

    /// The definitions of each name that has more than one, by their first.
    pub(crate) fn repeated_definitions(&self) -> Vec<Vec<Site<'_>>> {
        let mut repeated: Vec<_> = self.definitions.values().filter(|it| it.len() > 1).collect();
        repeated.sort();
        repeated.into_iter().map(|all| all.iter().map(|&it| self.site(it)).collect()).collect()
    }

    /// Each include of a file that is read already, with the first class that the file defines,
    /// and whether the include is within that file.
    pub(crate) fn repeated_includes(
        &self,
    ) -> impl Iterator<Item = (Site<'_>, Option<Site<'_>>, bool)> {
        self.reading.repeats.iter().map(|repeat| {
            let class = self.reading.sources[repeat.source].first_class.map(|it| self.site(it));
            (self.site(repeat.site), class, repeat.is_circular)
        })
    }

    /// The mistakes that formats found while they read their own lumps.
    pub(crate) fn mistakes(&self) -> impl Iterator<Item = (Entry<'_>, &Finding)> {
        // An engine's own PK3 has words that only that engine knows.
        let is_engines =
            |it: &Source| self.is_engines_own(self.loaded().lump(it.location.position));
        let sources = self.reading.sources.iter().filter(|it| it.is_read && self.owns(it));
        let all = sources.flat_map(|it| it.findings.iter().map(move |found| (it, found)));
        all.filter(move |(it, found)| found.code != Some(code::UNKNOWN_KEYWORD) || !is_engines(it))
            .map(|(it, found)| (self.entry_at(it.location), found))
    }

    /// The lumps whose references are not known, and why.
    pub fn unreadable(&self) -> impl Iterator<Item = (Entry<'_>, &Error)> {
        let sources = self.reading.sources.iter().filter(|it| it.is_read && self.owns(it));
        sources.filter_map(|it| Some((self.entry_at(it.location), it.error.as_ref()?)))
    }

    /// Fails if a use may have been missed, for work that must know every one.
    pub(crate) fn ensure_complete(&self) -> Result<()> {
        let unreadable = self.unreadable().map(|(entry, error)| (entry, error.clone()));
        let is_fatal = |(_, found): &(_, &Finding)| found.severity == Severity::Error;
        let broken =
            self.mistakes().filter(is_fatal).map(|(at, it)| (at, Error::malformed(&it.message)));
        match unreadable.chain(broken).next() {
            Some((entry, error)) => Err(entry.locate(error.suggest(
                "what it uses is not known until that is mended; {command check} shows the place",
            ))),
            None => Ok(()),
        }
    }

    /// The archives' own texts in the languages that define classes, each with its
    /// [number](Site::source_number).
    pub(crate) fn class_scripts(&self) -> impl Iterator<Item = (usize, Entry<'_>)> {
        let sources = self.reading.sources.iter().enumerate();
        sources
            .filter(|(_, it)| self.owns(it) && it.language.is_any(&["ZSCRIPT", "DECORATE"]))
            .map(|(number, it)| (number, self.entry_at(it.location)))
    }

    /// The global lumps that the engine reads of its own accord, and the maps' lumps.
    pub(crate) fn roots(&self) -> impl Iterator<Item = (LoadedLump<'_>, Entry<'_>)> {
        let roots = self.reading.sources.iter().enumerate().filter(|(at, it)| it.root == *at);
        let roots = roots.filter(|(_, it)| it.is_read && self.owns(it));
        roots.map(|(_, it)| (self.loaded().lump(it.location.position), self.entry_at(it.location)))
    }

    /// The routes to the archives' own nested ones that are loaded, or are the files of maps.
    pub(crate) fn opened_routes(&self) -> HashSet<&[usize]> {
        let files = self.loaded().files().iter().zip(&self.view.documents);
        let own =
            files.filter(|(file, _)| file.source >= self.view.stack.base_count).map(|(_, it)| it);
        own.chain(&self.reading.map_files).map(|document| document.nesting.route()).collect()
    }

    /// The names that are defined as this kind, in the order that they are read.
    pub(crate) fn defined_names(&self, kind: ReferenceKind) -> impl Iterator<Item = &Name> {
        let is_alike = move |own: ReferenceKind| {
            own == kind || (own == ReferenceKind::Surface && kind.is_picture())
        };
        let references = self.sites().filter(|site| site.is_read()).map(Site::reference);
        references
            .filter(move |it| it.relation.is_definition() && is_alike(it.kind))
            .map(|it| &it.name)
    }

    fn owns(&self, source: &Source) -> bool {
        self.is_own(self.loaded().lump(source.location.position))
    }

    fn entry_at(&self, location: Location) -> Entry<'_> {
        location.entry(&self.view, &self.reading.map_files)
    }
}

impl<'i> Site<'i> {
    /// The name, and what is done with it.
    pub fn reference(self) -> &'i Reference {
        &self.index.reading.sites[self.number].1
    }

    /// The lump that it is in. One that the engine has built in is in none.
    pub fn entry(self) -> Option<Entry<'i>> {
        Some(self.index.entry_at(self.source()?.location))
    }

    /// That lump as it is loaded, or the file of its map.
    pub fn lump(self) -> Option<LoadedLump<'i>> {
        Some(self.index.loaded().lump(self.source()?.location.position))
    }

    /// Whether it is in an archive that is being worked on.
    pub fn is_own(self) -> bool {
        self.source().is_some_and(|source| self.index.owns(source))
    }

    /// Whether this engine reads it. Another lump may hide its own, or it may be for another engine.
    pub fn is_read(self) -> bool {
        self.source().is_none_or(|source| source.is_read)
    }

    /// A finding that points at it.
    pub fn locate(self, mut finding: Finding) -> Finding {
        let Reference { span, record, .. } = self.reference();
        if self.is_in_text() {
            finding.span.clone_from(span);
        }
        match record {
            Some((noun, number)) => finding.within(format_args!("{noun} {number}")),
            None => finding,
        }
    }

    /// Its place in the order of reading.
    pub(crate) fn number(self) -> usize {
        self.number
    }

    /// A number that all sites of one lump share.
    pub(crate) fn source_number(self) -> Option<usize> {
        self.index.reading.sites[self.number].0.map(|number| number as usize)
    }

    /// The name of the global lump in whose language it is.
    pub(crate) fn language(self) -> ShortName {
        self.source().map(|source| source.language).unwrap_or_default()
    }

    pub(crate) fn is_in_text(self) -> bool {
        self.source().is_some_and(|source| source.is_text)
    }

    fn source(self) -> Option<&'i Source> {
        Some(&self.index.reading.sources[self.source_number()?])
    }
}
