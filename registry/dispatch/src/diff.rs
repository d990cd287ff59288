//! Says what differs between two archives.

mod pairing;

use lumpkit_core::{Archive, Finding, Format, Handler, PictureHeader, Result, Role, Side, paths};
use rayon::prelude::*;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use self::pairing::{Unit, pair};
use crate::{
    Document, Entry,
    convert::lay_out_plainly,
    folder::is_private,
    loading::{Difference, Stack, Strictness, differences},
    select::extent,
};

/// Longer texts are not compared line by line, which can take the square of their length.
const MOST_LINES: usize = 20_000;

/// One difference.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// What happened.
    pub kind: ChangeKind,
    /// The lump or map, as the new archive names it unless it was removed.
    pub name: String,
    /// The name that it had, if it was renamed.
    pub old_name: Option<String>,
    /// What changed inside it, a line each.
    pub details: Vec<String>,
}

/// The class of a [`Change`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the new archive has it.
    Added,
    /// Only the old archive has it.
    Removed,
    /// It stands elsewhere in the order.
    Moved,
    /// The same content has another name.
    Renamed,
    /// Its content differs.
    Changed,
}

impl ChangeKind {
    /// Its name in reports.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Renamed => "renamed",
            Self::Changed => "changed",
        }
    }
}

impl Change {
    fn new(kind: ChangeKind, entry: Entry<'_>) -> Self {
        Self { kind, name: entry.qualified_name(), old_name: None, details: Vec::new() }
    }
}

impl Document {
    /// What must change in this archive to give `new`. How the lumps are stored does not count.
    ///
    /// A WAD is compared with a PK3 as the PK3 that it converts to, and an empty file as an
    /// empty archive.
    pub fn diff(&self, new: &Document) -> Result<Vec<Change>> {
        let are_of_two_kinds =
            self.archive().capabilities().has_paths != new.archive().capabilities().has_paths;
        let (old, new) = (self.comparable_with(new)?, new.comparable_with(self)?);
        if old.is_loose() && new.is_loose() {
            return contents(old.entry(0), new.entry(0));
        }
        let mut changes = compare(&units(&old), &units(&new))?;
        // A WAD does not say how its lumps' files were spelt.
        let is_respelt = |change: &Change| {
            change.old_name.as_ref().is_some_and(|old| old.eq_ignore_ascii_case(&change.name))
        };
        changes.retain(|change| !(are_of_two_kinds && is_respelt(change)));
        if changes.is_empty() && old.archive().properties != new.archive().properties {
            self.dispatcher
                .note(Finding::note("the lumps are the same, and are stored differently"));
        }
        Ok(changes)
    }

    /// What an engine would load differently from `new`, in any game that a filter names.
    ///
    /// Each change is named for what the engine asks for, such as `map MAP01`.
    pub fn diff_loaded(&self, new: &Document) -> Result<Vec<Change>> {
        [self, new]
            .into_iter()
            .try_for_each(|document| self.dispatcher.ensure_archive(document))?;
        let change = |Difference { key, before, after, only_in, .. }| {
            let (kind, detail) = match (&*before, &*after) {
                ("", _) => (ChangeKind::Added, after),
                (_, "") => (ChangeKind::Removed, before),
                _ => (ChangeKind::Changed, format!("{before} -> {after}")),
            };
            let place = only_in.map(|place| format!(", in {place}")).unwrap_or_default();
            Change { kind, name: key.to_string(), old_name: None, details: vec![detail + &place] }
        };
        let found = differences(&Stack::of(self), &Stack::of(new), Strictness::Exact)?;
        Ok(found.into_iter().map(change).collect())
    }

    fn comparable_with(&self, other: &Document) -> Result<Document> {
        let (mut document, theirs) = (self.clone(), other.archive().container());
        if other.is_loose() {
            return Ok(document);
        }
        if self.is_loose() {
            if !self.entry(0).data().is_empty() {
                let message = "a loose file cannot be compared with an archive";
                return Err(lumpkit_core::Error::invalid(message).within(self.label()));
            }
            document.replace_archive(Archive::new(theirs));
        } else if theirs.capabilities().has_paths && !self.archive().capabilities().has_paths {
            document.replace_archive(lay_out_plainly(self, theirs)?);
        }
        Ok(document)
    }
}

fn units(document: &Document) -> Vec<Unit<'_>> {
    let is_folder = |entry: &Entry<'_>| entry.has_path() && entry.place().role == Role::Marker;
    let is_litter = |entry: &Entry<'_>| {
        is_private(entry.name())
            || (entry.has_path() && paths::is_mac_litter(&paths::fold(entry.name())))
    };
    let units = document.units().filter(|entry| !is_litter(entry) && !is_folder(entry));
    units.map(|entry| Unit { entry, lumps: extent(entry) }).collect()
}

fn compare<'d>(old: &[Unit<'d>], new: &[Unit<'d>]) -> Result<Vec<Change>> {
    let pairing = pair(old, new)?;
    let removed = pairing.removed.iter().map(|&at| Change::new(ChangeKind::Removed, old[at].entry));
    let changes_of = |(at, unit): (usize, &Unit<'d>)| -> Result<Vec<Change>> {
        let Some(was) = pairing.partners[at].map(|at| &old[at]) else {
            return Ok(vec![Change::new(ChangeKind::Added, unit.entry)]);
        };
        let mut changes = Vec::new();
        let is_renamed = was.spelling() != unit.spelling()
            || was.entry.place().namespace != unit.entry.place().namespace;
        if is_renamed {
            let old_name = Some(was.entry.qualified_name());
            changes.push(Change { old_name, ..Change::new(ChangeKind::Renamed, unit.entry) });
        }
        // Engines load paths in their own order.
        if pairing.is_moved[at] && !unit.entry.has_path() {
            let details = vec![format!("from @{} to @{}", was.entry.index(), unit.entry.index())];
            changes.push(Change { details, ..Change::new(ChangeKind::Moved, unit.entry) });
        }
        changes.extend(contents(was.entry, unit.entry)?);
        if was.lumps.len() > 1 || unit.lumps.len() > 1 {
            changes.extend(compare(&was.parts(), &unit.parts())?);
        }
        Ok(changes)
    };
    let changes: Vec<_> = new.par_iter().enumerate().map(changes_of).collect();
    Ok(removed
        .chain(changes.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten())
        .collect())
}

fn contents(old: Entry<'_>, new: Entry<'_>) -> Result<Vec<Change>> {
    if old.data().same_bytes(new.data()).map_err(|error| new.locate(error))? {
        return Ok(Vec::new());
    }
    if let (Ok(Some(old_inner)), Ok(Some(new_inner))) = (old.nested(), new.nested()) {
        let mut changes = old_inner.diff(&new_inner)?;
        for change in &mut changes {
            change.name = format!("{new}/{}", change.name);
            change.old_name = change.old_name.take().map(|name| format!("{old}/{name}"));
        }
        return Ok(changes);
    }
    if differ_only_in_packing(old, new).unwrap_or(false) {
        return Ok(Vec::new());
    }
    // What a codec cannot read has changed all the same.
    let mut details = describe(old, new).unwrap_or_default();
    if details.is_empty() {
        details.push(match (old.data().len(), new.data().len()) {
            (old, new) if old == new => format!("other bytes, still {new}"),
            (old, new) => format!("{old} bytes -> {new} bytes"),
        });
    }
    Ok(vec![Change { details, ..Change::new(ChangeKind::Changed, new) }])
}

fn differ_only_in_packing(old: Entry<'_>, new: Entry<'_>) -> Result<bool> {
    let unpacked = |entry: Entry<'_>| -> Result<_> {
        let Some(format) = entry.format()? else { return Ok(None) };
        let form = format.format().unpacked_form(&entry.read()?, &entry.context())?;
        Ok(form.map(|form| (format.info().id, form)))
    };
    let form = unpacked(old)?;
    Ok(form.is_some() && form == unpacked(new)?)
}

fn describe(old: Entry<'_>, new: Entry<'_>) -> Result<Vec<String>> {
    let id = |format: Option<&Handler>| format.map_or("unknown", |format| format.info().id);
    let (old_format, new_format) = (old.format()?, new.format()?);
    if id(old_format) != id(new_format) {
        return Ok(vec![format!("format: {} -> {}", id(old_format), id(new_format))]);
    }
    let Some(format) = new_format else { return Ok(Vec::new()) };
    let (old_bytes, new_bytes) = (old.read()?, new.read()?);
    let (old_context, new_context) = (old.context(), new.context());
    let (old_side, new_side) =
        (Side::new(&*old_bytes, &old_context), Side::new(&*new_bytes, &new_context));
    Ok(match format.codec().map(|codec| codec.compare_lumps(old_side, new_side)) {
        Some(Ok(details)) if !details.is_empty() => details,
        _ if format.info().is_text => changed_lines(&old_bytes, &new_bytes),
        _ => changed_headers(format.format(), old, new)?,
    })
}

/// What differs between two pictures that are not decoded.
fn changed_headers(format: &dyn Format, old: Entry<'_>, new: Entry<'_>) -> Result<Vec<String>> {
    let Some((was, is)) = old.picture_header().zip(new.picture_header()) else {
        return Ok(Vec::new());
    };
    let rest = |entry: Entry<'_>| -> Result<_> {
        let Some(lump) = format.with_offsets(&entry.read()?, (0, 0))? else { return Ok(None) };
        Ok(Some(format.unpacked_form(&lump, &entry.context())?.unwrap_or(lump)))
    };
    let size = |it: PictureHeader| format!("{}x{}", it.width, it.height);
    let offsets = |it: PictureHeader| it.offsets.map_or("none".into(), |(x, y)| format!("{x},{y}"));
    let mut lines = Vec::new();
    if size(was) != size(is) {
        lines.push(format!("size {} -> {}", size(was), size(is)));
    } else if rest(old)? != rest(new)? {
        lines.push(format!("other pixels or settings, still {}", size(is)));
    }
    if was.offsets != is.offsets {
        lines.push(format!("offset {} -> {}", offsets(was), offsets(is)));
    }
    Ok(lines)
}

fn changed_lines(old: &[u8], new: &[u8]) -> Vec<String> {
    let (old, new) = (String::from_utf8_lossy(old), String::from_utf8_lossy(new));
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    if old.len().max(new.len()) > MOST_LINES {
        return Vec::new();
    }
    let lines = |sign, text: &[&str], range: std::ops::Range<usize>| -> Vec<_> {
        range.map(|at| format!("{sign}{}: {}", at + 1, text[at])).collect()
    };
    let edits = capture_diff_slices(Algorithm::Myers, &old, &new);
    let edits = edits.iter().filter(|edit| edit.tag() != DiffTag::Equal);
    edits
        .flat_map(|edit| [lines('-', &old, edit.old_range()), lines('+', &new, edit.new_range())])
        .flatten()
        .collect()
}
