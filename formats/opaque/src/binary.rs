//! Binary formats, known by their first bytes or by their name in a map.

use lumpkit_core::{
    Candidate, Claim, Confidence, Context, Data, Finding, Format, FormatInfo, Limit,
    Namespace::{self, Global, Graphics, Music, Sounds},
    PictureHeader, Reference, Result, ShortName, code,
};

use crate::{blockmap, integrity, mpeg, png};

#[derive(Clone, Copy)]
pub(crate) struct Binary {
    info: FormatInfo,
    evidence: Evidence,
}

#[derive(Clone, Copy)]
enum Evidence {
    /// It begins with one of these. Each has four bytes or more, since a flat can begin with any.
    Starts(&'static [&'static [u8]]),
    /// Its first bytes pass this test.
    Head(fn(&[u8]) -> bool),
    /// It is part of a map, under one of these names.
    InMap(&'static [&'static str]),
    Other(fn(&Candidate<'_>) -> Option<Claim>),
}

use Evidence::{Head, InMap, Other, Starts};

const fn binary(
    id: &'static str,
    extension: &'static str,
    namespace: Namespace,
    description: &'static str,
    evidence: Evidence,
) -> Binary {
    let info = FormatInfo::new(id, description)
        .with_extension(extension)
        .with_default_namespace(namespace);
    Binary { info, evidence }
}

pub(crate) const FORMATS: &[Binary] = &[
    binary("png", "png", Graphics, "PNG image", Starts(&[b"\x89PNG\r\n\x1a\n"])),
    binary("jpeg", "jpg", Graphics, "JPEG image", Head(is_jpeg)),
    binary("gif", "gif", Graphics, "GIF image", Starts(&[b"GIF87a", b"GIF89a"])),
    binary("webp", "webp", Graphics, "WebP image", Head(|head| is_riff(head, b"WEBP"))),
    binary("dds", "dds", Graphics, "DirectDraw texture", Starts(&[b"DDS \x7c\0\0\0"])),
    binary("font", "lmp", Global, "ZDoom font", Starts(&[b"FON1", b"FON2", b"\xE1\xE6\xD5\x1A"])),
    binary("wav", "wav", Sounds, "WAV sound", Head(|head| is_riff(head, b"WAVE"))),
    binary("ogg", "ogg", Music, "Ogg Vorbis or Opus audio", Starts(&[b"OggS\0"])),
    binary("flac", "flac", Music, "FLAC audio", Starts(&[b"fLaC"])),
    binary("mp3", "mp3", Music, "MP3 audio", Other(mpeg::detect)),
    binary("midi", "mid", Music, "MIDI music", Starts(&[b"MThd"])),
    binary("rmid", "rmi", Music, "MIDI music in a RIFF file", Head(|head| is_riff(head, b"RMID"))),
    binary("mus", "mus", Music, "MUS music", Starts(&[b"MUS\x1a"])),
    binary("mod", "mod", Music, "ProTracker module", Head(is_protracker)),
    binary("s3m", "s3m", Music, "Scream Tracker module", Head(|head| has(head, 44, b"SCRM"))),
    binary("xm", "xm", Music, "FastTracker module", Starts(&[b"Extended Module:"])),
    binary("it", "it", Music, "Impulse Tracker module", Starts(&[b"IMPM"])),
    binary("genmidi", "op2", Global, "OPL instrument bank", Starts(&[b"#OPL_II#"])),
    binary("soundfont", "sf2", Global, "SoundFont bank", Head(|head| is_riff(head, b"sfbk"))),
    binary("demo", "lmp", Global, "Recorded game", Other(demo)),
    binary("acs", "o", Global, "Compiled ACS scripts", Starts(&[b"ACS\0", b"ACSE", b"ACSe"])),
    binary("segs", "lmp", Global, "Line segments from a node builder", InMap(&["SEGS"])),
    binary("ssectors", "lmp", Global, "Subsectors from a node builder", InMap(&["SSECTORS"])),
    binary("nodes", "lmp", Global, "BSP tree from a node builder", InMap(&["NODES", "ZNODES"])),
    binary("reject", "lmp", Global, "Which sectors cannot see which", InMap(&["REJECT"])),
    binary("blockmap", "lmp", Global, "Collision grid of a map", InMap(&["BLOCKMAP"])),
    binary("gl-nodes", "lmp", Global, "Nodes for OpenGL renderers", Other(gl_nodes)),
];

impl Format for Binary {
    fn info(&self) -> FormatInfo {
        match (self.info.id, self.info.default_namespace()) {
            ("wav" | "ogg" | "flac" | "mp3", _) => self.info.with_second_namespace(Music),
            (_, Graphics) => self.info.with_second_namespace(Namespace::Patches),
            _ => self.info,
        }
    }

    fn unpacked_form(&self, lump: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        Ok(match self.info.id {
            "blockmap" => blockmap::unpacked_form(lump),
            "png" => png::unpacked_form(lump, context.limits()),
            _ => None,
        })
    }

    fn shrink(&self, lump: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        Ok(match self.info.id {
            "blockmap" => blockmap::share_lists(lump),
            "png" => png::recompress(lump, context.limits()),
            _ => None,
        })
    }

    fn with_offsets(&self, lump: &[u8], offsets: (i32, i32)) -> Result<Option<Vec<u8>>> {
        (self.info.id == "png").then(|| png::with_offsets(lump, offsets)).transpose()
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let signed = |holds| Confidence::Signature.when(holds, "has the format's signature");
        let begins = |it: &&[u8]| lump.head.first() == it.first() && lump.head.starts_with(it);
        match self.evidence {
            Starts(signatures) => signed(signatures.iter().any(begins)),
            Head(test) => signed(test(lump.head)),
            InMap(names) => Confidence::Certain
                .when(lump.map.is_some() && lump.name.is_any(names), "has this name in a map"),
            Other(detect) => detect(lump),
        }
    }

    fn picture_header(&self, lump: &Data) -> Option<PictureHeader> {
        (self.info.id == "png").then(|| png::header(lump))?
    }

    fn inspect(&self, _: ShortName, bytes: &[u8], _: &Context<'_>) -> Option<Vec<Finding>> {
        let damage = integrity::test_of(self.info.id)?(bytes);
        Some(Vec::from_iter(damage.map(|it| Finding::warning(it).with_code(code::DAMAGED))))
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        if self.info.id != "acs" {
            return Ok(Vec::new());
        }
        context.limits().check(Limit::LumpSize, lump.len())?;
        Ok(lumpkit_languages::strings_in_binary(&lump.bytes()?).references)
    }

    /// Recorded audio serves as both sound and music, so its name decides, or else its size.
    fn default_namespace_of(&self, lump: &Candidate<'_>) -> Namespace {
        const LONGEST_SOUND: u64 = 512 << 10;
        let begins = |prefixes: &[&str]| prefixes.iter().any(|it| lump.name.starts_with(it));
        match self.info.id {
            "wav" | "ogg" | "flac" | "mp3" if begins(&["D_", "O_", "MUS_"]) => Music,
            "wav" | "ogg" | "flac" | "mp3" if begins(&["DS"]) || lump.len <= LONGEST_SOUND => {
                Sounds
            }
            _ => self.info.default_namespace(),
        }
    }

    fn home_of(&self, lump: &Candidate<'_>) -> Namespace {
        self.default_namespace_of(lump)
    }
}

fn has(head: &[u8], offset: usize, signature: &[u8]) -> bool {
    head.get(offset..).is_some_and(|rest| rest.starts_with(signature))
}

fn is_riff(head: &[u8], form: &[u8]) -> bool {
    head.starts_with(b"RIFF") && has(head, 8, form)
}

fn is_jpeg(head: &[u8]) -> bool {
    matches!(head, [0xFF, 0xD8, 0xFF, 0xC0..=0xC4 | 0xDB | 0xE0..=0xEF | 0xFE, ..])
}

fn is_protracker(head: &[u8]) -> bool {
    // The title and the instruments come first, and their padding sets a module apart from text.
    let Some((before, tag)) = head.split_at_checked(1080) else { return false };
    let is_tagged = matches!(
        tag.first_chunk(),
        Some(
            b"M.K."
                | b"M!K!"
                | b"FLT4"
                | b"FLT8"
                | [b'1'..=b'9', b'C', b'H', b'N']
                | [b'1'..=b'3', b'0'..=b'9', b'C', b'H']
        )
    );
    is_tagged && before.contains(&0)
}

/// A `.gwa` file holds these outside any map.
fn gl_nodes(lump: &Candidate<'_>) -> Option<Claim> {
    let is_ours = lump.name.is_any(&["GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"]);
    let confidence = if lump.map.is_some() { Confidence::Certain } else { Confidence::Named };
    confidence.when(is_ours, "is named as GL nodes")
}

fn demo(lump: &Candidate<'_>) -> Option<Claim> {
    let is_zdoom = lump.head.starts_with(b"FORM") && has(lump.head, 8, b"ZDEM");
    let number = lump.name.as_bytes().strip_prefix(b"DEMO");
    let is_named = matches!(number, Some([b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9']))
        && lump.namespace == Namespace::Global
        && lump.len > 0;
    // Version, skill, episode, map and mode; switches; the viewpoint; then who plays.
    let has_header = match lump.head {
        [104..=111, 0..=4, 1..=9, 1..=99, 0..=3, _, _, _, 0..=3, rest @ ..] => {
            matches!(rest, [1, 0 | 1, 0 | 1, 0 | 1, ..])
        }
        [200..=221, 0x1D, signature @ ..] => {
            signature.starts_with(b"Boom") || signature.starts_with(b"MBF")
        }
        _ => false,
    };
    Confidence::Signature
        .when(is_zdoom, "has the signature of a ZDoom demo")
        .or(Confidence::Named.when(is_named, "is named as a demo"))
        .or(Confidence::Shape.when(has_header, "has a demo's header"))
}
