use std::{collections::HashMap, fmt, ops::Range, sync::OnceLock};

use crate::{Finding, Name, Namespace, ShortName};

/// The structure that an engine sees in a list of lumps.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    /// One for each lump, in order.
    pub places: Vec<Place>,
    /// The maps, in order.
    pub maps: Vec<Map>,
    /// What is wrong with the structure: unbalanced markers, incomplete maps, repeated paths.
    pub findings: Vec<Finding>,
    /// The folder that holds a whole mod and counts as its root, with its slash. Usually empty.
    pub top_folder: Name,
    last_by_name: OnceLock<HashMap<(Namespace, ShortName), usize>>,
}

/// Where one lump stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The name that an engine looks it up by.
    pub name: ShortName,
    /// Its namespace. A marker is in the namespace that it opens or closes.
    pub namespace: Namespace,
    /// What it is there for.
    pub role: Role,
    /// Its map, as an index into [`Outline::maps`].
    pub map: Option<usize>,
}

/// What a lump is there for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// To hold data.
    #[default]
    Content,
    /// To delimit a namespace: `S_START`, or a zip's entry for a folder.
    Marker,
    /// To begin and name a map.
    MapMarker,
}

/// One map of a WAD.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// The name of its marker.
    pub name: ShortName,
    /// The layout of its records.
    pub format: MapFormat,
    /// Its lumps, from the marker on.
    pub lumps: Range<usize>,
}

/// The layout of a map's records, which follows from the lumps it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapFormat {
    /// No BEHAVIOR.
    Doom,
    /// BEHAVIOR.
    Hexen,
    /// BEHAVIOR and SPECIALS.
    Extended,
    /// TEXTMAP.
    Udmf,
    /// LEAFS and LIGHTS. Its records are not Doom's, and are not decoded.
    Doom64,
}

impl MapFormat {
    /// An error if no codec reads such a map's records.
    #[doc(hidden)]
    pub fn ensure_decoded(self) -> crate::Result<()> {
        match self {
            Self::Doom64 => Err(crate::Error::unsupported("a Doom 64 map is not decoded")),
            _ => Ok(()),
        }
    }
}

impl Place {
    /// A lump outside any map.
    pub fn new(name: ShortName, namespace: Namespace, role: Role) -> Self {
        Self { name, namespace, role, map: None }
    }
}

impl Map {
    /// A map made of these lumps.
    pub fn new(name: ShortName, format: MapFormat, lumps: Range<usize>) -> Self {
        Self { name, format, lumps }
    }
}

impl Outline {
    /// The map that a lump belongs to.
    pub fn map_of(&self, index: usize) -> Option<&Map> {
        self.places[index].map.map(|map| &self.maps[map])
    }

    /// The index of a map's lump of this name.
    pub fn find_in_map(&self, map: &Map, name: &str) -> Option<usize> {
        map.lumps.clone().skip(1).find(|&index| self.places[index].name == name)
    }

    /// The index of the last stored lump of a name, outside any map. For the one that an engine
    /// takes, ask [`Loaded`](crate::load::Loaded).
    pub fn find(&self, namespace: Namespace, name: ShortName) -> Option<usize> {
        let last_by_name = self.last_by_name.get_or_init(|| {
            let places = self.places.iter().enumerate();
            places
                .filter(|(_, place)| place.role == Role::Content && place.map.is_none())
                .map(|(index, place)| ((place.namespace.in_wad(), place.name), index))
                .collect()
        });
        last_by_name.get(&(namespace.in_wad(), name)).copied()
    }
}

impl fmt::Display for MapFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Doom => "Doom",
            Self::Hexen => "Hexen",
            Self::Extended => "extended",
            Self::Udmf => "UDMF",
            Self::Doom64 => "Doom 64",
        })
    }
}
