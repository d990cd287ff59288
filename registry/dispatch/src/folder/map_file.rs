use std::io::{Cursor, Read};

use lumpkit_core::{Archive, Data, Finding, Lump, Packed, Result, WriteOptions};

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

/// The lumps of a [`map_file`], without writing it.
pub(crate) fn unwritten_map(data: &Data) -> Option<&Archive> {
    data.as_packed::<Unwritten>().map(|file| &file.archive)
}

/// Drops what engines pass over in a PK3's map file, and gives a loss for each such lump.
pub(crate) fn keep_only_map(file: &mut Archive) -> impl Iterator<Item = Finding> + use<> {
    let map = file.outline().maps.first().map_or(0..file.lumps.len(), |map| map.lumps.clone());
    let mut strays = file.lumps.split_off(map.end);
    strays.splice(..0, file.lumps.drain(..map.start));
    let message = "engines read only the map of this file, and would read this too in a WAD";
    strays.into_iter().map(move |stray| Finding::warning(message).within(stray.name))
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
