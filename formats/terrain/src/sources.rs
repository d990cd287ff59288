//! Holds what has been gathered for an engine to load.

use lumpkit_core::{Limits, Name, ShortName, load};
use lumpkit_lexer::Game;

use crate::{
    Engine, TerrainText, decals_and_players::DecalsAndPlayers, flats::Flats, keywords::Shape,
    origin::NamedText,
};

/// Archives and loose files, in load order: their TERRAIN, VTERRAIN, DECALDEF and DECORATE lumps,
/// their flats and their palette.
#[derive(Debug, Default)]
pub struct TerrainSources {
    pub(crate) lumps: Vec<SourceLump>,
    pub(crate) decals_and_players: DecalsAndPlayers,
    pub(crate) flats: Flats,
    pub(crate) limits: Limits,
}

/// A TERRAIN or VTERRAIN lump.
#[derive(Debug)]
pub(crate) struct SourceLump {
    pub(crate) text: NamedText,
    pub(crate) document: TerrainText,
    pub(crate) is_vterrain: bool,
    /// The PK3 filter folder that it is in.
    pub(crate) filter: Option<Name>,
}

impl SourceLump {
    pub(crate) fn is_loaded_in(&self, game: Game) -> bool {
        let passing = self.filter.as_ref().map(|filter| load::Game::passing(filter.as_bytes()));
        passing.is_none_or(|games| games.iter().any(|it| it.kind() == game.as_str()))
    }
}

impl TerrainSources {
    /// No files yet. The limits apply to each lump that is read.
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub(crate) fn add_terrain(&mut self, text: NamedText, name: ShortName, filter: Option<Name>) {
        let document = TerrainText::parse(&text.bytes);
        self.lumps.push(SourceLump { text, document, is_vterrain: name == "VTERRAIN", filter });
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
        let mentions = |lump: &SourceLump, game| {
            (lump.filter.is_some() && lump.is_loaded_in(game))
                || lump.document.nodes.iter().any(|node| node.shape() == Some(Shape::If(game)))
        };
        Game::ALL
            .iter()
            .copied()
            .filter(|&game| self.lumps.iter().any(|lump| mentions(lump, game)))
            .collect()
    }
}
