use std::borrow::Cow;

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Candidate, Claim, Confidence, Context, Editable, Finding, Format, Preview, Result,
    json::{self, Json},
};

/// A format whose lumps decode to a typed value.
///
/// Only `decode` and `encode` are required. The rest work through the value's JSON form until a
/// codec has something better, so every command handles a new codec from the start.
pub trait Codec: Format {
    /// What a lump holds. Its serde form is what `show --json` and scripts see.
    type Value: Serialize + DeserializeOwned;

    /// Reads a lump. Check each count against the input, or a limit, before allocating.
    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Self::Value>;

    /// Writes a lump. A value that does not fit its field is an error.
    ///
    /// Extracted folders rely on this giving the same bytes in every release.
    fn encode(&self, value: &Self::Value, context: &Context<'_>) -> Result<Vec<u8>>;

    /// The part of a lump that a round trip must reproduce: all of it, unless it is compressed
    /// in a way that has many equal spellings.
    fn comparable<'a>(&self, bytes: &'a [u8], _context: &Context<'_>) -> Result<Cow<'a, [u8]>> {
        Ok(Cow::Borrowed(bytes))
    }

    /// Makes the form that people edit.
    fn export(&self, value: &Self::Value, context: &Context<'_>) -> Result<Editable> {
        let info = self.info();
        Ok(match info.is_text {
            true => Editable::file(info.extension, self.encode(value, context)?),
            false => Editable::file("json", json::to_file(&json::to_json(value)?)),
        })
    }

    /// Reads that form back, as people really save it.
    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Self::Value> {
        match self.info().is_text {
            true => self.decode(editable.bytes()?, context),
            false => json::from_file(editable.bytes()?),
        }
    }

    /// Says whether a file is this format's editable form, to be imported on its way into a WAD.
    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        let is_ours = !self.info().is_text
            && file.has_extension("json")
            && self.detect(file).is_some_and(|claim| claim.confidence >= Confidence::Named);
        Confidence::Named.when(is_ours, "is JSON under the lump's name")
    }

    /// Finds everything that an engine would trip over.
    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        self.decode(bytes, context).err().map(Finding::from).into_iter().collect()
    }

    /// What `show` prints for people, where the JSON form is too long or too raw. Arrays of
    /// objects become tables.
    fn summarise(&self, value: &Self::Value, _context: &Context<'_>) -> Result<Json> {
        json::to_json(value)
    }

    /// What a gallery shows: the whole lump, or each of its parts.
    ///
    /// By default that is the pictures, sounds or text that it exports, or else its summary.
    fn preview(&self, value: &Self::Value, context: &Context<'_>) -> Result<Vec<Preview>> {
        let previews = Preview::of_editable(self.export(value, context)?, self.info().is_text);
        match previews.is_empty() {
            true => Ok(vec![Preview::text(json::to_file(&self.summarise(value, context)?))]),
            false => Ok(previews),
        }
    }

    /// Takes an edited copy of the value's JSON form. Text formats keep their comments here.
    fn update(&self, _value: Self::Value, edited: Json) -> Result<Self::Value> {
        json::from_json(edited)
    }

    /// Sets the part of a value that `key` names, or removes it when `new` is `None`.
    ///
    /// By default the key is a `/`-separated path into the JSON form.
    fn set(&self, value: Self::Value, key: &str, new: Option<&str>) -> Result<Self::Value> {
        let mut edited = json::to_json(&value)?;
        json::set(&mut edited, key, new)?;
        self.update(value, edited)
    }

    /// Says what changed, one short line for each change.
    fn compare(
        &self,
        old: Side<'_, Self::Value>,
        new: Side<'_, Self::Value>,
    ) -> Result<Vec<String>> {
        Ok(json::differences(&json::to_json(old.value)?, &json::to_json(new.value)?))
    }

    /// Combines two archives' lumps of one name, and lists what the later overrides. `None`
    /// means that the later lump replaces the earlier.
    fn combine(
        &self,
        _earlier: Self::Value,
        _later: Self::Value,
    ) -> Option<(Self::Value, Vec<String>)> {
        None
    }
}

/// One side of a [comparison](Codec::compare).
#[non_exhaustive]
pub struct Side<'a, T: ?Sized> {
    /// The lump's content.
    pub value: &'a T,
    /// The lump's surroundings.
    pub context: &'a Context<'a>,
}

impl<'a, T: ?Sized> Side<'a, T> {
    /// A value in its surroundings.
    pub fn new(value: &'a T, context: &'a Context<'a>) -> Self {
        Self { value, context }
    }
}
