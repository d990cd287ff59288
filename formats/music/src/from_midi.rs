//! Reads a MIDI file as a score, with its tracks together and its times to the nearest tick.

use lumpkit_core::{Context, Error, Result, text::counted};
use midly::{Format, MetaMessage, MidiMessage, Smf, Timing, Track, TrackEventKind};

use crate::score::{Action, CONTROLLERS, Event, Score, TICKS_PER_SECOND, from_midi_channel};

const MICROSECONDS: u128 = 1_000_000;

pub(crate) fn read(file: &[u8], context: &Context<'_>) -> Result<Score> {
    // midly negates this byte of a header, which overflows.
    if file.windows(13).any(|header| header.starts_with(b"MThd") && header[12] == 0x80) {
        return Err(Error::malformed("its header gives a frame rate that MIDI does not define"));
    }
    let Smf { header, tracks } = Smf::parse(file).map_err(Error::malformed)?;
    if header.format == Format::Sequential && tracks.len() > 1 {
        return Err(Error::unsupported("it holds several songs, and MUS holds one"));
    }
    let mut events: Vec<_> = tracks.iter().flat_map(timed).collect();
    events.sort_by_key(|&(time, _)| time);
    let mut clock = Clock::new(header.timing)?;
    let (mut score, mut left_out) = (Score::default(), 0);
    for (time, kind) in events {
        score.end = clock.advance_to(time);
        match kind {
            TrackEventKind::Meta(MetaMessage::Tempo(tempo)) => clock.set_tempo(tempo.as_int()),
            TrackEventKind::Meta(_) => {}
            TrackEventKind::Midi { channel, message } => match action(message) {
                Some(action) => {
                    let channel = from_midi_channel(channel.as_int());
                    score.events.push(Event { tick: score.end, channel, action });
                }
                None => left_out += 1,
            },
            TrackEventKind::SysEx(_) | TrackEventKind::Escape(_) => left_out += 1,
        }
    }
    if left_out > 0 {
        let events = counted(left_out, "event");
        context.note(format_args!("{events} that MUS lacks, such as aftertouch, had to go"));
    }
    Ok(score)
}

fn timed<'f>(track: &Track<'f>) -> impl Iterator<Item = (u64, TrackEventKind<'f>)> {
    track.iter().scan(0, |time, event| {
        *time += u64::from(event.delta.as_int());
        Some((*time, event.kind))
    })
}

/// Turns the file's times into the score's, with no rounding error that adds up.
struct Clock {
    /// `division` of the file's ticks last `tempo` microseconds.
    division: u128,
    tempo: u128,
    follows_tempo: bool,
    time: u64,
    /// In microseconds, times `division`.
    elapsed: u128,
}

impl Clock {
    fn new(timing: Timing) -> Result<Self> {
        let (division, tempo, follows_tempo) = match timing {
            Timing::Metrical(per_beat) => (per_beat.as_int().into(), MICROSECONDS / 2, true),
            Timing::Timecode(rate, per_frame) => {
                (u128::from(rate.as_int()) * u128::from(per_frame), MICROSECONDS, false)
            }
        };
        match division {
            0 => Err(Error::malformed("its beats have no ticks")),
            _ => Ok(Self { division, tempo, follows_tempo, time: 0, elapsed: 0 }),
        }
    }

    fn set_tempo(&mut self, tempo: u32) {
        if self.follows_tempo {
            self.tempo = tempo.into();
        }
    }

    fn advance_to(&mut self, time: u64) -> u64 {
        self.elapsed += u128::from(time - self.time) * self.tempo;
        self.time = time;
        let second = self.division * MICROSECONDS;
        let tick = (self.elapsed * u128::from(TICKS_PER_SECOND) + second / 2) / second;
        tick.try_into().unwrap_or(u64::MAX)
    }
}

fn action(message: MidiMessage) -> Option<Action> {
    Some(match message {
        MidiMessage::NoteOn { key, vel } if vel > 0 => {
            Action::Play { note: key.as_int(), volume: vel.as_int() }
        }
        MidiMessage::NoteOn { key, .. } | MidiMessage::NoteOff { key, .. } => {
            Action::Release { note: key.as_int() }
        }
        MidiMessage::PitchBend { bend } => Action::Bend((bend.0.as_int() >> 6) as u8),
        MidiMessage::ProgramChange { program } => Action::Instrument(program.as_int()),
        MidiMessage::Controller { controller, value } => {
            let mut known = (0..).zip(CONTROLLERS).skip(1);
            let (controller, _) = known.find(|&(_, midi)| controller == midi)?;
            Action::Control { controller, value: value.as_int() }
        }
        MidiMessage::Aftertouch { .. } | MidiMessage::ChannelAftertouch { .. } => return None,
    })
}
