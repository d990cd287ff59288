//! A PNG's chunks. Its pixels are at most inflated, and never decoded.

use std::io::Read;

use flate2::read::ZlibDecoder;
use libdeflater::{CompressionLvl, Compressor};
use lumpkit_core::{Data, Error, Limit, Limits, PictureHeader, Result};

const SIGNATURE_LEN: usize = 8;
const PIXELS: &[u8] = b"IDAT";
/// ZDoom's offsets: two big-endian 32-bit numbers.
const OFFSETS: &[u8] = b"grAb";

/// Splits off the next chunk: its kind and data together, and then its checksum.
pub(crate) fn next_chunk<'b>(rest: &mut &'b [u8]) -> Option<(&'b [u8], u32)> {
    let (len, after) = rest.split_first_chunk()?;
    let (chunk, after) =
        after.split_at_checked((u32::from_be_bytes(*len) as usize).checked_add(4)?)?;
    let (sum, after) = after.split_first_chunk()?;
    *rest = after;
    Some((chunk, u32::from_be_bytes(*sum)))
}

fn is_at(kind: &[u8], rest: &[u8]) -> bool {
    rest.get(4..8) == Some(kind)
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let body = [kind, data].concat();
    [&(data.len() as u32).to_be_bytes(), &body[..], &crc32fast::hash(&body).to_be_bytes()].concat()
}

/// The size, and the offsets if their chunk comes before the pixels.
pub(crate) fn header(lump: &Data) -> Option<PictureHeader> {
    const USUALLY_ENOUGH: usize = 1 << 10;
    const MOST_READ: usize = 1 << 20;
    let pair = |data: &[u8]| Some(data.as_chunks().0.first_chunk::<2>()?.map(i32::from_be_bytes));
    let mut header = None;
    for len in [USUALLY_ENOUGH, MOST_READ] {
        let head = lump.head(len).ok()?;
        let [width, height] = pair(head.get(16..)?)?;
        let header = header.insert(PictureHeader { width, height, offsets: None });
        let mut rest = &head[SIGNATURE_LEN..];
        while !is_at(PIXELS, rest)
            && let Some((chunk, _)) = next_chunk(&mut rest)
        {
            if let Some(data) = chunk.strip_prefix(OFFSETS) {
                header.offsets = pair(data).map(Into::into);
                return Some(*header);
            }
        }
        if is_at(PIXELS, rest) {
            break;
        }
    }
    header
}

/// The file with one chunk of offsets, straight after its header, where engines find it.
pub(crate) fn with_offsets(file: &[u8], (left, top): (i32, i32)) -> Result<Vec<u8>> {
    let mut rest = file.get(SIGNATURE_LEN..).unwrap_or_default();
    next_chunk(&mut rest).ok_or_else(|| Error::malformed("it is cut short in its header"))?;
    let mut out = file[..file.len() - rest.len()].to_vec();
    out.extend(chunk(OFFSETS, [left, top].map(i32::to_be_bytes).as_flattened()));
    loop {
        let start = rest;
        match next_chunk(&mut rest) {
            Some((chunk, _)) if chunk.starts_with(OFFSETS) => {}
            Some(_) => out.extend(&start[..start.len() - rest.len()]),
            None => return Ok([&out, rest].concat()),
        }
    }
}

/// A file with its pixels inflated.
struct Opened<'b> {
    before: &'b [u8],
    scanlines: Vec<u8>,
    after: &'b [u8],
}

impl<'b> Opened<'b> {
    /// `None` if the file is damaged, or holds more than a lump may.
    fn of(file: &'b [u8], limits: &Limits) -> Option<Self> {
        let mut rest = file.get(SIGNATURE_LEN..)?;
        let (header, _) = next_chunk(&mut rest)?;
        let [width, height] = header[4..].as_chunks().0.first_chunk()?.map(u32::from_be_bytes);
        limits.check(Limit::Pixels, u64::from(width) * u64::from(height)).ok()?;
        while !is_at(PIXELS, rest) {
            next_chunk(&mut rest)?;
        }
        let (before, mut deflated) = (&file[..file.len() - rest.len()], Vec::<u8>::new());
        while is_at(PIXELS, rest) {
            let (chunk, _) =
                next_chunk(&mut rest).filter(|&(it, sum)| crc32fast::hash(it) == sum)?;
            deflated.extend(&chunk[PIXELS.len()..]);
        }
        // Eight bytes a pixel, and a filter's byte for each row of each interlaced pass.
        let most =
            ((8 * u64::from(width) + 2) * u64::from(height)).min(limits.get(Limit::LumpSize));
        let mut scanlines = Vec::new();
        let len =
            ZlibDecoder::new(&deflated[..]).take(most + 1).read_to_end(&mut scanlines).ok()?;
        (len as u64 <= most).then_some(Self { before, scanlines, after: rest })
    }
}

/// Bytes that are equal for two files that differ only in how hard they are compressed.
pub(crate) fn unpacked_form(file: &[u8], limits: &Limits) -> Option<Vec<u8>> {
    let Opened { before, scanlines, after } = Opened::of(file, limits)?;
    Some([before, &scanlines, after].concat())
}

/// The file with its pixels compressed as hard as can be, if that is smaller. No other chunk changes.
pub(crate) fn recompress(file: &[u8], limits: &Limits) -> Option<Vec<u8>> {
    let Opened { before, scanlines, after } = Opened::of(file, limits)?;
    let mut compressor = Compressor::new(CompressionLvl::best());
    let mut deflated = vec![0; compressor.zlib_compress_bound(scanlines.len())];
    let len = compressor.zlib_compress(&scanlines, &mut deflated).ok()?;
    Some([before, &chunk(PIXELS, &deflated[..len]), after].concat())
        .filter(|smaller| smaller.len() < file.len())
}
