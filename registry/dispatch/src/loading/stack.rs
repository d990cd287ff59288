//! Documents in load order, and the engines and games that they are for.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    sync::{Mutex, OnceLock, PoisonError},
};

use lumpkit_core::{
    Namespace, Result, ShortName,
    load::{Family, Game, Loaded, LoadedFile, Setup, Source},
    paths,
};

use super::mentions::Mentions;
use crate::{Dispatcher, Document};

pub(crate) struct Stack {
    pub(crate) dispatcher: Dispatcher,
    /// The dispatcher's bases, and then the documents.
    sources: Vec<Document>,
    pub(crate) base_count: usize,
    /// By source and route. Each is opened once, for however many games.
    embedded: Mutex<HashMap<(usize, Vec<usize>), Document>>,
    mentions: OnceLock<Result<Mentions>>,
}

impl Stack {
    pub(crate) fn new(dispatcher: &Dispatcher, documents: &[Document]) -> Self {
        Self {
            dispatcher: dispatcher.clone(),
            sources: [dispatcher.bases(), documents].concat(),
            base_count: dispatcher.bases().len(),
            embedded: Mutex::default(),
            mentions: OnceLock::new(),
        }
    }

    pub(crate) fn of(document: &Document) -> Self {
        Self::new(&document.dispatcher, std::slice::from_ref(document))
    }

    /// The documents, without the bases.
    pub(crate) fn inputs(&self) -> &[Document] {
        &self.sources[self.base_count..]
    }

    /// What one engine loads, and the document of each of its files.
    pub(super) fn load(&self, setup: &Setup) -> Result<(Loaded, Vec<Document>)> {
        let source = |document: &Document| {
            let stem = Path::new(document.label()).file_stem().unwrap_or_default();
            Source::new(document.layer(), &stem.to_string_lossy())
        };
        let sources: Vec<_> = self.sources.iter().map(source).collect();
        let mut embedded = self.embedded.lock().unwrap_or_else(PoisonError::into_inner);
        let document_of = |embedded: &HashMap<_, Document>, file: &LoadedFile| {
            let inner = embedded.get(&(file.source, file.route.clone()));
            inner.unwrap_or(&self.sources[file.source]).clone()
        };
        let loaded = Loaded::new(&sources, setup, &mut |file, index| {
            let key = (file.source, [&file.route[..], &[index]].concat());
            if !embedded.contains_key(&key) {
                let outer = document_of(&embedded, file);
                let entry = outer.entry(index);
                let inner = entry.nested().map_err(|error| entry.locate(error))?;
                embedded.extend(inner.map(|inner| (key.clone(), inner)));
            }
            Ok(embedded.get(&key).map(Document::layer))
        })?;
        let documents = loaded.files().iter().map(|file| document_of(&embedded, file)).collect();
        Ok((loaded, documents))
    }

    /// Whether any text or script of the inputs has this word or path in it.
    pub(crate) fn mentions(&self, word: impl AsRef<[u8]>) -> Result<bool> {
        Ok(self.all_mentions().as_ref().map_err(Clone::clone)?.has(word.as_ref()))
    }

    /// Whether a script of the inputs reads every lump that has this name or path.
    pub(crate) fn walks(&self, word: impl AsRef<[u8]>) -> bool {
        self.all_mentions().as_ref().is_ok_and(|mentions| mentions.walks(word.as_ref()))
    }

    fn all_mentions(&self) -> &Result<Mentions> {
        self.mentions.get_or_init(|| Mentions::of(self.inputs()))
    }

    /// The engine that the user chose.
    pub(crate) fn chosen_family(&self) -> Result<Option<Family>> {
        self.dispatcher.scope.option("engine").map(str::parse).transpose()
    }

    pub(crate) fn chosen_game(&self) -> Result<Option<Game>> {
        self.dispatcher.scope.option("game").map(str::parse).transpose()
    }

    /// The game of the first archive that is a whole game.
    pub(crate) fn game_of_iwad(&self) -> Option<Game> {
        let is_iwad = |it: &&Document| it.archive().properties.flag("iwad").unwrap_or(false);
        self.sources.iter().filter(is_iwad).find_map(|iwad| Game::of_iwad(iwad.outline()))
    }

    /// The place, among the bases and the inputs, of the archive that has the game's own lumps.
    pub(crate) fn game_archive(&self) -> Option<usize> {
        let is_game = |(place, it): (usize, &Document)| {
            let has = |name| it.outline().find(Namespace::Global, ShortName::new(name)).is_some();
            // Chex Quest is a PWAD, and some games are PK3s.
            let stands_alone =
                has("PLAYPAL") && (has("IWADINFO") || (place < self.base_count && has("TEXTURE1")));
            stands_alone || it.archive().properties.flag("iwad").unwrap_or(false)
        };
        self.sources.iter().enumerate().position(is_game)
    }

    /// The one engine and game that a question is about.
    pub(crate) fn setup(&self) -> Result<Setup> {
        let of_iwad = self.game_of_iwad();
        let game = match (self.chosen_game()?, self.dispatcher.scope.option("game")) {
            // `doom` names a kind, and the IWAD says which game of that kind.
            (_, Some(kind)) if of_iwad.as_ref().is_some_and(|it| it.kind() == kind) => of_iwad,
            (chosen, _) => chosen.or(of_iwad),
        };
        Ok(Setup::new(self.chosen_family()?.unwrap_or_default(), game.unwrap_or_default()))
    }

    /// Those that a result must be right in: the chosen, or else every game that a filter of
    /// either stack names, and the classic engines if they could load both.
    pub(crate) fn setups_with(&self, other: &Self) -> Result<Vec<Setup>> {
        let (usual, inputs) = (self.setup()?, || self.inputs().iter().chain(other.inputs()));
        let mut games = BTreeSet::from_iter(usual.game.clone());
        if self.chosen_game()?.is_none() && usual.family == Family::ZDoom {
            let filters: BTreeSet<_> = inputs().flat_map(filters_of).collect();
            games.extend(filters.iter().flat_map(|filter| Game::passing(filter)));
            // A game that passes as few of them as any does.
            games.extend((!filters.is_empty()).then(|| "chex".parse()).transpose()?);
        }
        let mut setups: Vec<_> = games.into_iter().map(|it| Setup::new(usual.family, it)).collect();
        let is_classic =
            |document: &Document| document.archive().capabilities().is_for_classic_engines;
        if self.chosen_family()?.is_none() && inputs().all(is_classic) {
            setups
                .extend([Family::Boom, Family::Vanilla].map(|it| Setup::new(it, Game::default())));
        }
        Ok(setups)
    }
}

fn filters_of(document: &Document) -> Vec<Vec<u8>> {
    let filter_of = |entry: crate::Entry<'_>| {
        paths::split_filter(entry.path()?.as_bytes()).0.map(<[u8]>::to_ascii_lowercase)
    };
    document.entries().filter_map(filter_of).collect()
}
