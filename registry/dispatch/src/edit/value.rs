//! Changes a lump through its codec.

use std::any::Any;

use lumpkit_core::{AnyCodec, Context, Result, json::Json};

use super::dependents::Meanings;
use crate::Document;

impl Document {
    /// Decodes the lump that a selector names. `T` is its codec's
    /// [value](lumpkit_core::Codec::Value), and any other type is an error that names the right one.
    pub fn value<T: Any>(&self, selector: &str) -> Result<T> {
        let (route, index) = self.select_lump(selector)?;
        self.follow(&route)?.entry(index).value()
    }

    /// Encodes a [value](Self::value) in place of the lump that a selector names.
    pub fn set_value<T: Any>(&mut self, selector: &str, value: &T) -> Result<()> {
        let (route, index) = self.select_lump(selector)?;
        self.edit_at(&route, |document| {
            document.recode(index, None, |codec, _, context| codec.encode_any(value, context))
        })
    }

    /// Sets one value of a decoded lump, or removes it. Each codec says what its keys are.
    pub fn set(
        &mut self,
        selector: &str,
        format: Option<&str>,
        key: &str,
        value: Option<&str>,
    ) -> Result<()> {
        let (route, index) = self.select_lump(selector)?;
        self.edit_at(&route, |document| {
            document.recode(index, format, |codec, lump, context| {
                codec.set_in_lump(lump, key, value, context)
            })
        })
    }

    /// Encodes an edited copy of a lump's [decoded value](crate::Entry::decode) in its place.
    pub fn encode(&mut self, index: usize, value: Json) -> Result<()> {
        self.recode(index, None, |codec, lump, context| {
            codec.encode_json(value, Some(lump), context)
        })
    }

    pub(super) fn recode(
        &mut self,
        index: usize,
        format: Option<&str>,
        change: impl FnOnce(&dyn AnyCodec, &[u8], &Context<'_>) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let scope = self.scope().fork();
        let entry = self.entry(index).with_format(format)?;
        let bytes = entry.with_codec_in(&scope, change)?;
        let meanings = Meanings::before_changing([entry].into_iter())?;
        self.keeping_meanings(meanings, |it| it.store(index, bytes.into(), scope.amendments()))
    }
}
