//! Lets codecs join two lumps of one name, such as two texture lists.

use lumpkit_core::{
    Archive, Handler, Namespace, Result, Scope, ShortName, Side, Stage, load::Loaded,
};

use crate::{Document, Entry, folder::apply_amendments};

/// Combines the pairs, and encodes anew the lumps that refer by number to another one. It gives
/// each earlier lump that is overridden, with the part of it where they were combined.
pub(super) fn combine<'d>(
    archive: &mut Archive,
    earlier: &'d Document,
    later: &'d Document,
    pairs: &[(Entry<'d>, Entry<'d>, &'d Handler)],
) -> Result<Vec<(Entry<'d>, Option<String>)>> {
    let merged = Loaded::of_archive(archive)?;
    let index_of = |entry: Entry<'_>| in_effect(&merged, entry.place().name);
    let (dispatcher, mut overridden) = (&earlier.dispatcher, Vec::new());
    let mut amendments = Vec::new();
    for stage in [Stage::Provides, Stage::Ordinary, Stage::Amends] {
        let scope = dispatcher.scope.fork().with_archive(archive.clone());
        let pairs: Vec<_> =
            pairs.iter().filter(|(.., format)| format.info().stage == stage).collect();
        for &&(earlier, later, format) in &pairs {
            match (combined(earlier, later, format, &scope), index_of(later)) {
                (Ok(Some((bytes, parts))), Some(index)) => {
                    archive.lumps[index].data = bytes.into();
                    overridden.extend(parts.into_iter().map(|part| (earlier, Some(part))));
                }
                (Err(error), _) if stage == Stage::Amends => return Err(later.locate(error)),
                _ => overridden.push((earlier, None)),
            }
        }
        if stage == Stage::Amends {
            let (earlier, later) = (dependents(earlier)?, dependents(later)?);
            let is_paired = |entry: &Entry<'_>| {
                pairs.iter().any(|(paired, ..)| paired.place().name == entry.place().name)
            };
            for &entry in earlier.iter().chain(&later).filter(|entry| !is_paired(entry)) {
                let recoded = entry
                    .decode()
                    .and_then(|value| entry.codec()?.encode_json(value, None, &scope.context()));
                match (recoded, index_of(entry)) {
                    (Ok(bytes), Some(index)) if !is_unchanged(entry, index, &scope) => {
                        archive.lumps[index].data = bytes.into();
                    }
                    (Err(error), _) if !earlier.is_empty() && !later.is_empty() => {
                        return Err(error);
                    }
                    _ => {}
                }
            }
            amendments = scope.amendments();
        }
    }
    apply_amendments(archive, amendments, dispatcher.limits())?;
    Ok(overridden)
}

/// The index of the global lump of a name that is taken where no filter passes.
fn in_effect(loaded: &Loaded, name: ShortName) -> Option<usize> {
    let mut named = loaded.named(name).map(|lump| lump.visible());
    named.find(|it| it.answers(Namespace::Global) && it.filter.is_none()).map(|it| it.index)
}

fn combined(
    earlier: Entry<'_>,
    later: Entry<'_>,
    format: &Handler,
    scope: &Scope,
) -> Result<Option<(Vec<u8>, Vec<String>)>> {
    let Some(codec) = format.codec() else { return Ok(None) };
    let (old, new) = ((earlier.read()?, earlier.context()), (later.read()?, later.context()));
    codec.combine_lumps(Side::new(&old.0, &old.1), Side::new(&new.0, &new.1), &scope.context())
}

/// Whether a lump's own bytes mean in the merged archive what they meant in their own.
fn is_unchanged(entry: Entry<'_>, index: usize, merged: &Scope) -> bool {
    let in_merged = || entry.codec()?.decode_json(&entry.read()?, &merged.context_of(index));
    matches!((entry.decode(), in_merged()), (Ok(own), Ok(merged)) if own == merged)
}

/// The lumps in effect whose encoding depends on another lump.
pub(crate) fn dependents(document: &Document) -> Result<Vec<Entry<'_>>> {
    in_effect_where(document, |format| format.info().stage == Stage::Amends)
}

/// The global lumps in effect whose format passes a test.
pub(crate) fn in_effect_where(
    document: &Document,
    test: impl Fn(&Handler) -> bool,
) -> Result<Vec<Entry<'_>>> {
    let loaded = Loaded::of_archive(document.archive())?;
    let is_wanted = |entry: &Entry<'_>| {
        in_effect(&loaded, entry.place().name) == Some(entry.index())
            && matches!(entry.format(), Ok(Some(format)) if test(format))
    };
    Ok(document.entries().filter(is_wanted).collect())
}
