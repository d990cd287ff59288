//! The names in text lumps that decide where other lumps must be, or in what order.

use lumpkit_core::{Reference, ReferenceKind, Relation, ShortName};
use lumpkit_lexer::{Syntax, Token, Tokens};

type Reader = fn(&[u8]) -> Vec<Reference>;

/// Reads a text in the language of the global lump that has this name.
pub(crate) fn reader(name: ShortName) -> Option<Reader> {
    match name.as_bytes() {
        b"SNDINFO" => Some(sndinfo),
        b"MAPINFO" | b"ZMAPINFO" | b"UMAPINFO" => Some(mapinfo),
        b"MUSINFO" => Some(musinfo),
        b"ANIMDEFS" => Some(animdefs),
        b"TEXTURES" | b"HIRESTEX" => Some(textures),
        b"GLDEFS" | b"DOOMDEFS" | b"HTICDEFS" | b"HEXNDEFS" | b"STRFDEFS" | b"CHEXDEFS" => {
            Some(gldefs)
        }
        b"SPROFS" => Some(sprofs),
        _ => None,
    }
}

/// The tokens, without the `=` and `,` that only some dialects have.
fn words(text: &[u8], syntax: Syntax) -> Vec<Token> {
    let mut tokens = Tokens::of(text, syntax).tokens;
    tokens.retain(|token| !matches!(token.raw(), b"=" | b","));
    tokens
}

fn named(kind: ReferenceKind, token: &Token, relation: Relation) -> Reference {
    Reference::new(kind, &*token.text(), relation).spanning(token.span())
}

fn uses(kind: ReferenceKind, token: &Token) -> Reference {
    named(kind, token, Relation::Uses)
}

/// A song may have a track number after a colon.
fn song(token: &Token) -> Reference {
    let mut song = uses(ReferenceKind::Music, token);
    song.name = token.text().split(':').next().unwrap_or_default().into();
    song
}

fn sndinfo(text: &[u8]) -> Vec<Reference> {
    let (tokens, mut found) = (words(text, Syntax::ZDOOM), Vec::new());
    let (mut is_in_list, mut has_logical_name) = (false, false);
    // A command's arguments vary in number, so its line is taken for them.
    for line in tokens.chunk_by(|_, next| !next.starts_line()) {
        match line {
            [command, _, _, _, lump, ..] if command.is("$playersound") => {
                found.push(uses(ReferenceKind::Sound, lump));
            }
            [command, _, lump, ..] if command.is("$map") => found.push(song(lump)),
            [command, old, new, ..] if command.is("$musicalias") => {
                found.extend([named(ReferenceKind::Music, old, Relation::Replaces), song(new)]);
            }
            _ => {}
        }
        let is_command = line[0].raw().starts_with(b"$");
        for token in line {
            if token.is_symbol(b'{') || token.is_symbol(b'}') {
                is_in_list = token.is_symbol(b'{');
            } else if !is_command && !is_in_list {
                found.extend(has_logical_name.then(|| uses(ReferenceKind::Sound, token)));
                has_logical_name = !has_logical_name;
            }
        }
    }
    found
}

fn mapinfo(text: &[u8]) -> Vec<Reference> {
    const SONG_KEYS: [&str; 5] =
        ["music", "intermusic", "titlemusic", "finalemusic", "intermissionmusic"];
    let tokens = words(text, Syntax::ZDOOM);
    let at = |index: usize| match &tokens[index..] {
        [key, ..] if key.raw().starts_with(b"\"") => None,
        [key, name, ..] if SONG_KEYS.iter().any(|known| key.is(known)) => Some(song(name)),
        [key, _, name, ..] if key.is("mapintermusic") => Some(song(name)),
        [key, ..] if key.is("statusbarclass") => {
            Some(Reference::new(ReferenceKind::Lump, "SBARINFO", Relation::Replaces))
        }
        [key, path, ..] if key.is("include") => Some(uses(ReferenceKind::Include, path)),
        _ => None,
    };
    (0..tokens.len()).filter_map(at).collect()
}

fn musinfo(text: &[u8]) -> Vec<Reference> {
    let tokens = words(text, Syntax::ZDOOM);
    let is_number = |token: &Token| token.raw().iter().all(u8::is_ascii_digit);
    tokens.windows(2).filter(|pair| is_number(&pair[0])).map(|pair| song(&pair[1])).collect()
}

/// Only frames that are given by `range` or by number depend on the order of loading.
fn animdefs(text: &[u8]) -> Vec<Reference> {
    let mut tokens = words(text, Syntax::ZDOOM);
    tokens.retain(|token| !token.is("optional"));
    let (mut found, mut subject) = (Vec::new(), None);
    for pair in tokens.windows(2) {
        let (key, value) = (&pair[0], &pair[1]);
        let relation = match &*key.text().to_ascii_lowercase() {
            "flat" => {
                subject = Some((ReferenceKind::Flat, value));
                continue;
            }
            "texture" => {
                subject = Some((ReferenceKind::Texture, value));
                continue;
            }
            "switch" | "animateddoor" => {
                subject = None;
                continue;
            }
            "range" | "pic" => match value.text().parse() {
                Ok(count) => Relation::AnimatesCount(count),
                Err(_) if key.is("range") => Relation::AnimatesTo((&*value.text()).into()),
                Err(_) => continue,
            },
            _ => continue,
        };
        found.extend(subject.map(|(kind, first)| named(kind, first, relation)));
    }
    found
}

fn textures(text: &[u8]) -> Vec<Reference> {
    const DEFINITIONS: [(&str, ReferenceKind); 5] = [
        ("texture", ReferenceKind::Surface),
        ("walltexture", ReferenceKind::Texture),
        ("flat", ReferenceKind::Flat),
        ("sprite", ReferenceKind::Sprite),
        ("graphic", ReferenceKind::Graphic),
    ];
    let mut tokens = words(text, Syntax::DECORATE);
    tokens.retain(|token| token.raw() != b"optional");
    let (mut found, mut rest) = (Vec::new(), &tokens[..]);
    while let [keyword, name, after @ ..] = rest {
        let Some(&(_, kind)) = DEFINITIONS.iter().find(|(word, _)| keyword.is(word)) else {
            found.extend(keyword.is("#include").then(|| uses(ReferenceKind::Include, name)));
            if keyword.is("remap") {
                let has_kind = ["wall", "flat", "sprite"].iter().any(|kind| name.is(kind));
                let old = if has_kind { after.first() } else { Some(name) };
                found.extend(old.map(|it| named(ReferenceKind::Surface, it, Relation::Replaces)));
            }
            rest = &rest[1..];
            continue;
        };
        let body;
        (body, rest) = after.split_at(definition_len(after));
        let meaning: Vec<_> = body.iter().map(|token| token.text().to_ascii_lowercase()).collect();
        found.push(named(kind, name, Relation::Defines(meaning.join(" "))));
        let patches = body.windows(2).filter(|pair| pair[0].is("patch"));
        found.extend(patches.map(|pair| uses(ReferenceKind::Patch, &pair[1])));
    }
    found
}

/// A brightmap or material can be limited to a picture of its own archive.
fn gldefs(text: &[u8]) -> Vec<Reference> {
    let (tokens, mut found, mut subject) = (words(text, Syntax::ZDOOM), Vec::new(), None);
    for index in 0..tokens.len() {
        match &tokens[index..] {
            [key, path, ..] if key.is("#include") => found.push(uses(ReferenceKind::Include, path)),
            [key, rest @ ..] if key.is("brightmap") || key.is("material") => {
                // Its name stands before its block, perhaps after a kind.
                let block = rest.iter().take(3).position(|it| it.is_symbol(b'{'));
                subject = block.and_then(|at| rest[..at].last()).or(subject);
            }
            [key, ..] if key.is("thiswad") => {
                let own = |name| named(ReferenceKind::Surface, name, Relation::AltersOwn);
                found.extend(subject.map(own));
            }
            _ => {}
        }
    }
    found
}

/// A line is a sprite and its offsets. With a fourth word, it is for the game's sprite.
fn sprofs(text: &[u8]) -> Vec<Reference> {
    let tokens = words(text, Syntax::DECORATE);
    let own = |line: &[Token]| {
        let is_for_game = line.iter().any(|it| it.is("iwad") || it.is("iwadforced"));
        (!is_for_game).then(|| named(ReferenceKind::Sprite, &line[0], Relation::AltersOwn))
    };
    tokens.chunk_by(|_, next| !next.starts_line()).filter_map(own).collect()
}

/// A width and a height, and then a block if there is one.
fn definition_len(tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(2) {
        depth += i32::from(token.is_symbol(b'{'));
        if depth == 0 {
            return index;
        }
        depth -= i32::from(token.is_symbol(b'}'));
        if depth == 0 {
            return index + 1;
        }
    }
    tokens.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(lump: &str, text: &str) -> String {
        let found = reader(ShortName::new(lump)).unwrap()(text.as_bytes());
        let describe = |it: &Reference| match &it.relation {
            Relation::Uses => format!("{:?} {}", it.kind, it.name),
            other => format!("{:?} {} {other:?}", it.kind, it.name),
        };
        found.iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn sndinfo_tells_lumps_from_logical_names() {
        let text = "\u{feff}a/b HUM // c d\r\n$random a/c {\r\n a/b a/d }\r\n$limit a/b 2\r\n\
                    a/d = \"sounds/x.wav\"\r\n$playersound p male *jump HOP\r\n$map 1 WINNOWR";
        assert_eq!(
            listed("SNDINFO", text),
            "Sound HUM, Sound sounds/x.wav, Sound HOP, Music WINNOWR"
        );
    }

    #[test]
    fn mapinfo_names_songs_in_either_syntax() {
        let text = "map MAP01 \"Music\" { Music = \"ONE:2\" mapintermusic = \"MAP02\", \"TWO\" }\n\
                    include more.txt\nmap MAP02 \"Old\"\nmusic THREE";
        assert_eq!(listed("MAPINFO", text), "Music ONE, Music TWO, Include more.txt, Music THREE");
    }

    #[test]
    fn animdefs_gives_only_what_depends_on_order() {
        let text = "flat optional A1 range A4 tics 8\ntexture B pic B2 tics 1 pic 3 tics 1\nswitch S on pic 2 tics 0";
        assert_eq!(
            listed("ANIMDEFS", text),
            "Flat A1 AnimatesTo(\"A4\"), Texture B AnimatesCount(3)"
        );
    }

    #[test]
    fn textures_defines_and_uses() {
        let text = "Texture W, 64, 64 { Patch P, 0, 0 { FlipX } Graphic G, 0, 0 }\nflat F, 8, 8\n#include \"x\"";
        assert_eq!(
            listed("TEXTURES", text),
            "Surface W Defines(\"64 64 { patch p 0 0 { flipx } graphic g 0 0 }\"), Patch P, \
             Flat F Defines(\"8 8\"), Include x"
        );
    }
}
