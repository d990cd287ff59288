//! Decides which lumps of which archives are loaded, and in what order.

use std::collections::HashMap;

use lumpkit_core::{
    Archive, Limit, Lump, Name, Namespace, Place, Result, ResultExt, Role, ShortName,
    text::Printable,
};
use lumpkit_lexer::Game;

use crate::{TerrainSources, origin::NamedText, sources::SourceLump};

impl TerrainSources {
    /// Adds a loose file. It is TERRAIN unless its name says VTERRAIN, DECALDEF or DECORATE.
    pub fn add_file(&mut self, path: &str, bytes: &[u8]) {
        let name = ShortName::of_path(&Name::from(path.replace('\\', "/")));
        let text = NamedText::new(&Printable(path).to_string(), bytes);
        match name.is_any(&["DECALDEF", "DECORATE"]) {
            true => drop(self.decals_and_players.read(&text, name == "DECORATE")),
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
                self.flats.add(place.name, lump.data.clone());
            } else if is_terrain(place) {
                self.add_terrain(read(lump)?, place.name, filter_game(&lump.name));
            } else if is_global(place) && place.name.is_any(&["DECALDEF", "DECORATE"]) {
                scripts.push((lump, place.name == "DECORATE"));
            } else if is_global(place) && place.name == "PLAYPAL" {
                self.flats.read_palette(&lump.data).within(&lump.name)?;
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
            let included = self.decals_and_players.read(&read(lump)?, is_decorate);
            let found =
                included.iter().rev().filter_map(|path| unread.remove(&path.to_ascii_lowercase()));
            scripts.extend(found.map(|lump| (lump, is_decorate)));
        }
        Ok(())
    }

    /// The lumps that a game loads: every TERRAIN in the order added, and then every VTERRAIN.
    pub(crate) fn terrain_in_order(&self, game: Game) -> Vec<&SourceLump> {
        let mut lumps: Vec<_> =
            self.lumps.iter().filter(|lump| lump.game.is_none_or(|own| own == game)).collect();
        lumps.sort_by_key(|lump| lump.is_vterrain);
        lumps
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
