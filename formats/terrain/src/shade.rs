//! The colour of a bootprint.

use lumpkit_core::{Finding, Limits, Result};
use lumpkit_indexed::{Palette, Png};

/// The colour that three hexadecimal numbers, or six digits, stand for.
pub(crate) fn parse(text: &str) -> Option<[u8; 3]> {
    let channel = |digits: &str| {
        let doubled = if digits.len() == 1 { 0x11 } else { 1 };
        let is_plain = digits.len() <= 2 && !digits.starts_with('+');
        Some(u8::from_str_radix(digits, 16).ok().filter(|_| is_plain)? * doubled)
    };
    let parts = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [red, green, blue] => [red, green, blue],
        [digits] => {
            let digits = digits.trim_start_matches('#');
            [digits.get(..2)?, digits.get(2..4)?, digits.get(4..).filter(|end| end.len() == 2)?]
        }
        _ => return None,
    };
    Some([channel(parts[0])?, channel(parts[1])?, channel(parts[2])?])
}

/// Text that begins with a letter may be one of the engine's colour names, which pass unchecked.
pub(crate) fn problem(text: &str) -> Option<Finding> {
    let words = ["flatpic", "fromdecal"];
    if parse(text).is_some() || words.contains(&text) {
        return None;
    }
    let finding = Finding::warning("this is not a colour");
    match lumpkit_lexer::nearest(text, words) {
        Some(_) => Some(lumpkit_lexer::suggest(finding, text, words)),
        None if text.starts_with(|first: char| first.is_ascii_alphabetic()) => None,
        None => Some(finding.with_help("write three hexadecimal bytes, such as \"00 00 4f\"")),
    }
}

/// The mean colour of a PNG or a raw flat. A raw one needs a palette.
pub(crate) fn average(
    flat: &[u8],
    palette: Option<&Palette>,
    limits: &Limits,
) -> Result<Option<[u8; 3]>> {
    let is_raw = flat.len().is_power_of_two() || flat.len() == 64 * 65;
    let pixels: Vec<_> = match (Png::size_of(flat), palette) {
        (Some(_), _) => Png::read(flat, limits)?.to_rgba(),
        (None, Some(palette)) if is_raw => {
            let colours = flat.iter().map(|&index| palette.colours()[usize::from(index)]);
            colours.map(|[red, green, blue]| [red, green, blue, u8::MAX]).collect()
        }
        _ => return Ok(None),
    };
    Ok(Some([0, 1, 2].map(|channel| {
        let weighed =
            pixels.iter().map(|pixel| u64::from(pixel[channel]) * u64::from(pixel[3]) / 255);
        (weighed.sum::<u64>() / pixels.len().max(1) as u64) as u8
    })))
}

/// Brightens a colour as `maxout` says.
pub(crate) fn max_out(colour: [u8; 3], maxout: u8) -> [u8; 3] {
    let (times, over) = match (u32::from(maxout), colour.into_iter().fold(0, u8::max)) {
        (_, 0) => return colour,
        (step @ 0..=6, _) => (step + 2, 2),
        (brightness, brightest) => (brightness, u32::from(brightest)),
    };
    colour.map(|channel| u8::try_from(u32::from(channel) * times / over).unwrap_or(u8::MAX))
}
