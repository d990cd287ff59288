use crate::{Context, Result};

/// A way to turn a lump of one format into a lump of another.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Conversion {
    /// The id of the format that it reads.
    pub from: &'static str,
    /// The id of the format that it writes.
    pub to: &'static str,
    /// Gives the new lump, or `None` if engines would not take that format where the lump is.
    /// What the new format cannot hold is [noted](Context::note).
    pub convert: Convert,
}

type Convert = fn(&[u8], &Context<'_>) -> Result<Option<Vec<u8>>>;

impl Conversion {
    /// A conversion between the formats with these ids.
    pub const fn new(from: &'static str, to: &'static str, convert: Convert) -> Self {
        Self { from, to, convert }
    }
}
