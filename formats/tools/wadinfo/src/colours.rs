//! Chooses palette indices as DeuTex does, so that a project's pictures come out as before.
//!
//! That is not always the nearest colour, which the rest of lumpkit takes.

use lumpkit_core::Result;
use lumpkit_indexed::{Image, Palette, Pixel};

use crate::raster::Raster;

/// The search ends at the first colour that is closer than this.
const CLOSE_ENOUGH: i32 = 3;
const BLACK: [u8; 3] = [0; 3];

pub(crate) struct Colours {
    palette: Palette,
    /// The colour that stands for a hole.
    key: [u8; 3],
    /// The index that no colour is matched to, and that a hole in a flat becomes.
    pub(crate) reserved: u8,
}

impl Colours {
    pub(crate) fn new(palette: Palette, key: [u8; 3]) -> Self {
        let colours = palette.colours();
        // Doom repeats its black at 247, and Strife at 240.
        let repeats_black = |&index: &u8| [colours[0], colours[usize::from(index)]] == [BLACK; 2];
        let reserved = [247, 240].into_iter().find(repeats_black).unwrap_or(255);
        Self { palette, key, reserved }
    }

    pub(crate) fn apply(&self, raster: &Raster) -> Result<Image> {
        let mut recent = [None; 1024];
        let pixel = |(at, &rgba): (usize, &[u8; 4])| {
            let [red, green, blue, alpha] = rgba;
            let colour = [red, green, blue];
            if alpha == 0 || colour == self.key {
                return Pixel::HOLE;
            }
            let own = raster.indices.get(at).copied().filter(|&index| {
                index != self.reserved && self.palette.colours()[usize::from(index)] == colour
            });
            let hash = u32::from_le_bytes(rgba).wrapping_mul(0x9E37_79B1) >> 22;
            Pixel::of(own.unwrap_or_else(|| match &mut recent[hash as usize] {
                Some((known, index)) if *known == colour => *index,
                slot => slot.insert((colour, self.search(colour))).1,
            }))
        };
        let pixels = raster.colours.iter().enumerate().map(pixel).collect();
        Image::from_pixels(raster.width, pixels)
    }

    fn search(&self, colour: [u8; 3]) -> u8 {
        let rank = |(index, known): (u8, &[u8; 3])| {
            let half =
                |channel: usize| (i32::from(colour[channel]) - i32::from(known[channel])) >> 1;
            let distance = half(0).pow(2) + half(1).pow(2) + half(2).pow(2);
            (if distance < CLOSE_ENOUGH { 0 } else { distance }, index)
        };
        let usable = (0..=255).zip(self.palette.colours()).filter(|(at, _)| *at != self.reserved);
        usable.map(rank).min().map_or(0, |(_, index)| index)
    }
}
