//! Reads BMP and GIF files as the PNG that they could have been.

use std::{fmt::Display, io::Cursor};

use ::image::{DynamicImage, ImageDecoder, codecs::bmp::BmpDecoder};
use lumpkit_core::{Error, Limit, Limits, Result};

use crate::{Png, read::Samples};

impl Png {
    /// [`size_of`](Self::size_of) for a PNG, BMP or GIF file.
    pub fn size_of_any_picture(head: &[u8]) -> Option<(usize, usize)> {
        Self::size_of(head).or_else(|| size_of_bmp(head)).or_else(|| size_of_gif(head))
    }

    /// [`read`](Self::read) for a PNG, BMP or GIF file. Of an animation it takes the first frame.
    pub fn read_any_picture(file: &[u8], limits: &Limits) -> Result<Self> {
        let (width, samples) = match file {
            [b'B', b'M', ..] => read_bmp(file, limits)?,
            [b'G', b'I', b'F', ..] => read_gif(file, limits)?,
            _ => return Self::read(file, limits),
        };
        Ok(Self { width, offsets: None, has_alpha_chunk: false, samples })
    }
}

fn size_of_bmp(head: &[u8]) -> Option<(usize, usize)> {
    let fields = head.strip_prefix(b"BM")?.get(12..)?.as_chunks().0;
    let [header_len, width, height] = fields.first_chunk()?.map(i32::from_le_bytes);
    match header_len {
        12 => Some((width as u16 as usize, (width >> 16) as u16 as usize)),
        // A negative height means that the top row comes first.
        40 | 52 | 56 | 108 | 124 => Some((width.try_into().ok()?, height.unsigned_abs() as usize)),
        _ => None,
    }
}

fn size_of_gif(head: &[u8]) -> Option<(usize, usize)> {
    let fields = head.strip_prefix(b"GIF87a").or(head.strip_prefix(b"GIF89a"))?.as_chunks().0;
    let [width, height] = fields.first_chunk()?.map(u16::from_le_bytes);
    Some((width.into(), height.into()))
}

fn damaged(cause: impl Display) -> Error {
    Error::malformed(format_args!("the picture cannot be read: {cause}"))
}

fn check_size(width: u32, height: u32, limits: &Limits) -> Result<()> {
    match u64::from(width) * u64::from(height) {
        0 => Err(damaged("it has no width or no height")),
        pixels => limits.check(Limit::Pixels, pixels),
    }
}

fn table(colours: &[[u8; 3]], hole: Option<u8>) -> Vec<[u8; 4]> {
    let entry = |(index, &[red, green, blue]): (u8, &[u8; 3])| {
        [red, green, blue, if Some(index) == hole { 0 } else { u8::MAX }]
    };
    (0..=255).zip(colours).map(entry).collect()
}

fn read_bmp(file: &[u8], limits: &Limits) -> Result<(usize, Samples)> {
    let mut decoder = BmpDecoder::new(Cursor::new(file)).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height, limits)?;
    let table = decoder.get_palette().map(|colours| table(colours, None));
    // The indices then come as levels of grey.
    decoder.set_indexed_color(table.is_some());
    let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8();
    let colours = image.pixels().map(|pixel| pixel.0);
    let samples = match table {
        Some(table) => Samples::Indexed { table, indices: colours.map(|grey| grey[0]).collect() },
        None => Samples::True { colours: colours.collect(), indices: None },
    };
    Ok((width as usize, samples))
}

fn read_gif(file: &[u8], limits: &Limits) -> Result<(usize, Samples)> {
    let mut decoder = gif::Decoder::new(file).map_err(damaged)?;
    let frame = decoder.next_frame_info().map_err(damaged)?;
    let frame = frame.ok_or_else(|| damaged("it has no frame"))?;
    let (width, height, hole) = (frame.width, frame.height, frame.transparent);
    check_size(width.into(), height.into(), limits)?;
    let table = table(decoder.palette().map_err(damaged)?.as_chunks().0, hole);
    let mut indices = vec![0; decoder.buffer_size()];
    decoder.read_into_buffer(&mut indices).map_err(damaged)?;
    Ok((width.into(), Samples::Indexed { table, indices }))
}
