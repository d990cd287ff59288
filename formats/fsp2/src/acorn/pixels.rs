//! Between an Acorn sprite's words and its colours.

use lumpkit_core::{
    Error, Limit, Limits, Result,
    records::{NameField, fit},
};
use lumpkit_indexed::Image;

use super::{AcornSprite, SPRITE_HEADER_LEN};
use crate::palette;

/// 256 colours in square pixels, 320 to a line: FastSpr's screen.
const MODE_13: u32 = 13;
/// Marks a mask of a byte of opacity for each pixel.
const WIDE_MASK: u32 = 1 << 31;
/// 32 bits a pixel at 90 dots an inch.
const TRUE_COLOUR: u32 = WIDE_MASK | 6 << 27 | 90 << 14 | 90 << 1 | 1;

/// The desktop's colours, which a sprite of sixteen without a palette is shown in.
const DESKTOP: [u32; 16] = [
    0xFFFFFF, 0xDDDDDD, 0xBBBBBB, 0x999999, 0x777777, 0x555555, 0x333333, 0x000000, 0x004499,
    0xEEEE00, 0x00CC00, 0xDD0000, 0xEEEEBB, 0x558800, 0xFFBB00, 0x00BBFF,
];

/// Rows of values of some bits each, the leftmost lowest.
struct Plane<'a> {
    bytes: &'a [u8],
    row_len: usize,
    first_bit: usize,
    depth: usize,
}

impl Plane<'_> {
    fn get(&self, x: usize, y: usize) -> u32 {
        let bit = self.first_bit + x * self.depth;
        let bytes = &self.bytes[y * self.row_len + bit / 8..][..self.depth.div_ceil(8)];
        let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte));
        value >> (bit % 8) & u32::MAX >> (32 - self.depth)
    }
}

impl AcornSprite {
    /// Its bits for each pixel.
    pub fn depth(&self) -> Result<usize> {
        Ok(match (self.mode, self.mode >> 27 & 15) {
            (0 | 4 | 18 | 23 | 25 | 29 | 33 | 37 | 41 | 44, _) => 1,
            (1 | 5 | 8 | 11 | 19 | 26 | 30 | 34 | 38 | 42 | 45, _) => 2,
            (2 | 9 | 12 | 14 | 16 | 17 | 20 | 22 | 27 | 31 | 35 | 39 | 43 | 46 | 48, _) => 4,
            (10 | 13 | 15 | 21 | 24 | 28 | 32 | 36 | 40 | 47 | 49, _) => 8,
            (_, kind @ 1..=6) => 1 << (kind - 1),
            (mode, _) => return Err(Error::unsupported(format_args!("its mode is &{mode:X}"))),
        })
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> Result<(usize, usize)> {
        let (depth, image) = (self.depth()?, self.image()?);
        let bits = 8 * image.row_len - 31 + self.last_bit as usize;
        match bits.saturating_sub(image.first_bit) / depth {
            0 => Err(Error::malformed("it has no width")),
            width => Ok((width, self.last_row as usize + 1)),
        }
    }

    /// Its width, and the colour and opacity of every pixel, row after row.
    pub fn to_rgba(&self, limits: &Limits) -> Result<(usize, Vec<[u8; 4]>)> {
        let ((width, height), image) = (self.size()?, self.image()?);
        limits.check(Limit::Pixels, width as u64 * height as u64)?;
        let (mask, colours) = (self.mask(width)?, self.colours(image.depth));
        let pixel = |x, y| {
            let value = image.get(x, y);
            let [red, green, blue] = match image.depth {
                32 => [0, 8, 16].map(|shift| (value >> shift) as u8),
                16 => [0, 5, 10].map(|shift| ((value >> shift & 31) * 33 / 4) as u8),
                _ => colours[value as usize],
            };
            match mask.as_ref().map(|mask| mask.get(x, y)) {
                Some(0) => [0; 4],
                Some(opacity) if self.mode & WIDE_MASK != 0 => [red, green, blue, opacity as u8],
                _ => [red, green, blue, u8::MAX],
            }
        };
        Ok((width, (0..width * height).map(|at| pixel(at % width, at / width)).collect()))
    }

    /// A sprite of these pixels: in mode 13 if that holds them exactly, and else in true colour.
    pub fn from_rgba(name: NameField<12>, width: usize, colours: &[[u8; 4]]) -> Result<Self> {
        let (indexed, moved) = Image::from_rgba(width, colours, palette())?;
        let (mode, pixel_len, image) = match moved.is_any() {
            true => {
                (TRUE_COLOUR, 4, colours.iter().flat_map(|&[r, g, b, _]| [r, g, b, 0]).collect())
            }
            false => {
                let indices = indexed.pixels().iter().map(|pixel| pixel.index().unwrap_or(0));
                (MODE_13, 1, indices.collect::<Vec<_>>())
            }
        };
        let opacities: Vec<_> = colours.iter().map(|colour| colour[3]).collect();
        let row_len = width * pixel_len;
        let (image, mask) = (in_words(&image, row_len), in_words(&opacities, width));
        Ok(Self {
            name,
            last_word: fit((row_len - 1) / 4, "the width")?,
            last_row: fit(indexed.height() - 1, "the height")?,
            first_bit: 0,
            last_bit: ((8 * row_len - 1) % 32) as u32,
            image_offset: SPRITE_HEADER_LEN as u32,
            mask_offset: fit(SPRITE_HEADER_LEN + image.len(), "the image's size")?,
            mode,
            data: [image, mask].concat(),
        })
    }

    fn image(&self) -> Result<Plane<'_>> {
        let (depth, first_bit) = (self.depth()?, self.first_bit as usize);
        if self.last_bit > 31 || first_bit > 31 || !first_bit.is_multiple_of(depth) {
            return Err(Error::malformed("its rows do not begin and end on a pixel"));
        }
        let row_len = (self.last_word as usize).saturating_add(1).saturating_mul(4);
        Ok(Plane { bytes: self.rows(self.image_offset, row_len)?, row_len, first_bit, depth })
    }

    fn mask(&self, width: usize) -> Result<Option<Plane<'_>>> {
        if self.mask_offset == self.image_offset {
            return Ok(None);
        }
        let mut mask = self.image()?;
        if self.mode >= 256 {
            (mask.first_bit, mask.depth) = (0, if self.mode & WIDE_MASK == 0 { 1 } else { 8 });
            mask.row_len = 4 * (width * mask.depth).div_ceil(32);
        }
        Ok(Some(Plane { bytes: self.rows(self.mask_offset, mask.row_len)?, ..mask }))
    }

    fn rows(&self, offset: u32, row_len: usize) -> Result<&[u8]> {
        let len = (self.last_row as usize).saturating_add(1).saturating_mul(row_len);
        let start = (offset as usize).checked_sub(SPRITE_HEADER_LEN);
        let rows = start.and_then(|start| self.data.get(start..)?.get(..len));
        rows.ok_or_else(|| Error::malformed("its pixels lie outside it"))
    }

    /// The colour of each value, for depths of up to eight bits.
    fn colours(&self, depth: usize) -> Vec<[u8; 3]> {
        let end = self.image_offset.min(self.mask_offset) as usize - SPRITE_HEADER_LEN;
        let own = self.data[..end].as_chunks::<8>().0;
        let listed = |index: usize| own.get(index).map(|&[_, r, g, b, ..]| [r, g, b]);
        let desktop = |index: usize| [16, 8, 0].map(|shift| (DESKTOP[index] >> shift) as u8);
        let colour = |index: usize| match depth {
            1 => listed(index).unwrap_or(desktop(7 * index)),
            2 => listed(index).unwrap_or(desktop([0, 2, 4, 7][index])),
            4 => listed(index).unwrap_or(desktop(index)),
            _ if own.len() >= 256 => listed(index).unwrap_or_default(),
            // The first machines had sixteen registers, and took the top bits from the pixel.
            _ => {
                let usual = palette().colours()[index];
                let own = listed(index % 16).unwrap_or(usual);
                let fixed = [0x88, 0xCC, 0x88];
                [0, 1, 2].map(|it| usual[it] & fixed[it] | own[it] & !fixed[it])
            }
        };
        (0..1 << depth.min(8)).map(colour).collect()
    }
}

/// Pads each row to whole words.
fn in_words(bytes: &[u8], row_len: usize) -> Vec<u8> {
    let padding = &[0; 3][..row_len.next_multiple_of(4) - row_len];
    bytes.chunks(row_len).flat_map(|row| [row, padding]).flatten().copied().collect()
}
