//! Writes entries and their directory. An entry that did not change is copied as it lies.

use std::{io::SeekFrom, ops::Range, sync::Arc};

use lumpkit_core::{
    Archive, Data, Error, Lump, Result, ResultExt, Sink, WriteOptions,
    records::{self, fit},
};
use rayon::prelude::*;

use crate::{
    compress::Deflater,
    entry::Entry,
    key,
    records::{End, End64, Locator, UNICODE_PATH_EXTRA, ZIP64_VERSION, flag, take_extra},
    unpack::{Source, Stored},
};

/// How many bytes each thread compresses before they are written. This bounds the memory.
const BATCH_PER_THREAD: u64 = 4 << 20;
/// A larger lump is streamed. It is fixed, so that the output does not depend on the machine.
const STREAM_ABOVE: u64 = 16 << 20;

/// An entry, and where its bytes come from.
enum Prepared<'a> {
    /// Its whole record in the file that it was read from.
    Record(&'a Stored, Range<u64>),
    /// Its compressed bytes, to go under a new header.
    Payload(Box<Entry>, Data),
    /// Its content, to be compressed as it is written.
    Stream { entry: Box<Entry>, store: bool },
}

pub(crate) fn write(archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
    let deflater = Deflater::new(options.level)?;
    let mut writer = Writer { out, offset: 0, pending: None, directory: Vec::new() };
    if let Some(prefix) = archive.properties.data(key::PREFIX)?.filter(|_| !options.compact) {
        prefix.copy_to(writer.out)?;
        if !archive.properties.flag(key::OFFSETS_SKIP_PREFIX)? {
            writer.offset = prefix.len();
        }
    }
    let prepare = |lump| prepare(lump, &deflater, options);
    let mut add = |lump: &Lump, prepared: Result<_>| {
        prepared.and_then(|prepared| writer.add(prepared, &lump.data, &deflater)).within(&lump.name)
    };
    let is_copied = |lump: &&Lump| copyable(lump, options).is_some();
    let (mut rest, mut ready) = (&archive.lumps[..], Vec::new());
    while !(rest.is_empty() && ready.is_empty()) {
        // The other threads prepare one batch while this one writes what comes before it.
        let (copied, batch);
        (copied, rest) = rest.split_at(rest.iter().take_while(is_copied).count());
        let last_new = rest[..batch_len(rest)].iter().rposition(|lump| !is_copied(&lump));
        (batch, rest) = rest.split_at(last_new.map_or(0, |last| last + 1));
        let mut next = Vec::new();
        rayon::in_place_scope(|scope| {
            let lumps = batch.par_iter().with_max_len(1);
            scope.spawn(|_| next = lumps.map(|lump| (lump, prepare(lump))).collect());
            ready.into_iter().try_for_each(|(lump, prepared)| add(lump, prepared))?;
            copied.iter().try_for_each(|lump| add(lump, prepare(lump)))
        })?;
        ready = next;
    }
    writer.finish(archive, options)
}

/// At least one lump, and as many more as fit a batch.
fn batch_len(lumps: &[Lump]) -> usize {
    let mut room = BATCH_PER_THREAD * rayon::current_num_threads() as u64;
    let fits = |lump: &&Lump| {
        let had_room = room > 0;
        room = room.saturating_sub(lump.data.len().min(STREAM_ABOVE));
        had_room
    };
    lumps.iter().take_while(fits).count()
}

/// The lump's compressed form, if that is to be kept.
fn copyable<'a>(lump: &'a Lump, options: &WriteOptions) -> Option<&'a Stored> {
    lump.data.as_packed().filter(|_| options.level.is_none())
}

fn prepare<'a>(
    lump: &'a Lump,
    deflater: &Deflater,
    options: &WriteOptions,
) -> Result<Prepared<'a>> {
    let mut entry = Entry::for_lump(lump)?;
    let prepared = if let Some(stored) = copyable(lump, options) {
        reuse(entry, stored, options)?
    } else {
        let store = options.level.map_or(lump.properties.flag(key::STORED)?, |level| level == 0);
        if lump.data.len() > STREAM_ABOVE {
            Prepared::Stream { entry: entry.into(), store }
        } else {
            let payload = deflater.pack(&mut entry, &lump.data, store)?;
            Prepared::Payload(entry.into(), payload)
        }
    };
    options.progress.advance(lump.data.len());
    Ok(prepared)
}

fn reuse<'a>(mut entry: Entry, stored: &'a Stored, options: &WriteOptions) -> Result<Prepared<'a>> {
    let old = &stored.entry;
    if let Some(end) = stored.end.filter(|_| !options.compact && entry.is_labelled_like(old)) {
        return Ok(Prepared::Record(stored, old.offset..end));
    }
    if old.is_encrypted() {
        return Err(Error::unsupported("an encrypted entry can only be copied as it is"));
    }
    let (fields, old_fields) = (&mut entry.header.fields, &old.header.fields);
    fields.flags |= old_fields.flags & !(flag::DESCRIPTOR | flag::UTF8);
    (fields.version_needed, fields.method) = (old_fields.version_needed, old_fields.method);
    (fields.crc, entry.stored_len) = (old_fields.crc, old.stored_len);
    if !options.compact {
        // That field would give the old name back.
        entry.extra = take_extra(&old.extra, UNICODE_PATH_EXTRA).1;
    }
    Ok(Prepared::Payload(entry.into(), stored.payload()?))
}

struct Writer<'a> {
    out: &'a mut dyn Sink,
    /// Of the next entry, as the directory will record it.
    offset: u64,
    /// Neighbouring records that wait to be copied as one.
    pending: Option<(&'a Arc<Source>, Range<u64>)>,
    directory: Vec<u8>,
}

impl<'a> Writer<'a> {
    fn add(&mut self, prepared: Prepared<'a>, content: &Data, deflater: &Deflater) -> Result<()> {
        let start = self.offset;
        let entry = match prepared {
            Prepared::Record(stored, range) => {
                self.queue(&stored.source, range)?;
                return stored.entry.add_to_directory(start, &mut self.directory);
            }
            Prepared::Payload(entry, payload) => {
                self.write_header(&entry)?;
                payload.copy_to(self.out)?;
                self.offset += entry.stored_len;
                entry
            }
            Prepared::Stream { mut entry, store } => {
                self.write_header(&entry)?;
                deflater.stream(&mut entry, content, store, self.out)?;
                self.offset += entry.stored_len;
                let written = fit::<i64, _>(self.offset - start, "the entry's size")?;
                self.out.seek(SeekFrom::Current(-written))?;
                self.out.write_all(&entry.local_record()?)?;
                self.out.seek(SeekFrom::End(0))?;
                entry
            }
        };
        entry.add_to_directory(start, &mut self.directory)
    }

    fn queue(&mut self, source: &'a Arc<Source>, range: Range<u64>) -> Result<()> {
        self.offset += range.end - range.start;
        match &mut self.pending {
            Some((from, run)) if Arc::ptr_eq(from, source) && run.end == range.start => {
                run.end = range.end;
            }
            _ => {
                self.copy_pending()?;
                self.pending = Some((source, range));
            }
        }
        Ok(())
    }

    fn copy_pending(&mut self) -> Result<()> {
        let Some((source, run)) = self.pending.take() else { return Ok(()) };
        source.file.slice(run.start, run.end - run.start).unwrap_or_default().copy_to(self.out)
    }

    fn write_header(&mut self, entry: &Entry) -> Result<()> {
        self.copy_pending()?;
        let header = entry.local_record()?;
        self.offset += header.len() as u64;
        Ok(self.out.write_all(&header)?)
    }

    fn finish(mut self, archive: &Archive, options: &WriteOptions) -> Result<()> {
        self.copy_pending()?;
        self.out.write_all(&self.directory)?;
        let (count, directory) = (archive.lumps.len() as u64, self.offset);
        let directory_len = self.directory.len() as u64;
        let comment = archive.properties.bytes(key::COMMENT)?;
        let short_count = count.try_into().unwrap_or(u16::MAX);
        let end = End {
            disks: [0; 2],
            count_on_disk: short_count,
            count: short_count,
            directory_len: directory_len.try_into().unwrap_or(u32::MAX),
            directory: directory.try_into().unwrap_or(u32::MAX),
            comment_len: fit(comment.len(), "the comment's length")?,
        };
        if end.count == u16::MAX || end.directory_len.max(end.directory) == u32::MAX {
            let wide = End64 {
                rest_len: End64::LEN as u64 - 12,
                versions: [ZIP64_VERSION; 2],
                disks: [0; 2],
                count_on_disk: count,
                count,
                directory_len,
                directory,
            };
            let locator = Locator { disk: 0, end64: directory + directory_len, disk_count: 1 };
            self.out.write_all(&records::write(&(wide, locator))?)?;
        }
        self.out.write_all(&records::write(&end)?)?;
        self.out.write_all(&comment)?;
        if !options.compact {
            self.out.write_all(&archive.properties.bytes(key::TRAILING)?)?;
        }
        Ok(())
    }
}
