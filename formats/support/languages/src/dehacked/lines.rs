//! A patch's grammar: headings, each followed by lines of `key = value`.

use std::ops::Range;

use bstr::ByteSlice;
use lumpkit_core::text::without_mark;

/// Some text without the spaces around it, and where that begins.
#[derive(Clone, Copy)]
pub(super) struct Piece<'t> {
    pub(super) text: &'t [u8],
    start: usize,
}

pub(super) enum Line<'t> {
    /// Its first word, and the number after that.
    Heading(Piece<'t>, Option<(i64, Piece<'t>)>),
    Field(Piece<'t>, Piece<'t>),
    /// A `Text` section: a string of the program, and the one that takes its place.
    Text(Piece<'t>, Piece<'t>),
}

impl<'t> Line<'t> {
    pub(super) fn field(&self) -> Option<(Piece<'t>, Piece<'t>)> {
        if let &Self::Field(key, value) = self { Some((key, value)) } else { None }
    }
}

impl<'t> Piece<'t> {
    fn part(self, range: Range<usize>) -> Self {
        let text = &self.text[range.clone()];
        let lead = text.len() - text.trim_ascii_start().len();
        Self { text: text.trim_ascii(), start: self.start + range.start + lead }
    }

    fn split_at(self, at: usize, gap: usize) -> (Self, Self) {
        (self.part(0..at), self.part((at + gap).min(self.text.len())..self.text.len()))
    }

    fn first_word(self) -> (Self, Self) {
        self.split_at(self.text.find_byteset(b" \t").unwrap_or(self.text.len()), 1)
    }

    pub(super) fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub(super) fn is(self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word.as_bytes())
    }

    /// The number that it begins with.
    pub(super) fn number(self) -> Option<i64> {
        self.first_word().0.text.to_str().ok()?.parse().ok()
    }
}

pub(super) fn lines(text: &[u8]) -> Vec<Line<'_>> {
    let (whole, mut lines) = (Piece { text, start: 0 }, Vec::new());
    let (mut at, mut is_continued) = (text.len() - without_mark(text).len(), false);
    while at < text.len() {
        let end = text[at..].find_byte(b'\n').map_or(text.len(), |len| at + len + 1);
        let line = whole.part(at..end);
        at = end;
        let continues = std::mem::replace(&mut is_continued, line.text.ends_with(b"\\"));
        if continues || matches!(line.text, [] | [b'#', ..]) {
            continue;
        }
        let (word, rest) = line.first_word();
        let (number, rest) = rest.first_word();
        match (number.number(), rest.number(), line.text.find_byte(b'=')) {
            (Some(old_len), Some(new_len), None) if word.is("text") => {
                let middle = skip_characters(text, at, old_len);
                let end = skip_characters(text, middle, new_len);
                lines.push(Line::Text(whole.part(at..middle), whole.part(middle..end)));
                at = end;
            }
            // A thing's name follows its number, and may hold anything.
            (Some(value), ..) if word.is("thing") => {
                lines.push(Line::Heading(word, Some((value, number))))
            }
            (.., Some(sign)) => {
                let (key, value) = line.split_at(sign, 1);
                lines.push(Line::Field(key, value));
            }
            (value, ..) => lines.push(Line::Heading(word, value.map(|value| (value, number)))),
        }
    }
    lines
}

/// The offset that many characters on. A carriage return is not counted.
fn skip_characters(text: &[u8], start: usize, count: i64) -> usize {
    let Some(last) = usize::try_from(count).ok().and_then(|it| it.checked_sub(1)) else {
        return start;
    };
    (start..text.len()).filter(|&at| text[at] != b'\r').nth(last).map_or(text.len(), |at| at + 1)
}
