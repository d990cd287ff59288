use binrw::{BinRead, BinWrite};
use lumpkit_core::{
    Candidate, Claim, Codec, Context, Data, Editable, Format, FormatInfo, Need, Reference,
    ReferenceKind, Relation, Result, ShortName,
    load::{Family, GroupRule, LumpGroup},
    records::NameField,
};
use lumpkit_words::{Words, settings, spell};
use serde::{Deserialize, Serialize};

use crate::{
    Table, claim_lump,
    keyed::{Keyed, change},
    swantbls::{self, FLATS, Row, TEXTURES, table_codec},
};

/// The codec of Boom's ANIMATED. Its editable form is SWANTBLS text.
#[derive(Debug, Clone, Copy)]
pub struct Animated;

/// A run of flats or textures that are shown in turn.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct Animation {
    /// 0 for flats and 1 for textures. ZDoom adds 2 to allow decals.
    pub kind: u8,
    /// The end of the run.
    pub last: NameField<9>,
    /// The start of the run.
    pub first: NameField<9>,
    /// How long each is shown, in tics.
    pub speed: i32,
}

const LUMP: &str = "ANIMATED";
/// From this speed on, ports ripple the first picture and show no others.
const FIRST_WARP_SPEED: i32 = 1 << 16;

impl Animation {
    fn is_texture(&self) -> bool {
        self.kind & 1 == 1
    }

    pub(crate) fn read_line(words: &mut Words<'_>, is_texture: bool) -> Result<Self> {
        let speed = words.number("an animation's speed")?;
        let last = words.name("an animation's last name")?;
        let first = words.name("an animation's first name")?;
        let kind = match words.key() {
            None => is_texture.into(),
            Some(b"kind") => words.number("`kind`")?,
            Some(key) => return Err(words.unknown(key)),
        };
        Ok(Self { kind, last, first, speed })
    }
}

impl Row for Animation {
    const END: &[u8] = b"\xFF\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

    fn is_end(rest: &[u8]) -> bool {
        rest.starts_with(&[0xFF])
    }
}

impl Keyed for Animation {
    type Key = (bool, ShortName);

    fn key(&self) -> Self::Key {
        (self.is_texture(), self.first.short())
    }

    fn label(&self) -> String {
        let noun = if self.is_texture() { "texture" } else { "flat" };
        format!("animation of {noun} {}", self.first.short())
    }

    fn changes(&self, new: &Self) -> Vec<String> {
        let fields = [
            change("last", self.last.short(), new.last.short()),
            change("speed", self.speed, new.speed),
            change("kind", self.kind, new.kind),
        ];
        fields.into_iter().flatten().collect()
    }
}

impl Format for Animated {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("animated", "Boom's table of animated flats and textures")
            .with_keys(&[crate::swantbls::END])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        claim_lump(lump.is_named(LUMP), lump)
    }

    fn groups(&self) -> &'static [LumpGroup] {
        const { &[LumpGroup::new(&[LUMP], GroupRule::LastOfAll)] }
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        const RECORD_LEN: usize = 23;
        let ends = |(number, it): (usize, &Animation)| {
            let kind = if it.is_texture() { ReferenceKind::Texture } else { ReferenceKind::Flat };
            // A table lists the animations of several games, and engines pass over the others'.
            let at = |offset: usize, name: NameField<9>, relation| {
                let start = number * RECORD_LEN + offset;
                let reference =
                    Reference::new(kind, name.short(), relation).spanning(start..start + 8);
                reference.in_record("animation", number).in_part(number).with_need(Need::Optional)
            };
            let run = match it.speed {
                ..FIRST_WARP_SPEED => Relation::AnimatesTo(it.last.short().into()),
                _ => Relation::Uses,
            };
            [at(10, it.first, run), at(1, it.last, Relation::Uses)]
        };
        Ok(crate::decoded(self, lump, context)?.records.iter().enumerate().flat_map(ends).collect())
    }

    fn retain_parts(
        &self,
        _: ShortName,
        lump: &[u8],
        is_kept: &dyn Fn(usize) -> bool,
        context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        let mut table = self.decode(lump, context)?;
        crate::retain(&mut table.records, is_kept);
        self.encode(&table, context)
    }

    fn is_read_by(&self, _: ShortName, family: Family) -> bool {
        family != Family::Vanilla
    }

    fn built_in_references(&self, context: &Context<'_>) -> Vec<Reference> {
        crate::built_in::animations(context)
    }
}

impl Codec for Animated {
    table_codec!(Animation, LUMP, animations);

    fn export(&self, table: &Self::Value, _: &Context<'_>) -> Result<Editable> {
        let mut text = String::from("# Each line is TICS LAST FIRST.\n");
        for run in table.records.chunk_by(|a, b| a.is_texture() == b.is_texture()) {
            text += &format!("\n{}\n", if run[0].is_texture() { TEXTURES } else { FLATS });
            for Animation { kind, last, first, speed } in run {
                let extras = settings(&[("kind", (*kind > 1).then_some((*kind).into()))]);
                text += &format!("{speed:<5} {:<8} {}{extras}\n", spell(last), spell(first));
            }
        }
        Ok(swantbls::export(table, text))
    }
}
