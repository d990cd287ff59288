//! DMX and PC-speaker sounds, against WAV files that `hound` reads and writes.
#![cfg(test)]

use std::io::Cursor;

use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use lumpkit_core::{AnyCodec, Candidate, Codec, Editable, Format, Name, Result, Scope};
use lumpkit_sound::{Dmx, PcSpeaker};
use proptest::{prelude::*, test_runner::RngSeed};

const LEVELS: [u8; 5] = [0, 10, 128, 200, 255];

fn dmx(samples: &[u8]) -> Vec<u8> {
    [&b"\x03\0\x11\x2B"[..], &(samples.len() as u32).to_le_bytes(), samples].concat()
}

/// [`LEVELS`] as an editor would save them, louder on the left.
fn wav(rate: u32, channels: u16, bits: u16, sample_format: SampleFormat) -> Vec<u8> {
    let spec = WavSpec { channels, sample_rate: rate, bits_per_sample: bits, sample_format };
    let mut file = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut file, spec).unwrap();
    for level in LEVELS {
        let spread = i32::from(channels == 2 && !matches!(level, 0 | 255)) * 5;
        for side in [spread, -spread].into_iter().take(channels.into()) {
            let level = i32::from(level) - 128 + side;
            match sample_format {
                SampleFormat::Float => writer.write_sample(level as f32 / 128.0).unwrap(),
                SampleFormat::Int => writer.write_sample(level << (bits - 8)).unwrap(),
            }
        }
    }
    writer.finalize().unwrap();
    file.into_inner()
}

fn samples_of(file: Vec<u8>) -> Result<Vec<u8>> {
    Ok(Dmx.import(&Editable::file("wav", file), &Scope::default().context())?.samples)
}

fn comes_back(codec: &dyn AnyCodec, lump: &[u8]) -> bool {
    let scope = Scope::default();
    let editable = codec.export_lump(lump, &scope.context()).unwrap();
    codec.import_lump(&editable, &scope.context()).unwrap() == lump
}

#[test]
fn every_sample_format_gives_the_same_sound() {
    use SampleFormat::{Float, Int};
    for channels in [1, 2] {
        for (bits, format) in [(8, Int), (16, Int), (24, Int), (32, Int), (32, Float)] {
            let samples = samples_of(wav(22_050, channels, bits, format)).unwrap();
            assert_eq!(samples, LEVELS, "{channels} channels of {bits}-bit {format:?}");
        }
    }
}

#[test]
fn doubles_odd_chunks_and_open_lengths_are_read() {
    let header = b"RIFF\xFF\xFF\xFF\xFFWAVEbext\x01\0\0\0x\0\
        fmt \x10\0\0\0\x03\0\x01\0\x11\x2B\0\0\x88\x58\x01\0\x08\0\x40\0data\xFF\xFF\xFF\xFF";
    let levels = [-3.0, 0.5, f64::NAN, 3.0].map(f64::to_le_bytes);
    assert_eq!(samples_of([header, levels.as_flattened()].concat()).unwrap(), [0, 192, 128, 255]);
}

#[test]
fn a_rate_past_sixteen_bits_is_refused() {
    let error = samples_of(wav(96_000, 1, 8, SampleFormat::Int)).unwrap_err().to_string();
    assert!(error.contains("the sample rate is 96000"), "{error}");
}

#[test]
fn a_wav_that_is_cut_short_is_refused() {
    let file = wav(11_025, 2, 16, SampleFormat::Int);
    assert!((0..file.len()).all(|len| samples_of(file[..len].to_vec()).is_err()));
}

#[test]
fn the_wav_leaves_out_the_padding_and_nothing_else() {
    let scope = Scope::default();
    let exported = |samples: &[u8]| {
        let editable = Dmx.export_lump(&dmx(samples), &scope.context()).unwrap();
        let mut reader = WavReader::new(editable.bytes().unwrap()).unwrap();
        assert_eq!(reader.spec().sample_rate, 11_025);
        reader.samples::<i8>().map(|sample| sample.unwrap() as u8 ^ 0x80).collect::<Vec<_>>()
    };
    assert_eq!(exported(&[[10; 17], [200; 17]].concat()), [10, 200]);
    let ramp: Vec<u8> = (0..41).collect();
    assert_eq!(exported(&ramp), ramp);
}

#[test]
fn a_narrow_picture_is_not_a_sound() {
    let claims = |name: &str, lump: &[u8]| {
        Dmx.detect(&Candidate::at_path(&Name::from(name), lump.len() as u64, lump)).is_some()
    };
    assert!(claims("GLDHIT", &dmx(&[128; 60])));
    assert!(!claims("STCFN033", &[&b"\x03\0\x07\0\0\0\0\0"[..], &[20; 40]].concat()));
}

#[test]
fn tones_are_read_as_people_type_them() {
    let scope = Scope::default();
    let import =
        |text: &str| PcSpeaker.import_lump(&Editable::file("txt", text.into()), &scope.context());
    assert_eq!(import("\u{feff}; zap\r\n30 31\r\n\r\n0").unwrap(), [0, 0, 3, 0, 30, 31, 0]);
    let error = import("1\n 256").unwrap_err().to_string();
    assert!(error.starts_with("line 2, column 2: a tone is 256"), "{error}");
}

#[test]
fn a_sound_with_no_tones_is_not_an_empty_file() {
    let file = PcSpeaker.export_lump(&[0; 4], &Scope::default().context()).unwrap();
    assert_eq!(file.bytes().unwrap(), b"; no tones\n");
    assert!(comes_back(&PcSpeaker, &[0; 4]));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_sound_comes_back(
        runs in prop::collection::vec((any::<u8>(), 0..24usize), 0..4),
        trailing in prop::collection::vec(any::<u8>(), 0..3),
    ) {
        let samples: Vec<u8> = runs.iter().flat_map(|&(level, len)| vec![level; len]).collect();
        prop_assert!(comes_back(&Dmx, &[dmx(&samples), trailing.clone()].concat()));
        let header = vec![0, 0, samples.len() as u8, 0];
        prop_assert!(comes_back(&PcSpeaker, &[header, samples, trailing].concat()));
    }
}
