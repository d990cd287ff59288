use std::{fmt, str::FromStr};

use crate::{Error, Name, Result};

/// The group that an engine files a lump under: by markers in a WAD, by folder in a PK3.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Namespace {
    /// Outside all markers, or in a PK3's root.
    #[default]
    Global,
    /// Sprite frames.
    Sprites,
    /// Floors and ceilings.
    Flats,
    /// The pictures that wall textures are made of.
    Patches,
    /// Pictures that are whole textures.
    Textures,
    /// High-resolution replacements.
    Hires,
    /// Boom's extra colour maps.
    Colormaps,
    /// Compiled ACS libraries.
    Acs,
    /// Strife's speech.
    Voices,
    /// Voxel models.
    Voxels,
    /// Menu and status-bar pictures. A WAD keeps these global.
    Graphics,
    /// Sound effects. A WAD keeps these global.
    Sounds,
    /// Music. A WAD keeps it global.
    Music,
    /// A PK3's folder of one-map WADs.
    Maps,
    /// Any other PK3 folder. Engines reach its files by full path only.
    Other,
}

impl Namespace {
    const NAMES: [(Self, &str); 15] = [
        (Self::Global, "global"),
        (Self::Sprites, "sprites"),
        (Self::Flats, "flats"),
        (Self::Patches, "patches"),
        (Self::Textures, "textures"),
        (Self::Hires, "hires"),
        (Self::Colormaps, "colormaps"),
        (Self::Acs, "acs"),
        (Self::Voices, "voices"),
        (Self::Voxels, "voxels"),
        (Self::Graphics, "graphics"),
        (Self::Sounds, "sounds"),
        (Self::Music, "music"),
        (Self::Maps, "maps"),
        (Self::Other, "other"),
    ];

    /// Its name in listings and selectors.
    pub fn as_str(self) -> &'static str {
        Self::NAMES[self as usize].1
    }

    /// Its PK3 folder.
    pub fn folder(self) -> Option<&'static str> {
        (!matches!(self, Self::Global | Self::Other)).then(|| self.as_str())
    }

    /// The namespace of a PK3 path. GZDoom's `filter/GAME/` prefix is looked past.
    pub fn of_path(path: &Name) -> Self {
        let mut parts = path.as_bytes().split(|&byte| byte == b'/').peekable();
        if parts.next_if(|first| first.eq_ignore_ascii_case(b"filter")).is_some() {
            parts.next();
        }
        match (parts.next(), parts.next()) {
            (Some(folder), Some(_)) => {
                Self::named(folder).filter(|found| found.folder().is_some()).unwrap_or(Self::Other)
            }
            _ => Self::Global,
        }
    }

    /// The namespace that a WAD would hold its lumps in, and so the one they compete in by name.
    pub fn in_wad(self) -> Self {
        match self {
            Self::Graphics | Self::Sounds | Self::Music => Self::Global,
            other => other,
        }
    }

    fn named(name: &[u8]) -> Option<Self> {
        let found =
            Self::NAMES.iter().find(|(_, known)| name.eq_ignore_ascii_case(known.as_bytes()));
        found.map(|&(namespace, _)| namespace)
    }
}

impl FromStr for Namespace {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::named(name.as_bytes()).ok_or_else(|| {
            let known = Self::NAMES.map(|(_, name)| name).join(", ");
            Error::invalid(format_args!("no namespace is called `{name}`; there are {known}"))
        })
    }
}

impl fmt::Display for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_parses_to_its_namespace() {
        for (namespace, _) in Namespace::NAMES {
            assert_eq!(namespace.as_str().parse::<Namespace>().unwrap(), namespace);
        }
    }

    #[test]
    fn the_first_folder_decides() {
        let of = |path: &str| Namespace::of_path(&path.into());
        assert_eq!(of("Sprites/imp/trooa1.png"), Namespace::Sprites);
        assert_eq!(of("filter/doom.id/flats/a.png"), Namespace::Flats);
        assert_eq!(of("filter/doom.id/terrain.txt"), Namespace::Global);
        assert_eq!(of("sprites"), Namespace::Global);
        assert_eq!(of("global/sprites/a"), Namespace::Other);
    }
}
