//! Puts a bake's lumps where engines will load them.

use lumpkit_core::{Archive, Limits, Lump, Result};

use crate::{
    globals::{Global, Globals},
    levels::Levels,
};

pub(super) struct Additions<'a> {
    /// New texts for lumps that are there.
    pub(super) edited: Vec<(&'a Global, Vec<u8>)>,
    /// The script, after the word that tells it from other archives' scripts.
    pub(super) zscript: Option<(String, String)>,
    pub(super) decorate: Option<String>,
    pub(super) inherits_from_archive: bool,
}

impl Additions<'_> {
    pub(super) fn apply(
        self,
        mut archive: Archive,
        mut levels: Levels,
        globals: &Globals,
        limits: &Limits,
    ) -> Result<Archive> {
        for (global, text) in self.edited {
            levels.holder(&mut archive, global.wad).lumps[global.index].data = text.into();
        }
        let has_paths = archive.capabilities().has_paths;
        let mut new = Vec::new();
        if let Some((id, text)) = self.zscript {
            let name =
                if has_paths { format!("zscript.{}", id.to_lowercase()) } else { "ZSCRIPT".into() };
            new.push(Lump::new(name.as_str(), text.into_bytes()));
        }
        if let Some(text) = self.decorate.map(String::into_bytes) {
            // Engines read every DECORATE in turn, and ours must follow those that it inherits from.
            let is_before = |it: &&Global| {
                it.name == "DECORATE" && (!it.is_filtered || self.inherits_from_archive)
            };
            match globals.iter().filter(is_before).last() {
                Some(&Global { wad: wad @ Some(_), .. }) => {
                    levels.holder(&mut archive, wad).lumps.push(Lump::new("DECORATE", text));
                }
                _ if !has_paths => new.push(Lump::new("DECORATE", text)),
                // They sort a PK3's entries by path, and cut names at eight letters.
                Some(last) => {
                    new.push(Lump::new([last.lump.name.as_bytes(), b".baked.txt"].concat(), text))
                }
                None => new.push(Lump::new("decorate.txt", text)),
            }
        }
        levels.store(&mut archive)?;
        match has_paths && !new.is_empty() {
            true => archive.container().admit(&mut archive, new, limits)?,
            false => archive.lumps.extend(new),
        }
        Ok(archive)
    }
}
