//! How much of a map the original programs can hold.

use lumpkit_core::MapFormat;

use crate::{DoomLinedef, HexenLinedef, Record, Sector, Sidedef, Vertex};

/// They read every index and offset as a signed 16-bit number.
pub const MOST_RECORDS: usize = 1 << 15;

/// A lump whose records others refer to by index.
#[derive(Debug, Clone, Copy)]
pub struct Table {
    /// What its records are called.
    pub plural: &'static str,
    /// Its name.
    pub lump: &'static str,
    /// The bytes in a record.
    pub record_len: usize,
}

/// What a node builder makes, unless its nodes are [extended](are_extended_nodes).
pub const NODE_TABLES: [Table; 3] = [
    Table { plural: "segs", lump: "SEGS", record_len: 12 },
    Table { plural: "subsectors", lump: "SSECTORS", record_len: 4 },
    Table { plural: "nodes", lump: "NODES", record_len: 28 },
];

/// What the author of a binary map draws.
pub fn drawn_tables(format: MapFormat) -> [Table; 4] {
    fn of<R: Record>(plural: &'static str) -> Table {
        Table { plural, lump: R::LUMP, record_len: R::SIZE }
    }
    let lines = if format == MapFormat::Doom { of::<DoomLinedef> } else { of::<HexenLinedef> };
    [lines("lines"), of::<Sidedef>("sides"), of::<Vertex>("vertices"), of::<Sector>("sectors")]
}

/// Whether NODES and SSECTORS that begin so are in one of the ports' formats for large maps.
pub fn are_extended_nodes(nodes: &[u8], subsectors: &[u8]) -> bool {
    [b"XNOD", b"ZNOD", b"xNd4"].iter().any(|signature| nodes.starts_with(*signature))
        || [b"XGL", b"ZGL"].iter().any(|signature| subsectors.starts_with(*signature))
}
