use std::fmt;

use lumpkit_core::{Name, Namespace, ReferenceKind, ShortName, text::Printable};

/// One thing that an engine asks for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key {
    /// A name in a namespace. For a cumulative name, all the global lumps that have it.
    Named(Namespace, ShortName),
    /// The lumps of a group that are read one after another, by the group's names.
    Group(&'static [&'static str]),
    Path(Name),
    Map(Name),
    /// A sprite's four letters, and a frame's.
    Frame([u8; 4], u8),
    /// What is drawn where a map has this name on a wall.
    Wall(ShortName),
    /// The same for a floor or a ceiling.
    Floor(ShortName),
    /// The frames of the animation that begins with this wall texture or flat.
    Animation(ReferenceKind, ShortName),
    /// A font that has a folder in `fonts/`.
    Font(Name),
    /// Every skin that has a WAD of its own.
    Skins,
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(Namespace::Global, name) => write!(f, "lump {name}"),
            Self::Named(namespace, name) => write!(f, "{name} among the {namespace}"),
            Self::Group(names) => write!(f, "the reading of {}", names.join(", ")),
            Self::Path(path) => write!(f, "path {path}"),
            Self::Map(name) => write!(f, "map {name}"),
            Self::Frame(sprite, frame) => {
                write!(f, "frame {} of sprite {}", char::from(*frame), Printable(sprite))
            }
            Self::Wall(name) => write!(f, "texture {name}"),
            Self::Floor(name) => write!(f, "flat {name}"),
            Self::Animation(ReferenceKind::Flat, name) => write!(f, "the animation of flat {name}"),
            Self::Animation(_, name) => write!(f, "the animation of texture {name}"),
            Self::Font(name) => write!(f, "font {name}"),
            Self::Skins => f.write_str("the skins"),
        }
    }
}
