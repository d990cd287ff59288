//! Whether a file that is carried as bytes is whole. Nothing is decoded.

use crate::png::next_chunk;

/// What is wrong with a file, if anything is.
pub(crate) type Test = fn(&[u8]) -> Option<String>;

/// The test for the format that has this id.
pub(crate) fn test_of(id: &str) -> Option<Test> {
    match id {
        "png" => Some(png),
        "jpeg" => Some(jpeg),
        "wav" => Some(wav),
        "ogg" => Some(ogg),
        "midi" => Some(midi),
        "mus" => Some(mus),
        _ => None,
    }
}

fn cut_short(what: &str) -> Option<String> {
    Some(format!("it is cut short in {what}"))
}

fn png(bytes: &[u8]) -> Option<String> {
    let (mut rest, mut has_pixels) = (bytes.get(8..).unwrap_or_default(), false);
    while let Some((chunk, sum)) = next_chunk(&mut rest) {
        match &chunk[..4] {
            // Engines heed no checksum, but a wrong one here means that the pixels have changed.
            b"IDAT" if crc32fast::hash(chunk) != sum => {
                return Some("its pixels do not match their checksum".into());
            }
            b"IDAT" => has_pixels = true,
            // Engines read no further.
            _ if has_pixels => return None,
            _ => {}
        }
    }
    let is_in_pixels = !has_pixels || !matches!(rest.get(4..8), Some(kind) if kind != b"IDAT");
    cut_short("its pixels").filter(|_| is_in_pixels)
}

fn jpeg(bytes: &[u8]) -> Option<String> {
    let last = |marker: u8| bytes.windows(2).rposition(|pair| pair == [0xFF, marker]);
    const SCAN: u8 = 0xDA;
    const END: u8 = 0xD9;
    // Other data may follow the end, so any end after a scan will do.
    let first_scan = bytes.windows(2).position(|pair| pair == [0xFF, SCAN]);
    cut_short("its pixels").filter(|_| first_scan.is_none() || last(END) < first_scan)
}

fn wav(bytes: &[u8]) -> Option<String> {
    let mut rest = bytes.get(12..).unwrap_or_default();
    while let Some((kind, after)) = rest.split_first_chunk::<4>()
        && let Some((len, after)) = after.split_first_chunk()
    {
        let len = u32::from_le_bytes(*len);
        if kind == b"data" {
            // A recorder that streams states no true length, and some tools count the header in.
            const HEADER_LEN: usize = 64;
            let is_short = len < i32::MAX as u32 && after.len() + HEADER_LEN < len as usize;
            return cut_short("its samples").filter(|_| is_short);
        }
        rest = after.get(len as usize + len as usize % 2..).unwrap_or_default();
    }
    cut_short("its header")
}

fn ogg(mut rest: &[u8]) -> Option<String> {
    const HEADER_LEN: usize = 27;
    while rest.starts_with(b"OggS") {
        let after_page = || {
            let (header, after) = rest.split_at_checked(HEADER_LEN)?;
            let (lengths, after) = after.split_at_checked(header[HEADER_LEN - 1].into())?;
            after.get(lengths.iter().map(|&len| usize::from(len)).sum()..)
        };
        let Some(after) = after_page() else { return cut_short("a page") };
        rest = after;
    }
    None
}

fn midi(bytes: &[u8]) -> Option<String> {
    let Some(&[high, low]) = bytes.get(10..12) else { return cut_short("its header") };
    let mut rest = bytes;
    // The header is laid out as the tracks are.
    for _ in 0..=u16::from_be_bytes([high, low]) {
        let len = rest.get(4..).and_then(<[u8]>::first_chunk).map(|&len| u32::from_be_bytes(len));
        let Some(after) = len.and_then(|len| rest[8..].get(len as usize..)) else {
            return cut_short("a track");
        };
        rest = after;
    }
    None
}

fn mus(bytes: &[u8]) -> Option<String> {
    const END_OF_SCORE: u8 = 0x60;
    let number =
        |at: usize| Some(usize::from(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let end = number(4).zip(number(6)).map(|(len, start)| start + len);
    // Engines play a score that ends properly, even if its header claims more.
    let is_short = |end| end > bytes.len() && bytes.last() != Some(&END_OF_SCORE);
    cut_short("its score").filter(|_| end.is_none_or(is_short))
}
