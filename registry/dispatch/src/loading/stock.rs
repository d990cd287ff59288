//! What engines ask for of their own accord, whether or not the game is at hand.

use lumpkit_core::{Name, Namespace, ShortName};

/// The namespace that every game which has a name asks for it in. A map's name is among the maps.
pub(crate) fn namespace_of(name: ShortName) -> Option<Namespace> {
    const GLOBAL: &[&str] =
        &["ANIMATED", "COLORMAP", "ENDOOM", "GENMIDI", "PLAYPAL", "SWITCHES", "TINTTAB"];
    const GRAPHICS: &[&str] = &[
        "BOSSBACK", "CREDIT", "ENDPIC", "HELP", "HELP1", "HELP2", "INTERPIC", "STBAR", "TITLEPIC",
        "VICTORY2",
    ];
    match name.as_bytes() {
        [b'M', b'A', b'P', b'0'..=b'9', b'0'..=b'9'] | [b'E', b'1'..=b'9', b'M', b'1'..=b'9'] => {
            Some(Namespace::Maps)
        }
        _ if name.is_any(GLOBAL) => Some(Namespace::Global),
        _ => name.is_any(GRAPHICS).then_some(Namespace::Graphics),
    }
}

/// How many bytes [`namespace_of_content`] needs.
pub(super) const HEAD_LEN: usize = 32;

/// Where engines look for a lump that they can play or draw, and that no format here claims.
pub(crate) fn namespace_of_content(head: &[u8]) -> Option<Namespace> {
    const SONGS: &[&[u8]] = &[
        b"SNES-SPC700",
        b"Vgm ",
        b"\x1f\x8b\x08",
        b"NESM\x1a",
        b"NSFE",
        b"GBS\x01",
        b"HMI-MIDI",
        b"HMIMIDIP",
        b"RAWADATA",
        b"DBRAWOPL",
    ];
    let form = head.strip_prefix(b"FORM").and_then(|rest| rest.get(4..8));
    match (head, form) {
        (_, Some(b"XDIR" | b"XMID")) => Some(Namespace::Music),
        (_, Some(b"AIFF" | b"AIFC")) => Some(Namespace::Sounds),
        _ if head.starts_with(b"Creative Voice File") => Some(Namespace::Sounds),
        _ if SONGS.iter().any(|start| head.starts_with(start)) => Some(Namespace::Music),
        // IMGZ, QOI and PCX.
        (
            [b'I', b'M', b'G', b'Z', ..] | [b'q', b'o', b'i', b'f', ..] | [10, 2..=5, 1, 1 | 8, ..],
            _,
        ) => Some(Namespace::Graphics),
        _ => None,
    }
}

/// The font whose folder a path is in, if that folder is taken from one archive alone. The
/// folders of the games' own fonts, such as `defsmallfont`, are gathered from all.
pub(super) fn font_of(path: &Name) -> Option<Name> {
    const GATHERED: [&[u8]; 3] = [b"defbigfont", b"defsmallfont", b"defsmallfont2"];
    let rest = path.as_bytes().strip_prefix(b"fonts/")?;
    let font = &rest[..rest.iter().position(|&byte| byte == b'/')?];
    (!GATHERED.contains(&font)).then(|| font.into())
}
