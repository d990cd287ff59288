//! Deflates lumps: most at once with libdeflate, and the largest as a stream.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError},
};

use flate2::{Compression, CrcWriter, write::DeflateEncoder};
use libdeflater::{CompressionLvl, Compressor};
use lumpkit_core::{Data, Error, Name, Result};

use crate::{entry::Entry, records::method};

/// libdeflate's level 5 packs Doom data tighter than zlib's usual 6.
const DEFAULT_LEVEL: u8 = 5;

/// Compressors of one level, kept for reuse because the high levels are costly to set up.
pub(crate) struct Deflater {
    level: CompressionLvl,
    /// Whether the user chose the level, and so wants every entry tried.
    is_thorough: bool,
    idle: Mutex<Vec<Compressor>>,
}

impl Deflater {
    pub(crate) fn new(chosen: Option<u8>) -> Result<Self> {
        let level = chosen.unwrap_or(DEFAULT_LEVEL);
        let level = CompressionLvl::new(level.into())
            .map_err(|_| Error::invalid(format_args!("the level is {level}, not 0 to 12")))?;
        Ok(Self { level, is_thorough: chosen.is_some(), idle: Mutex::default() })
    }

    /// Gives the bytes to store, and fills in the entry. What does not shrink is stored as it is.
    pub(crate) fn pack(&self, entry: &mut Entry, data: &Data, store: bool) -> Result<Data> {
        let bytes = data.bytes()?;
        entry.header.fields.crc = crc32fast::hash(&bytes);
        let store = store || (!self.is_thorough && is_compressed_already(&entry.name, &bytes));
        if !store && let Some(deflated) = self.deflate(&bytes) {
            entry.header.fields.method = method::DEFLATE;
            entry.stored_len = deflated.len() as u64;
            return Ok(deflated.into());
        }
        Ok(bytes.into_owned().into())
    }

    fn deflate(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut deflated = vec![0; bytes.len().checked_sub(1)?];
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let spare = idle().pop();
        let mut compressor = spare.unwrap_or_else(|| Compressor::new(self.level));
        let len = compressor.deflate_compress(bytes, &mut deflated);
        idle().push(compressor);
        deflated.truncate(len.ok()?);
        deflated.shrink_to_fit();
        Some(deflated)
    }

    /// Writes the bytes to store, and fills in the entry.
    pub(crate) fn stream(
        &self,
        entry: &mut Entry,
        data: &Data,
        store: bool,
        out: &mut dyn Write,
    ) -> Result<()> {
        entry.header.fields.crc = if store {
            copy_summing(data, out)?
        } else {
            let level = i32::from(self.level).clamp(1, 9).unsigned_abs();
            let mut encoder = DeflateEncoder::new(out, Compression::new(level));
            let crc = copy_summing(data, &mut encoder)?;
            encoder.try_finish()?;
            (entry.header.fields.method, entry.stored_len) = (method::DEFLATE, encoder.total_out());
            crc
        };
        Ok(())
    }
}

/// Whether a file is of a compressed kind, and a sample of its bytes is spread as evenly as noise.
/// Deflating such files would take half the time of a mod's packing, and save 0.3% of them.
fn is_compressed_already(name: &Name, bytes: &[u8]) -> bool {
    const KINDS: [&[u8]; 7] = [b"png", b"jpg", b"jpeg", b"webp", b"ogg", b"mp3", b"flac"];
    const PIECES: usize = 16;
    const PIECE_LEN: usize = 256;
    let extension = name.extension().unwrap_or_default();
    if bytes.len() < PIECE_LEN || !KINDS.iter().any(|kind| extension.eq_ignore_ascii_case(kind)) {
        return false;
    }
    let mut counts = [0_usize; 256];
    let pieces = bytes.chunks(bytes.len().div_ceil(PIECES));
    let sample = pieces.flat_map(|piece| piece.iter().take(PIECE_LEN));
    sample.for_each(|&byte| counts[usize::from(byte)] += 1);
    let pairs = |count: usize| count * count.saturating_sub(1);
    let (equal, all) = (counts.map(pairs).iter().sum::<usize>(), pairs(counts.iter().sum()));
    // In noise, one pair of bytes in 256 is equal. A fifth more still counts.
    equal * 256 < all + all / 5
}

fn copy_summing(data: &Data, out: impl io::Write) -> Result<u32> {
    let mut out = CrcWriter::new(out);
    data.copy_to(&mut out)?;
    Ok(out.crc().sum())
}
