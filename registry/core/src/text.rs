//! Helpers for bytes that are meant as text.

use std::{
    fmt::{self, Write},
    ops::Range,
};

use bstr::ByteSlice;

use crate::{Error, Position, Result};

/// The UTF-8 byte-order mark that some editors put first.
pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The text without its byte-order mark.
pub fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// Reads text that must be UTF-8, without its byte-order mark.
pub fn utf8(text: &[u8]) -> Result<&str> {
    let text = without_mark(text);
    str::from_utf8(text).map_err(|error| {
        let not_utf8 = Error::malformed("the text is not UTF-8").advise("save it in that encoding");
        not_utf8.at_position(position(text, error.valid_up_to()))
    })
}

/// Refuses a text in which version control has left both sides of a merge.
pub fn ensure_no_conflict(text: &[u8]) -> Result<()> {
    let text = without_mark(text);
    let line_with = |marker: &str, from: usize| {
        let mut starts = text[from..].find_iter(marker).map(|at| from + at);
        starts.find(|&at| at == 0 || text[at - 1] == b'\n')
    };
    match line_with("<<<<<<< ", 0).filter(|&start| line_with(">>>>>>> ", start).is_some()) {
        Some(start) if !text[..start].contains(&0) => {
            let error = Error::malformed("this is a conflict marker").advise("finish the merge");
            Err(error.at_position(position(text, start)))
        }
        _ => Ok(()),
    }
}

/// The line and column of a byte offset.
pub fn position(text: &[u8], offset: usize) -> Position {
    let before = without_mark(&text[..offset.min(text.len())]);
    let line_start = before.rfind_byte(b'\n').map_or(0, |newline| newline + 1);
    Position::Text {
        line: 1 + before.iter().filter(|&&byte| byte == b'\n').count(),
        column: 1 + before[line_start..].chars().count(),
    }
}

/// Finds the line of many offsets without counting from the start each time.
#[derive(Debug, Clone, Default)]
pub struct Lines(Vec<usize>);

impl Lines {
    /// Indexes a text.
    pub fn of(text: &[u8]) -> Self {
        Self(text.find_iter("\n").collect())
    }

    /// The line that holds an offset, counted from 1.
    pub fn number(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&newline| newline < offset)
    }
}

/// The bytes with each of these spans replaced, and no other changed. Spans may share their ends.
pub fn splice(bytes: &[u8], mut changes: Vec<(Range<usize>, Vec<u8>)>) -> Vec<u8> {
    changes.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut out, mut done) = (Vec::with_capacity(bytes.len()), 0);
    for (span, new) in changes {
        out.extend_from_slice(&bytes[done..span.start.max(done)]);
        out.extend(new);
        done = span.end.max(done);
    }
    out.extend_from_slice(&bytes[done..]);
    out
}

/// Prints bytes with control characters, and whatever is not UTF-8, as `\xNN`.
#[derive(Debug, Clone, Copy)]
pub struct Printable<T>(pub T);

impl<T: AsRef<[u8]>> fmt::Display for Printable<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Ok(text) = str::from_utf8(self.0.as_ref())
            && !text.contains(char::is_control)
        {
            return f.pad(text);
        }
        let escape = |out: &mut String, bytes: &[u8]| {
            bytes.iter().try_for_each(|byte| write!(out, "\\x{byte:02X}"))
        };
        let mut out = String::with_capacity(self.0.as_ref().len());
        for chunk in self.0.as_ref().utf8_chunks() {
            for character in chunk.valid().chars() {
                if character.is_control() {
                    escape(&mut out, character.encode_utf8(&mut [0; 4]).as_bytes())?;
                } else {
                    out.push(character);
                }
            }
            escape(&mut out, chunk.invalid())?;
        }
        f.pad(&out)
    }
}

/// A count with its noun: `1 lump`, `3 lumps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that a word is most likely a slip for, in any letter case.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Enough for any language's keywords, and it keeps a text full of bad names from costing
    // their number squared.
    const MOST_CANDIDATES: usize = 256;
    const LONGEST_WORD: usize = 64;
    let word = (word.len() <= LONGEST_WORD).then(|| word.to_ascii_lowercase())?;
    let allowed = (word.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|known| known.len().abs_diff(word.len()) <= allowed)
        .map(|known| (strsim::osa_distance(&word, &known.to_ascii_lowercase()), known))
        .filter(|&(distance, _)| distance <= allowed)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, known)| known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_and_stray_bytes_are_escaped() {
        assert_eq!(Printable(b"\x1b[2J\xff\xc3\xa9").to_string(), "\\x1B[2J\\xFFé");
    }

    #[test]
    fn columns_count_characters_after_the_mark() {
        assert_eq!(position("\u{feff}é x".as_bytes(), 6), Position::Text { line: 1, column: 3 });
        assert_eq!(position(b"a\r\nb", 3), Position::Text { line: 2, column: 1 });
    }
}
