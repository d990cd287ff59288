//! The sections of a recipe, and what is fixed about each.

/// In the order that they are written, whatever the order in the recipe.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Levels,
    Lumps,
    Texture1,
    Texture2,
    TxStart,
    Sounds,
    Musics,
    Graphics,
    Sprites,
    Patches,
    Flats,
}

type Names = &'static [&'static str];

impl Section {
    pub(crate) const ALL: [Self; 11] = [
        Self::Levels,
        Self::Lumps,
        Self::Texture1,
        Self::Texture2,
        Self::TxStart,
        Self::Sounds,
        Self::Musics,
        Self::Graphics,
        Self::Sprites,
        Self::Patches,
        Self::Flats,
    ];

    pub(crate) fn heading(self) -> &'static str {
        match self {
            Self::Levels => "levels",
            Self::Lumps => "lumps",
            Self::Texture1 => "texture1",
            Self::Texture2 => "texture2",
            Self::TxStart => "tx_start",
            Self::Sounds => "sounds",
            Self::Musics => "musics",
            Self::Graphics => "graphics",
            Self::Sprites => "sprites",
            Self::Patches => "patches",
            Self::Flats => "flats",
        }
    }

    pub(crate) fn folder(self) -> &'static str {
        match self {
            Self::Texture1 | Self::Texture2 => "textures",
            _ => self.heading(),
        }
    }

    /// The extensions of its sources. The first that is found wins.
    pub(crate) fn extensions(self) -> Names {
        match self {
            Self::Levels => &["wad"],
            Self::Lumps => &["lmp", "ppm", "bmp", "png", "gif", "wad"],
            Self::Texture1 | Self::Texture2 => &["txt", "wad"],
            Self::Sounds => &["txt", "wav", "wad"],
            Self::Musics => &["mus", "mid", "wad"],
            _ => &["ppm", "bmp", "png", "gif", "wad"],
        }
    }

    pub(crate) fn takes_offsets(self) -> bool {
        matches!(self, Self::TxStart | Self::Graphics | Self::Sprites | Self::Patches)
    }

    /// Whether `*` makes an entry repeat the one before.
    pub(crate) fn takes_repeats(self) -> bool {
        !matches!(self, Self::Levels | Self::Texture1 | Self::Texture2 | Self::TxStart)
    }

    /// The markers before and after its lumps.
    pub(crate) fn markers(self, is_iwad: bool, has_s_end: bool) -> (Names, Names) {
        match (self, is_iwad) {
            (Self::TxStart, _) => (&["TX_START"], &["TX_END"]),
            (Self::Sprites, true) => (&["S_START"], &["S_END"]),
            (Self::Sprites, false) if has_s_end => (&["SS_START"], &["S_END"]),
            (Self::Sprites, false) => (&["SS_START"], &["SS_END"]),
            (Self::Patches, true) => (
                &["P_START", "P1_START"],
                &["P1_END", "P2_START", "P2_END", "P3_START", "P3_END", "P_END"],
            ),
            (Self::Patches, false) => (&["PP_START"], &["PP_END"]),
            (Self::Flats, true) => (
                &["F_START", "F1_START"],
                &["F1_END", "F2_START", "F2_END", "F3_START", "F3_END", "F_END"],
            ),
            (Self::Flats, false) => (&["FF_START"], &["F_END"]),
            _ => (&[], &[]),
        }
    }
}
