//! The layout of a Doom picture: a header, an offset for each column, and runs of pixels called
//! posts.

use binrw::binrw;
use byteorder::{ByteOrder, LE};
use lumpkit_core::{
    Data, Error, Limits, PictureHeader, Result,
    records::{self, fit},
};
use lumpkit_indexed::{Image, Pixel};

use crate::columns::Columns;

pub(crate) const HEADER_LEN: usize = 8;
pub(crate) const END_OF_COLUMN: u8 = 255;
/// The last row that a post can name outright.
const LAST_ROW: usize = 254;
/// The original engine repeats a longer post's first 128 pixels.
const POST_LEN: usize = 128;

#[binrw]
struct Header {
    width: i16,
    height: i16,
    left: i16,
    top: i16,
}

/// Whether a lump of `len` bytes that begins with `head` has a picture's header and columns.
pub(crate) fn is_plausible(head: &[u8], len: u64) -> bool {
    let Some((header, table)) = head.split_at_checked(HEADER_LEN) else { return false };
    let (width, height) = (LE::read_i16(header), LE::read_i16(&header[2..]));
    if width <= 0 || height <= 0 {
        return false;
    }
    let posts = HEADER_LEN as u64 + 4 * width as u64..len;
    let mut columns = table.chunks_exact(4).take(width as usize).map(|at| LE::read_u32(at).into());
    // The usual first offset is evidence enough, so that a picture cut short is reported as one.
    !posts.is_empty()
        && (columns.clone().next() == Some(posts.start) || columns.all(|at| posts.contains(&at)))
}

/// The size and offsets in a header.
pub(crate) fn header(lump: &Data) -> Option<PictureHeader> {
    let Header { width, height, left, top } =
        records::read_at(&lump.head(HEADER_LEN).ok()?, 0).ok()?;
    let offsets = Some((left.into(), top.into()));
    Some(PictureHeader { width: width.into(), height: height.into(), offsets })
}

/// The lump with nothing changed but its offsets.
pub(crate) fn with_offsets(lump: &[u8], (left, top): (i32, i32)) -> Result<Vec<u8>> {
    let (left, top) = (fit(left, "the left offset")?, fit(top, "the top offset")?);
    let header = Header { left, top, ..records::read_at(lump, 0)? };
    Ok([&records::write(&header)?, &lump[HEADER_LEN..]].concat())
}

/// What a lump's posts show, beyond its image.
#[derive(Default)]
pub(crate) struct Layout {
    /// How many pixels lie below its stated height.
    pub(crate) below: usize,
    /// The row after the lowest pixel.
    bottom: usize,
    longest_post: usize,
}

pub(crate) fn read(bytes: &[u8], limits: &Limits) -> Result<(Image, Layout)> {
    read_down_to(0, bytes, limits)
}

/// Reads at least so many rows, whatever the header says.
fn read_down_to(rows: usize, bytes: &[u8], limits: &Limits) -> Result<(Image, Layout)> {
    let header: Header = records::read_at(bytes, 0)?;
    if header.width <= 0 || header.height <= 0 {
        let message = format!("the size is {}x{}", header.width, header.height);
        return Err(Error::malformed(message).at(0));
    }
    let (width, height) = (header.width as usize, rows.max(header.height as usize));
    let table = bytes.get(HEADER_LEN..HEADER_LEN + 4 * width).ok_or_else(|| {
        Error::malformed(format_args!("the offsets of its {width} columns are cut short"))
    })?;
    let mut image = Image::blank(width, height, limits)?;
    (image.left, image.top) = (header.left.into(), header.top.into());

    // Columns may share posts, so a small lump could otherwise ask for any amount of work.
    let mut allowance = bytes.len() + 4 * width * (height + POST_LEN);
    let (pixels, mut layout) = (image.pixels_mut(), Layout::default());
    for (x, start) in table.chunks_exact(4).enumerate() {
        let (mut at, mut last_top) = (LE::read_u32(start) as usize, None);
        let fault = |what, at| Error::malformed(format_args!("column {x} {what}")).at(at as u64);
        loop {
            let (delta, post) = match bytes.get(at..) {
                Some([END_OF_COLUMN, ..]) => break,
                Some([delta, len, _, rest @ ..]) if usize::from(*len) <= rest.len() => {
                    (usize::from(*delta), &rest[..usize::from(*len)])
                }
                _ => return Err(fault("runs past the end of the lump", at)),
            };
            allowance = allowance
                .checked_sub(post.len() + 4)
                .ok_or_else(|| fault("draws over itself again and again", at))?;
            // In a tall picture, a row that is not below the last one counts on from it.
            let top = last_top.filter(|&last| delta <= last).unwrap_or(0) + delta;
            let visible = post.len().min(height.saturating_sub(top));
            for (y, &index) in (top..).zip(&post[..visible]) {
                pixels[y * width + x] = Pixel::of(index);
            }
            layout.below += post.len() - visible;
            layout.bottom = layout.bottom.max(top + post.len());
            layout.longest_post = layout.longest_post.max(post.len());
            (at, last_top) = (at + post.len() + 4, Some(top));
        }
    }
    Ok((image, layout))
}

pub(crate) fn write(image: &Image) -> Result<Vec<u8>> {
    write_as(image, image.height(), POST_LEN)
}

/// Writes an image in place of an older lump. Heretic and Hexen draw a sky's column as one run of
/// 200 pixels, whatever the header says, so long posts stay long and hidden rows stay.
pub(crate) fn rewrite(image: &Image, old: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let Ok((was, layout)) = read(old, limits) else { return write(image) };
    let post_len = if layout.longest_post > POST_LEN { u8::MAX.into() } else { POST_LEN };
    if layout.below == 0 || (was.width(), was.height()) != (image.width(), image.height()) {
        return write_as(image, image.height(), post_len);
    }
    let (mut whole, _) = read_down_to(layout.bottom, old, limits)?;
    whole.pixels_mut()[..image.pixels().len()].copy_from_slice(image.pixels());
    (whole.left, whole.top) = (image.left, image.top);
    write_as(&whole, image.height(), post_len)
}

fn write_as(image: &Image, stated_height: usize, post_len: usize) -> Result<Vec<u8>> {
    let (width, height) = (image.width(), image.height());
    let mut out = records::write(&Header {
        width: fit(width, "the width")?,
        height: fit(stated_height, "the height")?,
        left: fit(image.left, "the left offset")?,
        top: fit(image.top, "the top offset")?,
    })?;
    out.reserve(width * (height + 16));
    out.resize(HEADER_LEN + 4 * width, 0);
    let columns = Columns::of(image);
    for x in 0..width {
        let start = fit(out.len(), "a column's offset")?;
        LE::write_u32(&mut out[HEADER_LEN + 4 * x..], start);
        let mut last_top = 0;
        for (top, run) in columns.runs(x) {
            write_run(&mut out, top, run, post_len, &mut last_top);
        }
        out.push(END_OF_COLUMN);
    }
    Ok(out)
}

#[inline]
fn write_run(
    out: &mut Vec<u8>,
    mut top: usize,
    mut run: &[u8],
    post_len: usize,
    last_top: &mut usize,
) {
    while !run.is_empty() {
        // A longer post is better than one that only ports can place.
        let stays_whole = top <= LAST_ROW && top + post_len > LAST_ROW && run.len() <= 255;
        let (post, rest) =
            run.split_at(if stays_whole { run.len() } else { run.len().min(post_len) });
        // Empty posts step down to where `top` is within reach.
        while top > LAST_ROW && top - *last_top > LAST_ROW.min(*last_top) {
            out.extend([LAST_ROW as u8, 0, 0, 0]);
            *last_top = LAST_ROW + if *last_top < LAST_ROW { 0 } else { *last_top };
        }
        let delta = if top <= LAST_ROW { top } else { top - *last_top };
        // The edge pixels are repeated, because the original engine can read one too far.
        out.extend([delta as u8, post.len() as u8, post[0]]);
        out.extend_from_slice(post);
        out.push(post[post.len() - 1]);
        (*last_top, top, run) = (top, top + post.len(), rest);
    }
}
