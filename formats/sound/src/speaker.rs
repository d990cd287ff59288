use binrw::binrw;
use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Editable, Error, Format, FormatInfo, Namespace,
    Preview, Result, Side,
    json::{Json, json},
    records::{self, fit, is_default},
};
use lumpkit_words::Words;
use serde::{Deserialize, Serialize};

use crate::{TRAILING, difference, is_placed_as_sound, keep_trailing, may_be_sound, wav};

/// The codec of PC-speaker sounds. Its editable form is DeuTex's: a text file of numbers.
#[derive(Debug, Clone, Copy)]
pub struct PcSpeaker;

/// A PC-speaker sound.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tune {
    /// One for each 140th of a second: 0 is silence, and the pitch rises from 1.
    pub tones: Vec<u8>,
    /// Bytes after the stated length, which no engine plays.
    #[serde(default, skip_serializing_if = "is_default")]
    pub trailing: Vec<u8>,
}

#[binrw]
#[brw(magic = 0u16)]
struct Header {
    len: u16,
}

const HEADER_LEN: usize = 4;
const TONES_A_SECOND: usize = 140;
/// Samples for each tone of a preview.
const TONE_LEN: usize = 160;
const PREVIEW_RATE: usize = TONE_LEN * TONES_A_SECOND;

impl Tune {
    /// A square wave. Tone 1 is about 175 Hz, and each step up is a quarter of a whole tone.
    fn to_samples(&self) -> Vec<u8> {
        let (mut samples, mut phase) = (Vec::new(), 0.0);
        for &tone in &self.tones {
            let step = 175.0 * ((f64::from(tone) - 1.0) / 24.0).exp2() / PREVIEW_RATE as f64;
            samples.extend((0..TONE_LEN).map(|_| {
                phase = (phase + step) % 1.0;
                match tone {
                    0 => 128,
                    _ if phase < 0.5 => 152,
                    _ => 104,
                }
            }));
        }
        samples
    }
}

impl Format for PcSpeaker {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("pc-speaker", "PC-speaker sound effect")
            .with_default_namespace(Namespace::Sounds)
            .with_keys(&[TRAILING])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        if !may_be_sound(lump) || !lump.head.starts_with(&[0, 0]) {
            return None;
        }
        let Header { len } = records::read_at(lump.head, 0).ok()?;
        let is_plausible = len > 0 && lump.len == HEADER_LEN as u64 + u64::from(len);
        Confidence::Named
            .when(is_placed_as_sound(lump), "has a speaker sound's header, name or place")
            .or(Confidence::Shape.when(is_plausible, "has a header that gives its size"))
    }
}

impl Codec for PcSpeaker {
    type Value = Tune;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Tune> {
        let Header { len } = records::read_at(bytes, 0)?;
        let body = &bytes[HEADER_LEN..];
        let (tones, trailing) = body.split_at_checked(len.into()).ok_or_else(|| {
            Error::malformed(format_args!("it claims {len} tones and has {}", body.len())).at(2)
        })?;
        Ok(Tune { tones: tones.to_vec(), trailing: trailing.to_vec() })
    }

    fn encode(&self, tune: &Tune, _: &Context<'_>) -> Result<Vec<u8>> {
        let header = Header { len: fit(tune.tones.len(), "the number of tones")? };
        records::write(&(header, &tune.tones, &tune.trailing))
    }

    fn export(&self, tune: &Tune, _: &Context<'_>) -> Result<Editable> {
        let text: String = match &tune.tones[..] {
            // An empty file would pass for a failed save.
            [] => "; no tones\n".into(),
            tones => tones.iter().map(|tone| format!("{tone}\n")).collect(),
        };
        let mut editable = Editable::file("txt", text.into_bytes());
        keep_trailing(&tune.trailing, &mut editable.properties);
        Ok(editable)
    }

    fn import(&self, editable: &Editable, _: &Context<'_>) -> Result<Tune> {
        let (mut words, mut tones) = (Words::new(editable.bytes()?)?, Vec::new());
        while !words.is_done() {
            tones.push(words.number("a tone")?);
        }
        Ok(Tune { tones, trailing: editable.properties.bytes(TRAILING)?.into_owned() })
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        // A folder of sounds may have its credits beside them.
        let has_tones = |mut words: Words<'_>| words.is_done() || words.number::<i64>("").is_ok();
        let is_ours = is_placed_as_sound(file)
            && file.has_extension("txt")
            && Words::new(file.head).is_ok_and(has_tones);
        Confidence::Named.when(is_ours, "is a text of numbers, named or placed as a sound")
    }

    fn summarise(&self, tune: &Tune, _: &Context<'_>) -> Result<Json> {
        Ok(json!({ "milliseconds": tune.tones.len() * 1000 / TONES_A_SECOND, "tones": tune.tones }))
    }

    fn preview(&self, tune: &Tune, _: &Context<'_>) -> Result<Vec<Preview>> {
        let seconds = tune.tones.len() as f64 / TONES_A_SECOND as f64;
        let file = Preview::file("wav", wav::write(PREVIEW_RATE as u32, &tune.to_samples())?);
        Ok(vec![file.with_caption(format_args!("{seconds:.2} s"))])
    }

    fn compare(&self, old: Side<'_, Tune>, new: Side<'_, Tune>) -> Result<Vec<String>> {
        let tones = difference(&old.value.tones, &new.value.tones, "tone");
        let trailing = difference(&old.value.trailing, &new.value.trailing, "trailing byte");
        Ok(tones.into_iter().chain(trailing).collect())
    }
}
