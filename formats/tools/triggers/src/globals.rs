//! The lumps outside maps that say how maps are played.

use std::{collections::HashSet, str::FromStr, sync::Arc};

use lumpkit_core::{
    Archive, Limits, Lump, Namespace, Result, Role, ShortName,
    load::{Loaded, LoadedLump, Setup, Source},
};
use lumpkit_lexer::{Game, Syntax, Token, Tokens};

use crate::levels::{self, Levels};

/// The lumps that define levels, in all their dialects.
pub(crate) const MAP_INFO: &[&str] = &["MAPINFO", "ZMAPINFO", "UMAPINFO", "EMAPINFO"];

/// A lump of the global namespace.
pub(crate) struct Global {
    pub(crate) name: ShortName,
    pub(crate) lump: Lump,
    /// The index of its WAD in [`Levels::nested`].
    pub(crate) wad: Option<usize>,
    /// Its index in that WAD, or else in the file.
    pub(crate) index: usize,
    /// Whether it is in a filter's folder, and so is not loaded with every IWAD.
    pub(crate) is_filtered: bool,
}

/// A file's global lumps, in the order that engines load them.
pub(crate) struct Globals {
    all: Vec<Global>,
    loaded: Loaded,
    limits: Limits,
}

impl Globals {
    pub(crate) fn of(
        archive: &Archive,
        levels: &Levels,
        game: Option<Game>,
        limits: &Limits,
    ) -> Result<Self> {
        let layer = |archive: &Archive| Arc::new((archive.clone(), archive.outline()));
        let wad_at = |entry: usize| levels.nested.iter().position(|nested| nested.entry == entry);
        let mut setup = Setup::showing_all();
        setup.game = Some(game.unwrap_or_default().as_str().parse()?);
        let loaded = Loaded::new(&[Source::new(layer(archive), "")], &setup, &mut |_, entry| {
            Ok(wad_at(entry).map(|wad| layer(&levels.nested[wad].wad)))
        })?;
        let is_global = |lump: &LoadedLump<'_>| {
            lump.visible().answers(Namespace::Global) && lump.place().role == Role::Content
        };
        let global = |lump: LoadedLump<'_>| Global {
            name: lump.visible().name,
            lump: lump.lump().clone(),
            wad: lump.file().route.first().and_then(|&entry| wad_at(entry)),
            index: lump.visible().index,
            is_filtered: lump.visible().filter.is_some(),
        };
        Ok(Self {
            all: loaded.lumps().filter(is_global).map(global).collect(),
            loaded,
            limits: *limits,
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Global> {
        self.all.iter()
    }

    pub(crate) fn has_any(&self, names: &[&str]) -> bool {
        self.all.iter().any(|global| global.name.is_any(names))
    }

    pub(crate) fn has_in(&self, namespace: Namespace, name: ShortName) -> bool {
        self.loaded.find(namespace, name).is_some()
    }

    pub(crate) fn bytes(&self, global: &Global) -> Result<Vec<u8>> {
        levels::read(&global.lump, &self.limits)
    }

    /// Every number in the lumps that can give an editor number to a class.
    pub(crate) fn mentioned_numbers(&self) -> Result<HashSet<u16>> {
        let names = [MAP_INFO, &["DECORATE", "DEHACKED"]].concat();
        Ok(self.tokens(&names)?.iter().filter_map(number).collect())
    }

    /// The tokens of every lump with one of these names, and of what they include, in order.
    pub(crate) fn tokens(&self, names: &[&str]) -> Result<Vec<Token>> {
        let scan = |lump: &Lump| -> Result<_> {
            let text = levels::read(lump, &self.limits)?;
            Ok(Tokens::of(&text, Syntax::DECORATE).tokens.into_iter())
        };
        let (mut tokens, mut included) = (Vec::<Token>::new(), HashSet::new());
        for global in self.all.iter().filter(|global| global.name.is_any(names)) {
            let mut open = vec![scan(&global.lump)?];
            while let Some(file) = open.last_mut() {
                let Some(token) = file.next() else {
                    open.pop();
                    continue;
                };
                if tokens.last().is_some_and(|last| last.is("#include") || last.is("include"))
                    && let Some(file) =
                        self.loaded.find_file(Namespace::Global, &(&*token.text()).into())
                    && included.insert(file.position())
                {
                    open.push(scan(file.lump())?);
                }
                tokens.push(token);
            }
        }
        Ok(tokens)
    }
}

/// The value of a token that is a decimal number of this type.
pub(crate) fn number<T: FromStr>(token: &Token) -> Option<T> {
    token.text().parse().ok()
}
