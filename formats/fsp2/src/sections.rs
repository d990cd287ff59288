//! The pixel records that FSP1 and FSP2 share.
//!
//! A section is a table of row offsets, and then records. Each record begins with a word that
//! holds its position on the screen and one more byte.

use lumpkit_core::{
    Error, Limit, Limits, Result,
    records::{self, fit},
};
use lumpkit_indexed::{Image, Pixel};

/// The width of the screen, which positions count in.
const LINE: usize = 320;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// The byte is the record's length in words, and the other words are pixels.
    Runs,
    /// The byte is the record's one pixel.
    Bytes,
}

/// A file that is being read, and how much more it may ask for.
pub(crate) struct Reader<'a> {
    pub(crate) file: &'a [u8],
    limits: &'a Limits,
    /// Tables may share their targets, so a small file could otherwise ask for any amount of work.
    allowance: usize,
    pixels: u64,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(file: &'a [u8], limits: &'a Limits) -> Self {
        Self { file, limits, allowance: file.len().saturating_mul(8).max(1 << 16), pixels: 0 }
    }

    pub(crate) fn bytes(&mut self, at: usize, len: usize, what: &str) -> Result<&'a [u8]> {
        let fault = |message: String| Error::malformed(message).at(at as u64);
        let bytes = self.file.get(at..).and_then(|rest| rest.get(..len)).ok_or_else(|| {
            fault(format!("{what} lies outside the file, which has {} bytes", self.file.len()))
        })?;
        self.allowance = self.allowance.checked_sub(len).ok_or_else(|| {
            fault("the file's tables overlap, and lead to the same data again and again".into())
        })?;
        Ok(bytes)
    }

    pub(crate) fn words(&mut self, at: usize, count: usize, what: &str) -> Result<Vec<u32>> {
        let (words, _) = self.bytes(at, 4 * count, what)?.as_chunks();
        Ok(words.iter().copied().map(u32::from_le_bytes).collect())
    }

    /// A blank image. The limit on pixels is for the whole file.
    pub(crate) fn canvas(&mut self, width: usize, height: usize) -> Result<Image> {
        ensure_width(width)?;
        self.pixels += (width * height) as u64;
        self.limits.check(Limit::Pixels, self.pixels)?;
        Image::blank(width, height, self.limits)
    }

    /// Draws the section whose table is at `table`, and whose offsets count from `base`.
    pub(crate) fn draw(
        &mut self,
        image: &mut Image,
        kind: Kind,
        base: usize,
        table: usize,
    ) -> Result<()> {
        let offsets = self.words(table, image.height() + 1, "a table of rows")?;
        for (y, span) in offsets.windows(2).enumerate() {
            let start = base.saturating_add(span[0] as usize);
            let fault = |what| Error::malformed(format_args!("row {y} {what}")).at(start as u64);
            let len = span[1].checked_sub(span[0]).ok_or_else(|| fault("ends before it begins"))?;
            let mut row = self.bytes(start, len as usize, "a row")?;
            while !row.is_empty() {
                let (position, run) =
                    next_record(&mut row, kind).ok_or_else(|| fault("has a broken record"))?;
                let width = image.width();
                let x = position.checked_sub(y * LINE).filter(|x| x + run.len() <= width);
                let x = x.ok_or_else(|| {
                    fault("has a pixel outside it")
                        .advise("is it for a screen that is not 320 wide?")
                })?;
                for (pixel, &colour) in image.pixels_mut()[y * width + x..].iter_mut().zip(run) {
                    *pixel = Pixel::of(colour);
                }
            }
        }
        Ok(())
    }
}

/// Takes a record from a row, and gives its position and its pixels.
fn next_record<'a>(row: &mut &'a [u8], kind: Kind) -> Option<(usize, &'a [u8])> {
    let word = u32::from_le_bytes(*row.first_chunk()?);
    let run = match (kind, row[0]) {
        (Kind::Bytes, _) => &row.split_off(..4)?[..1],
        (Kind::Runs, words @ (2 | 4 | 8)) => &row.split_off(..4 * usize::from(words))?[4..],
        (Kind::Runs, _) => return None,
    };
    Some(((word >> 8) as usize, run))
}

pub(crate) fn ensure_width(width: usize) -> Result<()> {
    if width > LINE {
        return Err(Error::invalid(format_args!("it is {width} wide, and the screen is {LINE}")));
    }
    Ok(())
}

/// A word of a 24-bit number above one more byte.
pub(crate) fn pack(number: usize, low: u8, what: &str) -> Result<u32> {
    if number >= 1 << 24 {
        let message = format!("{what} is {number}, which does not fit its 24-bit field");
        return Err(Error::invalid(message));
    }
    Ok((number as u32) << 8 | u32::from(low))
}

/// A section that is being written.
#[derive(Default)]
pub(crate) struct Section {
    row_ends: Vec<usize>,
    records: Vec<u8>,
}

impl Section {
    /// Adds a record of one opaque pixel, or of whole words of them.
    pub(crate) fn push(&mut self, x: usize, run: &[Pixel]) -> Result<()> {
        let mut colours = run.iter().filter_map(|pixel| pixel.index());
        let low = match run {
            [_] => colours.next().unwrap_or(0),
            _ => 1 + (run.len() / 4) as u8,
        };
        let position = self.row_ends.len() * LINE + x;
        self.records.extend(pack(position, low, "a pixel's position")?.to_le_bytes());
        self.records.extend(colours);
        Ok(())
    }

    pub(crate) fn end_row(&mut self) {
        self.row_ends.push(self.records.len());
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    pub(crate) fn table_len(&self) -> usize {
        4 * (self.row_ends.len() + 1)
    }

    /// Appends the table, the filler and the records. The offsets count from `base` in the file.
    pub(crate) fn write(&self, file: &mut Vec<u8>, base: usize, filler: &[u32]) -> Result<()> {
        let first = file.len() - base + self.table_len() + 4 * filler.len();
        let offsets =
            [0].iter().chain(&self.row_ends).map(|end| fit(first + end, "a row's offset"));
        let offsets: Vec<u32> = offsets.collect::<Result<_>>()?;
        file.extend(records::write(&(offsets, filler))?);
        file.extend(&self.records);
        Ok(())
    }
}
