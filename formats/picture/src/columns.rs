//! An image column by column, as pictures store it.

use std::{array, iter};

use byteorder::{ByteOrder, LE};
use lumpkit_indexed::Image;

pub(crate) struct Columns {
    height: usize,
    indices: Vec<u8>,
    /// 1 for each hole and 0 for each pixel, unless there are no holes.
    holes: Option<Vec<u8>>,
}

impl Columns {
    pub(crate) fn of(image: &Image) -> Self {
        let (width, pixels) = (image.width(), image.pixels());
        let indices: Vec<_> = pixels.iter().map(|pixel| pixel.index().unwrap_or(0)).collect();
        let holes: Vec<_> = pixels.iter().map(|pixel| u8::from(pixel.is_hole())).collect();
        let holes = holes.contains(&1).then(|| transpose(&holes, width));
        Self { height: image.height(), indices: transpose(&indices, width), holes }
    }

    /// Each unbroken run of pixels in a column, with its first row.
    pub(crate) fn runs(&self, x: usize) -> impl Iterator<Item = (usize, &[u8])> {
        let column = x * self.height..(x + 1) * self.height;
        let holes = self.holes.as_ref().map(|holes| &holes[column.clone()]);
        let (indices, mut end) = (&self.indices[column], 0);
        iter::from_fn(move || {
            let top = holes.map_or(end, |holes| next(0, holes, end));
            end = holes.map_or(indices.len(), |holes| next(1, holes, top));
            (top < end).then(|| (top, &indices[top..end]))
        })
    }
}

/// Where a byte next is, or else the end.
fn next(wanted: u8, bytes: &[u8], from: usize) -> usize {
    memchr::memchr(wanted, &bytes[from..]).map_or(bytes.len(), |at| from + at)
}

/// Eight rows and eight columns at a time, which is several times as quick as byte by byte.
fn transpose(rows: &[u8], width: usize) -> Vec<u8> {
    let (height, mut columns) = (rows.len() / width, vec![0; rows.len()]);
    if width < 8 || height < 8 {
        (0..rows.len()).for_each(|at| columns[at % width * height + at / width] = rows[at]);
        return columns;
    }
    // The last block of each line overlaps the one before.
    let starts = |len: usize| (0..len).step_by(8).map(move |start| start.min(len - 8));
    for x in starts(width) {
        for y in starts(height) {
            let block = array::from_fn(|row| LE::read_u64(&rows[(y + row) * width + x..]));
            for (column, bytes) in transpose_block(block).into_iter().enumerate() {
                LE::write_u64(&mut columns[(x + column) * height + y..], bytes);
            }
        }
    }
    columns
}

/// Swaps the corners of each square of 2, then of 4, then of 8.
fn transpose_block(mut rows: [u64; 8]) -> [u64; 8] {
    for (half, mask) in [(1, 0x00FF_00FF_00FF_00FF), (2, 0x0000_FFFF_0000_FFFF), (4, 0xFFFF_FFFF)] {
        for pair in 0..4 {
            let upper = pair / half * 2 * half + pair % half;
            let swapped = ((rows[upper] >> (8 * half)) ^ rows[upper + half]) & mask;
            rows[upper] ^= swapped << (8 * half);
            rows[upper + half] ^= swapped;
        }
    }
    rows
}
