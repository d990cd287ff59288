//! Which namespace each engine files a WAD's lumps under.

use std::ops::Range;

use lumpkit_core::{
    Archive, Namespace, Outline, Role, ShortName,
    load::{Family, Setup, Standing, Visible},
};

const FLAT_LEN: u64 = 64 * 64;
/// Old tools wrote shorter lumps between the sprite markers to stand for "no picture".
const SHORTEST_SPRITE: u64 = 8;

/// Each namespace and its markers' prefix. Where ranges overlap, the first here has the lump.
const MARKED: [(Namespace, &str); 8] = [
    (Namespace::Sprites, "S"),
    (Namespace::Flats, "F"),
    (Namespace::Colormaps, "C"),
    (Namespace::Acs, "A"),
    (Namespace::Textures, "TX"),
    (Namespace::Voices, "V"),
    (Namespace::Hires, "HI"),
    (Namespace::Voxels, "VX"),
];

pub(crate) fn load(archive: &Archive, outline: &Outline, setup: &Setup) -> Vec<Visible> {
    let global = |(index, place): (usize, &lumpkit_core::Place)| {
        let is_named =
            place.role == Role::MapMarker || (place.role == Role::Content && place.map.is_none());
        let standing = if is_named { Standing::Ordinary } else { Standing::Structure };
        Visible::new(index, place.name, Namespace::Global, standing)
    };
    let mut lumps: Vec<_> = outline.places.iter().enumerate().map(global).collect();
    let markers = outline.places.iter().enumerate().filter(|(_, it)| it.role == Role::Marker);
    let markers: Vec<_> = markers.map(|(index, place)| (index, place.name)).collect();
    let len_of = |index: usize| archive.lumps[index].data.len();

    let known = match setup.family {
        Family::Vanilla => &MARKED[..2],
        Family::Boom => &MARKED[..3],
        _ => &MARKED[..],
    };
    for &(namespace, prefix) in known {
        let ranges = match setup.family {
            Family::Vanilla => vanilla_range(&markers, prefix).into_iter().collect(),
            family => ranges(&markers, prefix, lumps.len(), family),
        };
        for index in ranges.into_iter().flatten() {
            let is_blank = namespace == Namespace::Sprites && len_of(index) < SHORTEST_SPRITE;
            if lumps[index].namespace == Namespace::Global && !is_blank {
                lumps[index].namespace = namespace;
            }
        }
    }
    if setup.family != Family::Boom && !markers.iter().any(|&(_, it)| is_marker(it, "F", "_START"))
    {
        let end = markers.iter().rfind(|&&(_, name)| match setup.family {
            Family::Vanilla => name == "F_END",
            _ => is_marker(name, "F", "_END"),
        });
        for lump in &mut lumps[..end.map_or(0, |&(index, _)| index)] {
            if len_of(lump.index) == FLAT_LEN && lump.answers(Namespace::Global) {
                lump.standing = Standing::AlsoFlat;
            }
        }
    }
    let is_skin = |lump: &Visible| lump.name.starts_with("S_SKIN");
    if setup.family == Family::ZDoom && !setup.shows_private && lumps.iter().any(is_skin) {
        lumps.iter_mut().for_each(|lump| lump.standing = Standing::Private);
    }
    lumps
}

/// A one-letter prefix may be doubled.
fn is_marker(name: ShortName, prefix: &str, suffix: &str) -> bool {
    name.as_bytes().strip_suffix(suffix.as_bytes()).is_some_and(|own| match own {
        [letter, again] if letter == again => [*letter] == prefix.as_bytes(),
        _ => own == prefix.as_bytes(),
    })
}

/// From each start to its end. Of several ends in a row, ZDoom takes the last and Boom the first.
fn ranges(
    markers: &[(usize, ShortName)],
    prefix: &str,
    count: usize,
    family: Family,
) -> Vec<Range<usize>> {
    let (mut ranges, mut is_open) = (Vec::<Range<usize>>::new(), false);
    for &(index, name) in markers {
        if is_marker(name, prefix, "_START") && !is_open {
            ranges.push(index + 1..count);
            is_open = true;
        } else if is_marker(name, prefix, "_END") && (is_open || family == Family::ZDoom) {
            ranges.last_mut().into_iter().for_each(|range| range.end = index);
            is_open = false;
        }
    }
    ranges
}

/// The original program knows only the single-letter markers. It finds a PWAD's flats by counting
/// on from the IWAD's, so those need `F_END` and may begin with either.
fn vanilla_range(markers: &[(usize, ShortName)], prefix: &str) -> Option<Range<usize>> {
    let last = |suffix: &str| {
        let name = ShortName::new(format!("{prefix}{suffix}"));
        markers.iter().rfind(|(_, own)| *own == name).map(|&(index, _)| index)
    };
    let any_start = || markers.iter().find(|&&(_, name)| is_marker(name, "F", "_START"));
    let start = last("_START").or_else(|| any_start().filter(|_| prefix == "F").map(|it| it.0))?;
    Some(start + 1..last("_END")?)
}
