//! What was most likely meant, where a name is missing.

use lumpkit_core::{
    Name, Namespace, Reference, ReferenceKind,
    load::{Family, LoadedLump},
    paths,
    text::nearest,
};

use crate::index::{Index, Site, is_path, kind_of_lump};

/// The path of a file with the same stem, or a name of the same kind that is nearly this one.
pub(super) fn near_name(index: &Index<'_>, site: Site<'_>) -> Option<String> {
    use ReferenceKind::{Class, DehackedFrame, EditorNumber, SoundName, SpriteSet};
    let Reference { kind, name, .. } = site.reference();
    match kind {
        EditorNumber | DehackedFrame => None,
        _ if is_path(name) && !matches!(kind, SoundName | Class) => near_path(index, name),
        _ => {
            let len = if *kind == SpriteSet { 4 } else { 8 };
            let lumps = index.loaded().lumps().filter(|&lump| could_be(index, lump, *kind));
            let lumps = lumps.map(|lump| lump.visible().name.as_bytes());
            let lumps = lumps.map(|name| &name[..name.len().min(len)]);
            nearest_of(name.as_bytes(), lumps.chain(index.defined_names(*kind).map(Name::as_bytes)))
        }
    }
}

fn could_be(index: &Index<'_>, lump: LoadedLump<'_>, kind: ReferenceKind) -> bool {
    use ReferenceKind::{File, Graphic, Map, Music, Patch, Sound, SpriteSet};
    let visible = lump.visible();
    let takes_any = index.family() == Family::ZDoom || matches!(kind, Graphic | Patch);
    match kind {
        Sound => visible.answers(Namespace::Sounds),
        Music => visible.answers(Namespace::Music),
        File => visible.answers(Namespace::Global),
        Map => lump.is_map(),
        SpriteSet => visible.namespace == Namespace::Sprites,
        _ => kind.is_picture() && kind_of_lump(lump).is_some_and(|own| own == kind || takes_any),
    }
}

fn near_path(index: &Index<'_>, path: &Name) -> Option<String> {
    let wanted = paths::fold(path);
    let files = || index.own_lumps().filter_map(|lump| Some((lump, lump.visible().path.as_ref()?)));
    let moved = files().find(|(_, own)| own.stem() == wanted.stem());
    // Only the file's name is compared, or any two in a deep folder would seem near.
    let (folder, file_name) = paths::split_file_name(wanted.as_bytes());
    let beside = files().map(|(_, own)| paths::split_file_name(own.as_bytes()));
    let beside = beside.filter(|(own, _)| *own == folder).map(|(_, name)| name);
    match moved {
        Some((lump, _)) => Some(index.entry(lump).path()?.to_text().into()),
        None => {
            Some(String::from_utf8_lossy(folder).into_owned() + &nearest_of(file_name, beside)?)
        }
    }
}

/// A slip or two leaves a name's first or last letter, and that spares most comparisons.
fn nearest_of<'n>(name: &[u8], others: impl Iterator<Item = &'n [u8]>) -> Option<String> {
    let same = |one: Option<&u8>, other: Option<&u8>| {
        one.zip(other).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let is_alike =
        |other: &&[u8]| same(name.first(), other.first()) || same(name.last(), other.last());
    let others = others.filter(is_alike).filter(|other| !other.eq_ignore_ascii_case(name));
    let mut others: Vec<_> = others.filter_map(|other| str::from_utf8(other).ok()).collect();
    others.dedup();
    let word = str::from_utf8(name).ok()?;
    nearest(word, others.into_iter().filter(|other| nearest(word, [*other]).is_some()))
        .map(String::from)
}
