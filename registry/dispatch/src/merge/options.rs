//! What a merge is asked for, and what it gives.

use std::{fmt, str::FromStr};

use lumpkit_core::{Error, Result, text::Printable};
use serde::Serialize;

use crate::{Document, Override};

/// Choices for [`Dispatcher::merge_with`](crate::Dispatcher::merge_with).
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// Goes on although an engine would load the result differently.
    pub lossy: bool,
    /// What to do where two archives give one name to different things.
    pub on_clash: OnClash,
}

/// What a merge does where two archives give one name to different things.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnClash {
    /// The later one wins, as in an engine.
    #[default]
    Later,
    /// Each clash is noted, and the merge fails. What only repeats the base is no clash, and does
    /// not undo another archive's change.
    Fail,
    /// A later texture, flat or patch gets a free name, and its uses are rewritten. Of other
    /// things the later one wins, unless it only repeats the base.
    Rename,
}

/// The result of a merge.
#[derive(Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The one archive.
    pub document: Document,
    /// What later archives replaced.
    pub overrides: Vec<Override>,
    /// What was given a free name.
    pub renamed: Vec<NewName>,
}

/// A texture, flat or patch that was [renamed](OnClash::Rename).
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NewName {
    /// The label of its archive.
    pub archive: String,
    /// `texture`, `flat` or `patch`.
    pub kind: &'static str,
    /// The name that it had.
    pub name: String,
    /// The name that it has in the result.
    pub new_name: String,
}

impl fmt::Display for NewName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} {} is now {}", self.archive, self.kind, self.name, self.new_name)
    }
}

impl FromStr for OnClash {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match &*name.trim().to_ascii_lowercase() {
            "later" => Ok(Self::Later),
            "fail" => Ok(Self::Fail),
            "rename" => Ok(Self::Rename),
            _ => Err(Error::invalid(format_args!(
                "`{}` is not `later`, `fail` or `rename`",
                Printable(name)
            ))),
        }
    }
}
