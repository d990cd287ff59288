//! Unpacks an entry when it is asked for, and checks its size and CRC.

use std::{
    cell::RefCell,
    io::{self, BufReader, Cursor, Read},
    sync::Arc,
};

use flate2::bufread::DeflateDecoder;
use libdeflater::Decompressor;
use lumpkit_core::{Data, Error, Limit, Limits, Lump, Packed, Result, records::read_at};

use crate::{
    entry::Entry,
    records::{Local, flag, method},
};

/// Deflate cannot expand data more than this, so a larger claim is false.
const DEFLATE_MAX_RATIO: u64 = 1032;
/// How much of an entry in a rare method is unpacked before it is known that all is wanted.
const FIRST_PART: u64 = 4096;

/// The file that entries lie in.
pub(crate) struct Source {
    pub(crate) file: Data,
    pub(crate) limits: Limits,
}

/// An entry as it lies in its file.
pub(crate) struct Stored {
    pub(crate) source: Arc<Source>,
    pub(crate) entry: Entry,
    /// Where its local header, data and descriptor end, if it overlaps no other entry.
    pub(crate) end: Option<u64>,
}

impl Stored {
    pub(crate) fn into_lump(self) -> Lump {
        let (name, properties) = (self.entry.name.clone(), self.entry.properties());
        let mut lump = Lump::new(name, Data::from_packed(self));
        lump.properties = properties;
        lump
    }

    /// The compressed bytes.
    pub(crate) fn payload(&self) -> Result<Data> {
        let (file, offset) = (&self.source.file, self.entry.offset);
        let cut = || Error::malformed("the file ends inside the entry").at(offset);
        let header = file.slice(offset, Local::LEN).ok_or_else(cut)?;
        let header: Local = read_at(&header.bytes()?, 0)
            .map_err(|_| Error::malformed("the entry's local header is damaged").at(offset))?;
        file.slice(offset + header.whole_len(), self.entry.stored_len).ok_or_else(cut)
    }

    fn readable_payload(&self) -> Result<Data> {
        if self.entry.is_encrypted() {
            return Err(Error::unsupported("the entry is encrypted, which engines do not read"));
        }
        self.payload()
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(format_args!("the entry's data is damaged ({cause})"))
            .at(self.entry.offset)
    }

    fn check(&self, len: u64, crc: u32) -> Result<()> {
        let (recorded_len, recorded_crc) = (self.entry.len, self.entry.header.fields.crc);
        if len != recorded_len {
            return Err(self.damaged(format_args!("it is not the recorded {recorded_len} bytes")));
        }
        if crc != recorded_crc {
            return Err(self.damaged(format_args!("its CRC is {crc:08x}, not {recorded_crc:08x}")));
        }
        Ok(())
    }

    fn inflate(&self, payload: &[u8]) -> Result<Vec<u8>> {
        thread_local!(static DECOMPRESSOR: RefCell<Decompressor> = Decompressor::new().into());
        let room = self.entry.len.min(self.entry.stored_len.saturating_mul(DEFLATE_MAX_RATIO));
        let mut bytes = vec![0; room as usize];
        let len = DECOMPRESSOR
            .with_borrow_mut(|decompressor| decompressor.deflate_decompress(payload, &mut bytes))
            .map_err(|_| self.damaged("it does not inflate to its recorded size"))?;
        bytes.truncate(len);
        Ok(bytes)
    }

    /// Has the `zip` crate unpack up to `most` bytes, from a header that states the true sizes.
    fn unpack_rare(&self, most: u64) -> Result<Vec<u8>> {
        self.source.limits.check(Limit::LumpSize, self.entry.len)?;
        let mut entry = Entry { name: "entry".into(), extra: Vec::new(), ..self.entry.clone() };
        entry.header.fields.flags &= !flag::DESCRIPTOR;
        let payload = self.readable_payload()?;
        let mut stream = Cursor::new(entry.local_record()?).chain(payload.reader()?);
        let file = match zip::read::read_zipfile_from_stream(&mut stream) {
            Ok(Some(file)) => file,
            Err(zip::result::ZipError::Io(cause)) => return Err(self.damaged(cause)),
            _ => {
                let method = entry.header.fields.method;
                let message = format!("compression method {method} is not one that engines read");
                return Err(Error::unsupported(message));
            }
        };
        let mut bytes = Vec::new();
        file.take(most).read_to_end(&mut bytes).map_err(|cause| self.damaged(cause))?;
        Ok(bytes)
    }
}

impl Packed for Stored {
    fn unpacked_len(&self) -> u64 {
        self.entry.len
    }

    fn reader(&self) -> Result<Box<dyn Read + '_>> {
        let payload = || self.readable_payload()?.into_reader();
        let inner: Box<dyn Read> = match self.entry.header.fields.method {
            method::STORED => payload()?,
            method::DEFLATE => {
                let capacity = if self.entry.len > 1 << 20 { 1 << 16 } else { 1 << 11 };
                Box::new(DeflateDecoder::new(BufReader::with_capacity(capacity, payload()?)))
            }
            _ => {
                let first = Cursor::new(self.unpack_rare(FIRST_PART)?);
                Box::new(first.chain(RestOfRare { stored: self, rest: None }))
            }
        };
        Ok(Box::new(Checked { stored: self, inner, len: 0, crc: crc32fast::Hasher::new() }))
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        let bytes = match self.entry.header.fields.method {
            method::STORED => self.readable_payload()?.bytes()?.into_owned(),
            method::DEFLATE if self.entry.stored_len == 0 => Vec::new(),
            method::DEFLATE => self.inflate(&self.readable_payload()?.bytes()?)?,
            _ => self.unpack_rare(self.entry.len.saturating_add(1))?,
        };
        self.check(bytes.len() as u64, crc32fast::hash(&bytes))?;
        Ok(bytes)
    }
}

/// What follows the [`FIRST_PART`], unpacked when the first of it is read.
struct RestOfRare<'a> {
    stored: &'a Stored,
    rest: Option<Cursor<Vec<u8>>>,
}

impl Read for RestOfRare<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let rest = match &mut self.rest {
            Some(rest) => rest,
            None => {
                let rest = self.rest.insert(Cursor::new(self.stored.unpack()?));
                rest.set_position(FIRST_PART);
                rest
            }
        };
        rest.read(buffer)
    }
}

/// Fails on the read that reaches the end, if the size or the CRC is not the recorded one.
struct Checked<'a> {
    stored: &'a Stored,
    inner: Box<dyn Read + 'a>,
    len: u64,
    crc: crc32fast::Hasher,
}

impl Read for Checked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).map_err(|error| match error.downcast::<Error>() {
            Ok(ours) => ours,
            Err(error) if error.raw_os_error().is_some() => error.into(),
            Err(cause) => self.stored.damaged(cause),
        })?;
        self.len += count as u64;
        self.crc.update(&buffer[..count]);
        if self.len >= self.stored.entry.len || (count == 0 && !buffer.is_empty()) {
            self.stored.check(self.len, self.crc.clone().finalize())?;
        }
        Ok(count)
    }
}
