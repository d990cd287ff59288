//! Takes the lumps that bear on terrain from those that an engine loads.

use std::{collections::HashSet, ptr};

use lumpkit_core::{
    Archive, Limit, Lump, Name, Namespace, Result, ResultExt, ShortName,
    load::{Loaded, LoadedLump, Visible},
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
        self.add_loaded(name, Loaded::of_archive(archive)?.lumps().collect())
    }

    /// Adds what an engine loads from an archive.
    pub(crate) fn add_loaded(&mut self, name: &str, lumps: Vec<LoadedLump<'_>>) -> Result<()> {
        self.add_lumps(&format!("{}: ", Printable(name)), &lumps).within(Printable(name))
    }

    pub(crate) fn add_lumps(&mut self, prefix: &str, lumps: &[LoadedLump<'_>]) -> Result<()> {
        let limits = self.limits;
        let read = |lump: &Lump| -> Result<_> {
            limits.check(Limit::LumpSize, lump.data.len()).within(&lump.name)?;
            let bytes = lump.data.bytes().within(&lump.name)?;
            Ok(NamedText::new(&format!("{prefix}{}", lump.name), &bytes))
        };
        let mut scripts = Vec::new();
        for &loaded in lumps {
            let (visible, lump) = (loaded.visible(), loaded.lump());
            let is_global =
                |names: &[&str]| visible.answers(Namespace::Global) && visible.name.is_any(names);
            if visible.answers(Namespace::Flats) || visible.answers(Namespace::Textures) {
                self.flats.add(visible.name, lump.data.clone());
            } else if is_terrain(visible) {
                self.add_terrain(read(lump)?, visible.name, visible.filter.clone());
            } else if is_global(&["DECALDEF", "DECORATE"]) {
                scripts.push((loaded, visible.name == "DECORATE"));
            } else if is_global(&["PLAYPAL"]) {
                self.flats.read_palette(&lump.data).within(&lump.name)?;
            }
        }
        // Each file is read once, so a ring of includes comes to an end.
        let mut seen: HashSet<_> = scripts.iter().map(|(it, _)| ptr::from_ref(it.lump())).collect();
        scripts.reverse();
        while let Some((script, is_decorate)) = scripts.pop() {
            for path in
                self.decals_and_players.read(&read(script.lump())?, is_decorate).iter().rev()
            {
                let file = script.loaded().find_file(Namespace::Global, &path.as_str().into());
                let file = file.filter(|file| seen.insert(ptr::from_ref(file.lump())));
                scripts.extend(file.map(|file| (file, is_decorate)));
            }
        }
        Ok(())
    }

    /// The lumps that a game loads: every TERRAIN in the order added, and then every VTERRAIN.
    pub(crate) fn terrain_in_order(&self, game: Game) -> Vec<&SourceLump> {
        let mut lumps: Vec<_> = self.lumps.iter().filter(|lump| lump.is_loaded_in(game)).collect();
        lumps.sort_by_key(|lump| lump.is_vterrain);
        lumps
    }
}

pub(crate) fn is_terrain(lump: &Visible) -> bool {
    lump.answers(Namespace::Global) && lump.name.is_any(&["TERRAIN", "VTERRAIN"])
}
