//! Finds namespaces by their `_START` and `_END` markers.

use lumpkit_core::{Finding, Namespace, Outline, Role, ShortName, code};

/// Each namespace, its marker prefix, and the prefix that we write. Doubled prefixes keep a
/// PWAD's range from hiding the IWAD's in the original engine.
const PREFIXES: [(Namespace, &str, &str); 9] = [
    (Namespace::Sprites, "S", "SS"),
    (Namespace::Flats, "F", "FF"),
    (Namespace::Patches, "P", "PP"),
    (Namespace::Textures, "TX", "TX"),
    (Namespace::Hires, "HI", "HI"),
    (Namespace::Colormaps, "C", "C"),
    (Namespace::Acs, "A", "A"),
    (Namespace::Voices, "V", "V"),
    (Namespace::Voxels, "VX", "VX"),
];

pub(crate) struct Marker {
    pub(crate) namespace: Namespace,
    pub(crate) opens: bool,
    /// `F1_START` and its kin, which only subdivide a namespace.
    pub(crate) is_numbered: bool,
}

impl Marker {
    pub(crate) fn parse(name: ShortName) -> Option<Self> {
        let name = name.as_bytes();
        let (prefix, opens) = match name.strip_suffix(b"_START") {
            Some(prefix) => (prefix, true),
            None => (name.strip_suffix(b"_END")?, false),
        };
        let (prefix, is_numbered) = match prefix {
            [letter, b'1'..=b'9'] => (std::slice::from_ref(letter), true),
            [letter, again] if letter == again => (std::slice::from_ref(letter), false),
            _ => (prefix, false),
        };
        let &(namespace, ..) = PREFIXES.iter().find(|(_, known, _)| known.as_bytes() == prefix)?;
        Some(Self { namespace, opens, is_numbered })
    }
}

/// The names of a new pair of markers, or `None` for a namespace that has none.
pub(crate) fn new_pair(namespace: Namespace, is_iwad: bool) -> Option<[String; 2]> {
    let &(_, single, doubled) = PREFIXES.iter().find(|(known, ..)| *known == namespace)?;
    let start = if is_iwad { single } else { doubled };
    // The original engine counts flats up to the last F_END, so that spelling adds to the IWAD's.
    let end = if namespace == Namespace::Flats { single } else { start };
    Some([format!("{start}_START"), format!("{end}_END")])
}

pub(crate) fn find(outline: &mut Outline) {
    let mut open: Vec<(Marker, ShortName)> = Vec::new();
    let mut last_closed = None;
    for place in outline.places.iter_mut().filter(|place| place.map.is_none()) {
        let Some(marker) = Marker::parse(place.name) else {
            place.namespace = open.last().map_or(Namespace::Global, |(marker, _)| marker.namespace);
            continue;
        };
        (place.role, place.namespace) = (Role::Marker, marker.namespace);
        let partner = open.iter().rposition(|(start, _)| {
            (start.namespace, start.is_numbered) == (marker.namespace, marker.is_numbered)
        });
        match partner {
            // Engines take a repeated start as no news.
            Some(_) if marker.opens => {}
            None if marker.opens => open.push((marker, place.name)),
            Some(partner) => {
                open.remove(partner);
                if !marker.is_numbered {
                    open.retain(|(start, _)| start.namespace != marker.namespace);
                }
                last_closed = Some(marker.namespace);
            }
            // SS_END and then S_END is how a PWAD suits both the original engine and DeuSF.
            None if last_closed == Some(marker.namespace) => {}
            None => outline.findings.push(
                Finding::warning("no marker opens it").within(place.name).with_code(code::MARKERS),
            ),
        }
    }
    for (marker, name) in open {
        let message =
            format!("no marker closes it, so all that follows counts as {}", marker.namespace);
        outline.findings.push(Finding::error(message).within(name).with_code(code::MARKERS));
    }
}
