//! Reads and writes WAV files.
//!
//! `hound` would refuse some that editors save: 64-bit floats, a chunk of odd length before the
//! samples, and the open-ended length of a file written to a pipe.

use std::fmt;

use binrw::binrw;
use lumpkit_core::{
    Error, Result, ResultExt,
    records::{self, fit},
};

const INTEGER: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;
/// Where an extensible `fmt ` chunk has its real encoding.
const SUBFORMAT_OFFSET: u64 = 24;
/// Lengths from here up stand for "unknown".
const OPEN_ENDED: usize = 0x7FFF_0000;

/// The `fmt ` chunk.
#[binrw]
pub(crate) struct Layout {
    encoding: u16,
    channels: u16,
    pub(crate) rate: u32,
    bytes_per_second: u32,
    frame_len: u16,
    bits: u16,
}

impl Layout {
    pub(crate) fn is_dmx(&self) -> bool {
        (self.channels, self.frame_len) == (1, 1)
    }

    fn read(chunk: &[u8]) -> Result<Self> {
        let mut layout: Self = records::read_at(chunk, 0)?;
        if layout.encoding == EXTENSIBLE {
            layout.encoding = records::read_at(chunk, SUBFORMAT_OFFSET)?;
        }
        Ok(layout)
    }

    /// Mixes each frame down to one sample.
    fn to_dmx(&self, data: &[u8]) -> Result<Vec<u8>> {
        const FULL_SCALE: f64 = -(i32::MIN as f64);
        let (channels, frame_len) = (usize::from(self.channels), usize::from(self.frame_len));
        let width = frame_len.checked_div(channels).filter(|width| width * channels == frame_len);
        let integer = |bytes| f64::from(i32::from_le_bytes(bytes)) / FULL_SCALE;
        Ok(match (self.encoding, width) {
            (INTEGER, Some(1)) if channels == 1 => data.to_vec(),
            (INTEGER, Some(1)) => mix(data, channels, |[a]| integer([0, 0, 0, a ^ 0x80])),
            (INTEGER, Some(2)) => mix(data, channels, |[a, b]| integer([0, 0, a, b])),
            (INTEGER, Some(3)) => mix(data, channels, |[a, b, c]| integer([0, a, b, c])),
            (INTEGER, Some(4)) => mix(data, channels, integer),
            (FLOAT, Some(4)) => mix(data, channels, |bytes| f32::from_le_bytes(bytes).into()),
            (FLOAT, Some(8)) => mix(data, channels, f64::from_le_bytes),
            (INTEGER | FLOAT, _) => {
                let message =
                    format!("its header is damaged: a frame of {self} cannot be {frame_len} bytes");
                return Err(Error::malformed(message).advise("save it again from a sound editor"));
            }
            (other, _) => {
                return Err(Error::unsupported(format_args!("the WAV has encoding {other}"))
                    .advise("save it as uncompressed PCM"));
            }
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-bit {}", self.bits, if self.encoding == FLOAT { "float " } else { "" })?;
        match self.channels {
            1 => f.write_str("mono"),
            2 => f.write_str("stereo"),
            channels => write!(f, "sound of {channels} channels"),
        }
    }
}

fn mix<const N: usize>(data: &[u8], channels: usize, level: impl Fn([u8; N]) -> f64) -> Vec<u8> {
    let mix_frame = |frame: &[[u8; N]]| {
        let mean = frame.iter().map(|&sample| level(sample)).sum::<f64>() / channels as f64;
        // The cast clips, and takes NaN to silence.
        (mean * 128.0).round() as i8 as u8 ^ 0x80
    };
    data.as_chunks().0.chunks_exact(channels).map(mix_frame).collect()
}

/// The chunks, if these bytes begin a WAV file.
pub(crate) fn body(file: &[u8]) -> Option<&[u8]> {
    file.strip_prefix(b"RIFF")?.get(4..)?.strip_prefix(b"WAVE")
}

/// A file's layout, and its samples as 8-bit mono.
pub(crate) fn read(file: &[u8]) -> Result<(Layout, Vec<u8>)> {
    let not_wav = || Error::malformed("this is not a WAV file").advise("save it as WAV");
    let mut rest = body(file).ok_or_else(not_wav)?;
    let (mut layout, mut data) = (None, None);
    while (layout.is_none() || data.is_none())
        && let Some((&[a, b, c, d, len @ ..], after)) = rest.split_first_chunk::<8>()
    {
        let len = u32::from_le_bytes(len) as usize;
        let chunk = after.get(..len).or((len >= OPEN_ENDED).then_some(after)).ok_or_else(|| {
            Error::malformed("the WAV is cut short").at((file.len() - rest.len()) as u64)
        })?;
        match &[a, b, c, d] {
            b"fmt " => layout = Some(Layout::read(chunk).within("its `fmt ` chunk")?),
            b"data" => data = Some(chunk),
            _ => {}
        }
        rest = after.get(chunk.len().next_multiple_of(2)..).unwrap_or_default();
    }
    let missing = |name| Error::malformed(format_args!("the WAV has no `{name}` chunk"));
    let layout = layout.ok_or_else(|| missing("fmt "))?;
    let samples = layout.to_dmx(data.ok_or_else(|| missing("data"))?)?;
    Ok((layout, samples))
}

pub(crate) fn write(rate: u32, samples: &[u8]) -> Result<Vec<u8>> {
    let layout = Layout {
        encoding: INTEGER,
        channels: 1,
        rate,
        bytes_per_second: rate,
        frame_len: 1,
        bits: 8,
    };
    let len: u32 = fit(samples.len(), "the number of samples")?;
    let padding = &[0][..samples.len() % 2];
    let riff_len: u32 = fit(36 + samples.len() + padding.len(), "the size of the WAV")?;
    let header = records::write(&(b"RIFF", riff_len, b"WAVEfmt ", 16u32, layout, b"data", len))?;
    Ok([&header, samples, padding].concat())
}
