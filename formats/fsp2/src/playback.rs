//! Which frame a frame number shows.

use std::{fmt, str::FromStr};

use lumpkit_core::{Error, Result, text::Printable};

/// The most frames that a sprite can have.
pub const MAX_FRAMES: usize = 16;

/// FSPConv's order for so many frames, over a cycle whose length is a power of two.
pub(crate) fn usual_steps(frames: usize) -> Vec<u8> {
    let (cycle, last) = (frames.next_power_of_two(), frames.saturating_sub(1));
    // Three, five and nine frames fill their cycle exactly by coming back down.
    let bounces = 2 * last == cycle;
    let frame = |step: usize| if bounces { step.min(cycle - step) } else { step.min(last) };
    (0..cycle).map(|step| frame(step) as u8).collect()
}

/// The word that a program gives FastSpr to plot a sprite.
///
/// It is read from hexadecimal after `&` or `0x`, or else from decimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlotWord {
    /// Which loaded file, in bits 24 to 31.
    pub pool: u8,
    /// A counter that picks the frame, in bits 16 to 23.
    pub frame_number: u8,
    /// The sprite's number, in bits 0 to 15.
    pub sprite: u16,
}

impl From<u32> for PlotWord {
    fn from(word: u32) -> Self {
        Self { pool: (word >> 24) as u8, frame_number: (word >> 16) as u8, sprite: word as u16 }
    }
}

impl FromStr for PlotWord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let word = match ["&", "0x", "0X"].iter().find_map(|prefix| text.strip_prefix(prefix)) {
            Some(digits) => u32::from_str_radix(digits, 16).ok(),
            // 04030007 is surely hexadecimal, whose `&` the shell took.
            None if text.len() > 1 && text.starts_with('0') => None,
            None => text.parse().ok(),
        };
        word.map(Self::from).ok_or_else(|| {
            Error::invalid(format_args!("`{}` is not a plot word", Printable(text)))
                .advise("write it as '&04030007' or 0x04030007")
        })
    }
}

impl fmt::Display for PlotWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "&{:02X}{:02X}{:04X}", self.pool, self.frame_number, self.sprite)
    }
}
