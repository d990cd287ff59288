use binrw::binrw;
use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Editable, Error, Finding, Format, FormatInfo,
    Namespace, Preview, Result, ShortName, Side,
    json::{Json, json},
    records::{self, fit, is_default},
};
use serde::{Deserialize, Serialize};

use crate::{TRAILING, difference, is_placed_as_sound, keep_trailing, may_be_sound, wav};

/// The codec of sampled sound effects. Its editable form is a WAV file.
#[derive(Debug, Clone, Copy)]
pub struct Dmx;

/// A mono sound of unsigned 8-bit samples.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Sound {
    /// Samples a second.
    pub rate: u16,
    /// Whether the lump lacks the sixteen copies of the first and last samples that DMX skips.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unpadded: bool,
    /// The samples, without padding. Silence is 128.
    pub samples: Vec<u8>,
    /// Bytes after the stated length, which no engine plays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trailing: Vec<u8>,
}

#[binrw]
#[brw(magic = 3u16)]
struct Header {
    rate: u16,
    len: u32,
}

const HEADER_LEN: usize = 8;
const PADDING: usize = 16;
/// The manifest's key for [`Sound::unpadded`].
const UNPADDED: &str = "unpadded";

impl Sound {
    /// A sound that is written with padding.
    pub fn new(rate: u16, samples: Vec<u8>) -> Self {
        Self { rate, unpadded: false, samples, trailing: Vec::new() }
    }

    /// Reads a WAV file of any sample format, mixing its channels, and notes what that loses.
    pub fn from_wav(file: &[u8], context: &Context<'_>) -> Result<Self> {
        let (layout, samples) = wav::read(file)?;
        let rate = fit(layout.rate, "the sample rate")
            .map_err(|error| error.advise("resample it to 48000 Hz or less"))?;
        if !layout.is_dmx() {
            context.note(format_args!("{layout} became 8-bit mono"));
        }
        Ok(Self::new(rate, samples))
    }

    fn padding(&self) -> usize {
        if self.unpadded || self.samples.is_empty() { 0 } else { PADDING }
    }
}

fn without_padding(samples: &[u8]) -> Option<&[u8]> {
    let (before, rest) = samples.split_first_chunk::<PADDING>()?;
    let (inner, after) = rest.split_last_chunk::<PADDING>()?;
    (*before == [*inner.first()?; PADDING] && *after == [*inner.last()?; PADDING]).then_some(inner)
}

pub(crate) fn to_wav(lump: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    let sound = Dmx.decode(lump, context)?;
    wav::write(sound.rate.into(), &sound.samples).map(Some)
}

pub(crate) fn from_wav(file: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    if context.lump().is_some_and(|(_, place)| is_song(place.namespace, place.name)) {
        return Ok(None);
    }
    Dmx.encode(&Sound::from_wav(file, context)?, context).map(Some)
}

fn is_song(namespace: Namespace, name: ShortName) -> bool {
    namespace == Namespace::Music || name.starts_with("D_")
}

impl Format for Dmx {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("dmx", "Sampled sound effect")
            .with_default_namespace(Namespace::Sounds)
            .with_keys(&[UNPADDED, TRAILING])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        if !lump.head.starts_with(&[3, 0]) || lump.map.is_some() {
            return None;
        }
        let header: Header = records::read_at(lump.head, 0).ok()?;
        let spare = lump.len.checked_sub(HEADER_LEN as u64 + u64::from(header.len));
        // A picture three pixels wide begins in the same way, but is never this tall.
        let is_plausible = header.rate >= 4000 && spare.is_some_and(|spare| spare <= 64);
        let is_plausible = is_plausible && (may_be_sound(lump) || spare == Some(0));
        Confidence::Named
            .when(is_placed_as_sound(lump), "has a DMX header, and is named or placed as a sound")
            .or(Confidence::Shape.when(is_plausible, "has a DMX header that gives its size"))
    }
}

impl Codec for Dmx {
    type Value = Sound;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Sound> {
        let Header { rate, len } = records::read_at(bytes, 0)?;
        let body = &bytes[HEADER_LEN..];
        let (samples, trailing) = body.split_at_checked(len as usize).ok_or_else(|| {
            Error::malformed(format_args!("it claims {len} samples and has {}", body.len())).at(4)
        })?;
        let inner = without_padding(samples);
        Ok(Sound {
            rate,
            unpadded: inner.is_none(),
            samples: inner.unwrap_or(samples).to_vec(),
            trailing: trailing.to_vec(),
        })
    }

    fn encode(&self, sound: &Sound, _: &Context<'_>) -> Result<Vec<u8>> {
        let pad = |edge: Option<&u8>| vec![edge.copied().unwrap_or(0); sound.padding()];
        let (before, after) = (pad(sound.samples.first()), pad(sound.samples.last()));
        let len = fit(sound.samples.len() + 2 * sound.padding(), "the number of samples")?;
        let header = records::write(&Header { rate: sound.rate, len })?;
        Ok([&header[..], &before, &sound.samples, &after, &sound.trailing].concat())
    }

    fn export(&self, sound: &Sound, _: &Context<'_>) -> Result<Editable> {
        let mut editable = Editable::file("wav", wav::write(sound.rate.into(), &sound.samples)?);
        if sound.unpadded {
            editable.properties.set(UNPADDED, true);
        }
        keep_trailing(&sound.trailing, &mut editable.properties);
        Ok(editable)
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Sound> {
        Ok(Sound {
            unpadded: editable.properties.flag(UNPADDED)?,
            trailing: editable.properties.bytes(TRAILING)?.into_owned(),
            ..Sound::from_wav(editable.bytes()?, context)?
        })
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        let is_music = is_song(file.namespace, file.name);
        let is_ours = may_be_sound(file) && !is_music && wav::body(file.head).is_some();
        Confidence::Shape.when(is_ours, "is a WAV file, and not among music")
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        let finding = match self.decode(bytes, context) {
            Err(error) => error.into(),
            Ok(sound) if sound.rate == 0 => Finding::warning("its sample rate is 0"),
            Ok(sound) if sound.samples.len() + 2 * sound.padding() <= 48 => {
                Finding::note("it has 48 samples or fewer, so the original engine does not play it")
            }
            Ok(_) => return Vec::new(),
        };
        vec![finding]
    }

    fn summarise(&self, sound: &Sound, _: &Context<'_>) -> Result<Json> {
        Ok(json!({
            "rate": sound.rate,
            "samples": sound.samples.len(),
            "milliseconds": (sound.samples.len() as u64 * 1000).checked_div(sound.rate.into()),
            "padded": !sound.unpadded,
        }))
    }

    fn preview(&self, sound: &Sound, _: &Context<'_>) -> Result<Vec<Preview>> {
        let seconds = sound.samples.len() as f64 / f64::from(sound.rate.max(1));
        let file = Preview::file("wav", wav::write(sound.rate.into(), &sound.samples)?);
        Ok(vec![file.with_caption(format_args!("{seconds:.2} s, {} Hz", sound.rate))])
    }

    fn compare(&self, old: Side<'_, Sound>, new: Side<'_, Sound>) -> Result<Vec<String>> {
        let (old, new) = (old.value, new.value);
        let padding = if new.unpadded { "padding removed" } else { "padding added" };
        let lines = [
            (old.rate != new.rate).then(|| format!("rate {} -> {}", old.rate, new.rate)),
            difference(&old.samples, &new.samples, "sample"),
            (old.unpadded != new.unpadded).then(|| padding.into()),
            difference(&old.trailing, &new.trailing, "trailing byte"),
        ];
        Ok(lines.into_iter().flatten().collect())
    }
}
