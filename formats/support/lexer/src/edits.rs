//! Changes to a text that keep its line ends, its indentation and its comments.

use std::{hash::Hash, ops::Range};

use bstr::ByteSlice;
use lumpkit_core::text::{splice, without_mark};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::scan::line_comment;

/// A batch of changes, all in terms of the original's offsets. They must not overlap.
///
/// Added text is written with `\n`, which becomes the line end that the original uses.
#[derive(Debug)]
pub struct Edits<'a> {
    text: &'a [u8],
    newline: &'static str,
    changes: Vec<(Range<usize>, Vec<u8>)>,
    removals: Vec<Range<usize>>,
}

impl<'a> Edits<'a> {
    /// No changes yet.
    pub fn new(text: &'a [u8]) -> Self {
        let newline = match text.find_byteset(b"\r\n").map(|at| &text[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        Self { text, newline, changes: Vec::new(), removals: Vec::new() }
    }

    /// Whether there are no changes.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.removals.is_empty()
    }

    /// Puts these exact bytes in place of a span.
    pub fn replace(&mut self, span: Range<usize>, new: impl Into<Vec<u8>>) {
        self.changes.push((span, new.into()));
    }

    /// Puts lines in place of a span, indented as its first line is.
    pub fn rewrite(&mut self, span: Range<usize>, lines: &str) {
        let new = self.indented(lines, self.indent_at(span.start));
        self.replace(span, new);
    }

    /// Removes a span, and its line if nothing else is on it. A comment beside it stays.
    pub fn remove(&mut self, span: Range<usize>) {
        self.removals.push(span);
    }

    /// Adds lines after `anchor`, indented as it is, or beside it if its line goes on.
    pub fn insert_after(&mut self, anchor: Range<usize>, lines: &str) {
        self.insert_below(anchor.end, self.indent_at(anchor.start), lines);
    }

    /// Adds lines after the opening of a block, one step further in.
    pub fn insert_inside(&mut self, opening: Range<usize>, step: &str, lines: &str) {
        let indent = [self.indent_at(opening.start), step.as_bytes()].concat();
        self.insert_below(opening.end, &indent, lines);
    }

    /// Adds lines before what begins at `start`, indented as it is.
    pub fn insert_before(&mut self, start: usize, lines: &str) {
        self.rewrite(start..start, &format!("{lines}\n"));
    }

    /// Adds lines at the end of the text.
    pub fn append(&mut self, lines: &str) {
        let end = self.text.len();
        let lines =
            if self.is_line_start(end) { format!("{lines}\n") } else { format!("\n{lines}") };
        self.replace(end..end, self.indented(&lines, b""));
    }

    /// The changed text.
    pub fn apply(mut self) -> Vec<u8> {
        self.joined_removals().into_iter().for_each(|span| self.cut(span));
        splice(self.text, self.changes)
    }

    /// The removals, with neighbours on a line joined, since together they may empty it.
    fn joined_removals(&mut self) -> Vec<Range<usize>> {
        self.removals.sort_by_key(|span| span.start);
        let runs = self.removals.chunk_by(|left, right| self.spaces_after(left.end) == right.start);
        runs.map(|run| run[0].start..run[run.len() - 1].end).collect()
    }

    fn cut(&mut self, span: Range<usize>) {
        let (before, after) = (self.spaces_before(span.start), self.spaces_after(span.end));
        let line_end = match &self.text[after..] {
            [b'\r', b'\n', ..] => Some(2),
            [b'\r' | b'\n', ..] => Some(1),
            [] => Some(0),
            _ => None,
        };
        let span = match (self.is_line_start(before), line_end) {
            (true, Some(len)) => before..after + len,
            (false, Some(_)) => before..span.end,
            (_, None) => span.start..after,
        };
        self.replace(span, "");
    }

    fn insert_below(&mut self, end: usize, indent: &[u8], lines: &str) {
        let after = &self.text[self.spaces_after(end)..];
        let after = line_comment(after).map_or(after, |(rest, _)| rest);
        let (at, gap) = match after {
            [] | [b'\r' | b'\n', ..] => (self.text.len() - after.len(), '\n'),
            _ => (end, ' '),
        };
        self.replace(at..at, self.indented(&format!("{gap}{lines}"), indent));
    }

    fn indented(&self, lines: &str, indent: &[u8]) -> Vec<u8> {
        lines.as_bytes().replace("\n", [self.newline.as_bytes(), indent].concat())
    }

    fn indent_at(&self, offset: usize) -> &'a [u8] {
        // A whole map may be one line, and each of many edits would search all of it.
        const LONGEST_LINE: usize = 1024;
        let floor = offset.saturating_sub(LONGEST_LINE);
        let start = match self.text[floor..offset].rfind_byteset(b"\r\n") {
            Some(newline) => floor + newline + 1,
            None if floor == 0 => 0,
            None => return b"",
        };
        &self.text[start..self.spaces_after(start)]
    }

    fn is_line_start(&self, offset: usize) -> bool {
        matches!(without_mark(&self.text[..offset]), [] | [.., b'\r' | b'\n'])
    }

    fn spaces_before(&self, offset: usize) -> usize {
        self.text[..offset].rfind_not_byteset(b" \t").map_or(0, |last| last + 1)
    }

    fn spaces_after(&self, offset: usize) -> usize {
        self.text[offset..].find_not_byteset(b" \t").map_or(self.text.len(), |len| offset + len)
    }
}

/// One step from an old list to a new one. The numbers index those lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// The old item lives on as the new one, perhaps changed.
    Keep(usize, usize),
    /// The old item is gone.
    Remove(usize),
    /// The new item has no forerunner.
    Add(usize),
}

/// Pairs the items of two lists, in order, so that as many as can be stay as they are.
pub fn align<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<Step> {
    let mut steps = Vec::new();
    let (mut from, mut to) = (0, 0);
    for change in capture_diff_slices(Algorithm::Patience, old, new) {
        let (tag, old, new) = change.as_tag_tuple();
        let paired = match tag {
            DiffTag::Equal | DiffTag::Replace => old.len().min(new.len()),
            DiffTag::Delete | DiffTag::Insert => 0,
        };
        steps.extend((0..paired).map(|index| Step::Keep(from + index, to + index)));
        steps.extend((from + paired..from + old.len()).map(Step::Remove));
        steps.extend((to + paired..to + new.len()).map(Step::Add));
        (from, to) = (from + old.len(), to + new.len());
    }
    steps
}
