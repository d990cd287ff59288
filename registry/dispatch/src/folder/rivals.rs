//! Files that would be one lump of a WAD.

use std::collections::HashMap;

use lumpkit_core::{
    Archive, Candidate, Finding, Lump, Name, Namespace, Result, ResultExt, Role, ShortName, paths,
};

use super::{MANIFEST, left_out::is_whole_archive};
use crate::{Dispatcher, loading::Stack};

/// Takes out each unlisted file that a listed lump or a later file has the name of, and gives a
/// loss for it. `scripts` has the archive whose scripts may read every lump of a name.
pub(super) fn take_out_rivals(
    dispatcher: &Dispatcher,
    listed: &Archive,
    files: &mut Vec<Lump>,
    scripts: &Stack,
) -> Result<Vec<Finding>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let mut holders: HashMap<_, Option<Name>> = HashMap::new();
    for place in listed.outline().places {
        match (place.role, place.map) {
            (Role::MapMarker, _) => holders.insert((Namespace::Maps, place.name), None),
            (Role::Content, None) => holders.insert((in_wad(place.namespace), place.name), None),
            _ => None,
        };
    }
    let (mut kept, mut losses) = (Vec::new(), Vec::new());
    while let Some(file) = files.pop() {
        let (namespace, name) = (Namespace::of_path(&file.name), ShortName::of_path(&file.name));
        let is_plain = paths::split_filter(file.name.as_bytes()).0.is_none()
            && !is_whole_archive(&file.name, dispatcher.registry());
        match holders.get(&(in_wad(namespace), name)).filter(|_| is_plain) {
            Some(holder) if !is_each_read(dispatcher, &file, scripts)? => {
                let message = match holder {
                    Some(other) => format!("it and {other} would both be {name}"),
                    None => format!("it would be {name}, which {MANIFEST} lists already"),
                };
                losses.push(Finding::warning(message).within(&file.name));
                continue;
            }
            None if is_plain => {
                drop(holders.insert((in_wad(namespace), name), Some(file.name.clone())))
            }
            _ => {}
        }
        kept.push(file);
    }
    files.extend(kept.into_iter().rev());
    losses.reverse();
    Ok(losses)
}

/// Engines take no notice of a WAD's patch markers.
fn in_wad(namespace: Namespace) -> Namespace {
    match namespace {
        Namespace::Other | Namespace::Patches => Namespace::Global,
        other => other.in_wad(),
    }
}

/// Whether an engine or a script reads every lump of the file's name.
fn is_each_read(dispatcher: &Dispatcher, file: &Lump, scripts: &Stack) -> Result<bool> {
    let head = file.data.head(Candidate::HEAD_LEN).within(&file.name)?;
    let mut candidate = Candidate::at_path(&file.name, file.data.len(), &head);
    candidate.namespace = in_wad(candidate.namespace);
    let format = dispatcher.registry().detect(&candidate);
    Ok(candidate.namespace == Namespace::Global
        && (format.is_some_and(|it| it.format().is_cumulative(candidate.name))
            || scripts.walks(candidate.name)))
}
