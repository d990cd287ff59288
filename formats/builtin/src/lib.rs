//! The list of lumpkit's own formats. Each is a cargo feature, and all are on by default.

use lumpkit_core::{Registry, Result};

const FORMATS: &[fn(&mut Registry) -> Result<()>] = &[
    #[cfg(feature = "endoom")]
    lumpkit_endoom::register,
    #[cfg(feature = "fsp2")]
    lumpkit_fsp2::register,
    #[cfg(feature = "map")]
    lumpkit_map::register,
    #[cfg(feature = "opaque")]
    lumpkit_opaque::register,
    #[cfg(feature = "palette")]
    lumpkit_palette::register,
    #[cfg(feature = "picture")]
    lumpkit_picture::register,
    #[cfg(feature = "pk3")]
    lumpkit_pk3::register,
    #[cfg(feature = "scene")]
    lumpkit_scene::register,
    #[cfg(feature = "skindef")]
    lumpkit_skindef::register,
    #[cfg(feature = "sound")]
    lumpkit_sound::register,
    #[cfg(feature = "specials")]
    lumpkit_specials::register,
    #[cfg(feature = "terrain")]
    lumpkit_terrain::register,
    #[cfg(feature = "texture")]
    lumpkit_texture::register,
    #[cfg(feature = "things")]
    lumpkit_things::register,
    #[cfg(feature = "wad")]
    lumpkit_wad::register,
];

/// A registry of every format that this crate was built with.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    for register in FORMATS {
        register(&mut registry).expect("our own format ids are distinct");
    }
    registry
}
