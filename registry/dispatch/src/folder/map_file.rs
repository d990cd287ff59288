use std::io::{Cursor, Read};

use lumpkit_core::{Archive, Data, Lump, Packed, Result, WriteOptions};

use crate::{Entry, measure::written_size, select::extent};

/// A map as an archive of its own, made when it is read so that all need not be in memory.
pub(super) fn map_file(marker: Entry<'_>) -> Result<Data> {
    let outer = marker.document().archive();
    let plain = |lump: &Lump| Lump::new(lump.name.clone(), lump.data.clone());
    let archive = Archive::with_lumps(
        outer.container(),
        outer.lumps[extent(marker)].iter().map(plain).collect(),
    );
    let len = written_size(&archive, &WriteOptions::default())?;
    Ok(Data::from_packed(Unwritten { archive, len }))
}

struct Unwritten {
    archive: Archive,
    len: u64,
}

impl Packed for Unwritten {
    fn unpacked_len(&self) -> u64 {
        self.len
    }

    fn reader(&self) -> Result<Box<dyn Read + '_>> {
        Ok(Box::new(Cursor::new(self.unpack()?)))
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        self.archive.to_bytes()
    }
}
