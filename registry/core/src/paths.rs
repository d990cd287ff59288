//! What every container of paths shares: what a path means to an engine, and which may be added.

use std::collections::HashSet;

use crate::{
    Archive, Error, Finding, Lump, Name, Namespace, Outline, Place, Result, Role, ShortName, code,
};

/// What must begin a name in the top folder, or end any name, for engines to look past that folder.
const WELL_KNOWN: [&str; 16] = [
    "animdefs", "complvl", "decorate", "gameinfo", "gldefs", "iwadinfo", "mapinfo", "maps/",
    "menudef", "sbarinfo", "sndinfo", "sndseq", "terrain", "umapinfo", "zmapinfo", "zscript",
];

/// The path with `/` between its parts. Some of Windows' zip tools write `\`.
pub fn with_slashes(path: &Name) -> Name {
    let slash = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
    path.as_bytes().iter().map(slash).collect::<Vec<_>>().into()
}

/// The path as engines compare and sort it: with slashes, and in lower case.
pub fn fold(path: &Name) -> Name {
    let fold_byte = |&byte: &u8| if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    let bytes: Vec<_> = path.as_bytes().iter().map(fold_byte).collect();
    match str::from_utf8(&bytes) {
        Ok(text) if !text.is_ascii() => text.to_lowercase().into(),
        _ => bytes.into(),
    }
}

/// Whether an entry stands for a folder.
pub fn is_folder(path: &Name) -> bool {
    matches!(path.as_bytes().last(), Some(b'/' | b'\\'))
}

/// Whether a [folded](fold) path is among those that macOS adds to a zip.
pub fn is_mac_litter(folded: &Name) -> bool {
    folded.as_bytes().split(|&byte| byte == b'/').rev().skip(1).any(|part| part == b"__macosx")
}

/// Whether engines load the entry at a [folded](fold) path at all.
pub fn is_loaded(folded: &Name) -> bool {
    let is_program = [b".bat", b".exe"].iter().any(|end| folded.as_bytes().ends_with(*end));
    !(is_folder(folded) || is_program || is_mac_litter(folded))
}

/// Splits `filter/NAME/REST` into the name and the rest. Any other path has no filter.
pub fn split_filter(path: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let mut parts = path.splitn(3, |&byte| byte == b'/');
    match (parts.next(), parts.next(), parts.next()) {
        (Some(first), Some(name), Some(rest)) if first.eq_ignore_ascii_case(b"filter") => {
            (Some(name), rest)
        }
        _ => (None, path),
    }
}

/// The folder that holds all these [loaded](is_loaded) paths, if engines take it for the root.
pub(crate) fn common_folder<'p>(paths: impl Iterator<Item = &'p Name> + Clone) -> Option<&'p [u8]> {
    let first = paths.clone().min()?.as_bytes();
    let top = &first[..=first.iter().position(|&byte| byte == b'/')?];
    if top == b"filter/" || !paths.clone().all(|path| path.as_bytes().starts_with(top)) {
        return None;
    }
    // Engines try the first file's own folder, and the top one from the first file outside that.
    let deepest = &first[..=first.iter().rposition(|&byte| byte == b'/')?];
    let is_inside = |path: &Name| path.as_bytes().starts_with(deepest);
    let is_sign = |path: &Name| {
        let rest = &path.as_bytes()[if is_inside(path) { deepest.len() } else { top.len() }..];
        WELL_KNOWN
            .iter()
            .map(|name| name.as_bytes())
            .any(|name| rest.starts_with(name) || path.as_bytes().ends_with(name))
    };
    let root = if paths.clone().all(is_inside) { deepest } else { top };
    paths.into_iter().any(is_sign).then_some(root)
}

/// The name that engines give a file. Only some namespaces take `^` for a backslash.
pub(crate) fn short_name(path: &Name, namespace: Namespace) -> ShortName {
    match namespace {
        Namespace::Sprites | Namespace::Voxels | Namespace::Hires => ShortName::of_path(path),
        _ => ShortName::new(path.stem()),
    }
}

/// A path without the first `depth` folders.
pub fn below(path: &Name, depth: usize) -> Name {
    path.as_bytes().splitn(depth + 1, |&byte| byte == b'/').last().unwrap_or_default().into()
}

/// Splits a path into its folders, with their last slash of either kind, and its file's name.
pub fn split_file_name(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |slash| slash + 1))
}

/// How many folders a path has.
pub fn depth_of(folder: &[u8]) -> usize {
    folder.iter().filter(|&&byte| byte == b'/').count()
}

/// The one folder that holds a whole mod, as the archive spells it, or else an empty name.
fn top_folder(lumps: &[Lump], folded: &[Name]) -> Name {
    // An engine can mistake `sounds/` for one. Its files are still sounds to their author.
    let is_meant = |folder: &&[u8]| Namespace::of_path(&(*folder).into()) == Namespace::Other;
    let depth = common_folder(folded.iter().filter(|path| is_loaded(path))).filter(is_meant);
    let sample = lumps.iter().zip(folded).find(|(_, path)| is_loaded(path));
    let (Some(depth), Some((sample, _))) = (depth.map(depth_of), sample) else {
        return Name::default();
    };
    let path = with_slashes(&sample.name);
    path.as_bytes()[..path.as_bytes().len() - below(&path, depth).as_bytes().len()].into()
}

/// [`Container::outline`](crate::Container::outline) for a container of paths.
pub fn outline(lumps: &[Lump]) -> Outline {
    let folded: Vec<_> = lumps.iter().map(|lump| fold(&lump.name)).collect();
    let mut outline = Outline::default();
    outline.top_folder = top_folder(lumps, &folded);
    let depth = depth_of(outline.top_folder.as_bytes());
    let mut seen = HashSet::with_capacity(lumps.len());
    for (lump, path) in lumps.iter().zip(&folded) {
        let role = if is_folder(path) { Role::Marker } else { Role::Content };
        let namespace = match depth {
            _ if is_mac_litter(path) => Namespace::Other,
            0 => Namespace::of_path(path),
            _ => Namespace::of_path(&below(path, depth)),
        };
        outline.places.push(Place::new(short_name(path, namespace), namespace, role));
        if role == Role::Content && !seen.insert(path) {
            let message = "the path is repeated, and engines differ in which entry they take";
            outline
                .findings
                .push(Finding::warning(message).with_code(code::REPEATED_PATH).within(&lump.name));
        }
    }
    outline
}

/// [`Container::admit`](crate::Container::admit) for a container of paths. Where one folder holds
/// the whole mod, the files go into it: a single file outside would switch the mod off.
pub fn admit(archive: &mut Archive, mut files: Vec<Lump>) -> Result<()> {
    let top = top_folder_of(archive);
    files.iter_mut().for_each(|file| file.name = inside(&top, &file.name));
    check_new(archive.lumps.iter(), files.iter().map(|file| &file.name))?;
    archive.lumps.extend(files);
    Ok(())
}

/// [`Container::rename`](crate::Container::rename) for a container of paths.
pub fn rename(archive: &mut Archive, index: usize, name: &Name) -> Result<()> {
    let name = inside(&top_folder_of(archive), name);
    let (before, after) = (&archive.lumps[..index], &archive.lumps[index + 1..]);
    check_new(before.iter().chain(after), [&name])?;
    archive.lumps[index].name = name;
    Ok(())
}

fn top_folder_of(archive: &Archive) -> Name {
    let folded: Vec<_> = archive.lumps.iter().map(|lump| fold(&lump.name)).collect();
    top_folder(&archive.lumps, &folded)
}

fn inside(folder: &Name, path: &Name) -> Name {
    match folder.as_bytes().is_empty() || fold(path).as_bytes().starts_with(fold(folder).as_bytes())
    {
        true => path.clone(),
        false => [folder.as_bytes(), path.as_bytes()].concat().into(),
    }
}

/// Refuses paths that would repeat one, or lead out of the archive.
fn check_new<'a>(
    existing: impl Iterator<Item = &'a Lump>,
    names: impl IntoIterator<Item = &'a Name>,
) -> Result<()> {
    let mut taken: HashSet<_> = existing.map(|lump| fold(&lump.name)).collect();
    for name in names {
        let folded = fold(name);
        let path = folded.as_bytes().strip_suffix(b"/").unwrap_or(folded.as_bytes());
        if path.split(|&byte| byte == b'/').any(|part| matches!(part, b"" | b"." | b"..")) {
            return Err(Error::invalid(format_args!("`{name}` is not a path inside the archive")));
        }
        if !taken.insert(folded) {
            return Err(Error::invalid(format_args!("the archive already has `{name}`")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn top_of(paths: &str) -> String {
        outline(&paths.split(' ').map(Lump::empty).collect::<Vec<_>>()).top_folder.to_string()
    }

    #[test]
    fn one_folder_with_a_well_known_name_in_it_is_the_root() {
        assert_eq!(
            top_of("Mod/ Mod/decorate.txt Mod/sprites/a.png __MACOSX/Mod/._a go.bat"),
            "Mod/"
        );
        assert_eq!(top_of(r"Mod\actors\a.txt Mod\maps\MAP01.wad"), "Mod/");
        assert_eq!(top_of("a/b/mapinfo.txt a/b/music/x.ogg"), "a/b/");
        for plain in [
            "mod/decorate.txt readme.txt",
            "mod/decorate.txt other/a.txt",
            "mod/sprites/a.png",
            "maps/MAP01.wad",
            "filter/doom/decorate",
            "sounds/terrain1.wav",
        ] {
            assert_eq!(top_of(plain), "", "{plain}");
        }
    }
}
