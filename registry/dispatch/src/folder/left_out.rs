//! Which files of a folder are no part of the mod.

use std::{collections::HashMap, fs, path::Path};

use ignore::{
    Match,
    gitignore::{Gitignore, GitignoreBuilder},
};
use lumpkit_core::{
    Archive, Data, Error, Name, Namespace, Position, Registry, Result, ResultExt, Role, ShortName,
    paths, text,
};

use super::is_private;

/// Patterns for files that are no part of the mod, as in `.gitignore`.
const IGNORE_FILE: &str = ".lumpkitignore";

/// Files that desktops leave in folders, in lower case.
const LITTER: [&[u8]; 4] = [b"thumbs.db", b"desktop.ini", b"icon\r", b"__macosx"];

/// The extensions, less any number at the end, of what editors and merges leave beside a file.
const BACKUPS: [&str; 10] =
    ["bak", "backup", "autosave", "old", "orig", "rej", "swp", "tmp", "dbs", "mine"];
/// Those of the files that pictures, sounds and models are exported from.
const SOURCES: [&str; 15] = [
    "xcf", "psd", "psb", "kra", "ora", "pdn", "ase", "aseprite", "pxo", "clip", "afphoto", "blend",
    "aup", "flp", "mmpz",
];

/// Whether a file is taken although no manifest lists it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Taken,
    /// A pattern that begins with `!` has it, so it is taken whatever it looks like.
    Wanted,
    /// Any other pattern has it.
    Excluded,
    /// It looks like what this noun says, and the user is told.
    Stray(&'static str),
}

impl Verdict {
    pub(super) const EARLIER_OUTPUT: Self = Self::Stray("earlier output");

    pub(super) fn leaves_out(self) -> bool {
        matches!(self, Self::Excluded | Self::Stray(_))
    }
}

/// The folder's own patterns and then the user's. Like engines, they ignore letter case.
pub(super) struct Exclusions(Gitignore);

impl Exclusions {
    pub(super) fn of(root: &Path, given: &[String]) -> Result<Self> {
        let (mut builder, file) = (GitignoreBuilder::new(""), root.join(IGNORE_FILE));
        builder.case_insensitive(true).map_err(Error::invalid)?;
        if file.exists() {
            add_lines(&mut builder, &file).within(file.display())?;
        }
        for pattern in given {
            // A shell on Windows completes paths with backslashes.
            let pattern = if cfg!(windows) { pattern.replace('\\', "/") } else { pattern.clone() };
            builder
                .add_line(None, pattern.strip_prefix("./").unwrap_or(&pattern))
                .map_err(Error::invalid)?;
        }
        builder.build().map(Self).map_err(Error::invalid)
    }

    pub(super) fn verdict(&self, path: &Name) -> Verdict {
        verdict(self.0.matched_path_or_any_parents(&*path.to_text(), false), path)
    }

    /// For a walk that knows the verdicts on the folders above.
    pub(super) fn own_verdict(&self, path: &Name, is_folder: bool) -> Verdict {
        verdict(self.0.matched(&*path.to_text(), is_folder), path)
    }
}

fn add_lines(builder: &mut GitignoreBuilder, file: &Path) -> Result<()> {
    let bytes = fs::read(file)?;
    text::ensure_no_conflict(&bytes)?;
    for (line, pattern) in (1..).zip(text::utf8(&bytes)?.lines()) {
        let wrong = |error| Error::invalid(error).at_position(Position::Text { line, column: 1 });
        for pattern in pattern.split('\r') {
            builder.add_line(None, pattern).map_err(wrong)?;
        }
    }
    Ok(())
}

fn verdict<T>(matched: Match<T>, path: &Name) -> Verdict {
    match matched {
        Match::Ignore(_) => Verdict::Excluded,
        Match::Whitelist(_) => Verdict::Wanted,
        Match::None => kind_of_stray(path).map_or(Verdict::Taken, Verdict::Stray),
    }
}

fn kind_of_stray(path: &Name) -> Option<&'static str> {
    let as_written = String::from_utf8_lossy(paths::split_file_name(path.as_bytes()).1);
    let name = as_written.to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let extension = extension.trim_end_matches(|last: char| last.is_ascii_digit());
    // `git mergetool` writes these in capitals, and its process's number after them.
    let is_side_of_merge = |side: &&str| {
        let after = as_written.split_once(*side).map(|(_, after)| after.as_bytes());
        matches!(after, Some([b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', ..]))
    };
    let is_backup = BACKUPS.contains(&extension)
        || name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"].iter().any(is_side_of_merge)
        || ["conflicted copy", ".sync-conflict-"].iter().any(|mark| name.contains(mark));
    match is_backup {
        true => Some("backup"),
        false => SOURCES.contains(&extension).then_some("source file"),
    }
}

pub(super) fn is_hidden(path: &Name) -> bool {
    let is_litter = |part: &[u8]| LITTER.iter().any(|litter| part.eq_ignore_ascii_case(litter));
    let mut parts = path.as_bytes().split(|&byte| byte == b'/');
    parts.any(|part| part.starts_with(b".") || is_litter(part))
}

/// Whether a file is named as an archive, and is not in the folder for maps.
pub(super) fn is_whole_archive(path: &Name, registry: &Registry) -> bool {
    let extension = path.extension().unwrap_or_default();
    let mut known = registry.containers().flat_map(|container| container.extensions());
    known.any(|known| extension.eq_ignore_ascii_case(known.as_bytes()))
        && Namespace::of_path(path) != Namespace::Maps
}

/// Whether an archive was packed from these files: most names of each are the other's too. A WAD
/// that is there to be embedded has names of its own.
pub(super) fn is_packed_from(archive: &Archive, files: &HashMap<ShortName, &Data>) -> bool {
    /// Fewer names could be shared by chance.
    const CONVINCING: usize = 3;
    let outline = archive.outline();
    let lumps = archive.lumps.iter().zip(&outline.places).filter(|(lump, place)| {
        let is_plain = place.role == Role::Content && place.map.is_none();
        (is_plain || place.role == Role::MapMarker) && !is_private(&lump.name)
    });
    let lumps: HashMap<_, _> = lumps.map(|(lump, place)| (place.name, &lump.data)).collect();
    let shared: Vec<_> =
        lumps.iter().filter_map(|(name, lump)| Some((lump, files.get(name)?))).collect();
    let has_copy = || shared.iter().any(|(lump, file)| lump.same_bytes(file).unwrap_or(false));
    2 * shared.len() > lumps.len().max(files.len()) && (shared.len() >= CONVINCING || has_copy())
}
