//! The header and directory records.

use binrw::{BinRead, BinWrite};
use lumpkit_core::{Error, Lump, Name, Result, records::NameField};

use crate::key;

pub(crate) const HEADER_LEN: u64 = 12;
pub(crate) const ENTRY_LEN: u64 = 16;

#[derive(BinRead, BinWrite, Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    #[brw(magic = b"IWAD")]
    Iwad,
    #[brw(magic = b"PWAD")]
    Pwad,
}

#[derive(BinRead, BinWrite)]
pub(crate) struct Header {
    pub(crate) kind: Kind,
    pub(crate) count: u32,
    pub(crate) directory: u32,
    /// Some consoles' WADs have the high byte of each number first.
    #[brw(ignore)]
    pub(crate) is_big_endian: bool,
}

#[derive(BinRead, BinWrite)]
pub(crate) struct Entry {
    pub(crate) offset: u32,
    pub(crate) size: u32,
    pub(crate) name: NameField,
}

impl Header {
    /// The same bytes, read or written in the other order.
    pub(crate) fn swapped(&self) -> Self {
        let (count, directory) = (self.count.swap_bytes(), self.directory.swap_bytes());
        Self { kind: self.kind, count, directory, is_big_endian: !self.is_big_endian }
    }

    pub(crate) fn fits(&self, file_len: u64) -> bool {
        u64::from(self.directory) + u64::from(self.count) * ENTRY_LEN <= file_len
    }
}

impl Entry {
    /// The same bytes, read or written in the other order.
    pub(crate) fn swap(&mut self) {
        (self.offset, self.size) = (self.offset.swap_bytes(), self.size.swap_bytes());
    }
}

/// Refuses a name that the directory cannot hold.
pub(crate) fn check_name(name: &Name) -> Result<()> {
    let problem = match name.as_bytes() {
        bytes if bytes.len() > 8 => "is longer than the 8 bytes that a WAD holds",
        bytes if bytes.contains(&0) => "holds a NUL",
        _ => return Ok(()),
    };
    Err(Error::invalid(format_args!("the name `{name}` {problem}")))
}

/// A lump's name field, with the bytes that followed its NUL if they still fit.
pub(crate) fn name_field(lump: &Lump) -> Result<NameField> {
    check_name(&lump.name)?;
    let (name, tail) = (lump.name.as_bytes(), lump.properties.bytes(key::NAME_TAIL)?);
    if tail.is_empty() || name.len() + 1 + tail.len() > 8 {
        return NameField::new(name);
    }
    NameField::new([name, &[0], &tail].concat())
}
