//! What a MUS lump can say, and how MIDI numbers the same things.

pub(crate) const TICKS_PER_SECOND: u64 = 140;

pub(crate) const PERCUSSION: u8 = 15;
const MIDI_PERCUSSION: u8 = 9;

/// MIDI's number for each of MUS's controllers. The first stands for the instrument.
pub(crate) const CONTROLLERS: [u8; 15] =
    [0x00, 0x20, 0x01, 0x07, 0x0A, 0x0B, 0x5B, 0x5D, 0x40, 0x43, 0x78, 0x7B, 0x7E, 0x7F, 0x79];
/// The controllers from this one on have no value.
pub(crate) const FIRST_MODE: u8 = 10;

#[derive(Debug, Default)]
pub(crate) struct Score {
    /// In order of time.
    pub(crate) events: Vec<Event>,
    /// The tick at which the song starts again.
    pub(crate) end: u64,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Event {
    pub(crate) tick: u64,
    pub(crate) channel: u8,
    pub(crate) action: Action,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Action {
    Release {
        note: u8,
    },
    Play {
        note: u8,
        volume: u8,
    },
    /// 128 is no bend.
    Bend(u8),
    Instrument(u8),
    Control {
        controller: u8,
        value: u8,
    },
}

/// The channels keep their order around MIDI's percussion.
pub(crate) fn to_midi_channel(channel: u8) -> u8 {
    match channel {
        PERCUSSION => MIDI_PERCUSSION,
        _ => channel + u8::from(channel >= MIDI_PERCUSSION),
    }
}

pub(crate) fn from_midi_channel(channel: u8) -> u8 {
    match channel {
        MIDI_PERCUSSION => PERCUSSION,
        _ => channel - u8::from(channel > MIDI_PERCUSSION),
    }
}
