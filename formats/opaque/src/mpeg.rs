//! Recognises MP3, which has no signature unless it is tagged.

use lumpkit_core::{Candidate, Claim, Confidence};

pub(crate) fn detect(lump: &Candidate<'_>) -> Option<Claim> {
    let is_tagged = matches!(lump.head, [b'I', b'D', b'3', 2..=4, 0, ..]);
    // Eleven set bits begin many a flat too, so the next frame must follow where it can be seen.
    let has_frames = frame_len(lump.head).is_some_and(|len| match lump.head.get(len..len + 4) {
        Some(next) => frame_len(next).is_some(),
        None => len as u64 <= lump.len,
    });
    Confidence::Signature
        .when(is_tagged, "has an ID3 tag")
        .or(Confidence::Shape.when(has_frames, "begins with MP3 frames"))
}

/// The length of the Layer III frame that these bytes begin.
fn frame_len(bytes: &[u8]) -> Option<usize> {
    const MPEG1_KBPS: [usize; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const MPEG2_KBPS: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let &[0xFF, version, rates, _] = bytes.first_chunk()? else { return None };
    let (bit_rates, samples, divisor) = match version | 1 {
        0xFB => (MPEG1_KBPS, 1152, 1),
        0xF3 => (MPEG2_KBPS, 576, 2),
        0xE3 => (MPEG2_KBPS, 576, 4),
        _ => return None,
    };
    let kbps = bit_rates.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let sample_rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / divisor;
    Some(samples * 125 * kbps / sample_rate + usize::from(rates >> 1 & 1))
}
