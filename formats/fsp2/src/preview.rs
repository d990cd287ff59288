//! Pictures of a whole file, and of one sprite in motion.

use std::time::Duration;

use lumpkit_core::{Error, Limits, Preview, Result, ResultExt, text::counted};
use lumpkit_indexed::{Image, Pixel, animate};

use crate::{Pool, Sprite, palette, pool::label};

/// The digits and `_`, three pixels wide: an octal digit for each row.
const GLYPHS: [u16; 11] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717, 7];
const GLYPH_WIDTH: usize = 4;
const LABEL_HEIGHT: usize = 7;
const GAP: usize = 3;
/// Each game has its own pace, which the file does not hold.
const GALLERY_DELAY: Duration = Duration::from_millis(100);

impl Sprite {
    /// An animated PNG that loops over the frames in playback order, lined up by their centres.
    pub fn to_animation(&self, delay: Duration, limits: &Limits) -> Result<Vec<u8>> {
        let steps = self.steps()?;
        let frames: Vec<_> =
            steps.iter().map(|&it| (&self.frames[usize::from(it)], delay)).collect();
        animate(&frames, palette(), limits)
    }
}

impl Pool {
    /// Each sprite, in motion if it has several frames.
    pub(crate) fn to_previews(&self, limits: &Limits) -> Result<Vec<Preview>> {
        let preview = |(&number, sprite): (&u16, &Sprite)| {
            let (file, caption) = match &sprite.frames[..] {
                [still] => {
                    let (width, height) = (still.width(), still.height());
                    let caption = format!("{width}×{height}, centre {},{}", still.left, still.top);
                    (still.to_png(palette()), caption)
                }
                frames => {
                    (sprite.to_animation(GALLERY_DELAY, limits), counted(frames.len(), "frame"))
                }
            };
            let preview = Preview::file("png", file.within(label(number))?);
            Ok(preview.with_name(label(number)).with_caption(caption))
        };
        self.sprites.iter().map(preview).collect()
    }

    /// A PNG of every frame under its name, on a chequered ground that shows its holes.
    pub fn to_contact_sheet(&self, limits: &Limits) -> Result<Vec<u8>> {
        let cells: Vec<_> = self
            .images()
            .map(|(sprite, frame, image)| (format!("{sprite}_{frame}"), image))
            .collect();
        if cells.is_empty() {
            return Err(Error::not_found("there are no sprites"));
        }
        let size = |(name, image): &(String, &Image)| {
            (image.width().max(GLYPH_WIDTH * name.len()) + GAP, image.height() + LABEL_HEIGHT + GAP)
        };
        let sizes: Vec<_> = cells.iter().map(size).collect();
        let (corners, (width, height)) = arrange(&sizes);
        let mut sheet = Image::blank(width, height, limits)?;
        sheet.pixels_mut().fill(grey(0x22));
        for ((name, image), (left, top)) in cells.iter().zip(corners) {
            let mut put = |x, y, pixel| sheet.pixels_mut()[(top + y) * width + left + x] = pixel;
            draw_name(name, &mut put);
            draw_image(image, &mut put);
        }
        sheet.to_png(palette())
    }
}

/// Sets cells in rows, like words on a page. Gives their corners and the size of the page.
fn arrange(sizes: &[(usize, usize)]) -> (Vec<(usize, usize)>, (usize, usize)) {
    let area: usize = sizes.iter().map(|(width, height)| width * height).sum();
    let line = (2 * area).isqrt();
    let (mut x, mut y, mut page, mut corners) = (GAP, GAP, (0, 0), Vec::new());
    for &(width, height) in sizes {
        if x > GAP && x + width > line {
            (x, y) = (GAP, page.1);
        }
        corners.push((x, y));
        x += width;
        page = (page.0.max(x), page.1.max(y + height));
    }
    (corners, page)
}

fn grey(level: u8) -> Pixel {
    Pixel::of(palette().nearest([level; 3]))
}

fn draw_name(name: &str, put: &mut impl FnMut(usize, usize, Pixel)) {
    let ink = grey(0xDD);
    for (place, character) in name.chars().enumerate() {
        let glyph = GLYPHS[character.to_digit(10).unwrap_or(10) as usize];
        for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
            put(GLYPH_WIDTH * place + dot % 3, dot / 3, ink);
        }
    }
}

fn draw_image(image: &Image, put: &mut impl FnMut(usize, usize, Pixel)) {
    let ground = [grey(0x44), grey(0x55)];
    for (y, row) in image.rows().enumerate() {
        for (x, &pixel) in row.iter().enumerate() {
            put(
                x,
                LABEL_HEIGHT + y,
                if pixel.is_hole() { ground[(x / 4 + y / 4) % 2] } else { pixel },
            );
        }
    }
}
