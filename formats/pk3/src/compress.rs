//! Deflates lumps: most at once with libdeflate, and the largest as a stream.

use std::{
    io::{self, Write},
    sync::{Mutex, PoisonError},
};

use flate2::{Compression, CrcWriter, write::DeflateEncoder};
use libdeflater::{CompressionLvl, Compressor};
use lumpkit_core::{Data, Error, Result};

use crate::{entry::Entry, records::method};

/// Compressors of one level, kept for reuse because the high levels are costly to set up.
pub(crate) struct Deflater {
    level: CompressionLvl,
    idle: Mutex<Vec<Compressor>>,
}

impl Deflater {
    pub(crate) fn new(level: u8) -> Result<Self> {
        let level = CompressionLvl::new(level.into())
            .map_err(|_| Error::invalid(format_args!("the level is {level}, not 0 to 12")))?;
        Ok(Self { level, idle: Mutex::default() })
    }

    /// Gives the bytes to store, and fills in the entry. What does not shrink is stored as it is.
    pub(crate) fn pack(&self, entry: &mut Entry, data: &Data, store: bool) -> Result<Data> {
        let bytes = data.bytes()?;
        entry.header.fields.crc = crc32fast::hash(&bytes);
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

fn copy_summing(data: &Data, out: impl io::Write) -> Result<u32> {
    let mut out = CrcWriter::new(out);
    data.copy_to(&mut out)?;
    Ok(out.crc().sum())
}
