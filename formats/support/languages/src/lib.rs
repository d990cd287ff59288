//! The names that text lumps define and use, and the mistakes at which an engine's parser stops.
//!
//! Each language is read for its structure and its names. Nothing is compiled, so a text that has
//! no findings may still be refused by an engine.
//!
//! ```
//! use lumpkit_core::{Relation, Scope, ShortName};
//!
//! let text = b"actor Lamp : Column { States { Spawn: LAMP AB 4\n Loop } }";
//! let reading = lumpkit_languages::read(ShortName::new("DECORATE"), text, &Scope::default().context());
//! let names: Vec<_> = reading.references.iter().map(|it| it.name.to_string()).collect();
//! assert_eq!(names, ["Lamp", "Column", "LAMP"]);
//! assert_eq!(reading.references[2].relation, Relation::Shows("AB".into()));
//! ```

pub mod actor;
mod animdefs;
mod code;
pub mod composite;
mod cursor;
mod decaldef;
mod decorate;
mod dehacked;
mod gldefs;
mod mapinfo;
mod modeldef;
mod reader;
mod sndinfo;
mod textures;
mod umapinfo;
mod words;
mod zscript;

use std::ops::Range;

pub use cursor::Cursor;
use lumpkit_core::{Context, Finding, Reference, ShortName, text};
use lumpkit_lexer::Syntax;
use reader::{Braces, Reader};
pub use words::strings_in_binary;

/// What was found in one text.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The names that it defines and uses.
    pub references: Vec<Reference>,
    /// Its mistakes. Each has a code.
    pub findings: Vec<Finding>,
    /// The bytes of each [part](Reference::part), from its first word to its last.
    parts: Vec<Range<usize>>,
}

impl Reading {
    /// The text that was read, with only the parts that `is_kept` passes. Comments between parts
    /// stay.
    pub fn retain_parts(&self, text: &[u8], is_kept: &dyn Fn(usize) -> bool) -> Vec<u8> {
        let cut = |(_, part): (usize, &Range<usize>)| {
            let space = text[part.end..].iter().take_while(|byte| byte.is_ascii_whitespace());
            (part.start..part.end + space.count(), Vec::new())
        };
        let unwanted = self.parts.iter().enumerate().filter(|(number, _)| !is_kept(*number));
        text::splice(text, unwanted.map(cut).collect())
    }
}

/// A language that the lexer cuts into tokens.
struct Language {
    /// The global lumps that are written in it.
    lumps: &'static [&'static str],
    syntax: Syntax,
    braces: Braces,
    read: fn(&mut Reader<'_>, Cursor<'_>),
}

const LANGUAGES: &[Language] = &[
    animdefs::LANGUAGE,
    decaldef::LANGUAGE,
    decorate::LANGUAGE,
    gldefs::LANGUAGE,
    mapinfo::LANGUAGE,
    modeldef::LANGUAGE,
    sndinfo::LANGUAGE,
    textures::LANGUAGE,
    umapinfo::LANGUAGE,
    words::MUSINFO,
    words::SPROFS,
    zscript::LANGUAGE,
];

/// The global lumps whose language is known, for more than the words in them.
pub fn lump_names() -> impl Iterator<Item = &'static str> {
    LANGUAGES.iter().flat_map(|language| language.lumps).copied().chain([dehacked::LUMP])
}

/// Reads a text in the language of the global lump that has this name. In any other text, each
/// word is a [mention](lumpkit_core::Relation::Mentions).
///
/// It heeds the options `engine` and `game`.
pub fn read(lump: ShortName, text: &[u8], context: &Context<'_>) -> Reading {
    let reader = Reader::new(lump, context);
    match LANGUAGES.iter().find(|language| lump.is_any(language.lumps)) {
        Some(language) => reader.read(language, text),
        None if lump == dehacked::LUMP => dehacked::read(reader, text),
        None if lump == modeldef::MODEL => strings_in_binary(text),
        None => words::read_any(text),
    }
}
