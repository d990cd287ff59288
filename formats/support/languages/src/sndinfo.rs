//! SNDINFO: the names of sounds, each with its lump or with other names.

use lumpkit_core::{
    Need::{Optional, Wanted},
    ReferenceKind::{Music, Sound, SoundName},
    Relation,
};
use lumpkit_lexer::{Syntax, Token};

use crate::{
    Cursor, Language,
    cursor::meaning,
    reader::{Braces, Reader},
};

pub(crate) const LANGUAGE: Language =
    Language { lumps: &["SNDINFO"], syntax: Syntax::ZDOOM, braces: Braces::Loose, read };

fn read(reader: &mut Reader<'_>, mut tokens: Cursor<'_>) {
    // The first definition decides whether all must have `=`.
    let mut has_signs = None;
    while let Some(first) = tokens.advance() {
        if first.inner().starts_with(b"$") {
            command(reader, &first.text().to_ascii_lowercase(), &mut tokens);
            continue;
        }
        let has_sign = tokens.skip("=");
        if *has_signs.get_or_insert(has_sign) && !has_sign {
            reader.mistake(first, "the first sound of this lump has `=`, so each must have it");
        }
        let Some(lump) = tokens.advance() else {
            return reader.mistake(first, format_args!("`{first}` has no lump"));
        };
        define(reader, first, std::slice::from_ref(lump));
        sound(reader, lump);
    }
}

fn define(reader: &mut Reader<'_>, name: &Token, value: &[Token]) {
    reader.add(SoundName, name, Relation::Defines(meaning(value)), Wanted);
}

/// Hexen writes `?` for a sound that has no lump.
fn sound(reader: &mut Reader<'_>, lump: &Token) {
    if !lump.is("?") {
        reader.uses(Sound, lump, Wanted);
    }
}

fn command(reader: &mut Reader<'_>, command: &str, tokens: &mut Cursor<'_>) {
    if command == "$random" {
        let name = tokens.value();
        let choices = tokens.block().unwrap_or_default().0;
        name.into_iter().for_each(|name| define(reader, name, choices));
        return choices.iter().for_each(|choice| reader.uses(SoundName, choice, Wanted));
    }
    // Commands vary in their number of arguments, so the line is taken for them.
    let mut arguments = tokens.until(|token| token.starts_line() || token.raw().starts_with(b"$"));
    match (command, arguments.0) {
        ("$alias", [name, other, ..]) => {
            define(reader, name, std::slice::from_ref(other));
            reader.uses(SoundName, other, Wanted);
        }
        ("$playersound", [_, _, _, lump, ..]) => sound(reader, lump),
        ("$playeralias", [_, _, _, name, ..]) | ("$ambient", [_, name, ..]) => {
            reader.uses(SoundName, name, Wanted);
        }
        ("$playercompat", [_, _, _, name, ..]) => {
            reader.add(SoundName, name, Relation::Defines(String::new()), Optional);
        }
        (
            "$limit" | "$singular" | "$pitchshift" | "$pitchset" | "$volume" | "$attenuation"
            | "$rolloff",
            [name, ..],
        ) => reader.uses(SoundName, name, Optional),
        // Hexen's own names songs for maps that it does not have.
        ("$map", [_, song, ..])
        | ("$musicvolume" | "$mididevice" | "$modplayer" | "$replaygain", [song, ..]) => {
            reader.uses(Music, song, Optional);
        }
        ("$musicalias", [old, new, ..]) => {
            reader.add(Music, old, Relation::Replaces, Optional);
            reader.uses(Music, new, if new.is("none") { Optional } else { Wanted });
        }
        ("$ifdoom" | "$ifheretic" | "$ifhexen" | "$ifstrife" | "$endif", _) => {
            reader.is_skipped = command.strip_prefix("$if").is_some_and(|it| !reader.may_play(it));
            // These take no arguments, so a sound may follow on the line.
            if arguments.peek().is_some() {
                read(reader, std::mem::take(&mut arguments));
            }
        }
        _ => {}
    }
}
