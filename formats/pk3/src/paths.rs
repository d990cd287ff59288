//! What an entry's path means to an engine.

use std::collections::{HashMap, HashSet};

use lumpkit_core::{
    Error, Finding, Lump, Name, Namespace, Outline, Place, Result, Role, ShortName,
};

pub(crate) fn is_folder(name: &[u8]) -> bool {
    name.ends_with(b"/")
}

/// Engines ignore letter case in paths.
fn folded(name: &Name) -> Vec<u8> {
    name.as_bytes().to_ascii_lowercase()
}

pub(crate) fn outline(lumps: &[Lump]) -> Outline {
    let mut outline = Outline::default();
    let mut paths = HashSet::with_capacity(lumps.len());
    let mut by_short_name = HashMap::new();
    for Lump { name, .. } in lumps {
        let role = if is_folder(name.as_bytes()) { Role::Marker } else { Role::Content };
        let place = Place::new(ShortName::of_path(name), Namespace::of_path(name), role);
        outline.places.push(place);
        if role == Role::Marker {
            continue;
        }
        if !paths.insert(folded(name)) {
            let message = "the path is repeated, and engines differ in which entry they take";
            outline.findings.push(Finding::warning(message).within(name));
        } else if competes_by_short_name(name, place.namespace)
            && let Some(earlier) = by_short_name.insert((place.namespace, place.name), name)
        {
            let message = format!("it clashes with {earlier}: both are {} to engines", place.name);
            outline.findings.push(Finding::warning(message).within(name));
        }
    }
    outline
}

/// Files in the other folders are often reached by their full path, and filters choose between
/// files of one name.
fn competes_by_short_name(name: &Name, namespace: Namespace) -> bool {
    use Namespace::{Flats, Patches, Sprites, Textures};
    matches!(namespace, Sprites | Flats | Patches | Textures)
        && !name.as_bytes().get(..7).is_some_and(|start| start.eq_ignore_ascii_case(b"filter/"))
}

/// Refuses paths that would repeat one, or lead out of the archive.
pub(crate) fn check_new<'a>(
    existing: impl Iterator<Item = &'a Lump>,
    names: impl IntoIterator<Item = &'a Name>,
) -> Result<()> {
    let mut taken: HashSet<_> = existing.map(|lump| folded(&lump.name)).collect();
    for name in names {
        let path = name.as_bytes().strip_suffix(b"/").unwrap_or(name.as_bytes());
        if path.split(|&byte| byte == b'/').any(|part| matches!(part, b"" | b"." | b"..")) {
            return Err(Error::invalid(format_args!("`{name}` is not a path inside the archive")));
        }
        if !taken.insert(folded(name)) {
            return Err(Error::invalid(format_args!("the archive already has `{name}`")));
        }
    }
    Ok(())
}
