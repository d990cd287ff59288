//! Solid blocks. Each is unpacked once, when any of its files is first read.

use std::{
    io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    sync::{Arc, OnceLock},
};

use lumpkit_core::{Data, Error, Limit, Limits, Packed, Result};
use positioned_io::{RandomAccessFile, Slice};
use sevenz_rust2::{Archive, BlockDecoder, Password};

/// The blocks of a larger archive are kept in a nameless temporary file.
const IN_MEMORY: u64 = 64 << 20;

/// An open archive.
pub(crate) struct Source {
    pub(crate) directory: Archive,
    file: Data,
    limits: Limits,
    blocks: Vec<OnceLock<Result<Unpacked>>>,
    /// Where each block begins in the temporary file, and then where they all end.
    starts: Vec<u64>,
    spill: OnceLock<Result<RandomAccessFile>>,
}

enum Unpacked {
    InMemory(Vec<u8>),
    Spilled,
}

/// One file of a block.
pub(crate) struct Member {
    pub(crate) source: Arc<Source>,
    pub(crate) block: usize,
    pub(crate) start: u64,
    pub(crate) len: u64,
}

impl Source {
    pub(crate) fn new(file: Data, directory: Archive, limits: Limits) -> Self {
        let mut starts = vec![0_u64];
        for block in &directory.blocks {
            starts.push(starts[starts.len() - 1].saturating_add(block.get_unpack_size()));
        }
        let blocks = directory.blocks.iter().map(|_| OnceLock::new()).collect();
        Self { directory, file, limits, blocks, starts, spill: OnceLock::new() }
    }

    fn spill(&self) -> Result<&RandomAccessFile> {
        let create = || Ok(RandomAccessFile::try_new(tempfile::tempfile()?)?);
        self.spill.get_or_init(create).as_ref().map_err(Error::clone)
    }

    fn unpack(&self, block: usize) -> Result<Unpacked> {
        if self.starts[self.blocks.len()] <= IN_MEMORY {
            let mut bytes = Vec::new();
            return self.decode(block, &mut bytes).map(|()| Unpacked::InMemory(bytes));
        }
        let place = positioned_io::Cursor::new_pos(self.spill()?, self.starts[block]);
        let mut out = BufWriter::with_capacity(1 << 18, place);
        self.decode(block, &mut out)?;
        Ok(out.flush().map(|()| Unpacked::Spilled)?)
    }

    fn decode(&self, block: usize, out: &mut dyn Write) -> Result<()> {
        let mut file = BufReader::with_capacity(1 << 16, Cursor::new(self.file.clone()));
        let (password, memory) = (Password::empty(), memory_in_kib(&self.limits));
        BlockDecoder::new_with_memory_limit(1, memory, block, &self.directory, &password, &mut file)
            .for_each_entries(&mut |_, content| Ok(io::copy(content, out).map(|_| true)?))
            .map(drop)
            .map_err(explain)
    }
}

impl Packed for Member {
    fn unpacked_len(&self) -> u64 {
        self.len
    }

    fn reader(&self) -> Result<Box<dyn Read + '_>> {
        let (source, block) = (&*self.source, self.block);
        match source.blocks[block].get_or_init(|| source.unpack(block)) {
            Ok(Unpacked::InMemory(bytes)) => {
                let own = bytes.get(self.start as usize..(self.start + self.len) as usize);
                Ok(Box::new(own.ok_or_else(|| Error::malformed("its block ends too soon"))?))
            }
            Ok(Unpacked::Spilled) => {
                let start = source.starts[block] + self.start;
                let own = Slice::new(source.spill()?, start, Some(self.len));
                Ok(Box::new(positioned_io::Cursor::new(own)))
            }
            Err(error) => Err(error.clone()),
        }
    }

    fn unpack(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// A dictionary is held in memory as a decoded lump is, and gets twice that limit.
pub(crate) fn memory_in_kib(limits: &Limits) -> usize {
    usize::try_from(limits.get(Limit::LumpSize) / 512).unwrap_or(usize::MAX)
}

pub(crate) fn explain(error: sevenz_rust2::Error) -> Error {
    use sevenz_rust2::Error::{Io, MaxMemLimited, PasswordRequired, UnsupportedCompressionMethod};
    match error {
        Io(cause, _) if cause.get_ref().is_some_and(|inner| inner.is::<Error>()) => cause.into(),
        MaxMemLimited { .. } => {
            Error::new(lumpkit_core::ErrorKind::Limit, "its dictionary is past the limit")
                .suggest("raise it with {option max_lump_size}")
        }
        Io(cause, _) => Error::malformed(format_args!("the 7z data is damaged ({cause})")),
        PasswordRequired => Error::unsupported("it is encrypted, which engines do not read"),
        UnsupportedCompressionMethod(method) => Error::unsupported(format_args!(
            "it is encrypted or compressed by {method}, which is not read"
        )),
        other => Error::malformed(format_args!("the 7z data is damaged ({other})")),
    }
}

/// Reads and seeks in lazy data.
pub(crate) struct Cursor {
    data: Data,
    position: u64,
}

impl Cursor {
    pub(crate) fn new(data: Data) -> Self {
        Self { data, position: 0 }
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.data.len().saturating_sub(self.position);
        let Some(rest) = self.data.slice(self.position, left) else { return Ok(0) };
        let count = rest.reader()?.read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.data.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
