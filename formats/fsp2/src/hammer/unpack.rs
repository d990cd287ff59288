//! Runs Hammer's commands.

use lumpkit_core::{Error, Result};

use super::{END, HEADER_LEN, LONG_RUN, LONG_RUN_LEN};

/// Runs commands until `out` has at least `wanted` bytes.
pub(super) fn until(commands: &[u8], wanted: usize, out: &mut Vec<u8>) -> Result<()> {
    let mut rest = commands;
    while out.len() < wanted {
        let at = HEADER_LEN + commands.len() - rest.len();
        let fault = |what| Error::malformed(format_args!("the Hammer data {what}")).at(at as u64);
        let (command, operands) = next_command(&mut rest)
            .ok_or_else(|| fault(format!("ends after {} of its {wanted} bytes", out.len())))?;
        run(command, operands, out).ok_or_else(|| fault("copies what it has not made".into()))?;
    }
    Ok(())
}

fn next_command<'a>(rest: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let &command = rest.split_off_first().filter(|&&command| command != END)?;
    let len = if command >> 4 == 1 { usize::from(command & 15) + 1 } else { 1 };
    Some((command, rest.split_off(..len)?))
}

fn run(command: u8, operands: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let field = |shift: u8, mask: u8| usize::from(command >> shift & mask);
    // Copies differ in how many quarters of a byte their source moves for each byte made.
    let (len, distance_high, pace) = match command {
        0x00..=0x0F => {
            let len = if command == LONG_RUN { LONG_RUN_LEN } else { field(0, 15) + 2 };
            out.resize(out.len() + len, operands[0]);
            return Some(());
        }
        0x10..=0x1F => {
            out.extend(operands);
            return Some(());
        }
        0x20..=0x3F => (field(2, 7) + 2, field(0, 3), -4),
        0x40..=0x7F => (field(3, 7) + 2, field(0, 1), [1, 2, 8, 16][field(1, 3)]),
        0x80..=0xFF => (field(3, 15) + 2, field(0, 7), 4),
    };
    let start = out.len().checked_sub(distance_high * 256 + usize::from(operands[0]) + 1)?;
    for made in 0..len as isize {
        out.push(*out.get(start.checked_add_signed(made * pace / 4)?)?);
    }
    Some(())
}
