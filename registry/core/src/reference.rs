use std::ops::Range;

use crate::Name;

/// A name that a lump defines or uses.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// What sort of thing has the name.
    pub kind: ReferenceKind,
    /// The name or path, as the lump spells it.
    pub name: Name,
    /// What the lump does with it.
    pub relation: Relation,
    /// The bytes of a text lump that hold the name.
    pub span: Option<Range<usize>>,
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
    /// A sound's lump.
    Sound,
    /// A song's lump.
    Music,
    /// A file of the same format, which is read in place.
    Include,
    /// A global lump.
    Lump,
}

/// What a lump does with the name of a [`Reference`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// It needs it.
    Uses,
    /// It makes it. Two definitions with equal text make the same thing.
    Defines(String),
    /// It takes the name for something that is never drawn, as a list's first texture is.
    Reserves,
    /// It animates all that is loaded from it to this last name.
    AnimatesTo(Name),
    /// It animates it with those that are loaded after it, this many in all.
    AnimatesCount(usize),
    /// It puts something else in its place, unless a later archive has it.
    Replaces,
    /// It changes it, but only if it is taken from the same archive.
    AltersOwn,
}

impl Reference {
    /// A reference with no span.
    pub fn new(kind: ReferenceKind, name: impl Into<Name>, relation: Relation) -> Self {
        Self { kind, name: name.into(), relation, span: None }
    }

    /// Sets [`span`](Self::span).
    #[must_use]
    pub fn spanning(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }
}
