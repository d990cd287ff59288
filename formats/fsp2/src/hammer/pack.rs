//! Chooses Hammer commands: the shortest sequence of runs, literals and forward copies.

use super::{LONG_RUN, LONG_RUN_LEN};

const WINDOW: usize = 2048;
const LONGEST_COPY: usize = 17;
const LONGEST_RUN: usize = 16;
const LONGEST_LITERAL: usize = 16;
/// Earlier places to try for each copy, which keeps the time linear.
const TRIES: usize = 256;

#[derive(Clone, Copy)]
enum Command {
    Literal,
    Run,
    Copy { distance: u16 },
}

pub(super) fn commands(data: &[u8], out: &mut Vec<u8>) {
    let plan = plan(data);
    let mut at = 0;
    while let Some(&(command, len)) = plan.get(at) {
        let (bytes, len) = (&data[at..], usize::from(len));
        match command {
            Command::Literal => out.extend([0x10 | (len - 1) as u8].iter().chain(&bytes[..len])),
            Command::Run if len == LONG_RUN_LEN => out.extend([LONG_RUN, bytes[0]]),
            Command::Run => out.extend([(len - 2) as u8, bytes[0]]),
            Command::Copy { distance } => {
                let [high, low] = (distance - 1).to_be_bytes();
                out.extend([0x80 | ((len - 2) as u8) << 3 | high, low]);
            }
        }
        at += len;
    }
}

/// The best command and its length for each place, found from the end backwards.
fn plan(data: &[u8]) -> Vec<(Command, u16)> {
    let links = links(data);
    let mut plan = vec![(Command::Literal, 1); data.len()];
    // The size of the commands for all that follows each place.
    let (mut cost, mut run) = (vec![0; data.len() + 1], 0);
    for at in (0..data.len()).rev() {
        run = if data.get(at + 1) == Some(&data[at]) { run + 1 } else { 1 };
        let (copy, distance) = longest_copy(data, &links, at);
        let mut best = usize::MAX;
        let mut offer = |command, len: usize, size: usize| {
            if size + cost[at + len] < best {
                (best, plan[at]) = (size + cost[at + len], (command, len as u16));
            }
        };
        if run >= LONG_RUN_LEN {
            offer(Command::Run, LONG_RUN_LEN, 2);
        }
        (2..=run.min(LONGEST_RUN)).for_each(|len| offer(Command::Run, len, 2));
        (2..=copy).for_each(|len| offer(Command::Copy { distance }, len, 2));
        let literals = 1..=LONGEST_LITERAL.min(data.len() - at);
        literals.for_each(|len| offer(Command::Literal, len, 1 + len));
        cost[at] = best;
    }
    plan
}

/// For each place, how far back the same two bytes last began.
fn links(data: &[u8]) -> Vec<u16> {
    let mut last = vec![None; 1 << 16];
    let link = |(at, pair): (usize, &[u8])| {
        let earlier = last[usize::from(u16::from_le_bytes([pair[0], pair[1]]))].replace(at);
        earlier.and_then(|earlier| u16::try_from(at - earlier).ok()).unwrap_or(u16::MAX)
    };
    data.windows(2).enumerate().map(link).collect()
}

fn longest_copy(data: &[u8], links: &[u16], at: usize) -> (usize, u16) {
    let (mut best, mut distance) = ((0, 0), 0);
    for _ in 0..TRIES {
        let Some(&link) = links.get(at - distance) else { break };
        distance += usize::from(link);
        if distance > WINDOW || best.0 == LONGEST_COPY {
            break;
        }
        // The longest copy from furthest back would be spelled as the end mark.
        let longest = LONGEST_COPY - usize::from(distance > WINDOW - 256);
        let pairs = data[at..].iter().zip(&data[at - distance..]).take(longest);
        let len = pairs.take_while(|(new, old)| new == old).count();
        if len > best.0 {
            best = (len, distance as u16);
        }
    }
    best
}
