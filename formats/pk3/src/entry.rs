//! What the directory says of one entry, with zip64 resolved.

use lumpkit_core::{
    Error, Lump, Name, Properties, Result,
    paths::is_folder,
    records::{fit, write},
};

use crate::{
    key,
    records::{Central, Local, ZIP64_EXTRA, ZIP64_VERSION, flag, method, take_extra},
};

const START_OF_1980: u32 = 0x0021_0000;
const UNIX_HOST: u16 = 3 << 8;
const DEFLATE_VERSION: u16 = 20;
const MS_DOS_FOLDER: u32 = 0x10;
/// What a 32-bit field holds when the value is in the zip64 field.
const SEE_ZIP64: u32 = u32::MAX;

#[derive(Clone)]
pub(crate) struct Entry {
    /// Its sizes, lengths and offset are stale: the fields below hold them.
    pub(crate) header: Central,
    pub(crate) name: Name,
    /// Without the zip64 field.
    pub(crate) extra: Vec<u8>,
    pub(crate) comment: Vec<u8>,
    pub(crate) len: u64,
    pub(crate) stored_len: u64,
    pub(crate) offset: u64,
}

impl Entry {
    pub(crate) fn parse(
        header: Central,
        name: &[u8],
        extra: &[u8],
        comment: &[u8],
    ) -> Result<Self> {
        let (zip64, extra) = take_extra(extra, ZIP64_EXTRA);
        let mut wide = zip64.as_chunks().0.iter().copied().map(u64::from_le_bytes);
        let mut widen = |field: u32| match field {
            SEE_ZIP64 => wide.next().ok_or_else(|| Error::malformed("its zip64 field is missing")),
            _ => Ok(field.into()),
        };
        let (len, stored_len) = (widen(header.fields.len)?, widen(header.fields.stored_len)?);
        let (offset, comment) = (widen(header.offset)?, comment.to_vec());
        Ok(Self { header, name: name.into(), extra, comment, len, stored_len, offset })
    }

    /// The entry for a lump, before its data is known.
    pub(crate) fn for_lump(lump: &Lump) -> Result<Self> {
        let (name, properties) = (&lump.name, &lump.properties);
        let mode: u16 = properties.number(key::MODE)?.unwrap_or(usual_mode(name));
        let folder_bit = if is_folder(name) { MS_DOS_FOLDER } else { 0 };
        let mut header = Central {
            made_by: UNIX_HOST | DEFLATE_VERSION,
            external_attributes: u32::from(mode) << 16 | folder_bit,
            ..Central::default()
        };
        header.fields.version_needed = DEFLATE_VERSION;
        header.fields.time = properties.number(key::TIME)?.unwrap_or(START_OF_1980);
        if !name.as_bytes().is_ascii() && str::from_utf8(name.as_bytes()).is_ok() {
            header.fields.flags = flag::UTF8;
        }
        let (comment, len) = (properties.bytes(key::COMMENT)?.into_owned(), lump.data.len());
        let name = lump.name.clone();
        Ok(Self { header, name, extra: Vec::new(), comment, len, stored_len: len, offset: 0 })
    }

    /// What [`for_lump`](Self::for_lump) needs to make this entry again.
    pub(crate) fn properties(&self) -> Properties {
        let mut properties = Properties::default();
        if self.header.fields.time != START_OF_1980 {
            properties.set(key::TIME, self.header.fields.time);
        }
        if self.mode() != usual_mode(&self.name) {
            properties.set(key::MODE, self.mode());
        }
        if self.header.fields.method == method::STORED && self.len > 0 {
            properties.set(key::STORED, true);
        }
        if !self.comment.is_empty() {
            properties.set(key::COMMENT, self.comment.clone());
        }
        properties
    }

    fn mode(&self) -> u16 {
        match (self.header.made_by & 0xFF00, self.header.external_attributes >> 16) {
            (UNIX_HOST, mode @ 1..) => mode as u16,
            _ => usual_mode(&self.name),
        }
    }

    /// Whether the two agree in all that a lump's name and properties decide.
    pub(crate) fn is_labelled_like(&self, other: &Self) -> bool {
        (&self.name, self.header.fields.time, self.mode(), &self.comment)
            == (&other.name, other.header.fields.time, other.mode(), &other.comment)
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.header.fields.flags & flag::ENCRYPTED != 0
    }

    /// Whether the sizes go in a zip64 field. This is known before compressing, which can grow
    /// the data a little.
    fn has_wide_sizes(&self) -> bool {
        self.len.max(self.stored_len) >= u64::from(SEE_ZIP64) || self.len >= 0xFF00_0000
    }

    pub(crate) fn local_record(&self) -> Result<Vec<u8>> {
        let (header, extra) = self.narrowed(0)?;
        Ok([&write(&Local(header.fields))?, self.name.as_bytes(), &extra].concat())
    }

    pub(crate) fn add_to_directory(&self, offset: u64, directory: &mut Vec<u8>) -> Result<()> {
        let (header, extra) = self.narrowed(offset)?;
        for part in [&write(&header)?, self.name.as_bytes(), &extra, &self.comment] {
            directory.extend_from_slice(part);
        }
        Ok(())
    }

    /// The header with its lengths filled in, and the extra fields with what did not fit it.
    fn narrowed(&self, offset: u64) -> Result<(Central, Vec<u8>)> {
        let (mut header, mut wide) = (self.header, Vec::new());
        let mut narrow = |value: u64, is_wide: bool| {
            if is_wide {
                wide.extend(value.to_le_bytes());
            }
            if is_wide { SEE_ZIP64 } else { value as u32 }
        };
        header.fields.len = narrow(self.len, self.has_wide_sizes());
        header.fields.stored_len = narrow(self.stored_len, self.has_wide_sizes());
        header.offset = narrow(offset, offset >= SEE_ZIP64.into());
        let mut extra = Vec::new();
        if !wide.is_empty() {
            header.fields.version_needed = header.fields.version_needed.max(ZIP64_VERSION);
            extra = [write(&[ZIP64_EXTRA, wide.len() as u16])?, wide].concat();
        }
        extra.extend(&self.extra);
        header.disk = 0;
        header.fields.name_len = fit(self.name.as_bytes().len(), "the path's length")?;
        header.fields.extra_len = fit(extra.len(), "the extra fields' length")?;
        header.comment_len = fit(self.comment.len(), "the comment's length")?;
        Ok((header, extra))
    }
}

fn usual_mode(name: &Name) -> u16 {
    if is_folder(name) { 0o040_755 } else { 0o100_644 }
}
