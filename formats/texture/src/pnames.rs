use std::collections::{HashMap, HashSet};

use lumpkit_core::{
    Candidate, Claim, Codec, Context, Data, Editable, Error, Format, FormatInfo, Limit, Namespace,
    Need, Reference, ReferenceKind, Relation, Result, ResultExt, ShortName, Side, Stage,
    json::{Json, json},
    load::{GroupRule, LumpGroup},
    records::{self, NameField, fit},
    text::counted,
};
use lumpkit_words::spell;

use crate::{
    Patch, claim_lump, claim_text,
    keyed::{self, Keyed},
    words_of,
};

/// The codec of PNAMES, the list that textures find their patches by. Its editable form is a text
/// file of names.
#[derive(Debug, Clone, Copy)]
pub struct Pnames;

const LUMP: &str = "PNAMES";
/// The key under which an export remembers a PNAMES that came from another archive.
const REMEMBERED: &str = "base_pnames";

impl Format for Pnames {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("pnames", "The patches that textures use")
            .with_stage(Stage::Provides)
            .with_keys(&[REMEMBERED])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        claim_lump(lump.is_named(LUMP), lump)
    }

    fn groups(&self) -> &'static [LumpGroup] {
        const { &[LumpGroup::new(&[LUMP], GroupRule::LastOfEachFile)] }
    }

    fn retain_parts(
        &self,
        _: ShortName,
        lump: &[u8],
        is_kept: &dyn Fn(usize) -> bool,
        context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        let mut names = self.decode(lump, context)?;
        crate::retain(&mut names, is_kept);
        write(&names)
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        // Engines mind a missing patch only if a texture has it, which the list's check reports.
        let used = |(number, name): (usize, &NameField)| {
            let patch = Reference::new(ReferenceKind::Patch, name.short(), Relation::Uses);
            let start = 4 + 8 * number;
            let patch = patch.spanning(start..start + 8).with_need(Need::Optional);
            patch.in_record("patch", number).in_part(number)
        };
        Ok(crate::decoded(self, lump, context)?.iter().enumerate().map(used).collect())
    }
}

fn read(bytes: &[u8]) -> Result<Vec<NameField>> {
    let count: u32 = records::read_at(bytes, 0)?;
    let (fields, _) = bytes[4..].as_chunks();
    let fields = fields.get(..count as usize).ok_or_else(|| {
        Error::malformed(format_args!("it claims {count} names and has {}", fields.len())).at(0)
    })?;
    Ok(fields.iter().copied().map(NameField).collect())
}

fn write(names: &[NameField]) -> Result<Vec<u8>> {
    records::write(&(fit::<i32, _>(names.len(), "the number of names")?, names))
}

impl Codec for Pnames {
    type Value = Vec<NameField>;

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Self::Value> {
        let names = read(bytes)?;
        if let spare @ 1.. = bytes.len() - 4 - 8 * names.len() {
            let spare = counted(spare, "byte");
            context.note(format_args!("it has {spare} after its names, which an edit would drop"));
        }
        Ok(names)
    }

    fn encode(&self, names: &Self::Value, _: &Context<'_>) -> Result<Vec<u8>> {
        write(names)
    }

    fn export(&self, names: &Self::Value, _: &Context<'_>) -> Result<Editable> {
        let mut text =
            String::from("; Patches that the texture files name are added by themselves.\n");
        text.extend(names.iter().map(|name| spell(name) + "\n"));
        Ok(Editable::file("txt", text.into_bytes()))
    }

    fn import(&self, editable: &Editable, _: &Context<'_>) -> Result<Self::Value> {
        let (mut words, mut names) = (words_of(editable)?, Vec::new());
        while !words.is_done() {
            names.push(words.name("a patch's name")?);
        }
        Ok(names)
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        claim_text(file.is_named(LUMP), file)
    }

    fn summarise(&self, names: &Self::Value, _: &Context<'_>) -> Result<Json> {
        Ok(names.iter().map(|name| json!({ "name": name })).collect())
    }

    fn compare(
        &self,
        old: Side<'_, Self::Value>,
        new: Side<'_, Self::Value>,
    ) -> Result<Vec<String>> {
        Ok(keyed::compare(old.value, new.value))
    }

    /// The earlier list keeps its numbers.
    fn combine(
        &self,
        mut names: Self::Value,
        later: Self::Value,
    ) -> Option<(Self::Value, Vec<String>)> {
        let mut known: HashSet<_> = names.iter().map(NameField::short).collect();
        names.extend(later.into_iter().filter(|name| known.insert(name.short())));
        Some((names, Vec::new()))
    }
}

impl Keyed for NameField {
    type Key = ShortName;

    fn key(&self) -> ShortName {
        self.short()
    }

    fn label(&self) -> String {
        format!("patch {}", self.short())
    }

    fn changes(&self, _: &Self) -> Vec<String> {
        Vec::new()
    }
}

/// The PNAMES in scope, which grows as textures are encoded.
pub(crate) struct Numbering {
    names: Vec<NameField>,
    first: HashMap<ShortName, usize>,
    /// How many names it was found with, if it was found.
    pub(crate) found: Option<usize>,
}

impl Numbering {
    pub(crate) fn of(context: &Context<'_>) -> Result<Self> {
        let lump = match context.find_so_far(Namespace::Global, LUMP) {
            Some(lump) => Some(lump),
            None => context.memory().data(REMEMBERED)?.cloned(),
        };
        let read_lump = |lump: Data| {
            context.limits().check(Limit::LumpSize, lump.len())?;
            read(&lump.bytes()?)
        };
        let names = lump.map(read_lump).transpose().within(LUMP)?;
        let (found, names) = (names.as_ref().map(Vec::len), names.unwrap_or_default());
        let first = names.iter().enumerate().rev().map(|(at, name)| (name.short(), at)).collect();
        Ok(Self { names, first, found })
    }

    /// Keeps a base archive's PNAMES with an export, so that packing does not need that archive.
    pub(crate) fn remember_borrowed(context: &Context<'_>) {
        let name = ShortName::new(LUMP);
        let own =
            context.in_archive().and_then(|(_, outline, _)| outline.find(Namespace::Global, name));
        if let (None, Some(borrowed)) = (own, context.find_so_far(Namespace::Global, LUMP)) {
            context.remember(REMEMBERED, borrowed);
        }
    }

    /// A patch's [`name`](Patch::name) and [`index`](Patch::index).
    pub(crate) fn identify(&self, index: u16) -> (Option<NameField>, Option<u16>) {
        let name = self.names.get(usize::from(index)).map(NameField::short);
        let is_settled = name.is_some_and(|name| self.first[&name] == usize::from(index));
        (name.and_then(|name| NameField::new(name).ok()), (!is_settled).then_some(index))
    }

    pub(crate) fn number(&mut self, patch: &Patch) -> Result<u16> {
        let Some(name) = patch.name else {
            return patch.index.ok_or_else(|| Error::invalid("a patch has no name and no index"));
        };
        let listed = |index: u16| self.names.get(usize::from(index)).map(NameField::short);
        if let Some(index) = patch.index.filter(|&index| listed(index) == Some(name.short())) {
            return Ok(index);
        }
        let index = *self.first.entry(name.short()).or_insert_with(|| {
            self.names.push(name);
            self.names.len() - 1
        });
        fit(index, "a patch's place in PNAMES")
    }

    /// Amends PNAMES if it has grown. `unnamed` is the highest number of a patch without a name.
    pub(crate) fn save(self, unnamed: Option<u16>, context: &Context<'_>) -> Result<()> {
        let found = self.found.unwrap_or(0);
        if self.names.len() == found {
            return Ok(());
        }
        if let Some(index) = unnamed.filter(|&index| usize::from(index) >= found) {
            let message = format!("a new PNAMES would change the meaning of patch @{index}");
            return Err(
                Error::lossy(message).suggest("give {option base} with the archive that names it")
            );
        }
        context.amend(LUMP, write(&self.names)?);
        Ok(())
    }
}
