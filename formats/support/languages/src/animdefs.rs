//! ANIMDEFS: animations, switches, warps and cameras.

use lumpkit_core::{
    Need::{self, Optional, Required, Wanted},
    ReferenceKind::{self, Flat, SoundName, Texture},
    Relation,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::{is_any, is_number},
    reader::{Braces, Reader},
};

pub(crate) const LANGUAGE: Language =
    Language { lumps: &["ANIMDEFS"], syntax: Syntax::ZDOOM, braces: Braces::Loose, read };

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "flat", "texture", "switch", "warp", "warp2", "animateddoor", "skyoffset", "cameratexture",
    "canvastexture", "firetexture", "pic", "range", "sound", "opensound", "closesound", "tics",
    "rand", "on", "off", "quest", "allowdecals", "oscillate", "random", "notrim", "hdr", "fit",
    "worldpanning", "color", "palette",
];

/// The words that begin a statement.
const HEADS: &[&str] = WORDS.split_at(10).0;

/// What the frames that follow belong to.
#[derive(Clone, Copy)]
struct Subject<'t> {
    kind: ReferenceKind,
    /// The first frame, if the others may be counted from it.
    first: Option<&'t Token>,
    frame_need: Need,
}

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    while tokens.peek().is_some() {
        reader.part(tokens, &mut tokens, statement);
    }
}

fn statement(reader: &mut Reader<'_>, tokens: &mut Cursor<'_>) {
    let mut subject = Subject { kind: Texture, first: None, frame_need: Optional };
    let mut is_first = true;
    while let Some(keyword) = tokens.advance_if(|it| is_first || !is_any(it, HEADS)) {
        is_first = false;
        let word = keyword.text().to_ascii_lowercase();
        match &*word {
            "flat" | "texture" => {
                let is_optional = tokens.skip("optional");
                let (kind, first) = (kind_of(keyword), tokens.value());
                let need = if is_optional { Optional } else { Wanted };
                first.into_iter().for_each(|first| reader.uses(kind, first, need));
                subject = Subject {
                    kind,
                    first,
                    frame_need: if is_optional { Optional } else { Required },
                };
            }
            "switch" | "animateddoor" => {
                // A list that names games has the switches of all, and engines pass over the rest.
                let games = ["doom", "heretic", "hexen", "strife", "any"];
                let is_for_a_game = tokens.advance_if(|it| is_any(it, &games)).is_some();
                tokens.advance_if(|it| is_for_a_game && is_number(it));
                let need = if is_for_a_game { Optional } else { Wanted };
                tokens.value().into_iter().for_each(|name| reader.uses(Texture, name, need));
                subject = Subject { kind: Texture, first: None, frame_need: need };
            }
            "warp" | "warp2" => {
                if let (Some(kind), Some(name)) = (tokens.value(), tokens.value()) {
                    reader.uses(kind_of(kind), name, Wanted);
                }
            }
            "skyoffset" => {
                tokens.value().into_iter().for_each(|it| reader.uses(Texture, it, Optional))
            }
            "cameratexture" | "canvastexture" | "firetexture" => {
                let Some(name) = tokens.value() else { return };
                reader.add(Texture, name, Relation::Declares, Optional);
            }
            "pic" | "range" => {
                let Some(frame) = tokens.value() else { return };
                read_frame(reader, subject, frame, word == "range");
            }
            "sound" | "opensound" | "closesound" => {
                let need = subject.frame_need.min(Wanted);
                tokens.value().into_iter().for_each(|name| reader.uses(SoundName, name, need));
            }
            _ if is_number(keyword) || is_any(keyword, WORDS) => {}
            _ => reader.unknown(keyword, WORDS),
        }
    }
}

fn kind_of(word: &Token) -> ReferenceKind {
    if word.is("flat") { Flat } else { Texture }
}

/// Frames that are given by `range` or by number depend on the order of loading.
fn read_frame(reader: &mut Reader<'_>, subject: Subject<'_>, frame: &Token, is_range: bool) {
    let run = match frame.text().parse() {
        Ok(count) => Some(Relation::AnimatesCount(count)),
        Err(_) => {
            reader.uses(subject.kind, frame, subject.frame_need);
            is_range.then(|| Relation::AnimatesTo(frame.inner().into()))
        }
    };
    if let (Some(run), Some(first)) = (run, subject.first) {
        reader.add(subject.kind, first, run, Optional);
    }
}
