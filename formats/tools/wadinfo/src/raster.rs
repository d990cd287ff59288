//! Reads the four kinds of picture file that DeuTex takes.

use std::{fmt::Display, io::Cursor};

use image::{
    DynamicImage, ImageDecoder,
    codecs::{bmp::BmpDecoder, pnm::PnmDecoder},
};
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
        match extension {
            "ppm" => Self::decode(PnmDecoder::new(file).map_err(damaged)?, limits),
            "bmp" => Self::read_bmp(file, limits),
            "gif" => Self::read_gif(file, limits),
            _ => {
                let png = Png::read(file, limits)?;
                Ok(Self { offsets: png.offsets(), ..Self::new(png.width(), png.to_rgba()) })
            }
        }
    }

    fn new(width: usize, colours: Vec<[u8; 4]>) -> Self {
        Self { width, colours, indices: Vec::new(), offsets: None }
    }

    fn indexed(width: usize, indices: Vec<u8>, table: &[[u8; 3]], hole: Option<u8>) -> Self {
        let colour = |&index: &u8| {
            let [red, green, blue] = table.get(usize::from(index)).copied().unwrap_or_default();
            [red, green, blue, if Some(index) == hole { 0 } else { u8::MAX }]
        };
        let colours = indices.iter().map(colour).collect();
        Self { indices, ..Self::new(width, colours) }
    }

    fn decode(decoder: impl ImageDecoder, limits: &Limits) -> Result<Self> {
        let (width, height) = decoder.dimensions();
        limits.check(Limit::Pixels, u64::from(width) * u64::from(height))?;
        let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
        Ok(Self::new(width as usize, image.pixels().map(|pixel| pixel.0).collect()))
    }

    fn read_bmp(file: &[u8], limits: &Limits) -> Result<Self> {
        let mut decoder = BmpDecoder::new(Cursor::new(file)).map_err(damaged)?;
        let Some(table) = decoder.get_palette().map(Vec::from) else {
            return Self::decode(decoder, limits);
        };
        // The indices then come as levels of grey.
        decoder.set_indexed_color(true);
        let grey = Self::decode(decoder, limits)?;
        let indices = grey.colours.iter().map(|colour| colour[0]).collect();
        Ok(Self::indexed(grey.width, indices, &table, None))
    }

    fn read_gif(file: &[u8], limits: &Limits) -> Result<Self> {
        let mut decoder = gif::Decoder::new(file).map_err(damaged)?;
        let frame = decoder.next_frame_info().map_err(damaged)?;
        let frame = frame.ok_or_else(|| damaged("it has no frame"))?;
        let (width, height, hole) = (frame.width, frame.height, frame.transparent);
        limits.check(Limit::Pixels, u64::from(width) * u64::from(height))?;
        let table = decoder.palette().map_err(damaged)?.as_chunks().0.to_vec();
        let mut indices = vec![0; decoder.buffer_size()];
        decoder.read_into_buffer(&mut indices).map_err(damaged)?;
        Ok(Self::indexed(width.into(), indices, &table, hole))
    }
}
