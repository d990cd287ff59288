//! Decodes and re-encodes every lump.

use std::io;

use lumpkit_core::{Error, Result};

use crate::{Document, Entry, document::same_lumps};

/// What became of a lump that was decoded and encoded again.
#[derive(Debug, Clone)]
pub enum Verdict {
    /// The same bytes came back.
    Identical,
    /// Other bytes came back, as they do for data that another tool packed its own way.
    Differs,
    /// It has no decoder, and is carried as bytes.
    Opaque,
    /// It could not be read or decoded.
    Error(Error),
}

impl Verdict {
    /// Its name in reports.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Identical => "identical",
            Self::Differs => "differs",
            Self::Opaque => "opaque",
            Self::Error(_) => "error",
        }
    }
}

impl Document {
    /// Round-trips every lump, those of nested archives too, and reports each in order.
    pub fn verify(&self, report: &mut dyn FnMut(Entry<'_>, &Verdict)) {
        let verdicts =
            self.map_entries(|entry| verdict(entry).unwrap_or_else(|e| Some(Verdict::Error(e))));
        for (entry, verdict) in self.entries().zip(verdicts) {
            match verdict {
                Some(verdict) => report(entry, &verdict),
                None => verify_nested(entry, report),
            }
        }
    }
}

/// `None` is an archive, which waits its turn so that only one is in memory at a time.
fn verdict(entry: Entry<'_>) -> Result<Option<Verdict>> {
    let format = entry.format()?;
    if format.is_some_and(|format| format.container().is_some()) {
        return Ok(None);
    }
    Ok(Some(match format.and_then(|format| format.codec()) {
        Some(codec) => compared(codec.round_trips(&entry.read()?, &entry.context())?),
        None => {
            ensure_readable(entry)?;
            Verdict::Opaque
        }
    }))
}

fn verify_nested(entry: Entry<'_>, report: &mut dyn FnMut(Entry<'_>, &Verdict)) {
    match entry.nested() {
        Ok(Some(inner)) => {
            report(entry, &rewrites(entry, &inner).map_or_else(Verdict::Error, compared));
            inner.verify(report);
        }
        Ok(None) => report(entry, &Verdict::Opaque),
        Err(error) => report(entry, &Verdict::Error(error)),
    }
}

/// A WAD must come back byte for byte, and a zip with the same entries.
fn rewrites(entry: Entry<'_>, inner: &Document) -> Result<bool> {
    let (archive, container) = (inner.archive(), inner.archive().container());
    let again = archive.to_bytes()?.into();
    match container.capabilities().rewrites_exactly {
        true => entry.data().same_bytes(&again),
        false => {
            same_lumps(&archive.lumps, &container.read(&again, inner.dispatcher.limits())?.lumps)
        }
    }
}

fn compared(is_same: bool) -> Verdict {
    if is_same { Verdict::Identical } else { Verdict::Differs }
}

/// Unpacks a compressed lump, which tests its checksum.
pub(crate) fn ensure_readable(entry: Entry<'_>) -> Result<()> {
    if entry.data().is_packed() { entry.data().copy_to(&mut io::sink()) } else { Ok(()) }
}
