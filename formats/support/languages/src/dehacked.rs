//! DEHACKED, with the additions of Boom, MBF21 and DSDHacked.

mod lines;
mod tables;

use std::{collections::HashMap, fmt};

use bstr::ByteSlice;
use lines::{Line, Piece};
use lumpkit_core::{
    Finding,
    Need::{Optional, Required, Wanted},
    Reference,
    ReferenceKind::{self, DehackedFrame, DehackedThing, EditorNumber, Music, Sound, SpriteSet},
    Relation,
    load::{DOOM_SPRITES, Family},
    text::Printable,
};
use lumpkit_lexer::{encoding_problem, nearest};

use crate::{Reading, reader::Reader, words::could_be_a_name};

pub(crate) const LUMP: &str = "DEHACKED";

/// The code of its findings, which is its format's id.
const CODE: &str = "dehacked";

struct Patch<'c, 't> {
    reader: Reader<'c>,
    /// The names that the patch gives sprites, by number.
    sprites: HashMap<i64, Piece<'t>>,
    /// Each `Sprite number`, with the letter of its frame. They wait for the names.
    shown: Vec<(Piece<'t>, Option<u8>)>,
}

type Fields<'t> = [(Piece<'t>, Piece<'t>)];

pub(crate) fn read(reader: Reader<'_>, text: &[u8]) -> Reading {
    let mut patch = Patch { reader, sprites: HashMap::new(), shown: Vec::new() };
    let is_signed = ["v2.3", "v3.0"].iter().any(|version| {
        text.lines().next() == Some(format!("Patch File for DeHackEd {version}").as_bytes())
    });
    let problem = match encoding_problem(text) {
        None if patch.is_vanilla() && !is_signed => Some(Finding::error(
            "vanilla Doom needs `Patch File for DeHackEd v3.0` as the first line",
        )),
        wide => wide.map(Finding::into_warning),
    };
    patch.reader.reading.findings.extend(problem.map(|it| it.with_code(CODE).spanning(0..0)));
    for section in lines::lines(text).chunk_by(|_, next| matches!(next, Line::Field(..))) {
        let fields: Vec<_> = section.iter().filter_map(Line::field).collect();
        match section[0] {
            Line::Heading(word, number) => patch.section(word, number, &fields),
            Line::Text(old, new) => patch.text(old, new),
            Line::Field(..) => {}
        }
    }
    patch.finish()
}

impl<'t> Patch<'_, 't> {
    fn is_vanilla(&self) -> bool {
        self.reader.family == Family::Vanilla
    }

    fn report(&mut self, finding: Finding, at: Piece<'_>) {
        self.reader.reading.findings.push(finding.with_code(CODE).spanning(at.span()));
    }

    fn warn(&mut self, message: impl fmt::Display, at: Piece<'_>) {
        self.report(Finding::warning(message), at);
    }

    fn section(&mut self, word: Piece<'t>, number: Option<(i64, Piece<'t>)>, fields: &Fields<'t>) {
        // Chocolate Doom reads strings and par times, if the patch asks it to.
        let is_boom = word.text.starts_with(b"[") && !word.is("[strings]") && !word.is("[pars]");
        if is_boom && self.is_vanilla() {
            return self
                .warn(format_args!("vanilla Doom does not read {}", Printable(word.text)), word);
        }
        match (&word.text.to_ascii_lowercase()[..], number) {
            (b"thing", Some(number)) => self.thing(number, fields),
            (b"frame", Some(number)) => self.frame(number, fields),
            (b"weapon" | b"pointer", _) => {
                fields.iter().for_each(|&(key, value)| self.index(key, value))
            }
            (b"[codeptr]", _) => fields.iter().for_each(|&(_, pointer)| self.pointer(pointer)),
            (b"[sprites]", _) => fields.iter().for_each(|&(old, new)| self.name_sprite(old, new)),
            (b"[sounds]", _) => fields.iter().for_each(|&(_, name)| self.audio(Sound, "DS", name)),
            (b"[music]", _) => fields.iter().for_each(|&(_, name)| self.audio(Music, "D_", name)),
            (b"[strings]", _) => fields.iter().for_each(|&(_, text)| self.mention(text)),
            _ => {}
        }
    }

    fn thing(&mut self, (number, at): (i64, Piece<'t>), fields: &Fields<'t>) {
        if self.is_vanilla() && !(1..=tables::THINGS).contains(&number) {
            return self.warn(format_args!("vanilla Doom has no thing {number}"), at);
        }
        let text = fields.iter().flat_map(|(key, value)| [key.text, b"=", value.text, b";"]);
        let text = text.flatten().map(|byte| char::from(byte.to_ascii_lowercase())).collect();
        let thing = Reference::new(DehackedThing, number.to_string(), Relation::Defines(text));
        self.reader.push(thing.spanning(at.span()).with_need(Optional));
        for &(key, value) in fields {
            self.field(key, value);
            if let Some(id @ 1..) = value.number().filter(|_| key.is("ID #")) {
                let defines = Relation::Defines(format!("thing {number}"));
                self.reader.push(
                    Reference::new(EditorNumber, id.to_string(), defines).spanning(value.span()),
                );
            }
        }
    }

    fn frame(&mut self, (number, at): (i64, Piece<'t>), fields: &Fields<'t>) {
        if self.is_vanilla() && !(0..tables::FRAMES).contains(&number) {
            return self.warn(format_args!("vanilla Doom has no frame {number}"), at);
        }
        if number >= tables::EXTENDED_FRAMES {
            let frame =
                Reference::new(DehackedFrame, number.to_string(), Relation::Defines(String::new()));
            self.reader.push(frame.spanning(at.span()).with_need(Optional));
        }
        fields.iter().for_each(|&(key, value)| self.field(key, value));
        let value_of = |name| fields.iter().rfind(|(key, _)| key.is(name)).map(|&(_, value)| value);
        let is_drawn = value_of("Duration").and_then(Piece::number) != Some(0);
        if let Some(sprite) = value_of("Sprite number").filter(|_| is_drawn) {
            // The highest bit makes the frame bright.
            let frame = value_of("Sprite subnumber").and_then(Piece::number).map(|it| it & 0x7FFF);
            let letter = frame.and_then(|frame| (b'A'..=b']').nth(frame as usize));
            self.shown.push((sprite, letter));
        }
    }

    /// A field of a thing or a frame.
    fn field(&mut self, key: Piece<'t>, value: Piece<'t>) {
        let is_among = |known: &[&str]| known.iter().any(|name| key.is(name));
        let (shown, is_mbf21) = (Printable(key.text), is_among(tables::MBF21_FIELDS));
        if is_among(tables::FIELDS) {
            self.index(key, value);
        } else if is_mbf21 && self.reader.engine == Some("boom") {
            self.warn(format_args!("`{shown}` needs MBF21"), key);
        } else if is_mbf21 || is_among(tables::PORT_FIELDS) {
            if self.is_vanilla() {
                self.warn(format_args!("vanilla Doom does not read `{shown}`"), key);
            }
        } else if let Some(near) = nearest(&key.text.to_str_lossy(), tables::FIELDS.iter().copied())
        {
            // Each port has fields of its own, so only a near miss is suspect.
            let finding = Finding::warning(format_args!("engines pass over `{shown}`"));
            self.report(finding.with_help(format_args!("did you mean `{near}`?")), key);
        }
    }

    /// A field whose value may be the number of a frame or a sound.
    fn index(&mut self, key: Piece<'t>, value: Piece<'t>) {
        let (key, Some(number)) = (key.text.to_ascii_lowercase(), value.number()) else { return };
        let (noun, count) = match () {
            () if key.ends_with(b" frame") => ("frame", tables::FRAMES),
            () if key.ends_with(b" sound") => ("sound", tables::SOUNDS),
            () => return,
        };
        if self.is_vanilla() && !(0..count).contains(&number) {
            let message = format!("vanilla Doom has no {noun} {number}; its last is {}", count - 1);
            self.report(Finding::error(message), value);
        } else if noun == "frame" && number >= tables::EXTENDED_FRAMES {
            let need = if self.reader.family == Family::ZDoom { Wanted } else { Required };
            let frame = Reference::new(DehackedFrame, number.to_string(), Relation::Uses);
            self.reader.push(frame.spanning(value.span()).with_need(need));
        }
    }

    fn pointer(&mut self, pointer: Piece<'t>) {
        let name = pointer.text.to_str_lossy();
        let name = name.split_whitespace().next().unwrap_or_default();
        let name = name.strip_prefix("A_").unwrap_or(name);
        let is_among = |known: &str| known.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        let known = tables::POINTERS.split(' ').chain(tables::MBF21_POINTERS.split(' '));
        if is_among(tables::MBF21_POINTERS) && self.reader.engine == Some("boom") {
            self.warn(format_args!("`{name}` needs MBF21"), pointer);
        } else if !is_among(tables::POINTERS) && !is_among(tables::MBF21_POINTERS) {
            let near = nearest(name, known);
            // ZDoom takes the name of any of its action functions.
            if near.is_some() || self.reader.family != Family::ZDoom {
                let mut finding = Finding::warning(format_args!(
                    "no code pointer is called `{}`",
                    Printable(name)
                ));
                finding.help = near.map(|near| format!("did you mean `{near}`?"));
                self.report(finding, pointer);
            }
        }
    }

    fn name_sprite(&mut self, old: Piece<'t>, new: Piece<'t>) {
        let by_name = || {
            (0..FIRST_UNNAMED_SPRITE).find(|&it| stock_sprite(it).is_some_and(|name| old.is(&name)))
        };
        if let (Some(number), 4) = (old.number().or_else(by_name), new.text.len()) {
            self.sprites.insert(number, new);
            let sprite = Reference::new(SpriteSet, new.text, Relation::Shows("".into()));
            self.reader.push(sprite.spanning(new.span()));
        }
    }

    fn audio(&mut self, kind: ReferenceKind, prefix: &str, name: Piece<'t>) {
        let lump = Reference::new(kind, [prefix.as_bytes(), name.text].concat(), Relation::Uses);
        self.reader.push(lump.spanning(name.span()));
    }

    fn text(&mut self, old: Piece<'t>, new: Piece<'t>) {
        match DOOM_SPRITES.iter().any(|sprite| old.text == sprite.as_bytes()) {
            true => self.name_sprite(old, new),
            false => self.mention(new),
        }
    }

    fn mention(&mut self, text: Piece<'t>) {
        self.reader.reading.references.extend(could_be_a_name(text.text, text.span().start, false));
    }

    fn finish(mut self) -> Reading {
        let known =
            if self.is_vanilla() { DOOM_SPRITES.len() as i64 } else { FIRST_UNNAMED_SPRITE };
        for (value, letter) in std::mem::take(&mut self.shown) {
            let Some(number) = value.number() else { continue };
            let shows = Relation::Shows(Vec::from_iter(letter).into());
            match (self.sprites.get(&number), stock_sprite(number).filter(|_| number < known)) {
                (Some(name), _) => {
                    self.reader
                        .push(Reference::new(SpriteSet, name.text, shows).spanning(name.span()));
                }
                (None, Some(name)) if name == "TNT1" => {}
                (None, Some(name)) => {
                    let sprite = Reference::new(SpriteSet, name, shows);
                    self.reader.push(sprite.in_record("sprite number", number as usize));
                }
                (None, None) if self.is_vanilla() => {
                    self.report(
                        Finding::error(format_args!("vanilla Doom has no sprite {number}")),
                        value,
                    );
                }
                (None, None) => {
                    self.warn(format_args!("no [SPRITES] here names sprite {number}"), value)
                }
            }
        }
        self.reader.reading
    }
}

const FIRST_UNNAMED_SPRITE: i64 = (DOOM_SPRITES.len() + tables::PORT_SPRITES.len() + 100) as i64;

/// The name that ports give a sprite's number.
fn stock_sprite(number: i64) -> Option<String> {
    let number = usize::try_from(number).ok()?;
    let named = DOOM_SPRITES.iter().chain(&tables::PORT_SPRITES).nth(number);
    let extra = || number - DOOM_SPRITES.len() - tables::PORT_SPRITES.len();
    named
        .map(|name| name.to_string())
        .or_else(|| (extra() < 100).then(|| format!("SP{:02}", extra())))
}
