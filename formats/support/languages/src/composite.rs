//! The pictures that a TEXTURES text puts together, in enough detail to draw them.

use lumpkit_core::{Name, ReferenceKind};
use lumpkit_lexer::{Syntax, Tokens, number};

use crate::{
    Cursor,
    cursor::is_any,
    reader::find_key,
    textures::{DEFINITIONS, PARTS, defined_name},
};

/// One definition.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Composite {
    /// What sort of picture it is.
    pub kind: ReferenceKind,
    /// What it is called.
    pub name: Name,
    /// Its width and height in pixels.
    pub size: [i32; 2],
    /// Its parts, the last on top.
    pub layers: Vec<Layer>,
}

/// One picture on a [`Composite`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Layer {
    /// Its name or path.
    pub name: Name,
    /// The position of its top left corner, or of its origin if it uses its offsets.
    pub at: [i32; 2],
    /// Whether it is placed by its own offsets.
    pub uses_offsets: bool,
    /// Whether left and right change places, and whether top and bottom do, before it is turned.
    pub flips: [bool; 2],
    /// How many quarters it is turned clockwise, from 0 to 3.
    pub turns: i32,
    /// Whether it is recoloured or blended.
    pub has_effects: bool,
}

/// The definitions of a text, in order. One that cannot be read is left out.
pub fn of(text: &[u8]) -> Vec<Composite> {
    let all = Tokens::of(text, Syntax::LISTS).tokens;
    let (mut tokens, mut found) = (Cursor(&all), Vec::new());
    while let Some(keyword) = tokens.advance() {
        found.extend(
            find_key(DEFINITIONS, keyword).and_then(|key| definition(key.kind, &mut tokens)),
        );
    }
    found
}

fn integer(tokens: &mut Cursor<'_>) -> Option<i32> {
    tokens.skip(",");
    number::integer(&tokens.value()?.text())
}

fn definition(kind: ReferenceKind, tokens: &mut Cursor<'_>) -> Option<Composite> {
    let name = defined_name(tokens)?.0.inner().into();
    let size = [integer(tokens)?, integer(tokens)?];
    let (mut body, mut layers) = (tokens.block().unwrap_or_default(), Vec::new());
    while let Some(word) = body.advance() {
        layers.extend(find_key(PARTS, word).and_then(|_| layer(&mut body)));
    }
    Some(Composite { kind, name, size, layers })
}

fn layer(tokens: &mut Cursor<'_>) -> Option<Layer> {
    let name = tokens.value()?.inner().into();
    let mut layer = Layer { name, at: [integer(tokens)?, integer(tokens)?], ..Layer::default() };
    let mut body = tokens.block().unwrap_or_default();
    while let Some(word) = body.advance() {
        match &*word.text().to_ascii_lowercase() {
            "flipx" => layer.flips[0] = true,
            "flipy" => layer.flips[1] = true,
            "useoffsets" => layer.uses_offsets = true,
            "rotate" => layer.turns = (integer(&mut body)? / 90).rem_euclid(4),
            _ => {
                layer.has_effects |=
                    is_any(word, &["translation", "colormap", "blend", "alpha", "style"])
            }
        }
    }
    Some(layer)
}
