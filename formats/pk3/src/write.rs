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

const DEFAULT_LEVEL: u8 = 6;
/// How many bytes are compressed in parallel before any is written. This bounds the memory.
const BATCH_LEN: u64 = 32 << 20;
/// A larger lump is streamed. It is fixed, so that the output does not depend on the machine.
const STREAM_ABOVE: u64 = 16 << 20;

/// Where an entry's bytes come from.
enum Body<'a> {
    /// Its whole record in the file that it was read from.
    Record(&'a Arc<Source>, Range<u64>),
    /// Its compressed bytes, to go under a new header.
    Payload(Data),
    /// Its content, to be compressed as it is written.
    Stream { store: bool },
}

pub(crate) fn write(archive: &Archive, out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
    let deflater = Deflater::new(options.level.unwrap_or(DEFAULT_LEVEL))?;
    let mut writer = Writer { out, offset: 0, pending: None, directory: Vec::new() };
    if let Some(prefix) = archive.properties.data(key::PREFIX)?.filter(|_| !options.compact) {
        prefix.copy_to(writer.out)?;
        if !archive.properties.flag(key::OFFSETS_SKIP_PREFIX)? {
            writer.offset = prefix.len();
        }
    }
    let mut rest = &archive.lumps[..];
    while !rest.is_empty() {
        let batch;
        (batch, rest) = rest.split_at(batch_len(rest));
        let bodies: Vec<_> = if batch.iter().any(|lump| copyable(lump, options).is_none()) {
            let lumps = batch.par_iter().with_max_len(8);
            lumps.map(|lump| prepare(lump, &deflater, options)).collect()
        } else {
            batch.iter().map(|lump| prepare(lump, &deflater, options)).collect()
        };
        for (lump, prepared) in batch.iter().zip(bodies) {
            let (entry, body) = prepared.within(&lump.name)?;
            writer.add(entry, body, &lump.data, &deflater).within(&lump.name)?;
        }
    }
    writer.finish(archive, options)
}

fn batch_len(lumps: &[Lump]) -> usize {
    let mut len = 0;
    let fits = |lump: &&Lump| {
        len += lump.data.len().min(STREAM_ABOVE);
        len <= BATCH_LEN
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
) -> Result<(Entry, Body<'a>)> {
    let mut entry = Entry::for_lump(lump)?;
    let prepared = if let Some(stored) = copyable(lump, options) {
        reuse(entry, stored, options)?
    } else {
        let store = options.level.map_or(lump.properties.flag(key::STORED)?, |level| level == 0);
        let body = match lump.data.len() > STREAM_ABOVE {
            true => Body::Stream { store },
            false => Body::Payload(deflater.pack(&mut entry, &lump.data, store)?),
        };
        (entry, body)
    };
    options.progress.advance(lump.data.len());
    Ok(prepared)
}

fn reuse<'a>(
    mut entry: Entry,
    stored: &'a Stored,
    options: &WriteOptions,
) -> Result<(Entry, Body<'a>)> {
    let old = &stored.entry;
    if let Some(end) = stored.end.filter(|_| !options.compact && entry.is_labelled_like(old)) {
        return Ok((old.clone(), Body::Record(&stored.source, old.offset..end)));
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
    Ok((entry, Body::Payload(stored.payload()?)))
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
    fn add(
        &mut self,
        mut entry: Entry,
        body: Body<'a>,
        content: &Data,
        deflater: &Deflater,
    ) -> Result<()> {
        entry.offset = self.offset;
        match body {
            Body::Record(source, range) => self.queue(source, range)?,
            Body::Payload(payload) => {
                self.write_header(&entry)?;
                payload.copy_to(self.out)?;
                self.offset += entry.stored_len;
            }
            Body::Stream { store } => {
                self.write_header(&entry)?;
                deflater.stream(&mut entry, content, store, self.out)?;
                self.offset += entry.stored_len;
                let written = fit::<i64, _>(self.offset - entry.offset, "the entry's size")?;
                self.out.seek(SeekFrom::Current(-written))?;
                self.out.write_all(&entry.local_record()?)?;
                self.out.seek(SeekFrom::End(0))?;
            }
        }
        entry.add_to_directory(&mut self.directory)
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
