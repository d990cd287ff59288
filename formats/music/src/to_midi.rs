//! Writes a score as a MIDI file of one track.

use lumpkit_core::{Error, Result};
use midly::{
    Format, Header, MetaMessage, MidiMessage, PitchBend, Smf, Timing, TrackEvent, TrackEventKind,
};

use crate::score::{Action, CONTROLLERS, Score, TICKS_PER_SECOND, to_midi_channel};

/// At two beats a second, a tick of the file is a tick of the score.
const MICROSECONDS_PER_BEAT: u32 = 500_000;
const TICKS_PER_BEAT: u16 = TICKS_PER_SECOND as u16 / 2;

pub(crate) fn write(score: &Score) -> Result<Vec<u8>> {
    let tempo = TrackEventKind::Meta(MetaMessage::Tempo(MICROSECONDS_PER_BEAT.into()));
    let events = score.events.iter().map(|event| {
        let channel = to_midi_channel(event.channel).into();
        (event.tick, TrackEventKind::Midi { channel, message: message(event.action) })
    });
    let end = (score.end, TrackEventKind::Meta(MetaMessage::EndOfTrack));
    let mut now = 0;
    let after_last = |(tick, kind)| {
        let delta = tick - std::mem::replace(&mut now, tick);
        TrackEvent { delta: (delta as u32).into(), kind }
    };
    let mut file =
        Smf::new(Header::new(Format::SingleTrack, Timing::Metrical(TICKS_PER_BEAT.into())));
    file.tracks.push([(0, tempo)].into_iter().chain(events).chain([end]).map(after_last).collect());
    let mut out = Vec::new();
    file.write(&mut out).map_err(Error::invalid)?;
    Ok(out)
}

fn message(action: Action) -> MidiMessage {
    match action {
        Action::Release { note } => MidiMessage::NoteOff { key: note.into(), vel: 0.into() },
        Action::Play { note, volume } => {
            MidiMessage::NoteOn { key: note.into(), vel: volume.into() }
        }
        Action::Bend(bend) => {
            MidiMessage::PitchBend { bend: PitchBend((u16::from(bend) << 6).into()) }
        }
        Action::Instrument(program) => MidiMessage::ProgramChange { program: program.into() },
        Action::Control { controller, value } => MidiMessage::Controller {
            controller: CONTROLLERS[usize::from(controller)].into(),
            value: value.into(),
        },
    }
}
