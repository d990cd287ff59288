//! The `refs`, `unused` and `retexture` commands.

mod refs;
mod retexture;
mod unused;

use std::collections::HashMap;

use lumpkit_core::{Result, text::Lines};

pub(crate) use unused::could_be_unused;

use super::Site;
use crate::operation::Operations;

pub(crate) fn register_operations(operations: &mut Operations) -> Result<()> {
    operations.register(refs::Refs)?;
    operations.register(unused::Unused)?;
    operations.register(retexture::Retexture)
}

/// The lines of the texts that have been asked about.
#[derive(Default)]
pub(crate) struct LineCache(HashMap<Option<usize>, Lines>);

impl LineCache {
    /// The line of a site that is in a text.
    pub(crate) fn line_of(&mut self, site: Site<'_>) -> Option<usize> {
        let start = site.reference().span.as_ref().filter(|_| site.is_in_text())?.start;
        let entry = site.entry()?;
        let lines = self.0.entry(site.source_number());
        Some(lines.or_insert_with(|| Lines::of(&entry.read().unwrap_or_default())).number(start))
    }

    /// A site's lump, and its line or record, for a message.
    pub(crate) fn describe(&mut self, site: Site<'_>) -> String {
        let Some(entry) = site.entry() else { return "the engine".into() };
        match (self.line_of(site), site.reference().record) {
            (Some(line), _) => format!("{entry}:{line}"),
            (None, Some((noun, number))) => format!("{entry}, {noun} {number}"),
            (None, None) => entry.to_string(),
        }
    }
}
