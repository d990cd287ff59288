//! Text lumps, known by their names.

use lumpkit_core::{
    Candidate, Claim, Confidence, Context, Data, Finding, Format, FormatInfo, Limit, Namespace,
    Reference, Result, ShortName,
    load::{Family, GroupRule, LumpGroup},
};

#[derive(Clone, Copy)]
pub(crate) struct Text {
    info: FormatInfo,
    /// Global lumps of which ports read every one.
    cumulative: &'static [&'static str],
    /// Global lumps of which they read the last.
    single: &'static [&'static str],
    groups: &'static [LumpGroup],
    in_map: &'static [&'static str],
    /// The extensions of files that other lumps include, whose names may be anything.
    extensions: &'static [&'static str],
    takes_any_text: bool,
}

const fn text(id: &'static str, extension: &'static str, description: &'static str) -> Text {
    Text {
        info: FormatInfo::new(id, description).text().with_extension(extension),
        cumulative: &[],
        single: &[],
        groups: &[],
        in_map: &[],
        extensions: &[],
        takes_any_text: false,
    }
}

const fn in_order(names: &'static [&'static str]) -> LumpGroup {
    LumpGroup::new(names, GroupRule::InOrder)
}

pub(crate) const FORMATS: &[Text] = &[
    Text {
        cumulative: &["DEHACKED"],
        extensions: &["deh", "bex"],
        ..text("dehacked", "deh", "DeHackEd patch")
    },
    Text {
        cumulative: &["DECORATE"],
        extensions: &["dec"],
        ..text("decorate", "txt", "DECORATE actors")
    },
    Text {
        cumulative: &["ZSCRIPT"],
        extensions: &["zs", "zsc", "zc"],
        ..text("zscript", "zs", "ZScript source")
    },
    Text {
        cumulative: &["MAPINFO", "ZMAPINFO", "UMAPINFO", "EMAPINFO"],
        groups: &[LumpGroup::new(&["ZMAPINFO", "MAPINFO", "UMAPINFO"], GroupRule::FirstHidesRest)],
        ..text("mapinfo", "txt", "Map and episode definitions")
    },
    Text {
        cumulative: &["SNDINFO"],
        groups: &[in_order(&["SNDINFO"])],
        ..text("sndinfo", "txt", "Sound definitions")
    },
    Text { in_map: &["SCRIPTS"], extensions: &["acs"], ..text("acs-source", "acs", "ACS source") },
    Text {
        cumulative: &["GAMECONF"],
        single: &["DEMOLOOP", "SBARDEF", "SKYDEFS"],
        ..text("id24", "json", "ID24 definitions in JSON")
    },
    Text {
        cumulative: &[
            "ALTHUDCF", "ANIMDEFS", "BOTINFO", "BOTSUPP", "CHEXDEFS", "CVARINFO", "DECALDEF",
            "DEFBINDS", "DEFCVARS", "DOOMDEFS", "FONTDEFS", "GLDEFS", "HEXNDEFS", "HIRESTEX",
            "HTICDEFS", "KEYCONF", "LANGUAGE", "LMACROS", "LOADACS", "LOCKDEFS", "MENUDEF",
            "MODELDEF", "MUSINFO", "PALVERS", "REVERBS", "SBARINFO", "SKININFO", "SNDSEQ",
            "SPROFS", "STRFDEFS", "TEAMINFO", "TEXTCOLO", "TEXTURES", "TRNSLATE", "XHAIRS",
            "VOXELDEF",
        ],
        single: &["COMPLVL", "DMXGUS", "DMXGUSC", "GAMEINFO", "IWADINFO", "OPTIONS", "SECRETS"],
        groups: &[
            in_order(&["ANIMDEFS"]),
            in_order(&["MUSINFO"]),
            in_order(&["TEXTURES"]),
            in_order(&["HIRESTEX"]),
            in_order(&["SPROFS"]),
            in_order(&["GLDEFS", "DOOMDEFS", "HTICDEFS", "HEXNDEFS", "STRFDEFS", "CHEXDEFS"]),
        ],
        takes_any_text: true,
        ..text("text", "txt", "Any other text")
    },
];

impl Format for Text {
    fn info(&self) -> FormatInfo {
        self.info
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        if lump.map.is_some() && lump.name.is_any(self.in_map) {
            return Confidence::Certain.when(true, "has this name in a map");
        }
        let is_global = lump.map.is_none() && lump.namespace.in_wad() == Namespace::Global;
        let is_named = (is_global
            && (lump.name.is_any(self.cumulative) || lump.name.is_any(self.single)))
            || self.extensions.iter().any(|extension| lump.has_extension(extension));
        if is_named {
            // A picture may be called OPTIONS too.
            return Confidence::Named.when(!unpadded(lump).contains(&0), "is named as this text");
        }
        Confidence::Fallback.when(self.takes_any_text && is_text(lump), "begins as text does")
    }

    fn is_cumulative(&self, name: ShortName) -> bool {
        name.is_any(self.cumulative)
    }

    fn groups(&self) -> &'static [LumpGroup] {
        self.groups
    }

    fn references(
        &self,
        name: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        if !(self.is_own_name(name) || name.is_any(INCLUDED_LANGUAGES)) {
            return Ok(Vec::new());
        }
        context.limits().check(Limit::LumpSize, lump.len())?;
        let reading = lumpkit_languages::read(name, &lump.bytes()?, context);
        reading.findings.into_iter().for_each(|finding| context.tell(finding));
        Ok(reading.references)
    }

    fn retain_parts(
        &self,
        name: ShortName,
        lump: &[u8],
        is_kept: &dyn Fn(usize) -> bool,
        context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        Ok(lumpkit_languages::read(name, lump, context).retain_parts(lump, is_kept))
    }

    fn is_read_by(&self, name: ShortName, family: Family) -> bool {
        let is_classic = name == "DEHACKED" || (name == "UMAPINFO" && family == Family::Boom);
        family == Family::ZDoom || is_classic
    }

    /// In an archive, a text is read with those that include it. Alone, only its syntax is known.
    fn inspect(
        &self,
        name: ShortName,
        bytes: &[u8],
        context: &Context<'_>,
    ) -> Option<Vec<Finding>> {
        context.file()?;
        let usual = self.cumulative.first().filter(|_| !self.takes_any_text).map(ShortName::new);
        let language = if self.is_own_name(name) { name } else { usual? };
        let is_known = lumpkit_languages::lump_names().any(|known| language == known);
        is_known.then(|| lumpkit_languages::read(language, bytes, context).findings)
    }
}

/// The languages that one text can have another's file read in. Any text is in the empty one.
const INCLUDED_LANGUAGES: &[&str] = &["", "MODEL", "SNDINFO"];

impl Text {
    fn is_own_name(&self, name: ShortName) -> bool {
        [self.cumulative, self.single, self.in_map].iter().any(|names| name.is_any(names))
    }
}

/// The first bytes, without the NULs that some editors end a text with.
fn unpadded<'a>(lump: &Candidate<'a>) -> &'a [u8] {
    if lump.len > lump.head.len() as u64 {
        return lump.head;
    }
    &lump.head[..lump.head.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

fn is_text(lump: &Candidate<'_>) -> bool {
    const END_OF_DOS_FILE: u8 = 0x1A;
    let is_allowed =
        |&byte: &u8| byte >= b' ' || byte.is_ascii_whitespace() || byte == END_OF_DOS_FILE;
    let bytes = unpadded(lump);
    // Pixels and samples can avoid the control characters too, but they have no spaces or lines.
    let has_words = || bytes.iter().any(u8::is_ascii_whitespace) || bytes.len() < 80;
    bytes.iter().all(is_allowed) && bytes.iter().any(u8::is_ascii_alphanumeric) && has_words()
}
