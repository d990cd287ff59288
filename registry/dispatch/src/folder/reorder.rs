//! Carries a move in a PK3 over to its manifest, which has the order of the WAD that it came from.

use std::collections::HashSet;

use lumpkit_core::{Archive, Name, Result, text};
use toml::Table;

use super::{MANIFEST, PRIVATE};

/// Puts the lines of the moved files before or after the line of another. A file that has no
/// line stays out of it.
pub(crate) fn move_in_manifest(
    archive: &mut Archive,
    moved: &HashSet<Name>,
    anchor: &Name,
    goes_before: bool,
) -> Result<()> {
    let path = format!("{PRIVATE}/{MANIFEST}");
    let Some(manifest) = archive.lumps.iter_mut().find(|lump| lump.name.is(&path)) else {
        return Ok(());
    };
    let bytes = manifest.data.bytes()?;
    let fields = |line: &str| {
        let table: Table = format!("line = {}", line.trim().trim_end_matches(',')).parse().ok()?;
        table["line"].as_table().cloned()
    };
    let is_part = |line: &str| fields(line).is_some_and(|fields| fields.contains_key("part"));
    let file_of = |lines: &[&str]| {
        let fields = fields(lines[0])?;
        Some(Name::from(fields.get("file").or(fields.get("map"))?.as_str()?))
    };
    let lines: Vec<_> = text::utf8(&bytes)?.split_inclusive('\n').collect();
    let (taken, mut rest): (Vec<_>, Vec<_>) = (lines.chunk_by(|_, next| is_part(next)))
        .partition(|lines| file_of(lines).is_some_and(|file| moved.contains(&file)));
    let Some(at) = rest.iter().position(|lines| file_of(lines).as_ref() == Some(anchor)) else {
        return Ok(());
    };
    let at = at + usize::from(!goes_before);
    rest.splice(at..at, taken);
    manifest.data = rest.concat().concat().into_bytes().into();
    Ok(())
}
