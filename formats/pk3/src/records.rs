//! The records of a zip file, as PKWARE's APPNOTE lays them out.

use binrw::{BinRead, BinWrite};

pub(crate) const LOCAL_SIGNATURE: &[u8] = b"PK\x03\x04";
pub(crate) const CENTRAL_SIGNATURE: &[u8] = b"PK\x01\x02";
pub(crate) const DESCRIPTOR_SIGNATURE: &[u8] = b"PK\x07\x08";
pub(crate) const END_SIGNATURE: &[u8] = b"PK\x05\x06";

pub(crate) mod method {
    pub(crate) const STORED: u16 = 0;
    pub(crate) const DEFLATE: u16 = 8;
}

pub(crate) mod flag {
    pub(crate) const ENCRYPTED: u16 = 1;
    /// The CRC and sizes follow the data.
    pub(crate) const DESCRIPTOR: u16 = 1 << 3;
    pub(crate) const UTF8: u16 = 1 << 11;
}

/// The version of the format that zip64 needs.
pub(crate) const ZIP64_VERSION: u16 = 45;

/// The fields that a local and a central header share.
#[derive(BinRead, BinWrite, Clone, Copy, Default)]
pub(crate) struct Fields {
    pub(crate) version_needed: u16,
    pub(crate) flags: u16,
    pub(crate) method: u16,
    pub(crate) time: u32,
    pub(crate) crc: u32,
    pub(crate) stored_len: u32,
    pub(crate) len: u32,
    pub(crate) name_len: u16,
    pub(crate) extra_len: u16,
}

#[derive(BinRead, BinWrite)]
#[brw(magic = b"PK\x03\x04")]
pub(crate) struct Local(pub(crate) Fields);

impl Local {
    pub(crate) const LEN: u64 = 30;

    /// With the name and extra fields that follow it.
    pub(crate) fn whole_len(&self) -> u64 {
        Self::LEN + u64::from(self.0.name_len) + u64::from(self.0.extra_len)
    }
}

#[derive(BinRead, BinWrite, Clone, Copy, Default)]
#[brw(magic = b"PK\x01\x02")]
pub(crate) struct Central {
    pub(crate) made_by: u16,
    pub(crate) fields: Fields,
    pub(crate) comment_len: u16,
    pub(crate) disk: u16,
    pub(crate) internal_attributes: u16,
    pub(crate) external_attributes: u32,
    pub(crate) offset: u32,
}

impl Central {
    pub(crate) const LEN: usize = 46;
}

#[derive(BinRead)]
#[br(magic = b"PK\x07\x08")]
pub(crate) struct Descriptor {
    pub(crate) crc: u32,
    pub(crate) stored_len: u32,
    pub(crate) len: u32,
}

#[derive(BinRead, BinWrite)]
#[brw(magic = b"PK\x05\x06")]
pub(crate) struct End {
    pub(crate) disks: [u16; 2],
    pub(crate) count_on_disk: u16,
    pub(crate) count: u16,
    pub(crate) directory_len: u32,
    pub(crate) directory: u32,
    pub(crate) comment_len: u16,
}

impl End {
    pub(crate) const LEN: usize = 22;
}

#[derive(BinRead, BinWrite)]
#[brw(magic = b"PK\x06\x06")]
pub(crate) struct End64 {
    /// Of what follows this field.
    pub(crate) rest_len: u64,
    pub(crate) versions: [u16; 2],
    pub(crate) disks: [u32; 2],
    pub(crate) count_on_disk: u64,
    pub(crate) count: u64,
    pub(crate) directory_len: u64,
    pub(crate) directory: u64,
}

impl End64 {
    pub(crate) const LEN: usize = 56;
}

#[derive(BinRead, BinWrite)]
#[brw(magic = b"PK\x06\x07")]
pub(crate) struct Locator {
    pub(crate) disk: u32,
    pub(crate) end64: u64,
    pub(crate) disk_count: u32,
}

impl Locator {
    pub(crate) const LEN: usize = 20;
}

pub(crate) const ZIP64_EXTRA: u16 = 0x0001;
pub(crate) const UNICODE_PATH_EXTRA: u16 = 0x7075;

/// Splits out the extra field with this id: its content, and all the other fields.
pub(crate) fn take_extra(extra: &[u8], id: u16) -> (&[u8], Vec<u8>) {
    let mut start = 0;
    while let Some(&[a, b, c, d]) = extra.get(start..start + 4) {
        let end = extra.len().min(start + 4 + usize::from(u16::from_le_bytes([c, d])));
        if u16::from_le_bytes([a, b]) == id {
            return (&extra[start + 4..end], [&extra[..start], &extra[end..]].concat());
        }
        start = end;
    }
    (&[], extra.to_vec())
}
