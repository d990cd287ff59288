use std::any::{Any, type_name};

use crate::{
    Candidate, Claim, Codec, Context, Editable, Error, Finding, Format, Preview, Result, Side,
    json::{self, Json},
};

mod sealed {
    pub trait Sealed {}
    impl<C: crate::Codec> Sealed for C {}
}

/// A [`Codec`] with its type erased: every method takes or gives the bytes of a lump.
pub trait AnyCodec: Format + sealed::Sealed {
    /// Whether decoding and encoding gives the lump back.
    fn round_trips(&self, lump: &[u8], context: &Context<'_>) -> Result<bool>;

    /// Whether two lumps are the same in their [comparable](Codec::comparable) parts.
    fn are_equivalent(&self, one: &[u8], other: &[u8], context: &Context<'_>) -> Result<bool>;

    /// The name of its [value](Codec::Value)'s type.
    fn value_type(&self) -> &'static str;

    /// Decodes a lump to its [value](Codec::Value).
    fn decode_any(&self, lump: &[u8], context: &Context<'_>) -> Result<Box<dyn Any>>;

    /// Encodes a [value](Codec::Value). One of another type is an error.
    fn encode_any(&self, value: &dyn Any, context: &Context<'_>) -> Result<Vec<u8>>;

    /// Decodes a lump to its JSON form.
    fn decode_json(&self, lump: &[u8], context: &Context<'_>) -> Result<Json>;

    /// Encodes a JSON form. With the lump that it came from, [`Codec::update`] is used.
    fn encode_json(
        &self,
        json: Json,
        lump: Option<&[u8]>,
        context: &Context<'_>,
    ) -> Result<Vec<u8>>;

    /// See [`Codec::summarise`].
    fn summarise_lump(&self, lump: &[u8], context: &Context<'_>) -> Result<Json>;

    /// See [`Codec::preview`].
    fn preview_lump(&self, lump: &[u8], context: &Context<'_>) -> Result<Vec<Preview>>;

    /// See [`Codec::export`].
    fn export_lump(&self, lump: &[u8], context: &Context<'_>) -> Result<Editable>;

    /// See [`Codec::import`].
    fn import_lump(&self, editable: &Editable, context: &Context<'_>) -> Result<Vec<u8>>;

    /// See [`Codec::adopt`].
    fn adopt_file(&self, file: &Candidate<'_>) -> Option<Claim>;

    /// See [`Codec::check`].
    fn check_lump(&self, lump: &[u8], context: &Context<'_>) -> Vec<Finding>;

    /// See [`Codec::set`].
    fn set_in_lump(
        &self,
        lump: &[u8],
        key: &str,
        new: Option<&str>,
        context: &Context<'_>,
    ) -> Result<Vec<u8>>;

    /// See [`Codec::compare`].
    fn compare_lumps(&self, old: Side<'_, [u8]>, new: Side<'_, [u8]>) -> Result<Vec<String>>;

    /// See [`Codec::combine`]. The result is encoded for `context`.
    fn combine_lumps(
        &self,
        earlier: Side<'_, [u8]>,
        later: Side<'_, [u8]>,
        context: &Context<'_>,
    ) -> Result<Option<(Vec<u8>, Vec<String>)>>;
}

impl<C: Codec> AnyCodec for C {
    fn round_trips(&self, lump: &[u8], context: &Context<'_>) -> Result<bool> {
        self.are_equivalent(&self.encode(&self.decode(lump, context)?, context)?, lump, context)
    }

    fn are_equivalent(&self, one: &[u8], other: &[u8], context: &Context<'_>) -> Result<bool> {
        Ok(one == other || self.comparable(one, context)? == self.comparable(other, context)?)
    }

    fn value_type(&self) -> &'static str {
        type_name::<C::Value>()
    }

    fn decode_any(&self, lump: &[u8], context: &Context<'_>) -> Result<Box<dyn Any>> {
        Ok(Box::new(self.decode(lump, context)?))
    }

    fn encode_any(&self, value: &dyn Any, context: &Context<'_>) -> Result<Vec<u8>> {
        let other_type = || Error::invalid(format_args!("its value is a `{}`", self.value_type()));
        self.encode(value.downcast_ref().ok_or_else(other_type)?, context)
    }

    fn decode_json(&self, lump: &[u8], context: &Context<'_>) -> Result<Json> {
        json::to_json(&self.decode(lump, context)?)
    }

    fn encode_json(
        &self,
        json: Json,
        lump: Option<&[u8]>,
        context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        let value = match lump {
            Some(lump) => self.update(self.decode(lump, context)?, json)?,
            None => json::from_json(json)?,
        };
        self.encode(&value, context)
    }

    fn summarise_lump(&self, lump: &[u8], context: &Context<'_>) -> Result<Json> {
        self.summarise(&self.decode(lump, context)?, context)
    }

    fn preview_lump(&self, lump: &[u8], context: &Context<'_>) -> Result<Vec<Preview>> {
        self.preview(&self.decode(lump, context)?, context)
    }

    fn export_lump(&self, lump: &[u8], context: &Context<'_>) -> Result<Editable> {
        self.export(&self.decode(lump, context)?, context)
    }

    fn import_lump(&self, editable: &Editable, context: &Context<'_>) -> Result<Vec<u8>> {
        self.encode(&self.import(editable, context)?, context)
    }

    fn adopt_file(&self, file: &Candidate<'_>) -> Option<Claim> {
        self.adopt(file)
    }

    fn check_lump(&self, lump: &[u8], context: &Context<'_>) -> Vec<Finding> {
        self.check(lump, context)
    }

    fn set_in_lump(
        &self,
        lump: &[u8],
        key: &str,
        new: Option<&str>,
        context: &Context<'_>,
    ) -> Result<Vec<u8>> {
        self.encode(&self.set(self.decode(lump, context)?, key, new)?, context)
    }

    fn compare_lumps(&self, old: Side<'_, [u8]>, new: Side<'_, [u8]>) -> Result<Vec<String>> {
        let old_value = self.decode(old.value, old.context)?;
        let new_value = self.decode(new.value, new.context)?;
        self.compare(Side::new(&old_value, old.context), Side::new(&new_value, new.context))
    }

    fn combine_lumps(
        &self,
        earlier: Side<'_, [u8]>,
        later: Side<'_, [u8]>,
        context: &Context<'_>,
    ) -> Result<Option<(Vec<u8>, Vec<String>)>> {
        let earlier = self.decode(earlier.value, earlier.context)?;
        let later = self.decode(later.value, later.context)?;
        self.combine(earlier, later)
            .map(|(value, overrides)| Ok((self.encode(&value, context)?, overrides)))
            .transpose()
    }
}
