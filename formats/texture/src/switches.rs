use binrw::{BinRead, BinWrite};
use lumpkit_core::{
    Candidate, Claim, Codec, Context, Data, Editable, Format, FormatInfo, Need, Reference,
    ReferenceKind, Relation, Result, ShortName, load::Family, records::NameField,
};
use lumpkit_words::{Words, spell};
use serde::{Deserialize, Serialize};

use crate::{
    Table, claim_lump,
    keyed::{Keyed, change},
    swantbls::{self, Row, SWITCHES, table_codec},
};

/// The codec of Boom's SWITCHES. Its editable form is SWANTBLS text.
#[derive(Debug, Clone, Copy)]
pub struct Switches;

/// Two textures that change places when a line is used.
#[derive(BinRead, BinWrite, Serialize, Deserialize, Debug, Clone, Copy, PartialEq, Eq)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    /// The texture before use.
    pub off: NameField<9>,
    /// The texture after use.
    pub on: NameField<9>,
    /// The first game that has it: 1 for shareware Doom, 2 for Doom and 3 for Doom II.
    pub episode: i16,
}

const LUMP: &str = "SWITCHES";

impl Switch {
    pub(crate) fn read_line(words: &mut Words<'_>) -> Result<Self> {
        Ok(Self {
            episode: words.number("a switch's episode")?,
            off: words.name("a switch's first texture")?,
            on: words.name("a switch's second texture")?,
        })
    }
}

impl Row for Switch {
    const END: &[u8] = &[0; 20];

    fn is_end(rest: &[u8]) -> bool {
        match rest.get(18..20) {
            Some(episode) => episode == [0, 0],
            None => rest.starts_with(&[0]),
        }
    }
}

impl Keyed for Switch {
    type Key = ShortName;

    fn key(&self) -> ShortName {
        self.off.short()
    }

    fn label(&self) -> String {
        format!("switch {}", self.key())
    }

    fn changes(&self, new: &Self) -> Vec<String> {
        let on = change("on", self.on.short(), new.on.short());
        on.into_iter().chain(change("episode", self.episode, new.episode)).collect()
    }
}

impl Format for Switches {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("switches", "Boom's table of switch textures")
            .with_keys(&[crate::swantbls::END])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        claim_lump(lump.is_named(LUMP), lump)
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        const RECORD_LEN: usize = 20;
        // A table lists the switches of each Doom, and engines pass over those of later ones.
        let last_episode = match context.game() {
            Some(game) if game.is_first_doom() => 2,
            Some(game) if game.kind() != "doom" => 1,
            _ => 3,
        };
        let halves = |(number, it): (usize, &Switch)| {
            let need = if it.episode <= last_episode { Need::Wanted } else { Need::Optional };
            [(0, it.off), (9, it.on)].map(|(offset, name)| {
                let start = number * RECORD_LEN + offset;
                let texture = Reference::new(ReferenceKind::Texture, name.short(), Relation::Uses);
                let texture = texture.spanning(start..start + 8).with_need(need);
                texture.in_record("switch", number).in_part(number)
            })
        };
        Ok(crate::decoded(self, lump, context)?
            .records
            .iter()
            .enumerate()
            .flat_map(halves)
            .collect())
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
        crate::built_in::switches(context)
    }
}

impl Codec for Switches {
    table_codec!(Switch, LUMP, switches);

    fn export(&self, table: &Self::Value, _: &Context<'_>) -> Result<Editable> {
        let mut text = format!("# Each line is EPISODE OFF ON.\n\n{SWITCHES}\n");
        for Switch { off, on, episode } in &table.records {
            text += &format!("{episode:<5} {:<8} {}\n", spell(off), spell(on));
        }
        Ok(swantbls::export(table, text))
    }
}
