//! Reads the four kinds of picture file that DeuTex takes.

use std::fmt::Display;

use image::{DynamicImage, ImageDecoder, codecs::pnm::PnmDecoder};
use lumpkit_core::{Error, Limit, Limits, Result};
use lumpkit_indexed::Png;

/// A picture in its own colours.
pub(crate) struct Raster {
    pub(crate) width: usize,
    pub(crate) colours: Vec<[u8; 4]>,
    /// One for each pixel of an indexed BMP or GIF. DeuTex does not look at a PNG's.
    pub(crate) indices: Vec<u8>,
    /// Those of a PNG's `grAb` chunk.
    pub(crate) offsets: Option<(i32, i32)>,
}

fn damaged(cause: impl Display) -> Error {
    Error::malformed(format_args!("the picture cannot be read: {cause}"))
}

impl Raster {
    pub(crate) fn read(file: &[u8], extension: &str, limits: &Limits) -> Result<Self> {
        if extension == "ppm" {
            return Self::read_ppm(file, limits);
        }
        let picture = Png::read_any_picture(file, limits)?;
        let indices = picture.indices().filter(|_| Png::size_of(file).is_none());
        Ok(Self {
            width: picture.width(),
            colours: picture.to_rgba(),
            indices: indices.unwrap_or_default().into(),
            offsets: picture.offsets(),
        })
    }

    fn read_ppm(file: &[u8], limits: &Limits) -> Result<Self> {
        let decoder = PnmDecoder::new(file).map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        limits.check(Limit::Pixels, u64::from(width) * u64::from(height))?;
        let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        let colours = image.pixels().map(|pixel| pixel.0).collect();
        Ok(Self { width: width as usize, colours, indices: Vec::new(), offsets: None })
    }
}
