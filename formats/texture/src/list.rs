//! What a TEXTURE lump holds.

use std::fmt;

use lumpkit_core::{
    ShortName,
    records::{NameField, is_default},
};
use serde::{Deserialize, Serialize};

use crate::keyed::{Keyed, change};

/// The textures of one lump, in order. Animations run through them in that order.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TextureList {
    /// How the records are stored.
    #[serde(default)]
    pub layout: Layout,
    /// The textures.
    pub textures: Vec<Texture>,
}

/// The shape of a TEXTURE lump's records.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// That of Doom, Heretic and Hexen.
    #[default]
    Doom,
    /// Strife's, which leaves out the unused fields.
    Strife,
}

/// A wall texture: a canvas with patches on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Texture {
    /// What sidedefs call it.
    pub name: NameField,
    /// Its width in pixels.
    pub width: i16,
    /// Its height in pixels.
    pub height: i16,
    /// Unused by Doom. In ZDoom, 0x8000 measures offsets in map units.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flags: u16,
    /// ZDoom's pixels for each eight map units across, or 0 for no scaling.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale_x: u8,
    /// The same, down.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scale_y: u8,
    /// Unused, and not in Strife's layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub column_directory: u32,
    /// Its patches, the last on top.
    pub patches: Vec<Patch>,
}

/// One picture on a [`Texture`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Patch {
    /// The picture's lump, unless there is no PNAMES entry to say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<NameField>,
    /// Its place in PNAMES, where the name does not settle that: it is missing, or listed twice.
    #[serde(default, skip_serializing_if = "is_default")]
    pub index: Option<u16>,
    /// The position of its left edge.
    pub x: i16,
    /// The position of its top edge.
    pub y: i16,
    /// Unused, and not in Strife's layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub step: i16,
    /// Unused, and not in Strife's layout.
    #[serde(default, skip_serializing_if = "is_default")]
    pub colormap: i16,
}

impl Layout {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Doom => "doom",
            Self::Strife => "strife",
        }
    }
}

impl Texture {
    /// A texture of these patches.
    pub fn new(name: NameField, width: i16, height: i16, patches: Vec<Patch>) -> Self {
        Self { name, width, height, patches, ..Self::default() }
    }
}

impl Patch {
    /// A picture at a position.
    pub fn new(name: NameField, x: i16, y: i16) -> Self {
        Self { name: Some(name), x, y, ..Self::default() }
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => write!(f, "{}", name.short())?,
            None => write!(f, "@{}", self.index.unwrap_or(0))?,
        }
        write!(f, " at {},{}", self.x, self.y)
    }
}

impl Keyed for Texture {
    type Key = ShortName;

    fn key(&self) -> ShortName {
        self.name.short()
    }

    fn label(&self) -> String {
        format!("texture {}", self.key())
    }

    fn changes(&self, new: &Self) -> Vec<String> {
        let size = |it: &Self| format!("{}x{}", it.width, it.height);
        let scale = |it: &Self| format!("{},{}", it.scale_x, it.scale_y);
        let fields = [
            change("size", size(self), size(new)),
            change("flags", self.flags, new.flags),
            change("scale", scale(self), scale(new)),
        ];
        let spell = |it: &Self| it.patches.iter().map(Patch::to_string).collect::<Vec<_>>();
        fields.into_iter().flatten().chain(patch_changes(&spell(self), &spell(new))).collect()
    }
}

fn patch_changes(old: &[String], new: &[String]) -> Vec<String> {
    // Leaving out the equal end keeps one insertion from showing as a change to all after it.
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
    let line = |index| match (old.get(index), new.get(index)) {
        (Some(old), Some(new)) => change("patch", old, new),
        (Some(old), None) => Some(format!("patch {old} removed")),
        (None, new) => Some(format!("patch {} added", new?)),
    };
    (0..old.len().max(new.len())).filter_map(line).collect()
}
