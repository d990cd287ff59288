//! Reads the central directory into lumps.

use std::{ops::Range, sync::Arc};

use bstr::ByteSlice;
use lumpkit_core::{
    Archive, Data, Error, Limit, Limits, Name, Properties, Result, records::read_at,
};

use crate::{
    Pk3,
    entry::Entry,
    key,
    records::{CENTRAL_SIGNATURE, Central, END_SIGNATURE, End, End64, Local, Locator},
    unpack::{Source, Stored},
};

/// The end record lies within a comment's length of the end, after any zip64 records.
const TAIL_LEN: u64 = (End64::LEN + Locator::LEN + End::LEN) as u64 + u16::MAX as u64;

pub(crate) struct Directory {
    range: Range<u64>,
    count: u64,
    /// What to add to recorded offsets: the length of a prefix that they leave out.
    shift: u64,
    is_split: bool,
    comment: Vec<u8>,
    trailing: Vec<u8>,
}

pub(crate) fn read(data: &Data, limits: &Limits) -> Result<Archive> {
    let directory = find_directory(data)?.ok_or_else(|| {
        Error::malformed(
            "the zip's directory is missing or damaged, as in a file that is cut short",
        )
        .at(data.len())
    })?;
    if directory.is_split {
        return Err(Error::unsupported("this is one part of a zip that is split over several"));
    }
    limits.check(Limit::Lumps, directory.count)?;
    let entries = read_entries(data, &directory, limits)?;

    // An entry's record runs to the start of the next.
    let mut starts: Vec<u64> = entries.iter().map(|entry| entry.offset).collect();
    starts.push(directory.range.start);
    starts.sort_unstable();
    let source = Arc::new(Source { file: data.clone(), limits: *limits });
    let lumps = entries.into_iter().map(|entry| {
        let next = starts.get(starts.partition_point(|&start| start <= entry.offset));
        let end = next.copied().filter(|&end| end >= least_end(&entry));
        Stored { source: source.clone(), entry, end }.into_lump()
    });
    let mut archive = Archive::with_lumps(&Pk3, lumps.collect());
    limits.check_unpacked(data.len(), archive.size())?;
    archive.properties = properties(data.slice(0, starts[0]).unwrap_or_default(), directory);
    Ok(archive)
}

/// Where an entry's data ends if its local header has no extra fields.
fn least_end(entry: &Entry) -> u64 {
    let header_len = Local::LEN + entry.name.as_bytes().len() as u64;
    entry.offset.saturating_add(header_len).saturating_add(entry.stored_len)
}

fn properties(prefix: Data, directory: Directory) -> Properties {
    let mut properties = Properties::default();
    let parts = [
        (key::PREFIX, prefix),
        (key::COMMENT, directory.comment.into()),
        (key::TRAILING, directory.trailing.into()),
    ];
    for (key, data) in parts.into_iter().filter(|(_, data)| !data.is_empty()) {
        properties.set(key, data);
    }
    if directory.shift > 0 {
        properties.set(key::OFFSETS_SKIP_PREFIX, true);
    }
    properties
}

/// Finds the end record that leads to a directory. A comment can hold a false one.
pub(crate) fn find_directory(data: &Data) -> Result<Option<Directory>> {
    let tail_start = data.len().saturating_sub(TAIL_LEN);
    let tail = data.slice(tail_start, data.len() - tail_start).unwrap_or_default();
    let tail = tail.bytes()?;
    let mut found: Option<Directory> = None;
    for at in tail.rfind_iter(END_SIGNATURE) {
        let Some(directory) = describe(&tail, tail_start, at) else { continue };
        let first = data.slice(directory.range.start, 4).unwrap_or_default();
        let is_real = match directory.range.is_empty() {
            true => directory.count == 0,
            false => *first.bytes()? == *CENTRAL_SIGNATURE,
        };
        // A false record lies in the true one's comment, and a nested zip's in an entry before it.
        let covers = |later: &Directory| {
            directory.trailing.len() <= later.trailing.len() + later.comment.len()
        };
        if is_real && found.as_ref().is_none_or(covers) {
            found = Some(directory);
        }
    }
    Ok(found)
}

fn describe(tail: &[u8], tail_start: u64, at: usize) -> Option<Directory> {
    let end: End = read_at(tail, at as u64).ok()?;
    let after = &tail[at + End::LEN..];
    let (comment, trailing) = after.split_at(after.len().min(end.comment_len.into()));
    let wide = at.checked_sub(Locator::LEN + End64::LEN).and_then(|start| {
        read_at::<Locator>(tail, (start + End64::LEN) as u64).ok()?;
        Some((start, read_at::<End64>(tail, start as u64).ok()?))
    });
    let (stop, count, len, recorded, is_split) = match wide {
        Some((start, end)) => {
            (start, end.count, end.directory_len, end.directory, end.disks != [0; 2])
        }
        None => {
            let (len, recorded) = (end.directory_len.into(), end.directory.into());
            (at, end.count.into(), len, recorded, end.disks != [0; 2])
        }
    };
    let stop = tail_start + stop as u64;
    let start = stop.checked_sub(len)?;
    let (shift, range) = (start.checked_sub(recorded)?, start..stop);
    let (comment, trailing) = (comment.to_vec(), trailing.to_vec());
    Some(Directory { range, count, shift, is_split, comment, trailing })
}

fn read_entries(data: &Data, directory: &Directory, limits: &Limits) -> Result<Vec<Entry>> {
    let Range { start, end } = directory.range;
    let table = data.slice(start, end - start).unwrap_or_default();
    let table = table.bytes()?;
    let most = directory.count.min((table.len() / Central::LEN) as u64) as usize;
    let (mut entries, mut rest) = (Vec::with_capacity(most), &table[..]);
    // The size decides, because some writers let the 16-bit count wrap.
    while !rest.is_empty() {
        limits.check(Limit::Lumps, entries.len() as u64 + 1)?;
        let at = end - rest.len() as u64;
        let entry = read_entry(&mut rest, directory)
            .map_err(|error| error.at(at).within(format_args!("entry {}", entries.len())))?;
        entries.push(entry);
    }
    if entries.len() as u16 != directory.count as u16 && directory.count != u64::from(u16::MAX) {
        let message =
            format!("{} entries are promised, and {} found", directory.count, entries.len());
        return Err(Error::malformed(message).at(end));
    }
    Ok(entries)
}

fn read_entry(rest: &mut &[u8], directory: &Directory) -> Result<Entry> {
    let header: Central = read_at(rest, 0)?;
    let mut take = |len: usize| {
        rest.split_off(..len).ok_or_else(|| Error::malformed("it runs past the directory's end"))
    };
    take(Central::LEN)?;
    let name = take(header.fields.name_len.into())?;
    let (extra, comment) =
        (take(header.fields.extra_len.into())?, take(header.comment_len.into())?);
    let mut entry = Entry::parse(header, name, extra, comment)?;
    entry.offset = entry.offset.saturating_add(directory.shift);
    if least_end(&entry) > directory.range.start {
        let (name, len, offset) = (Name::from(name), entry.stored_len, entry.offset);
        let message = format!("the {len} bytes of {name} at {offset} run into the directory");
        return Err(Error::malformed(message));
    }
    Ok(entry)
}
