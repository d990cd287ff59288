use std::{
    collections::BTreeSet,
    mem,
    sync::{Arc, Mutex, PoisonError},
};

use crate::ShortName;

/// What codecs have asked of the lumps around them. Clones share one record.
#[derive(Clone, Default)]
pub struct Lookups(Arc<Mutex<BTreeSet<Option<ShortName>>>>);

impl Lookups {
    /// `None` is for a look at all the lumps.
    pub(super) fn record(&self, name: Option<ShortName>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(name);
    }

    /// The names since the last call, or `None` if a codec has looked at all the lumps.
    pub fn take(&self) -> Option<Vec<ShortName>> {
        mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)).into_iter().collect()
    }
}
