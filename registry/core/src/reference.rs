use std::{fmt, ops::Range};

use crate::{Name, ShortName};

/// A name that a lump defines or uses.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// What sort of thing has the name.
    pub kind: ReferenceKind,
    /// The name or path that an engine looks up.
    pub name: Name,
    /// What the lump does with it.
    pub relation: Relation,
    /// What an engine does if a name that is used is missing, or one that is defined is taken.
    pub need: Need,
    /// The bytes that a rename rewrites. In a text they spell the name without its quotes, or
    /// only its end where the rest is implied. In any other lump they are a NUL-padded field.
    pub span: Option<Range<usize>>,
    /// The record that holds it, as a noun and a number, such as side 12.
    pub record: Option<(&'static str, usize)>,
    /// The entry of a list that it belongs to, such as one texture or one switch. An entry is
    /// kept or [left out](crate::Format::retain_parts) as a whole.
    pub part: Option<usize>,
}

/// What sort of thing a [`Reference`] names. Pictures are in the order that engines make them in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// One picture of a sprite.
    Sprite,
    /// A texture for walls.
    Texture,
    /// A texture for floors and ceilings.
    Flat,
    /// A texture for both.
    Surface,
    /// A picture that textures are made of.
    Patch,
    /// A picture for menus and screens.
    Graphic,
    /// A model's picture. Its path may have another extension, or its folder be left out.
    Skin,
    /// All the pictures of a sprite, by its four letters.
    SpriteSet,
    /// A sound's lump.
    Sound,
    /// A song's lump.
    Music,
    /// A file by its path, or a global lump by its name.
    File,
    /// A global lump.
    Lump,
    /// A map.
    Map,
    /// The name that actors and scripts know a sound by, such as `weapons/pistol`.
    SoundName,
    /// An actor or another class.
    Class,
    /// The number that maps place a thing by, in decimal.
    EditorNumber,
    /// A dynamic light.
    Light,
    /// A mark on a wall.
    Decal,
    /// A row of the table of things, by its number in DeHackEd.
    DehackedThing,
    /// A row of the table of frames, by its number.
    DehackedFrame,
    /// Not known: a string in a script may name anything.
    Any,
}

/// What a lump does with the name of a [`Reference`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// It needs it.
    Uses,
    /// It needs it to be defined before this point.
    UsesEarlier,
    /// It draws the frames of a sprite that have these letters. There may be none.
    Shows(Name),
    /// It gives a model to be drawn for the frames that have these letters.
    Models(Name),
    /// It has the file read in its place.
    Includes {
        /// The global lump in whose language the file is, if that is not the includer's.
        language: Option<ShortName>,
        /// Whether the file is skipped if the same global lump has included it already.
        is_once: bool,
    },
    /// It holds the name, perhaps by chance. A `*` at the end stands for anything.
    Mentions,
    /// It makes it. Two definitions with equal text make the same thing.
    Defines(String),
    /// It makes a picture that the engine draws anew as it runs, such as a camera's.
    Declares,
    /// It takes the name for something that is never drawn, as a list's first texture is.
    Reserves,
    /// It animates all that is loaded from it to this last name.
    AnimatesTo(Name),
    /// It animates it with those that are loaded after it, this many in all.
    AnimatesCount(usize),
    /// It puts something else in its place.
    Replaces,
    /// It changes it, but only if it is taken from the same archive.
    AltersOwn,
}

/// How much it matters that a [`Reference`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Nobody would notice, or the format's own check reports it.
    Optional,
    /// The engine goes on, and plays wrongly.
    Wanted,
    /// The engine stops.
    Required,
}

impl Reference {
    /// A reference that is [wanted](Need::Wanted), and has no span.
    pub fn new(kind: ReferenceKind, name: impl Into<Name>, relation: Relation) -> Self {
        let (name, need) = (name.into(), Need::Wanted);
        Self { kind, name, relation, need, span: None, record: None, part: None }
    }

    /// Sets [`span`](Self::span).
    #[must_use]
    pub fn spanning(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }

    /// Sets [`need`](Self::need).
    #[must_use]
    pub fn with_need(self, need: Need) -> Self {
        Self { need, ..self }
    }

    /// Sets [`record`](Self::record).
    #[must_use]
    pub fn in_record(self, noun: &'static str, number: usize) -> Self {
        Self { record: Some((noun, number)), ..self }
    }

    /// Sets [`part`](Self::part).
    #[must_use]
    pub fn in_part(self, part: usize) -> Self {
        Self { part: Some(part), ..self }
    }
}

impl Relation {
    /// Includes a file of the includer's own language, each time that it is named.
    pub const INCLUDES: Self = Self::Includes { language: None, is_once: false };

    /// Whether it makes the name exist.
    pub fn is_definition(&self) -> bool {
        matches!(self, Self::Defines(_) | Self::Declares | Self::Reserves)
    }
}

impl ReferenceKind {
    /// Whether it is one picture. ZDoom takes any kind of picture for any other.
    pub fn is_picture(self) -> bool {
        self <= Self::Skin
    }

    /// What reports call it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Sprite | Self::SpriteSet => "sprite",
            Self::Texture | Self::Surface => "texture",
            Self::Flat => "flat",
            Self::Patch => "patch",
            Self::Graphic => "picture",
            Self::Skin => "skin",
            Self::Sound => "sound",
            Self::Music => "music",
            Self::File => "file",
            Self::Lump => "lump",
            Self::Map => "map",
            Self::SoundName => "sound name",
            Self::Class => "class",
            Self::EditorNumber => "editor number",
            Self::Light => "light",
            Self::Decal => "decal",
            Self::DehackedThing => "DEHACKED thing",
            Self::DehackedFrame => "DEHACKED frame",
            Self::Any => "string",
        }
    }
}

impl fmt::Display for ReferenceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
