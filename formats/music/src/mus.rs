//! The layout of a MUS lump: a header, a list of instruments, and events with delays between.

use std::collections::BTreeSet;

use binrw::binrw;
use lumpkit_core::{Error, Result, records};

use crate::score::{Action, CONTROLLERS, Event, FIRST_MODE, PERCUSSION, Score};

#[binrw]
#[brw(magic = b"MUS\x1a")]
struct Header {
    score_len: u16,
    score_start: u16,
    primary_channels: u16,
    secondary_channels: u16,
    #[brw(pad_after = 2)]
    instrument_count: u16,
}

const HEADER_LEN: usize = 16;

// The kinds of event, as they stand in its first byte beside the channel.
const RELEASE: u8 = 0x00;
const PLAY: u8 = 0x10;
const BEND: u8 = 0x20;
const MODE: u8 = 0x30;
const CONTROL: u8 = 0x40;
const END: u8 = 0x60;

/// A delay follows this event, a volume this note, or another byte this byte of a delay.
const MORE: u8 = 0x80;
const LOUDEST: u8 = 127;
const FIRST_SECONDARY_CHANNEL: u8 = 10;

struct Reader<'l> {
    lump: &'l [u8],
    at: usize,
    /// A note without a volume has that of its channel's last.
    volumes: [u8; 16],
}

/// Engines read up to the event that ends the score, whatever length the header gives.
pub(crate) fn read(lump: &[u8]) -> Result<Score> {
    let header: Header = records::read_at(lump, 0)?;
    let mut reader = Reader { lump, at: header.score_start.into(), volumes: [LOUDEST; 16] };
    let mut score = Score::default();
    loop {
        let first = reader.byte()?;
        let (kind, channel) = (first & 0x70, first & 0x0F);
        if kind == END {
            return Ok(score);
        }
        score.events.push(Event {
            tick: score.end,
            channel,
            action: reader.action(kind, channel)?,
        });
        if first & MORE != 0 {
            score.end += reader.delay()?;
        }
    }
}

impl Reader<'_> {
    fn error(&self, message: &str) -> Error {
        Error::malformed(message).at(self.at.min(self.lump.len()) as u64)
    }

    fn byte(&mut self) -> Result<u8> {
        let byte = *self.lump.get(self.at).ok_or_else(|| self.error("its score has no end"))?;
        self.at += 1;
        Ok(byte)
    }

    fn action(&mut self, kind: u8, channel: u8) -> Result<Action> {
        let is_known = |controller: u8| usize::from(controller) < CONTROLLERS.len();
        Ok(match (kind, self.byte()?) {
            (RELEASE, note) => Action::Release { note: note & !MORE },
            (PLAY, note) => {
                if note & MORE != 0 {
                    self.volumes[usize::from(channel)] = self.byte()? & !MORE;
                }
                Action::Play { note: note & !MORE, volume: self.volumes[usize::from(channel)] }
            }
            (BEND, bend) => Action::Bend(bend),
            (MODE, controller @ FIRST_MODE..) if is_known(controller) => {
                Action::Control { controller, value: 0 }
            }
            (CONTROL, 0) => Action::Instrument(self.byte()? & !MORE),
            (CONTROL, controller @ ..FIRST_MODE) => {
                Action::Control { controller, value: self.byte()?.min(LOUDEST) }
            }
            _ => return Err(self.error("its score has an event that MUS does not define")),
        })
    }

    fn delay(&mut self) -> Result<u64> {
        // As many bytes as MIDI allows, which is three weeks.
        const MOST_BYTES: usize = 4;
        let mut delay = 0;
        for _ in 0..MOST_BYTES {
            let byte = self.byte()?;
            delay = delay << 7 | u64::from(byte & !MORE);
            if byte & MORE == 0 {
                return Ok(delay);
            }
        }
        Err(self.error("its score has a pause of weeks"))
    }
}

pub(crate) fn write(score: &Score) -> Result<Vec<u8>> {
    let (events, instruments) = (write_events(score)?, instruments(score));
    let channels = || events_of(score).map(|event| event.channel);
    let count = |range: std::ops::Range<u8>| {
        let last = channels().filter(|channel| range.contains(channel)).max();
        last.map_or(0, |last| u16::from(last - range.start) + 1)
    };
    let too_long =
        |_| Error::lossy(format_args!("its score is {} bytes, and MUS holds 65535", events.len()));
    let header = Header {
        score_len: events.len().try_into().map_err(too_long)?,
        score_start: (HEADER_LEN + 2 * instruments.len()) as u16,
        primary_channels: count(0..FIRST_SECONDARY_CHANNEL),
        secondary_channels: count(FIRST_SECONDARY_CHANNEL..PERCUSSION),
        instrument_count: instruments.len() as u16,
    };
    records::write(&(header, instruments, events))
}

/// What a sound card must load. A drum is its note plus 100.
fn instruments(score: &Score) -> Vec<u16> {
    let (mut current, mut played) = ([0; 16], BTreeSet::new());
    for &Event { channel, action, .. } in &score.events {
        match (action, channel) {
            (Action::Instrument(instrument), _) => current[usize::from(channel)] = instrument,
            (Action::Play { note: note @ 35..=81, .. }, PERCUSSION) => {
                _ = played.insert(note + 100)
            }
            (Action::Play { .. }, ..PERCUSSION) => _ = played.insert(current[usize::from(channel)]),
            _ => {}
        }
    }
    played.into_iter().map(u16::from).collect()
}

/// A delay can only follow an event, so a song that begins with a rest gets one to wait on.
fn events_of(score: &Score) -> impl Iterator<Item = Event> {
    let first_tick = score.events.first().map_or(score.end, |event| event.tick);
    let rest = (first_tick > 0).then_some(Event { tick: 0, channel: 0, action: Action::Bend(128) });
    rest.into_iter().chain(score.events.iter().copied())
}

fn write_events(score: &Score) -> Result<Vec<u8>> {
    let mut events = events_of(score).peekable();
    let (mut out, mut volumes) = (Vec::new(), [None; 16]);
    while let Some(Event { tick, channel, action }) = events.next() {
        let start = out.len();
        match action {
            Action::Release { note } => out.extend([RELEASE, note]),
            Action::Play { note, volume } => match volumes[usize::from(channel)].replace(volume) {
                Some(last) if last == volume => out.extend([PLAY, note]),
                _ => out.extend([PLAY, note | MORE, volume]),
            },
            Action::Bend(bend) => out.extend([BEND, bend]),
            Action::Instrument(instrument) => out.extend([CONTROL, 0, instrument]),
            Action::Control { controller: mode @ FIRST_MODE.., .. } => out.extend([MODE, mode]),
            Action::Control { controller, value } => out.extend([CONTROL, controller, value]),
        }
        out[start] |= channel;
        let delay = events.peek().map_or(score.end, |next| next.tick) - tick;
        if delay > 0 {
            out[start] |= MORE;
            write_delay(delay, &mut out)?;
        }
    }
    out.push(END);
    Ok(out)
}

fn write_delay(delay: u64, out: &mut Vec<u8>) -> Result<()> {
    if delay >> 28 != 0 {
        return Err(Error::invalid("it has a pause of weeks"));
    }
    let higher = [21, 14, 7].into_iter().map(|shift| delay >> shift).filter(|&rest| rest > 0);
    out.extend(higher.map(|rest| rest as u8 | MORE));
    out.push(delay as u8 & !MORE);
    Ok(())
}
