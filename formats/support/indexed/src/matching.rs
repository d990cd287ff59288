//! Matches colours to a palette.

use std::{fmt, ops::AddAssign};

use lumpkit_core::{Result, text::counted};

use crate::{
    Image, Palette, Pixel,
    colour::{entry, rgb},
};

/// What matching an image to a palette changed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// Pixels that took the nearest colour, because the palette lacks their own.
    pub colours: usize,
    /// Partly transparent pixels, which became opaque or holes.
    pub translucent: usize,
}

pub(crate) struct Matcher<'a> {
    palette: &'a Palette,
    pub(crate) moved: Moved,
    /// Colours and their nearest indices, by hash.
    recent: [([u8; 3], u8); 1024],
}

impl<'a> Matcher<'a> {
    pub(crate) fn new(palette: &'a Palette) -> Self {
        Self { palette, moved: Moved::default(), recent: [(palette.colours()[0], 0); 1024] }
    }

    pub(crate) fn indexed(&mut self, table: &[[u8; 4]], indices: &[u8]) -> Vec<Pixel> {
        let known = self.palette.colours();
        let is_ours = |(&own, &known): (&[u8; 4], &[u8; 3])| own[3] == 255 && rgb(own) == known;
        let mut others =
            (0..=255u8).zip(table.iter().zip(known)).filter(|&(_, pair)| !is_ours(pair));
        // Our own files take these two ways, which need no table and are vectorised.
        match (table.len(), others.next(), others.next()) {
            (256, None, _) => return indices.iter().copied().map(Pixel::of).collect(),
            (256, Some((hole, ([.., 0], _))), None) => {
                let pixel = |&index| if index == hole { Pixel::HOLE } else { Pixel::of(index) };
                return indices.iter().map(pixel).collect();
            }
            _ => {}
        }
        let mut uses = [0; 256];
        indices.iter().for_each(|&index| uses[usize::from(index)] += 1);
        let pixels: [Pixel; 256] = std::array::from_fn(|index| match uses[index] {
            0 => Pixel::HOLE,
            uses => self.pixel(entry(table, index as u8), Some(index as u8), uses),
        });
        indices.iter().map(|&index| pixels[usize::from(index)]).collect()
    }

    pub(crate) fn pixel(&mut self, rgba: [u8; 4], own_index: Option<u8>, uses: usize) -> Pixel {
        let (colour, known) = (rgb(rgba), self.palette.colours());
        if !matches!(rgba[3], 0 | 255) {
            self.moved.translucent += uses;
        }
        if rgba[3] < 128 {
            return Pixel::HOLE;
        }
        if let Some(index) = own_index.filter(|&index| known[usize::from(index)] == colour) {
            return Pixel::of(index);
        }
        let hash = u32::from_le_bytes(rgba).wrapping_mul(0x9E37_79B1) >> 22;
        let recent = &mut self.recent[hash as usize];
        if recent.0 != colour {
            *recent = (colour, self.palette.nearest(colour));
        }
        if known[usize::from(recent.1)] != colour {
            self.moved.colours += uses;
        }
        Pixel::of(recent.1)
    }
}

impl Image {
    /// An image of the nearest colours to these, row after row, with holes where they are at
    /// least half transparent.
    pub fn from_rgba(
        width: usize,
        colours: &[[u8; 4]],
        palette: &Palette,
    ) -> Result<(Self, Moved)> {
        let mut matcher = Matcher::new(palette);
        let pixels = colours.iter().map(|&colour| matcher.pixel(colour, None, 1)).collect();
        Ok((Self::from_pixels(width, pixels)?, matcher.moved))
    }

    /// The same picture in the nearest colours of another palette.
    pub fn recoloured(&self, from: &Palette, to: &Palette) -> (Self, Moved) {
        let mut matcher = Matcher::new(to);
        let pixels = self.pixels.iter().map(|&it| matcher.pixel(from.rgba(it), None, 1)).collect();
        (Self { pixels, ..*self }, matcher.moved)
    }
}

impl AddAssign for Moved {
    fn add_assign(&mut self, more: Self) {
        self.colours += more.colours;
        self.translucent += more.translucent;
    }
}

impl Moved {
    /// Whether any pixel changed.
    pub fn is_any(self) -> bool {
        self != Self::default()
    }
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            (self.colours, "pixel", "moved to the nearest palette colour"),
            (self.translucent, "partly transparent pixel", "became opaque or clear"),
        ];
        let told = parts.iter().filter(|(count, ..)| *count > 0);
        let told = told.map(|(count, noun, what)| format!("{} {what}", counted(*count, noun)));
        f.write_str(&told.collect::<Vec<_>>().join(", and "))
    }
}
