use lumpkit_core::{Error, Limit, Limits, Result, text::counted};
use serde::{Deserialize, Serialize};

/// A palette index, or a hole. In JSON it is a number or `null`.
// One number, unlike `Option<u8>`, lets loops over pixels be vectorised.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Option<u8>", into = "Option<u8>")]
pub struct Pixel(pub(crate) u16);

impl Pixel {
    /// No pixel.
    pub const HOLE: Self = Self(256);

    /// An opaque pixel.
    #[inline]
    pub const fn of(index: u8) -> Self {
        Self(index as u16)
    }

    /// Its palette index, unless it is a hole.
    #[inline]
    pub fn index(self) -> Option<u8> {
        u8::try_from(self.0).ok()
    }

    /// Whether it is a hole.
    #[inline]
    pub fn is_hole(self) -> bool {
        self == Self::HOLE
    }
}

impl From<Option<u8>> for Pixel {
    #[inline]
    fn from(index: Option<u8>) -> Self {
        index.map_or(Self::HOLE, Self::of)
    }
}

impl From<Pixel> for Option<u8> {
    fn from(pixel: Pixel) -> Self {
        pixel.index()
    }
}

/// A rectangle of at least one [`Pixel`], and the point that it is drawn by.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Rows", into = "Rows")]
pub struct Image {
    /// How far the left edge is to the left of the origin.
    pub left: i32,
    /// How far the top edge is above the origin.
    pub top: i32,
    pub(crate) width: usize,
    pub(crate) pixels: Vec<Pixel>,
}

impl Image {
    /// An image of nothing but holes.
    pub fn blank(width: usize, height: usize, limits: &Limits) -> Result<Self> {
        limits.check(Limit::Pixels, (width as u64).saturating_mul(height as u64))?;
        Self::from_pixels(width, vec![Pixel::HOLE; width * height])
    }

    /// An image of these pixels, row after row.
    pub fn from_pixels(width: usize, pixels: Vec<Pixel>) -> Result<Self> {
        if pixels.is_empty() {
            return Err(Error::invalid("the image has no width or no height"));
        }
        if !pixels.len().is_multiple_of(width) {
            let count = counted(pixels.len(), "pixel");
            return Err(Error::invalid(format_args!("rows of {width} cannot hold {count}")));
        }
        Ok(Self { left: 0, top: 0, width, pixels })
    }

    /// An image without holes, from palette indices row after row.
    pub fn from_indices(width: usize, indices: &[u8]) -> Result<Self> {
        Self::from_pixels(width, indices.iter().copied().map(Pixel::of).collect())
    }

    /// The palette indices, row after row. A hole is an error.
    pub fn to_indices(&self) -> Result<Vec<u8>> {
        if !self.contains(Pixel::HOLE) {
            return Ok(self.pixels.iter().map(|pixel| pixel.0 as u8).collect());
        }
        let first = self.pixels.iter().take_while(|pixel| !pixel.is_hole()).count();
        let (x, y) = (first % self.width, first / self.width);
        Err(Error::lossy(format_args!("the pixel at {x},{y} is transparent"))
            .advise("this format has no transparency, so paint over it"))
    }

    /// Its width in pixels.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Its height in pixels.
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Every pixel, row after row.
    pub fn pixels(&self) -> &[Pixel] {
        &self.pixels
    }

    /// Every pixel, row after row.
    pub fn pixels_mut(&mut self) -> &mut [Pixel] {
        &mut self.pixels
    }

    /// The rows, from the top.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[Pixel]> {
        self.pixels.chunks_exact(self.width)
    }

    /// How many pixels are not holes.
    pub fn opaque_pixels(&self) -> usize {
        self.pixels.iter().filter(|pixel| !pixel.is_hole()).count()
    }

    /// The image flipped left to right within its rectangle, as Doom draws a mirrored frame.
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        self.pixels.chunks_exact_mut(self.width).for_each(<[Pixel]>::reverse);
        self
    }

    /// Says how `new` differs, one short line for each kind of change.
    pub fn differences(&self, new: &Self) -> Vec<String> {
        let mut lines = Vec::new();
        let size = |image: &Self| format!("{}x{}", image.width, image.height());
        if size(self) != size(new) {
            lines.push(format!("size {} -> {}", size(self), size(new)));
        } else if self.pixels != new.pixels {
            let changed = self.pixels.iter().zip(&new.pixels).filter(|(old, new)| old != new);
            lines.push(counted(changed.count(), "pixel"));
        }
        if (self.left, self.top) != (new.left, new.top) {
            lines.push(format!("offset {},{} -> {},{}", self.left, self.top, new.left, new.top));
        }
        lines
    }

    pub(crate) fn contains(&self, wanted: Pixel) -> bool {
        // Without an early exit the loop is vectorised, which is several times faster.
        self.pixels.iter().fold(false, |found, &pixel| found | (pixel == wanted))
    }
}

/// The JSON form of an [`Image`].
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rows {
    #[serde(default)]
    left: i32,
    #[serde(default)]
    top: i32,
    rows: Vec<Vec<Pixel>>,
}

impl From<Image> for Rows {
    fn from(image: Image) -> Self {
        Self { left: image.left, top: image.top, rows: image.rows().map(Vec::from).collect() }
    }
}

impl TryFrom<Rows> for Image {
    type Error = Error;

    fn try_from(Rows { left, top, rows }: Rows) -> Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        if let Some(y) = rows.iter().position(|row| row.len() != width) {
            return Err(Error::invalid(format_args!("row {y} is not as long as the first")));
        }
        Ok(Self { left, top, ..Self::from_pixels(width, rows.concat())? })
    }
}
