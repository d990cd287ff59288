//! Writes PNG files.

use std::cell::RefCell;

use libdeflater::{CompressionLvl, Compressor};
use lumpkit_core::{Error, Result, records::fit};
use png::{BitDepth, ColorType, Encoder, chunk::ChunkType};

use crate::{
    Image, Palette, Pixel,
    chunks::{GRAB, INDICES},
};

thread_local! {
    /// Setting a compressor up costs more than compressing a small sprite.
    static COMPRESSOR: RefCell<Compressor> =
        RefCell::new(Compressor::new(CompressionLvl::new(1).unwrap_or_default()));
}

impl Image {
    /// Writes an indexed PNG, with a `grAb` chunk for offsets other than zero.
    ///
    /// An index that the image does not use stands for its holes. If it uses all 256 and has
    /// holes too, the PNG is RGBA, and a private chunk keeps the indices.
    pub fn to_png(&self, palette: &Palette) -> Result<Vec<u8>> {
        let mut file = Vec::with_capacity(self.pixels.len() + 2 * Palette::LEN);
        let mut encoder = encoder(&mut file, self.width, self.height())?;
        let has_holes = self.contains(Pixel::HOLE);
        let hole = if has_holes { self.unused_index(palette) } else { Some(0) };
        if let Some(hole) = hole {
            encoder.set_color(ColorType::Indexed);
            encoder.set_palette(palette.as_bytes());
            if has_holes {
                encoder.set_trns((0..=hole).map(|i| u8::from(i != hole) * 255).collect::<Vec<_>>());
            }
        }
        let mut writer = encoder.write_header().map_err(Error::invalid)?;
        if (self.left, self.top) != (0, 0) {
            let offsets = [self.left.to_be_bytes(), self.top.to_be_bytes()];
            writer.write_chunk(ChunkType(GRAB), offsets.as_flattened()).map_err(Error::invalid)?;
        }
        let lines = compress(&self.scanlines(hole.unwrap_or(0)))?;
        match hole {
            Some(_) => writer.write_chunk(png::chunk::IDAT, &lines),
            None => writer.write_chunk(ChunkType(INDICES), &lines).and_then(|()| {
                let colours: Vec<_> = self.pixels.iter().map(|&p| palette.rgba(p)).collect();
                writer.write_image_data(colours.as_flattened())
            }),
        }
        .and_then(|()| writer.finish())
        .map_err(Error::invalid)?;
        Ok(file)
    }

    fn unused_index(&self, palette: &Palette) -> Option<u8> {
        if !self.contains(Pixel::of(palette.spare)) {
            return Some(palette.spare);
        }
        let mut is_used = [false; 257];
        self.pixels.iter().for_each(|pixel| is_used[usize::from(pixel.0)] = true);
        (0..=255).rfind(|&index| !is_used[usize::from(index)])
    }

    /// Each row after a zero, for "no filter": filters do not help palette indices.
    fn scanlines(&self, hole: u8) -> Vec<u8> {
        let mut lines = Vec::with_capacity(self.pixels.len() + self.height());
        for row in self.rows() {
            lines.push(0);
            lines.extend(row.iter().map(|pixel| pixel.index().unwrap_or(hole)));
        }
        lines
    }
}

/// Writes a true-colour PNG of these pixels, row after row.
pub fn rgba_to_png(width: usize, pixels: &[[u8; 4]]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    encoder(&mut file, width, pixels.len() / width.max(1))?
        .write_header()
        .and_then(|mut writer| {
            writer.write_image_data(pixels.as_flattened())?;
            writer.finish()
        })
        .map_err(Error::invalid)?;
    Ok(file)
}

/// An encoder of 8-bit RGBA.
pub(crate) fn encoder(
    file: &mut Vec<u8>,
    width: usize,
    height: usize,
) -> Result<Encoder<'_, &mut Vec<u8>>> {
    let mut encoder = Encoder::new(file, fit(width, "the width")?, fit(height, "the height")?);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    Ok(encoder)
}

fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    COMPRESSOR.with_borrow_mut(|compressor| {
        let mut packed = vec![0; compressor.zlib_compress_bound(bytes.len())];
        let len = compressor.zlib_compress(bytes, &mut packed).map_err(Error::invalid)?;
        packed.truncate(len);
        Ok(packed)
    })
}
