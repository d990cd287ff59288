//! A finding in text, shown with its source line.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use lumpkit_core::{
    Finding, Severity,
    text::{Printable, without_mark},
};

/// How much of a very long line is shown on each side of the place.
const REACH: usize = 200;

/// Text whose line starts are known, so that many findings cost no more than one pass.
pub(crate) struct Source {
    text: Vec<u8>,
    line_starts: Vec<usize>,
}

impl Source {
    pub(crate) fn new(text: Vec<u8>) -> Self {
        let first = text.len() - without_mark(&text).len();
        let later =
            text.iter().enumerate().filter(|(_, byte)| **byte == b'\n').map(|(at, _)| at + 1);
        Self { line_starts: [first].into_iter().chain(later).collect(), text }
    }

    /// The line and column of an offset, from 1.
    pub(crate) fn position(&self, offset: usize) -> (usize, usize) {
        let (line, range) = self.line_of(offset);
        let before = &self.text[range.start..offset.clamp(range.start, range.end)];
        (line, 1 + String::from_utf8_lossy(before).chars().count())
    }

    fn line_of(&self, offset: usize) -> (usize, Range<usize>) {
        let line = self.line_starts.partition_point(|&start| start <= offset).max(1);
        let end = self.line_starts.get(line).map_or(self.text.len(), |next| next - 1);
        let start = self.line_starts[line - 1];
        (line, start..end - usize::from(self.text[start..end].ends_with(b"\r")))
    }

    /// The report, with colour codes.
    pub(crate) fn render(&self, path: &str, finding: &Finding, span: Range<usize>) -> String {
        let (number, line) = self.line_of(span.start);
        let start = span.start.clamp(line.start, line.end);
        let end = span.end.clamp(start, line.end.min(start + REACH));
        let shown = |range: Range<usize>| {
            let parts = self.text[range].split(|&byte| byte == b'\t');
            parts.map(|part| Printable(part).to_string()).collect::<Vec<_>>().join("\t")
        };
        let before = shown(line.start.max(start.saturating_sub(REACH))..start);
        let (marked, after) = (shown(start..end), shown(end..line.end.min(end + REACH)));
        let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());

        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let place =
            if finding.place.is_empty() { String::new() } else { format!("{}: ", finding.place) };
        let snippet = Snippet::source(format!("{before}{marked}{after}"))
            .line_start(number)
            .path(path)
            .annotation(mark);
        let help = finding.help.iter().map(|help| Level::HELP.message(Printable(help).to_string()));
        let code = finding.code.map(|code| format!(" [{code}]")).unwrap_or_default();
        let title =
            level.primary_title(Printable(format!("{place}{}{code}", finding.message)).to_string());
        Renderer::styled().render(&[title.element(snippet).elements(help)])
    }
}
