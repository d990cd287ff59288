//! What a FastSpr file holds.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{Error, Result, records::is_default, text::counted};
use lumpkit_indexed::Image;
use serde::{Deserialize, Serialize};

use crate::{MAX_FRAMES, PlotWord, playback::usual_steps};

/// A plot word has sixteen bits for the sprite.
pub(crate) const MAX_SLOTS: u32 = 1 << 16;

/// The sprites of one file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pool {
    /// Whether the file is compressed with [Hammer](crate::hammer).
    #[serde(skip_serializing_if = "is_default")]
    pub hammer: bool,
    /// The length of the table of sprites, which grows to fit them when it is written.
    pub slots: u32,
    /// Empty FSP1 slots that hold the file's length in place of 0.
    #[serde(skip_serializing_if = "is_default")]
    pub empty_at_end: BTreeSet<u16>,
    /// The header's unused words. FSP2 has only the first.
    #[serde(skip_serializing_if = "is_default")]
    pub reserved: [u32; 2],
    /// The sprites, by number.
    pub sprites: BTreeMap<u16, Sprite>,
}

/// One still or animated sprite.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sprite {
    /// Its pictures, in the [Archimedes palette](crate::palette). Their offsets are the centres.
    pub frames: Vec<Image>,
    /// The frame of each step, for a file whose order is not FSPConv's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub order: Option<Vec<u8>>,
}

pub(crate) fn label(number: u16) -> String {
    format!("sprite {number}")
}

impl Sprite {
    /// A sprite that plays these frames in FSPConv's order.
    pub fn new(frames: Vec<Image>) -> Self {
        Self { frames, order: None }
    }

    /// The frame of each step of its animation. A count of frames or an order that FSP2 cannot
    /// hold is an error.
    pub fn steps(&self) -> Result<Vec<u8>> {
        let count = self.frames.len();
        if !(1..=MAX_FRAMES).contains(&count) {
            let message = format!("it has {count} frames, and a sprite has 1 to {MAX_FRAMES}");
            return Err(Error::invalid(message));
        }
        let Some(order) = &self.order else { return Ok(usual_steps(count)) };
        let shown: BTreeSet<_> = order.iter().map(|&frame| usize::from(frame)).collect();
        if order.len() > 256 || !shown.into_iter().eq(0..count) {
            let frames = counted(count, "frame");
            let message = format!("its order must show its {frames}, in at most 256 steps");
            return Err(Error::invalid(message));
        }
        Ok(order.clone())
    }

    /// The frame that a frame number shows.
    pub fn frame_for(&self, frame_number: u8) -> Result<usize> {
        let steps = self.steps()?;
        Ok(steps[usize::from(frame_number) & (steps.len() - 1)].into())
    }
}

impl Pool {
    /// The sprite of this number.
    pub fn sprite(&self, number: u16) -> Result<&Sprite> {
        self.sprites.get(&number).ok_or_else(|| {
            let error = Error::not_found(format_args!("there is no sprite {number}"));
            error.suggest("{command show} lists them")
        })
    }

    /// The frame that a plot word shows, and its picture. The word's pool is taken to be this.
    pub fn resolve(&self, word: PlotWord) -> Result<(usize, &Image)> {
        let sprite = self.sprite(word.sprite)?;
        let frame =
            sprite.frame_for(word.frame_number).map_err(|e| e.within(label(word.sprite)))?;
        Ok((frame, &sprite.frames[frame]))
    }

    /// Every picture, after the numbers of its sprite and its frame.
    pub fn images(&self) -> impl Iterator<Item = (u16, usize, &Image)> {
        self.sprites.iter().flat_map(|(&number, sprite)| {
            sprite.frames.iter().enumerate().map(move |(frame, image)| (number, frame, image))
        })
    }

    /// The length of the table as it is written.
    pub(crate) fn table_len(&self) -> Result<u32> {
        let highest = self.sprites.keys().next_back().max(self.empty_at_end.last());
        ensure_slots(self.slots.max(highest.map_or(0, |&number| u32::from(number) + 1)))
    }
}

pub(crate) fn ensure_slots(slots: u32) -> Result<u32> {
    if slots > MAX_SLOTS {
        let message = format!("it has {slots} slots, and a plot word reaches {MAX_SLOTS}");
        return Err(Error::malformed(message));
    }
    Ok(slots)
}

impl FromIterator<(u16, Sprite)> for Pool {
    fn from_iter<I: IntoIterator<Item = (u16, Sprite)>>(sprites: I) -> Self {
        let sprites = BTreeMap::from_iter(sprites);
        let slots = sprites.keys().next_back().map_or(0, |&last| u32::from(last) + 1);
        Self { slots, sprites, ..Self::default() }
    }
}
