//! Hammer, the compression that FastSpr files and other game data come in.

mod pack;
mod unpack;

use std::borrow::Cow;

use binrw::binrw;
use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Editable, Error, Format, FormatInfo, Limit,
    Limits, Result, Side,
    json::{Json, json},
    records::{self, fit, read_at},
};

/// How the data is arranged before it is compressed.
#[binrw]
#[brw(repr = u8)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// As it is.
    Plain,
    /// The first byte of every word, then the second, and so on, which suits tables.
    Planes,
}

#[binrw]
#[brw(magic = b"Hmr")]
struct Header {
    mode: Mode,
    len: u32,
}

const HEADER_LEN: usize = 8;
/// The command that ends the data.
const END: u8 = 0xFF;
/// The command that repeats a byte [`LONG_RUN_LEN`] times. None expands further.
const LONG_RUN: u8 = 0x0F;
const LONG_RUN_LEN: usize = 256;

/// Whether these bytes begin a Hammer file.
pub fn is_compressed(head: &[u8]) -> bool {
    matches!(head, [b'H', b'm', b'r', 0 | 1, ..])
}

/// Unpacks a Hammer file.
pub fn decompress(file: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let Header { mode, len } = read_at(file, 0)?;
    let (len, commands) = (len as usize, &file[HEADER_LEN..]);
    if len > (commands.len() / 2).saturating_mul(LONG_RUN_LEN) {
        let stored = commands.len();
        let message = format!("the Hammer header claims {len} bytes, which {stored} cannot hold");
        return Err(Error::malformed(message).at(4));
    }
    limits.check(Limit::LumpSize, len as u64)?;
    let plane = len.div_ceil(4);
    let wanted = if mode == Mode::Planes { 4 * plane } else { len };
    let mut data = Vec::with_capacity(wanted);
    unpack::until(commands, wanted, &mut data)?;
    // One known file gives a byte more than it claims.
    data.truncate(wanted);
    Ok(match mode {
        Mode::Plain => data,
        Mode::Planes => (0..len).map(|at| data[at % 4 * plane + at / 4]).collect(),
    })
}

/// Packs data in the given mode.
pub fn compress(data: &[u8], mode: Mode) -> Result<Vec<u8>> {
    let mut file = records::write(&Header { mode, len: fit(data.len(), "the size")? })?;
    match mode {
        Mode::Plain => pack::commands(data, &mut file),
        Mode::Planes => {
            let plane = |byte| data.chunks(4).map(move |word| *word.get(byte).unwrap_or(&0));
            pack::commands(&(0..4).flat_map(plane).collect::<Vec<_>>(), &mut file);
        }
    }
    file.push(END);
    Ok(file)
}

/// Packs data in the mode that makes it smaller.
pub(crate) fn compress_best(data: &[u8]) -> Result<Vec<u8>> {
    let plain = compress(data, Mode::Plain)?;
    // No real file shows how planes hold a part of a word.
    if !data.len().is_multiple_of(4) {
        return Ok(plain);
    }
    Ok(std::cmp::min_by_key(compress(data, Mode::Planes)?, plain, Vec::len))
}

/// The content of a file that may be compressed.
pub(crate) fn unwrap<'a>(file: &'a [u8], limits: &Limits) -> Result<Cow<'a, [u8]>> {
    Ok(if is_compressed(file) { decompress(file, limits)?.into() } else { file.into() })
}

/// A file's mode and size, and up to about `wanted` bytes of the start of its data or first plane.
pub(crate) fn peek(head: &[u8], wanted: usize) -> Option<(Mode, u32, Vec<u8>)> {
    let Header { mode, len } = is_compressed(head).then(|| read_at(head, 0))?.ok()?;
    let mut start = Vec::new();
    // The head may end anywhere, and what it gave before that is enough.
    let _ = unpack::until(&head[HEADER_LEN..], wanted, &mut start);
    Some((mode, len, start))
}

/// The codec of Hammer files that hold anything but sprites. Its editable form is the content.
#[derive(Debug, Clone, Copy)]
pub struct Hammer;

impl Format for Hammer {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("hammer", "Hammer-compressed data").with_extension("hmr")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        // Weaker than a signature, so that the format inside wins.
        Confidence::Shape.when(is_compressed(lump.head), "has a Hammer header")
    }
}

impl Codec for Hammer {
    type Value = Vec<u8>;

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Vec<u8>> {
        decompress(bytes, context.limits())
    }

    fn encode(&self, data: &Vec<u8>, _: &Context<'_>) -> Result<Vec<u8>> {
        compress_best(data)
    }

    fn comparable<'a>(&self, bytes: &'a [u8], context: &Context<'_>) -> Result<Cow<'a, [u8]>> {
        unwrap(bytes, context.limits())
    }

    fn export(&self, data: &Vec<u8>, _: &Context<'_>) -> Result<Editable> {
        Ok(Editable::file("bin", data.clone()))
    }

    fn import(&self, editable: &Editable, _: &Context<'_>) -> Result<Vec<u8>> {
        editable.bytes().map(Vec::from)
    }

    fn summarise(&self, data: &Vec<u8>, _: &Context<'_>) -> Result<Json> {
        Ok(json!({ "unpacked_size": data.len() }))
    }

    fn compare(&self, old: Side<'_, Vec<u8>>, new: Side<'_, Vec<u8>>) -> Result<Vec<String>> {
        let line = || format!("content of {} -> {} bytes", old.value.len(), new.value.len());
        Ok((old.value != new.value).then(line).into_iter().collect())
    }
}
