//! One codec for every map lump that is an array of fixed-size records.

use std::marker::PhantomData;

use binrw::{BinRead, BinWrite};
use bstr::ByteSlice;
use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Editable, Error, Finding, Format,
    FormatInfo, Limit, MapFormat, Reference, Result, ShortName, Side, code,
    json::{self, Json},
    records,
};
use serde::{Serialize, de::DeserializeOwned};

/// What people are shown of one record, by column. An absent column is blank.
pub type Row = serde_json::Map<String, Json>;

/// One element of a map lump.
pub trait Record:
    for<'a> BinRead<Args<'a> = ()>
    + for<'a> BinWrite<Args<'a> = ()>
    + Serialize
    + DeserializeOwned
    + 'static
{
    /// The format of a lump of them.
    const INFO: FormatInfo;
    /// The lump's name.
    const LUMP: &'static str;
    /// What messages call one.
    const NOUN: &'static str;
    /// Its size in bytes.
    const SIZE: usize;
    /// The number of the first.
    const FIRST: usize = 0;
    /// The maps that use this layout.
    const MAPS: &'static [MapFormat] = &[MapFormat::Doom, MapFormat::Hexen, MapFormat::Extended];
    /// The size of another layout under the same name, which a loose file might have instead.
    const RIVAL_SIZE: Option<usize> = None;
    /// A JSON field that tells this layout from the others under the same name.
    const TELLTALE: Option<&'static str> = None;

    /// Reads a whole lump.
    fn read_all(bytes: &[u8]) -> Result<Vec<Self>> {
        records::read_table(bytes, Self::SIZE)
    }

    /// Writes a whole lump.
    fn write_all(all: &[Self]) -> Result<Vec<u8>> {
        records::write(all)
    }

    /// Finds what an engine would trip over.
    fn check(_all: &[Self], _context: &Context<'_>) -> Vec<Finding> {
        Vec::new()
    }

    /// The names that a lump of them uses.
    fn references(_all: &[Self], _context: &Context<'_>) -> Vec<Reference> {
        Vec::new()
    }

    /// What `show` and `diff` print.
    fn rows(all: &[Self], _context: &Context<'_>) -> Result<Vec<Row>> {
        all.iter().map(Self::fields).collect()
    }

    /// The fields of its JSON form.
    fn fields(&self) -> Result<Row> {
        match json::to_json(self)? {
            Json::Object(fields) => Ok(fields),
            _ => Err(Error::invalid("a record's JSON form must be an object")),
        }
    }

    /// Runs a check on each record, and names the record in what it finds.
    fn check_each<F: IntoIterator<Item = Finding>>(
        all: &[Self],
        check: impl Fn(&Self) -> F,
    ) -> Vec<Finding> {
        let named = |(number, record)| {
            let name = move |found: Finding| found.within(format_args!("{} {number}", Self::NOUN));
            check(record).into_iter().map(name)
        };
        (Self::FIRST..).zip(all).flat_map(named).collect()
    }

    /// How many the map has, if the lump being worked on is part of a map that has this lump.
    fn count_in(context: &Context<'_>) -> Option<usize> {
        Some((context.map_lump(Self::LUMP)?.len() / Self::SIZE as u64) as usize)
    }
}

/// An error if `index` is past the last `R` of the map.
pub(crate) fn past_end<R: Record>(
    field: &str,
    index: u16,
    count: Option<usize>,
) -> Option<Finding> {
    let count = count.filter(|&count| usize::from(index) >= count)?;
    let (noun, lump) = (R::NOUN, R::LUMP);
    let message = format!("`{field}` is {noun} {index}, and {lump} holds {count}");
    Some(Finding::error(message).with_code(code::BAD_INDEX))
}

/// The codec of a lump of `R`.
#[derive(Debug)]
pub struct Records<R>(PhantomData<fn() -> R>);

impl<R> Records<R> {
    /// The codec.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<R> Default for Records<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Record> Format for Records<R> {
    fn info(&self) -> FormatInfo {
        R::INFO
    }

    fn unpacked_form(&self, _: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        crate::packing::unpacked_form(R::LUMP, context)
    }

    fn shrink(&self, _: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        crate::packing::shrink(R::LUMP, context)
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        context.limits().check(Limit::LumpSize, lump.len())?;
        Ok(R::references(&R::read_all(&lump.bytes()?)?, context))
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        if lump.name != R::LUMP {
            return None;
        }
        if let Some(map) = lump.map {
            return Confidence::Certain.when(R::MAPS.contains(&map), "is that lump of such a map");
        }
        let might_be_rival = R::RIVAL_SIZE.is_some_and(|size| lump.len.is_multiple_of(size as u64));
        let fits = R::RIVAL_SIZE.is_none() || lump.len.is_multiple_of(R::SIZE as u64);
        let is_ours = lump.is_loose && !lump.has_extension("json") && fits && !might_be_rival;
        Confidence::Named.when(is_ours, "has the name, and a size that fits no other layout")
    }
}

impl<R: Record> Codec for Records<R> {
    type Value = Vec<R>;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Vec<R>> {
        R::read_all(bytes)
    }

    fn encode(&self, all: &Vec<R>, _: &Context<'_>) -> Result<Vec<u8>> {
        R::write_all(all)
    }

    /// Writes one record a line, without building the whole JSON tree: maps are large.
    fn export(&self, all: &Vec<R>, _: &Context<'_>) -> Result<Editable> {
        let mut text = b"[".to_vec();
        for (index, record) in all.iter().enumerate() {
            text.extend_from_slice(if index == 0 { b"\n  " } else { b",\n  " });
            serde_json::to_writer(&mut text, record).map_err(Error::invalid)?;
        }
        text.extend_from_slice(if all.is_empty() { b"]\n" } else { b"\n]\n" });
        Ok(Editable::file("json", text))
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        if file.name != R::LUMP || !file.has_extension("json") {
            return None;
        }
        match (file.map, R::TELLTALE) {
            (Some(_), _) => self.detect(file),
            (None, None) => Confidence::Named.when(true, "is JSON under the lump's name"),
            (None, Some(field)) => Confidence::Signature
                .when(file.head.contains_str(format!("\"{field}\"")), "has this layout's fields"),
        }
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        R::read_all(bytes).map_or_else(|error| vec![error.into()], |all| R::check(&all, context))
    }

    fn summarise(&self, all: &Vec<R>, context: &Context<'_>) -> Result<Json> {
        let rows = R::rows(all, context)?;
        let mut blank = Row::from_iter([(R::NOUN.into(), Json::Null)]);
        for column in rows.iter().flat_map(Row::keys) {
            if !blank.contains_key(column) {
                blank.insert(column.clone(), "".into());
            }
        }
        let fill = |(number, row): (usize, Row)| {
            let mut filled = blank.clone();
            filled[R::NOUN] = number.into();
            filled.extend(row);
            Json::Object(filled)
        };
        Ok((R::FIRST..).zip(rows).map(fill).collect())
    }

    fn compare(&self, old: Side<'_, Vec<R>>, new: Side<'_, Vec<R>>) -> Result<Vec<String>> {
        let (old, new) = (R::rows(old.value, old.context)?, R::rows(new.value, new.context)?);
        // Leaving out the equal ends keeps one insertion from showing as a change to all that
        // follows it.
        let start = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        let mut lines = Vec::new();
        for index in 0..old.len().max(new.len()) {
            let number = R::FIRST + start + index;
            let changes = changes(old.get(index), new.get(index));
            lines.extend(changes.iter().map(|change| format!("{} {number}: {change}", R::NOUN)));
        }
        Ok(lines)
    }
}

fn changes(old: Option<&Row>, new: Option<&Row>) -> Vec<String> {
    let cell = |row: &Row, column: &str| match row.get(column) {
        None | Some(Json::Null) => "none".into(),
        Some(Json::String(text)) => text.clone(),
        Some(value) => value.to_string(),
    };
    let whole = |row: &Row| {
        let cells = row.keys().map(|column| format!("{column} {}", cell(row, column)));
        cells.collect::<Vec<_>>().join(", ")
    };
    match (old, new) {
        (Some(old), Some(new)) => {
            let columns = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
            columns
                .filter(|column| old.get(*column) != new.get(*column))
                .map(|column| format!("{column} {} -> {}", cell(old, column), cell(new, column)))
                .collect()
        }
        (Some(old), None) => vec![format!("removed ({})", whole(old))],
        (None, Some(new)) => vec![format!("added ({})", whole(new))],
        (None, None) => Vec::new(),
    }
}
