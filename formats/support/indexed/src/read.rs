//! Reads PNG files of any colour type and depth.

use std::{cell::RefCell, io::Cursor};

use libdeflater::Decompressor;
use lumpkit_core::{Error, Limit, Limits, Result};
use png::{ColorType, Decoder, Transformations};

use crate::{
    Image, Moved, Palette,
    chunks::{self, ALPHA, INDICES, SIGNATURE, chunks},
    colour::{entry, rgb},
    matching::Matcher,
};

thread_local! {
    static DECOMPRESSOR: RefCell<Decompressor> = RefCell::new(Decompressor::new());
}

/// A decoded PNG, not yet matched to a palette.
#[derive(Debug, Clone)]
pub struct Png {
    pub(crate) width: usize,
    pub(crate) offsets: Option<(i32, i32)>,
    pub(crate) has_alpha_chunk: bool,
    pub(crate) samples: Samples,
}

#[derive(Debug, Clone)]
pub(crate) enum Samples {
    Indexed { table: Vec<[u8; 4]>, indices: Vec<u8> },
    True { colours: Vec<[u8; 4]>, indices: Option<Vec<u8>> },
}

impl Png {
    /// The width and height, if these bytes begin a PNG.
    pub fn size_of(head: &[u8]) -> Option<(usize, usize)> {
        let fields = head.strip_prefix(SIGNATURE)?.get(8..)?.as_chunks().0;
        let [width, height] = fields.first_chunk()?.map(u32::from_be_bytes);
        Some((width as usize, height as usize))
    }

    /// Decodes a file.
    pub fn read(file: &[u8], limits: &Limits) -> Result<Self> {
        let not_png = || Error::malformed("this is not a PNG file").advise("save it as PNG");
        let (width, height) = Self::size_of(file).ok_or_else(not_png)?;
        limits.check(Limit::Pixels, width as u64 * height as u64)?;
        if width == 0 || height == 0 {
            return Err(Error::malformed("the PNG has no width or no height"));
        }
        let samples = match read_plain(file, width, height) {
            Some(samples) => samples,
            None => read_any(file, width, height)
                .map_err(|cause| Error::malformed(format_args!("the PNG is damaged: {cause}")))?,
        };
        let has_alpha_chunk = chunks(file).any(|chunk| chunk.kind == ALPHA);
        Ok(Self { width, offsets: chunks::offsets(file), has_alpha_chunk, samples })
    }

    /// Whether it has an `alPh` chunk, by which its colours stand for degrees of opacity.
    pub fn has_alpha_chunk(&self) -> bool {
        self.has_alpha_chunk
    }

    /// The index of every pixel, row after row, if it is indexed.
    pub fn indices(&self) -> Option<&[u8]> {
        let Samples::Indexed { indices, .. } = &self.samples else { return None };
        Some(indices)
    }

    /// Its width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The left and top offsets of its `grAb` chunk.
    pub fn offsets(&self) -> Option<(i32, i32)> {
        self.offsets
    }

    /// Its own palette, if it is indexed and has all 256 colours.
    pub fn palette(&self) -> Option<Palette> {
        let Samples::Indexed { table, .. } = &self.samples else { return None };
        Some(Palette::new(table.first_chunk()?.map(rgb)))
    }

    /// Whether it is indexed, and every colour that it lists has that index in `palette`.
    pub fn is_indexed_by(&self, palette: &Palette) -> bool {
        let Samples::Indexed { table, .. } = &self.samples else { return false };
        table.iter().zip(palette.colours()).all(|(&own, &known)| own[3] == 0 || rgb(own) == known)
    }

    /// The colour and opacity of every pixel, row after row.
    pub fn to_rgba(&self) -> Vec<[u8; 4]> {
        match &self.samples {
            Samples::True { colours, .. } => colours.clone(),
            Samples::Indexed { table, indices } => {
                indices.iter().map(|&index| entry(table, index)).collect()
            }
        }
    }

    /// Makes an image of the nearest colours, with holes where it is at least half transparent.
    ///
    /// A pixel keeps its index if `palette` has its colour there, so equal colours stay apart.
    pub fn match_to(&self, palette: &Palette) -> (Image, Moved) {
        let mut matcher = Matcher::new(palette);
        let pixels = match &self.samples {
            Samples::Indexed { table, indices } => matcher.indexed(table, indices),
            Samples::True { colours, indices } => {
                let hint = |at: usize| indices.as_ref().map(|indices| indices[at]);
                colours.iter().enumerate().map(|(at, &c)| matcher.pixel(c, hint(at), 1)).collect()
            }
        };
        let (left, top) = self.offsets.unwrap_or_default();
        (Image { left, top, width: self.width, pixels }, matcher.moved)
    }
}

fn table(colours: &[u8], opacities: &[u8]) -> Vec<[u8; 4]> {
    let opacities = opacities.iter().copied().chain(std::iter::repeat(255));
    let entries = colours.as_chunks().0.iter().zip(opacities).take(256);
    entries.map(|(&[red, green, blue], alpha)| [red, green, blue, alpha]).collect()
}

/// Reads the kind of file that we write, without the set-up cost of a general decoder.
fn read_plain(file: &[u8], width: usize, height: usize) -> Option<Samples> {
    let (mut colours, mut opacities, mut packed) = (None, &[][..], None);
    for chunk in chunks(file) {
        match (&chunk.kind, chunk.data) {
            _ if !chunk.is_intact() => return None,
            (b"IHDR", [.., 8, 3, 0, 0, 0]) | (b"grAb" | b"IEND", _) => {}
            (b"PLTE", data) => colours = Some(data),
            (b"tRNS", data) => opacities = data,
            (b"IDAT", data) if packed.is_none() => packed = Some(data),
            _ => return None,
        }
    }
    let table = table(colours?, opacities);
    Some(Samples::Indexed { table, indices: inflate_unfiltered(packed?, width, height)? })
}

fn inflate_unfiltered(packed: &[u8], width: usize, height: usize) -> Option<Vec<u8>> {
    let mut lines = vec![0; (width + 1) * height];
    let len = DECOMPRESSOR.with_borrow_mut(|it| it.zlib_decompress(packed, &mut lines)).ok()?;
    if len != lines.len() || lines.iter().step_by(width + 1).any(|&filter| filter != 0) {
        return None;
    }
    for y in 0..height {
        let start = y * (width + 1) + 1;
        lines.copy_within(start..start + width, y * width);
    }
    lines.truncate(width * height);
    Some(lines)
}

fn read_any(file: &[u8], width: usize, height: usize) -> Result<Samples, png::DecodingError> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    if decoder.read_header_info()?.color_type != ColorType::Indexed {
        decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    }
    let mut reader = decoder.read_info()?;
    let mut bytes = vec![0; reader.output_buffer_size().ok_or(png::DecodingError::LimitsExceeded)?];
    let frame = reader.next_frame(&mut bytes)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(std::io::Error::other("its first frame is not the size of the image").into());
    }
    let colours = match frame.color_type {
        ColorType::Indexed => {
            let (info, depth) = (reader.info(), frame.bit_depth as usize);
            let table = table(
                info.palette.as_deref().unwrap_or_default(),
                info.trns.as_deref().unwrap_or_default(),
            );
            let indices = unpack(bytes, frame.line_size, width, depth);
            return Ok(Samples::Indexed { table, indices });
        }
        ColorType::GrayscaleAlpha => {
            bytes.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => bytes.as_chunks().0.to_vec(),
    };
    let kept = chunks(file).find(|chunk| chunk.kind == INDICES);
    let indices = kept.and_then(|chunk| inflate_unfiltered(chunk.data, width, height));
    Ok(Samples::True { colours, indices })
}

/// One byte for each index of `depth` bits.
fn unpack(bytes: Vec<u8>, line_size: usize, width: usize, depth: usize) -> Vec<u8> {
    if depth == 8 {
        return bytes;
    }
    let index = |line: &[u8], x: usize| line[x * depth / 8] << (x * depth % 8) >> (8 - depth);
    bytes.chunks_exact(line_size).flat_map(|line| (0..width).map(move |x| index(line, x))).collect()
}
