//! Records, as properties, each way in which a file differs from what we would write.

use lumpkit_core::{Archive, Data, Result};
use rayon::prelude::*;

use crate::{
    directory::{ENTRY_LEN, Entry, HEADER_LEN, Header},
    key,
    layout::{Item, Padding},
};

/// The only alignment that tools are seen to use.
const ALIGNMENT: u64 = 4;

struct Extent {
    item: Item,
    start: u64,
    end: u64,
}

/// Bytes that no item covers, or none between two items that touch.
struct Gap {
    follows: Item,
    start: u64,
    data: Data,
}

pub(crate) fn record_layout(
    archive: &mut Archive,
    file: &Data,
    header: &Header,
    entries: &[Entry],
) -> Result<()> {
    let mut extents = extents(header, entries);
    if !extents.is_sorted_by(|before, after| before.end <= after.start) {
        record_positions(archive, header, entries);
        extents.sort_by_key(|extent| extent.start);
    }
    if entries.is_empty() && u64::from(header.directory) != file.len() {
        archive.properties.set(key::STRAY_OFFSET, header.directory);
    }
    let (gaps, trailing) = gaps(file, &extents);
    let padding = record_padding(archive, &gaps)?;
    let is_usual = |gap: &Gap| -> Result<bool> {
        let usual = padding.after(gap.start);
        Ok(gap.data.len() == usual.len() as u64 && *gap.data.bytes()? == *usual)
    };
    // An aligned file takes a read for most of its lumps.
    let usual: Vec<_> = gaps.par_iter().with_min_len(256).map(is_usual).collect::<Result<_>>()?;
    for (gap, _) in gaps.into_iter().zip(usual).filter(|(_, is_usual)| !is_usual) {
        match gap.follows {
            Item::Header => archive.properties.set(key::AFTER_HEADER, gap.data),
            Item::Directory => archive.properties.set(key::AFTER_DIRECTORY, gap.data),
            Item::Lump(index) => archive.lumps[index].properties.set(key::AFTER, gap.data),
        }
    }
    if !trailing.is_empty() {
        archive.properties.set(key::TRAILING, trailing);
    }
    record_empty_offsets(archive, entries, &padding, file.len());
    Ok(())
}

/// Everything that takes up room, in the order that we write by default.
fn extents(header: &Header, entries: &[Entry]) -> Vec<Extent> {
    let extent = |item, start: u32, len: u64| Extent {
        item,
        start: start.into(),
        end: u64::from(start) + len,
    };
    let lumps = entries.iter().enumerate();
    std::iter::once(extent(Item::Header, 0, HEADER_LEN))
        .chain(
            lumps.map(|(index, entry)| extent(Item::Lump(index), entry.offset, entry.size.into())),
        )
        .chain([extent(Item::Directory, header.directory, entries.len() as u64 * ENTRY_LEN)])
        .filter(|extent| extent.start < extent.end)
        .collect()
}

fn record_positions(archive: &mut Archive, header: &Header, entries: &[Entry]) {
    archive.properties.set(key::DIRECTORY_AT, header.directory);
    for (lump, entry) in archive.lumps.iter_mut().zip(entries).filter(|(_, entry)| entry.size > 0) {
        lump.properties.set(key::AT, entry.offset);
        lump.properties.set(key::SIZE, entry.size);
    }
}

/// The gaps between sorted extents, and what follows the last.
fn gaps(file: &Data, extents: &[Extent]) -> (Vec<Gap>, Data) {
    let between = |start, end: u64| file.slice(start, end - start).unwrap_or_default();
    let (mut gaps, mut furthest) = (Vec::new(), &extents[0]);
    for extent in &extents[1..] {
        let start = furthest.end;
        if extent.start >= start {
            gaps.push(Gap { follows: furthest.item, start, data: between(start, extent.start) });
        }
        if extent.end > start {
            furthest = extent;
        }
    }
    (gaps, between(furthest.end, file.len()))
}

fn record_padding(archive: &mut Archive, gaps: &[Gap]) -> Result<Padding> {
    let aligned = gaps.iter().all(|gap| (gap.start + gap.data.len()).is_multiple_of(ALIGNMENT));
    let pads = gaps.iter().map(|gap| &gap.data).filter(|pad| (1..ALIGNMENT).contains(&pad.len()));
    if aligned && let Some(longest) = pads.max_by_key(|pad| pad.len()) {
        archive.properties.set(key::ALIGN, ALIGNMENT as u32);
        if longest.bytes()?.iter().any(|&byte| byte != 0) {
            archive.properties.set(key::FILLER, longest.load()?);
        }
    }
    Padding::of(archive)
}

fn record_empty_offsets(
    archive: &mut Archive,
    entries: &[Entry],
    padding: &Padding,
    file_len: u64,
) {
    let mut usual = HEADER_LEN;
    for (lump, entry) in archive.lumps.iter_mut().zip(entries) {
        let offset = u64::from(entry.offset);
        if entry.size > 0 {
            usual = padding.aligned(offset + u64::from(entry.size)).min(file_len);
        } else if offset > file_len {
            lump.properties.set(key::STRAY_OFFSET, entry.offset);
        } else if offset != usual {
            lump.properties.set(key::OFFSET, entry.offset);
        }
    }
}
