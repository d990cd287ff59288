//! How an engine sees the lumps of one archive.

use super::setup::{Family, Setup};
use crate::{Archive, Name, Namespace, Outline, Role, ShortName, paths};

/// A lump as an engine sees it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Visible {
    /// Its index in its archive.
    pub index: usize,
    /// The name that it is asked for by.
    pub name: ShortName,
    /// Its namespace. A WAD's patches are global to an engine.
    pub namespace: Namespace,
    /// Its path in lower case, without any top folder or filter. A WAD's lumps have none.
    pub path: Option<Name>,
    /// The name of the filter folder that it is in.
    pub filter: Option<Name>,
    /// What the engine makes of it.
    pub standing: Standing,
}

/// What an engine makes of a lump.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// It is found by name or by path.
    Ordinary,
    /// It is global, and a flat too: it has a flat's size, and stands before a lone `F_END`.
    AlsoFlat,
    /// It is an archive, which is loaded after the one that holds it.
    Embedded,
    /// It is in a skin's WAD, where only that skin finds it.
    Private,
    /// It is a namespace's marker or a part of a map, and is found by its position.
    Structure,
}

impl Visible {
    /// A lump that has no path.
    pub fn new(index: usize, name: ShortName, namespace: Namespace, standing: Standing) -> Self {
        Self { index, name, namespace, path: None, filter: None, standing }
    }

    pub(super) fn has_name(&self) -> bool {
        matches!(self.standing, Standing::Ordinary | Standing::AlsoFlat)
            && !matches!(self.namespace, Namespace::Other | Namespace::Maps)
    }

    /// Whether an engine that asks a namespace for its name may get it.
    pub fn answers(&self, asked: Namespace) -> bool {
        use Namespace::{Flats, Global, Graphics, Music, Patches, Sounds};
        self.has_name()
            && match (self.namespace, asked) {
                (own, asked) if own == asked => true,
                // A WAD has no such namespaces, so its global lumps stand in. A root file does not.
                (Global, Graphics | Music | Patches | Sounds) => self.path.is_none(),
                (Global, Flats) => self.standing == Standing::AlsoFlat,
                _ => false,
            }
    }
}

/// The lumps of a container of short names, going by its outline alone.
pub(crate) fn of_outline(outline: &Outline) -> Vec<Visible> {
    let visible = |(index, place): (usize, &crate::Place)| {
        let is_named =
            place.role == Role::MapMarker || (place.role == Role::Content && place.map.is_none());
        let standing = if is_named { Standing::Ordinary } else { Standing::Structure };
        let namespace = match place.namespace {
            Namespace::Patches => Namespace::Global,
            other => other.in_wad(),
        };
        Visible::new(index, place.name, namespace, standing)
    };
    outline.places.iter().enumerate().map(visible).collect()
}

/// The files of a container of paths: sorted by path, and then those that filters let through.
pub(crate) fn of_paths(archive: &Archive, stem: &str, setup: &Setup) -> Vec<Visible> {
    let folded = archive.lumps.iter().map(|lump| paths::fold(&lump.name));
    let mut files: Vec<_> = folded.zip(0..).filter(|(path, _)| paths::is_loaded(path)).collect();
    files.sort();
    let depth = paths::common_folder(files.iter().map(|(path, _)| path)).map(paths::depth_of);
    let own_folder = paths::fold(&format!("{stem}/").into());

    let ranked = |(path, index): (Name, usize)| {
        let path = depth.map(|depth| paths::below(&path, depth)).unwrap_or(path);
        let (rank, filter, path) = match paths::split_filter(path.as_bytes()) {
            (Some(filter), rest) => (1 + setup.rank_of(filter)?, Some(filter.into()), rest.into()),
            (None, _) => (0, None, path),
        };
        Some((rank, Visible { filter, ..file(index, path, &own_folder) }))
    };
    let mut visible: Vec<_> = files.into_iter().filter_map(ranked).collect();
    visible.sort_by_key(|(rank, _)| *rank);
    let visible = visible.into_iter().map(|(_, lump)| lump);
    // A classic port that opens a zip takes only the WADs in it.
    let is_seen =
        |lump: &Visible| setup.family == Family::ZDoom || lump.standing == Standing::Embedded;
    visible.filter(is_seen).collect()
}

fn file(index: usize, path: Name, own_folder: &Name) -> Visible {
    let bytes = path.as_bytes();
    let file_name = bytes.strip_prefix(own_folder.as_bytes()).unwrap_or(bytes);
    // The first `.wad` in the path must be its end, so `a.wad.wad` is an ordinary file.
    let is_wad =
        bytes.windows(4).position(|it| it == b".wad").is_some_and(|at| at + 4 == bytes.len());
    if is_wad && !file_name.contains(&b'/') {
        return Visible::new(index, ShortName::default(), Namespace::Other, Standing::Embedded);
    }
    let namespace = match Namespace::of_path(&path) {
        Namespace::Maps if !is_wad || paths::depth_of(bytes) > 1 => Namespace::Other,
        _ if bytes.starts_with(b"filter/") => Namespace::Other,
        namespace => namespace,
    };
    let name = paths::short_name(&path, namespace);
    Visible { path: Some(path), ..Visible::new(index, name, namespace, Standing::Ordinary) }
}
