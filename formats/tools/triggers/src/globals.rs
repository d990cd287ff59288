//! The lumps outside maps that say how maps are played.

use std::{
    collections::{HashMap, HashSet},
    str::FromStr,
};

use lumpkit_core::{Archive, Limits, Lump, Namespace, Naming, Result, Role, ShortName};
use lumpkit_lexer::{Syntax, Token, Tokens};

use crate::levels::{self, Levels};

/// The lumps that define levels, in all their dialects.
pub(crate) const MAP_INFO: &[&str] = &["MAPINFO", "ZMAPINFO", "UMAPINFO", "EMAPINFO"];

/// A lump of the global namespace.
pub(crate) struct Global {
    pub(crate) name: ShortName,
    pub(crate) lump: Lump,
    /// The index of its WAD in [`Levels::nested`].
    pub(crate) wad: Option<usize>,
}

/// A file's global lumps, in the order that engines load them.
pub(crate) struct Globals {
    all: Vec<Global>,
    /// What an `include` can name: each lump's path or name, in lower case.
    by_path: HashMap<Vec<u8>, Lump>,
    limits: Limits,
}

impl Globals {
    pub(crate) fn of(archive: &Archive, levels: &Levels, limits: &Limits) -> Self {
        let mut globals = Self { all: Vec::new(), by_path: <_>::default(), limits: *limits };
        globals.add(archive, None);
        if archive.container().naming() == Naming::Paths {
            globals.all.sort_by_cached_key(|global| folded(&global.lump.name));
        }
        for (index, nested) in levels.nested.iter().enumerate() {
            if nested.is_loaded {
                globals.add(&nested.wad, Some(index));
            }
        }
        globals
    }

    fn add(&mut self, archive: &Archive, wad: Option<usize>) {
        for (lump, place) in archive.lumps.iter().zip(archive.outline().places) {
            if place.role != Role::Content || place.map.is_some() {
                continue;
            }
            self.by_path.insert(folded(&lump.name), lump.clone());
            if place.namespace == Namespace::Global {
                self.by_path.entry(folded(place.name)).or_insert_with(|| lump.clone());
                self.all.push(Global { name: place.name, lump: lump.clone(), wad });
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Global> {
        self.all.iter()
    }

    pub(crate) fn has_any(&self, names: &[&str]) -> bool {
        self.all.iter().any(|global| global.name.is_any(names))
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
                    && let Some((path, lump)) = self.by_path.get_key_value(&folded(&*token.text()))
                    && included.insert(path)
                {
                    open.push(scan(lump)?);
                }
                tokens.push(token);
            }
        }
        Ok(tokens)
    }
}

fn folded(path: impl AsRef<[u8]>) -> Vec<u8> {
    path.as_ref().to_ascii_lowercase()
}

/// The value of a token that is a decimal number of this type.
pub(crate) fn number<T: FromStr>(token: &Token) -> Option<T> {
    token.text().parse().ok()
}
