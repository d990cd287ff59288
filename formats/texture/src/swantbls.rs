//! What ANIMATED and SWITCHES share: records up to an end mark, and the text that Boom's SWANTBLS
//! compiles to both.

use binrw::{BinRead, BinWrite};
use lumpkit_core::{
    Context, Editable, Error, Result,
    records::{self, is_default},
};
use lumpkit_words::Words;
use serde::{Deserialize, Serialize};

use crate::{
    Animation, Switch,
    keyed::{self, Keyed},
    words_of,
};

/// The records of an ANIMATED or SWITCHES lump.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Table<T> {
    /// The records, without the one that marks the end.
    pub records: Vec<T>,
    /// All that follows them, where that is not one blank record that marks the end.
    #[serde(default, skip_serializing_if = "is_default")]
    pub end: Option<Vec<u8>>,
}

impl<T> From<Vec<T>> for Table<T> {
    fn from(records: Vec<T>) -> Self {
        Self { records, end: None }
    }
}

/// The manifest's key for [`Table::end`].
pub(crate) const END: &str = "end_mark";

pub(crate) trait Row:
    for<'a> BinRead<Args<'a> = ()> + for<'a> BinWrite<Args<'a> = ()> + Keyed + Clone + 'static
{
    /// The usual last record, which also gives the size of one.
    const END: &[u8];

    /// Whether these bytes begin with an end mark, which some tools cut short.
    fn is_end(rest: &[u8]) -> bool;
}

pub(crate) fn decode<T: Row>(bytes: &[u8]) -> Result<Table<T>> {
    let (mut records, mut at) = (Vec::new(), 0);
    while !T::is_end(&bytes[at..]) {
        if bytes.len() - at < T::END.len() {
            return Err(Error::malformed("the table has no end mark").at(at as u64));
        }
        records.push(records::read_at(bytes, at as u64)?);
        at += T::END.len();
    }
    Ok(Table { records, end: (bytes[at..] != *T::END).then(|| bytes[at..].to_vec()) })
}

pub(crate) fn encode<T: Row>(table: &Table<T>) -> Result<Vec<u8>> {
    let mut lump = records::write(&table.records)?;
    if let Some(early) = lump.chunks(T::END.len()).position(T::is_end) {
        let message = "engines would take it for the end of the table";
        return Err(Error::invalid(message).within(table.records[early].label()));
    }
    match table.end.as_deref().unwrap_or(T::END) {
        end if T::is_end(end) => lump.extend(end),
        _ => return Err(Error::invalid("the bytes after the records are not an end mark")),
    }
    Ok(lump)
}

pub(crate) fn combine<T: Row>(earlier: &Table<T>, later: &Table<T>) -> (Table<T>, Vec<String>) {
    let (records, overridden) = keyed::combine(&earlier.records, &later.records);
    (records.into(), overridden)
}

pub(crate) fn export<T>(table: &Table<T>, text: String) -> Editable {
    let mut editable = Editable::file("txt", text.into_bytes());
    if let Some(end) = &table.end {
        editable.properties.set(END, &end[..]);
    }
    editable
}

/// The records of a text file. One file may serve both lumps.
#[derive(Default)]
pub(crate) struct Sections {
    pub(crate) animations: Vec<Animation>,
    pub(crate) switches: Vec<Switch>,
}

pub(crate) const FLATS: &str = "[FLATS]";
pub(crate) const TEXTURES: &str = "[TEXTURES]";
pub(crate) const SWITCHES: &str = "[SWITCHES]";

/// Reads a text file, and lets `take` remove one lump's records from it.
pub(crate) fn import<T>(
    editable: &Editable,
    context: &Context<'_>,
    take: fn(&mut Sections) -> &mut Vec<T>,
) -> Result<Table<T>> {
    let mut sections = read(words_of(editable)?)?;
    let records = std::mem::take(take(&mut sections));
    if !sections.animations.is_empty() {
        context.note("its flats and textures are left out, because they belong in ANIMATED");
    }
    if !sections.switches.is_empty() {
        context.note("its switches are left out, because they belong in SWITCHES");
    }
    let end = editable.properties.data(END)?.map(|end| end.bytes().map(Vec::from)).transpose()?;
    Ok(Table { records, end })
}

fn read(mut words: Words<'_>) -> Result<Sections> {
    let (mut sections, mut heading) = (Sections::default(), None);
    while !words.is_done() {
        if let Some(next) = [FLATS, TEXTURES, SWITCHES].into_iter().find(|it| words.eat(it)) {
            heading = Some(next);
            continue;
        }
        match heading {
            Some(SWITCHES) => sections.switches.push(Switch::read_line(&mut words)?),
            Some(it) => sections.animations.push(Animation::read_line(&mut words, it == TEXTURES)?),
            None => {
                words.word("a heading")?;
                let message = format!("{FLATS}, {TEXTURES} or {SWITCHES} must come first");
                return Err(words.error(message));
            }
        }
    }
    Ok(sections)
}

/// The methods of [`Codec`](lumpkit_core::Codec) that are the same for both lumps.
macro_rules! table_codec {
    ($row:ty, $lump:ident, $section:ident) => {
        type Value = Table<$row>;

        fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Self::Value> {
            swantbls::decode(bytes)
        }

        fn encode(&self, table: &Self::Value, _: &Context<'_>) -> Result<Vec<u8>> {
            swantbls::encode(table)
        }

        fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Self::Value> {
            swantbls::import(editable, context, |sections| &mut sections.$section)
        }

        fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
            crate::claim_text(file.is_named($lump), file)
        }

        fn compare(
            &self,
            old: lumpkit_core::Side<'_, Self::Value>,
            new: lumpkit_core::Side<'_, Self::Value>,
        ) -> Result<Vec<String>> {
            Ok(crate::keyed::compare(&old.value.records, &new.value.records))
        }

        fn combine(
            &self,
            earlier: Self::Value,
            later: Self::Value,
        ) -> Option<(Self::Value, Vec<String>)> {
            Some(swantbls::combine(&earlier, &later))
        }
    };
}

pub(crate) use table_codec;
