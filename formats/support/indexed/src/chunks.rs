//! Walks a PNG's chunks, which the `png` crate does not expose.

pub(crate) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

/// ZDoom's chunk of offsets: two big-endian 32-bit numbers.
pub(crate) const GRAB: [u8; 4] = *b"grAb";

/// The empty chunk that marks an image as a mask.
pub(crate) const ALPHA: [u8; 4] = *b"alPh";

/// The private chunk that keeps the indices of an image that an indexed PNG cannot hold. Its
/// last letter is a capital, which tells editors to drop it when they change the pixels.
pub(crate) const INDICES: [u8; 4] = *b"inDX";

pub(crate) struct Chunk<'a> {
    pub(crate) kind: [u8; 4],
    pub(crate) data: &'a [u8],
    crc: u32,
}

impl Chunk<'_> {
    pub(crate) fn is_intact(&self) -> bool {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(&self.kind);
        hasher.update(self.data);
        hasher.finalize() == self.crc
    }
}

/// The chunks, up to the first that is cut short.
pub(crate) fn chunks(file: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = file.strip_prefix(SIGNATURE).unwrap_or_default();
    std::iter::from_fn(move || {
        let (len, after) = rest.split_first_chunk()?;
        let (&kind, after) = after.split_first_chunk()?;
        let (data, after) = after.split_at_checked(u32::from_be_bytes(*len) as usize)?;
        let (crc, after) = after.split_first_chunk()?;
        rest = after;
        Some(Chunk { kind, data, crc: u32::from_be_bytes(*crc) })
    })
}

pub(crate) fn offsets(file: &[u8]) -> Option<(i32, i32)> {
    match chunks(file).find(|chunk| chunk.kind == GRAB)?.data.as_chunks() {
        (&[left, top], []) => Some((i32::from_be_bytes(left), i32::from_be_bytes(top))),
        _ => None,
    }
}
