//! MUS to MIDI and back, against bytes that are worked out by hand.

#![cfg(test)]

use lumpkit_core::{Registry, Result, Scope};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

/// The result, and the notes on it.
fn convert(from: &str, to: &str, lump: &[u8]) -> Result<(Vec<u8>, String)> {
    let (mut registry, scope) = (Registry::default(), Scope::default());
    lumpkit_music::register(&mut registry)?;
    let context = scope.context();
    let converted = (registry.conversion(from, to).unwrap().convert)(lump, &context)?.unwrap();
    Ok((converted, context.into_notes().iter().map(ToString::to_string).collect()))
}

fn mus(channels: u16, instruments: &[u16], score: &[u8]) -> Vec<u8> {
    let count = instruments.len() as u16;
    let words =
        [&[score.len() as u16, 16 + 2 * count, channels, 0, count, 0], instruments].concat();
    let words: Vec<_> = words.into_iter().flat_map(u16::to_le_bytes).collect();
    [b"MUS\x1a", &words[..], score].concat()
}

fn midi(ticks_per_beat: u16, tracks: &[&[u8]]) -> Vec<u8> {
    let words = [u16::from(tracks.len() > 1), tracks.len() as u16, ticks_per_beat];
    let mut file = [b"MThd\0\0\0\x06", words.map(u16::to_be_bytes).as_flattened()].concat();
    for track in tracks {
        file.extend([b"MTrk", &(track.len() as u32).to_be_bytes(), *track].concat());
    }
    file
}

#[test]
fn every_kind_of_event_has_its_midi_message() {
    #[rustfmt::skip]
    let song = mus(10, &[30, 136], &[
        0x49, 0, 30,
        0x49, 3, 100,
        0x99, 0x80 | 60, 90, 0x81, 0x0C,
        0x29, 255,
        0x19, 62,
        0x9F, 0x80 | 36, 127, 70,
        0x09, 60,
        0xB9, 11, 5,
        0x60,
    ]);
    #[rustfmt::skip]
    let file = midi(70, &[&[
        0, 0xFF, 0x51, 3, 0x07, 0xA1, 0x20,
        0, 0xCA, 30,
        0, 0xBA, 7, 100,
        0, 0x9A, 60, 90,
        0x81, 0x0C, 0xEA, 0x40, 0x7F,
        0, 0x9A, 62, 90,
        0, 0x99, 36, 127,
        70, 0x8A, 60, 0,
        0, 0xBA, 0x7B, 0,
        5, 0xFF, 0x2F, 0,
    ]]);
    assert_eq!(convert("mus", "midi", &song).unwrap().0, file);
    assert_eq!(convert("midi", "mus", &file).unwrap(), (song, String::new()));
}

#[test]
fn tracks_are_joined_by_the_tempo_of_each_moment() {
    // One beat of half a second, and then beats of a whole one.
    let tempo: &[u8] = &[96, 0xFF, 0x51, 3, 0x0F, 0x42, 0x40, 0, 0xFF, 0x2F, 0];
    let notes: &[u8] = &[96, 0x90, 60, 80, 0, 0xD0, 5, 48, 0x90, 60, 0, 0, 0xFF, 0x2F, 0];
    let (song, note) = convert("midi", "mus", &midi(96, &[tempo, notes])).unwrap();
    assert_eq!(song, mus(1, &[0], &[0xA0, 128, 70, 0x90, 0x80 | 60, 80, 70, 0x00, 60, 0x60]));
    assert!(note.contains("1 event that MUS lacks"), "{note}");
}

#[test]
fn what_cannot_be_converted_is_an_error() {
    let message = |from, to, lump: Vec<u8>| convert(from, to, &lump).unwrap_err().to_string();
    assert!(message("mus", "midi", mus(1, &[], &[0x10, 60])).contains("has no end"));
    assert!(message("mus", "midi", mus(1, &[], &[0x70, 0, 0x60])).contains("does not define"));
    let long = [1, 0x90, 60, 80].repeat(30_000);
    assert!(message("midi", "mus", midi(70, &[&long])).contains("MUS holds 65535"));
    assert!(message("midi", "mus", midi(0, &[&[]])).contains("no ticks"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn notes_and_times_survive_the_way_back(notes in vec((0..16u8, 0..128u8, 1..128u8, 1..128u8), 1..40)) {
        let play = |&(channel, note, volume, delay)| [0x90 | channel, 0x80 | note, volume, delay];
        let score: Vec<u8> = notes.iter().flat_map(play).chain([0x60]).collect();
        let file = convert("mus", "midi", &mus(1, &[], &score)).unwrap().0;
        let song = convert("midi", "mus", &file).unwrap().0;
        prop_assert_eq!(convert("mus", "midi", &song).unwrap().0, file);
    }
}
