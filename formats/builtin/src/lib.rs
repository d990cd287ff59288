//! The list of lumpkit's own formats and commands. Each crate is a cargo feature, and all are on by
//! default.

use lumpkit_core::{Registry, Result};
use lumpkit_dispatch::{Dispatcher, operation::Operations};

/// The crate of each format, for its typed values.
pub mod formats {
    #[cfg(feature = "endoom")]
    pub use lumpkit_endoom as endoom;
    #[cfg(feature = "fsp2")]
    pub use lumpkit_fsp2 as fsp2;
    #[cfg(feature = "map")]
    pub use lumpkit_map as map;
    #[cfg(feature = "opaque")]
    pub use lumpkit_opaque as opaque;
    #[cfg(feature = "palette")]
    pub use lumpkit_palette as palette;
    #[cfg(feature = "picture")]
    pub use lumpkit_picture as picture;
    #[cfg(feature = "pk3")]
    pub use lumpkit_pk3 as pk3;
    #[cfg(feature = "pk7")]
    pub use lumpkit_pk7 as pk7;
    #[cfg(feature = "scene")]
    pub use lumpkit_scene as scene;
    #[cfg(feature = "skindef")]
    pub use lumpkit_skindef as skindef;
    #[cfg(feature = "sound")]
    pub use lumpkit_sound as sound;
    #[cfg(feature = "specials")]
    pub use lumpkit_specials as specials;
    #[cfg(feature = "terrain")]
    pub use lumpkit_terrain as terrain;
    #[cfg(feature = "texture")]
    pub use lumpkit_texture as texture;
    #[cfg(feature = "things")]
    pub use lumpkit_things as things;
    #[cfg(feature = "udmf")]
    pub use lumpkit_udmf as udmf;
    #[cfg(feature = "wad")]
    pub use lumpkit_wad as wad;
}

/// The crates that work across formats.
pub mod tools {
    #[cfg(feature = "drawing")]
    pub use lumpkit_drawing as drawing;
    #[cfg(feature = "gallery")]
    pub use lumpkit_gallery as gallery;
    #[cfg(feature = "triggers")]
    pub use lumpkit_triggers as triggers;
    #[cfg(feature = "wadinfo")]
    pub use lumpkit_wadinfo as wadinfo;
}

const FORMATS: &[fn(&mut Registry) -> Result<()>] = &[
    #[cfg(feature = "endoom")]
    lumpkit_endoom::register,
    #[cfg(feature = "fsp2")]
    lumpkit_fsp2::register,
    #[cfg(feature = "map")]
    lumpkit_map::register,
    #[cfg(feature = "music")]
    lumpkit_music::register,
    #[cfg(feature = "opaque")]
    lumpkit_opaque::register,
    #[cfg(feature = "palette")]
    lumpkit_palette::register,
    #[cfg(feature = "picture")]
    lumpkit_picture::register,
    #[cfg(feature = "pk3")]
    lumpkit_pk3::register,
    #[cfg(feature = "pk7")]
    lumpkit_pk7::register,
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
    #[cfg(feature = "udmf")]
    lumpkit_udmf::register,
    #[cfg(feature = "wad")]
    lumpkit_wad::register,
];

const OPERATIONS: &[fn(&mut Operations) -> Result<()>] = &[
    lumpkit_dispatch::register_operations,
    #[cfg(feature = "triggers")]
    lumpkit_triggers::register_operations,
    #[cfg(feature = "terrain")]
    lumpkit_terrain::register_operations,
    #[cfg(feature = "skindef")]
    lumpkit_skindef::register_operations,
    #[cfg(feature = "fsp2")]
    lumpkit_fsp2::register_operations,
    #[cfg(feature = "wadinfo")]
    lumpkit_wadinfo::register_operations,
    #[cfg(feature = "gallery")]
    register_gallery,
    #[cfg(feature = "drawing")]
    lumpkit_drawing::register_operations,
];

#[cfg(feature = "gallery")]
fn register_gallery(operations: &mut Operations) -> Result<()> {
    let mut options = lumpkit_gallery::Options::default();
    options.draw_map = Some(|context| Ok(lumpkit_drawing::Drawing::of(context)?.to_preview()));
    options.draw_text = Some(lumpkit_texture::previews_of_text);
    lumpkit_gallery::register_operations(operations, options)
}

/// A registry of every format that this crate was built with.
pub fn registry() -> Registry {
    let mut registry = Registry::default();
    for register in FORMATS {
        register(&mut registry).expect("our own format ids are distinct");
    }
    registry
}

/// A dispatcher for a registry, with every check of whole mods that this crate was built with.
pub fn dispatcher(registry: Registry) -> Dispatcher {
    let dispatcher = Dispatcher::new(registry);
    #[cfg(feature = "checks")]
    let dispatcher = lumpkit_checks::with_checks(&dispatcher);
    dispatcher
}

/// Every operation that this crate was built with.
pub fn operations() -> Operations {
    let mut operations = Operations::default();
    for register in OPERATIONS {
        register(&mut operations).expect("our own command names are distinct");
    }
    operations
}
