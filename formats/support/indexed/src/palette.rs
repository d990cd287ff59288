use crate::Pixel;

/// 256 colours, each red, green and blue.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Palette {
    colours: [[u8; 3]; 256],
    /// The index that best stands for holes in a PNG: one whose colour another index has too.
    pub(crate) spare: u8,
}

impl Palette {
    /// Its size as bytes.
    pub const LEN: usize = 768;

    /// A palette of these colours.
    pub fn new(colours: [[u8; 3]; 256]) -> Self {
        let repeats = |&index: &u8| colours[..index.into()].contains(&colours[usize::from(index)]);
        Self { colours, spare: (0..=255).rfind(repeats).unwrap_or(255) }
    }

    /// The palette in the first [`LEN`](Self::LEN) bytes, if there are that many.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.as_chunks().0.first_chunk().copied().map(Self::new)
    }

    /// Black to white, so that each index is its own brightness.
    pub fn grey() -> Self {
        Self::new(std::array::from_fn(|index| [index as u8; 3]))
    }

    /// The colours, by index.
    pub fn colours(&self) -> &[[u8; 3]; 256] {
        &self.colours
    }

    /// The colours as bytes.
    pub fn as_bytes(&self) -> &[u8] {
        self.colours.as_flattened()
    }

    /// A pixel's colour and opacity.
    pub fn rgba(&self, pixel: Pixel) -> [u8; 4] {
        pixel.index().map_or([0; 4], |index| {
            let [red, green, blue] = self.colours[usize::from(index)];
            [red, green, blue, u8::MAX]
        })
    }

    /// The index of the closest colour by distance in RGB. Of equals, the lowest wins.
    pub fn nearest(&self, colour: [u8; 3]) -> u8 {
        let ranks = self.colours.iter().zip(0..).map(|(known, index): (_, u32)| {
            let square =
                |channel: usize| u32::from(known[channel].abs_diff(colour[channel])).pow(2);
            (square(0) + square(1) + square(2)) << 8 | index
        });
        ranks.min().unwrap_or(0) as u8
    }
}
