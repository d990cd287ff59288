//! Writes lumps as solid LZMA2 blocks.

use std::io::{self, Read};

use lumpkit_core::{Data, Error, Lump, Progress, Result, Sink, WriteOptions, paths};
use rayon::prelude::*;
use sevenz_rust2::{
    ArchiveEntry, ArchiveWriter, EncoderConfiguration, EncoderMethod, SourceReader,
    encoder_options::Lzma2Options, prepare_block,
};

use crate::block::explain;

/// Blocks are compressed side by side. Their size is fixed, so that the thread count changes no
/// byte. An engine unpacks a whole block to read one file, which is another reason to bound it.
const BLOCK_LEN: u64 = 16 << 20;
const DEFAULT_LEVEL: u8 = 5;

pub(crate) fn write(lumps: &[Lump], out: &mut dyn Sink, options: &WriteOptions) -> Result<()> {
    let mut writer = ArchiveWriter::new(out).map_err(explain)?;
    for batch in blocks(lumps).chunks(rayon::current_num_threads()) {
        let compress = |lumps: &&[Lump]| {
            let entries = lumps.iter().map(entry).collect::<Result<Vec<_>>>()?;
            if lumps.iter().all(|lump| lump.data.is_empty()) {
                return Ok((None, entries));
            }
            let content = |lump: &Lump| Content::new(lump.data.clone(), options.progress.clone());
            let contents = lumps.iter().map(content).map(SourceReader::new).collect();
            let block = prepare_block(vec![method(lumps, options)].into(), entries, contents);
            Ok((Some(block.map_err(explain)?), Vec::new()))
        };
        for (block, empty) in batch.par_iter().map(compress).collect::<Result<Vec<_>>>()? {
            if let Some(block) = block {
                writer.push_prepared_block(block).map_err(explain)?;
            }
            for entry in empty {
                writer.push_archive_entry(entry, None::<io::Empty>).map_err(explain)?;
            }
        }
    }
    Ok(writer.finish().map(drop)?)
}

/// Cuts the lumps into runs of about equal size.
fn blocks(lumps: &[Lump]) -> Vec<&[Lump]> {
    let total: u64 = lumps.iter().map(|lump| lump.data.len()).sum();
    let share = total.div_ceil(total.div_ceil(BLOCK_LEN).max(1));
    let mut len = 0;
    let ends_block = |lump: &Lump| {
        len += lump.data.len();
        let is_full = len >= share.max(1);
        len = if is_full { 0 } else { len };
        is_full
    };
    lumps.split_inclusive(ends_block).collect()
}

fn method(lumps: &[Lump], options: &WriteOptions) -> EncoderConfiguration {
    let level = options.level.unwrap_or(DEFAULT_LEVEL).min(9);
    if level == 0 {
        return EncoderMethod::COPY.into();
    }
    let len: u64 = lumps.iter().map(|lump| lump.data.len()).sum();
    let mut lzma = Lzma2Options::from_level(level.into());
    // The header can state few sizes. Any other is rounded down there, and then cannot be read.
    lzma.set_dictionary_size(len.min(BLOCK_LEN).next_power_of_two() as u32);
    lzma.into()
}

fn entry(lump: &Lump) -> Result<ArchiveEntry> {
    let name = str::from_utf8(lump.name.as_bytes()).map_err(|_| {
        Error::invalid(format_args!("the name `{}` is not UTF-8, as a PK7 needs", lump.name))
    })?;
    if paths::is_folder(&lump.name) && lump.data.is_empty() {
        return Ok(ArchiveEntry::new_directory(&name[..name.len() - 1]));
    }
    Ok(ArchiveEntry { has_stream: !lump.data.is_empty(), ..ArchiveEntry::new_file(name) })
}

/// A lump's bytes, read only when its turn comes, and dropped at their end.
struct Content {
    waiting: Option<Data>,
    reader: Box<dyn Read>,
    progress: Progress,
}

impl Content {
    fn new(data: Data, progress: Progress) -> Self {
        Self { waiting: Some(data), reader: Box::new(io::empty()), progress }
    }
}

impl Read for Content {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(data) = self.waiting.take() {
            self.reader = data.into_reader()?;
        }
        let count = self.reader.read(buffer)?;
        if count == 0 && !buffer.is_empty() {
            self.reader = Box::new(io::empty());
        }
        self.progress.advance(count as u64);
        Ok(count)
    }
}
