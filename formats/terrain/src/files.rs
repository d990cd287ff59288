//! Gathers what an engine would load.

use std::{collections::HashMap, sync::Arc};

use indexmap::IndexMap;
use lumpkit_core::{
    Archive, Data, Limit, Limits, Lump, Name, Namespace, Place, Result, ResultExt, Role, ShortName,
    text::Printable,
};
use lumpkit_indexed::Palette;
use lumpkit_lexer::Game;

use crate::{Document, Engine, keywords::Shape, origin::NamedText, prints::Prints, shade};

/// Archives and loose files, in load order: their TERRAIN, VTERRAIN, DECALDEF and DECORATE lumps,
/// their flats and their palette.
#[derive(Debug, Default)]
pub struct Files {
    pub(crate) lumps: Vec<Source>,
    pub(crate) prints: Prints,
    /// By upper-case name.
    pub(crate) flats: IndexMap<String, Data>,
    palette: Option<Palette>,
    limits: Limits,
}

/// A TERRAIN or VTERRAIN lump.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) text: NamedText,
    pub(crate) document: Document,
    pub(crate) is_vterrain: bool,
    /// The game of the PK3 filter folder that it is in.
    pub(crate) game: Option<Game>,
}

impl Files {
    /// No files yet. The limits apply to each lump that is read.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    /// Adds a loose file. It is TERRAIN unless its name says VTERRAIN, DECALDEF or DECORATE.
    pub fn add_file(&mut self, path: &str, bytes: &[u8]) {
        let name = ShortName::of_path(&Name::from(path.replace('\\', "/")));
        let text = NamedText::new(&Printable(path).to_string(), bytes);
        match name.is_any(&["DECALDEF", "DECORATE"]) {
            true => drop(self.prints.read(&text, name == "DECORATE")),
            false => self.add_terrain(text, name, None),
        }
    }

    /// Adds an archive, which reports will call `name`.
    pub fn add_archive(&mut self, name: &str, archive: &Archive) -> Result<()> {
        let outline = archive.outline();
        let lumps: Vec<_> = archive.lumps.iter().zip(&outline.places).collect();
        self.add_lumps(&format!("{}: ", Printable(name)), &lumps).within(Printable(name))
    }

    pub(crate) fn add_lumps(&mut self, prefix: &str, lumps: &[(&Lump, &Place)]) -> Result<()> {
        let limits = self.limits;
        let read = |lump: &Lump| -> Result<_> {
            limits.check(Limit::LumpSize, lump.data.len()).within(&lump.name)?;
            Ok(NamedText::new(
                &format!("{prefix}{}", lump.name),
                &lump.data.bytes().within(&lump.name)?,
            ))
        };
        let mut scripts = Vec::new();
        for &(lump, place) in lumps {
            if place.role == Role::Content
                && matches!(place.namespace, Namespace::Flats | Namespace::Textures)
            {
                self.flats.insert(
                    String::from_utf8_lossy(place.name.as_bytes()).into(),
                    lump.data.clone(),
                );
            } else if is_terrain(place) {
                self.add_terrain(read(lump)?, place.name, filter_game(&lump.name));
            } else if is_global(place) && place.name.is_any(&["DECALDEF", "DECORATE"]) {
                scripts.push((lump, place.name == "DECORATE"));
            } else if is_global(place) && place.name == "PLAYPAL" {
                self.palette =
                    Palette::from_bytes(&lump.data.head(Palette::LEN).within(&lump.name)?);
            }
        }
        if scripts.is_empty() {
            return Ok(());
        }
        // A file leaves the map when it is included, so a ring of includes comes to an end.
        let mut unread: HashMap<_, _> = lumps
            .iter()
            .map(|&(lump, _)| (lump.name.to_text().to_ascii_lowercase(), lump))
            .collect();
        for (lump, _) in &scripts {
            unread.remove(&lump.name.to_text().to_ascii_lowercase());
        }
        scripts.reverse();
        while let Some((lump, is_decorate)) = scripts.pop() {
            let included = self.prints.read(&read(lump)?, is_decorate);
            let found =
                included.iter().rev().filter_map(|path| unread.remove(&path.to_ascii_lowercase()));
            scripts.extend(found.map(|lump| (lump, is_decorate)));
        }
        Ok(())
    }

    pub(crate) fn add_terrain(&mut self, text: NamedText, name: ShortName, game: Option<Game>) {
        let document = Document::parse(&text.bytes);
        self.lumps.push(Source { text, document, is_vterrain: name == "VTERRAIN", game });
    }

    /// Whether there is any TERRAIN or VTERRAIN.
    pub fn has_terrain(&self) -> bool {
        !self.lumps.is_empty()
    }

    /// The engine that the lumps are written for: k8vavoom if they use any of its extensions, and
    /// otherwise GZDoom.
    pub fn engine(&self) -> Engine {
        self.own_engine().unwrap_or(Engine::GzDoom)
    }

    pub(crate) fn own_engine(&self) -> Option<Engine> {
        let each = self.lumps.iter().filter_map(|lump| match lump.is_vterrain {
            true => Some(Engine::K8Vavoom),
            false => lump.document.own_engine(),
        });
        each.max_by_key(|engine| engine.is_vavoom())
    }

    /// The games that some section or filter folder is for.
    pub(crate) fn games(&self) -> Vec<Game> {
        let mentions = |lump: &Source, game| {
            lump.game == Some(game)
                || lump.document.nodes.iter().any(|node| node.shape() == Some(Shape::If(game)))
        };
        Game::ALL
            .iter()
            .copied()
            .filter(|&game| self.lumps.iter().any(|lump| mentions(lump, game)))
            .collect()
    }

    pub(crate) fn average_colour(&self, flat: &str) -> Result<Option<[u8; 3]>> {
        let Some(data) = self.flats.get(flat) else { return Ok(None) };
        self.limits.check(Limit::LumpSize, data.len())?;
        shade::average(&data.bytes()?, self.palette.as_ref(), &self.limits)
    }
}

fn is_global(place: &Place) -> bool {
    place.role == Role::Content
        && place.map.is_none()
        && place.namespace.in_wad() == Namespace::Global
}

pub(crate) fn is_terrain(place: &Place) -> bool {
    is_global(place) && place.name.is_any(&["TERRAIN", "VTERRAIN"])
}

/// The game of a path such as `filter/game-heretic/terrain.txt` or `filter/doom.id/terrain.txt`.
fn filter_game(path: &Name) -> Option<Game> {
    let path = path.to_text().to_ascii_lowercase();
    let folder = path.strip_prefix("filter/")?.split('/').next()?;
    let folder = folder.strip_prefix("game-").unwrap_or(folder);
    Game::ALL.iter().copied().find(|game| folder.starts_with(game.as_str()))
}
