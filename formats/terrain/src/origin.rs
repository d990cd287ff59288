//! Ties values and findings to the file and line that they come from.

use std::{fmt, sync::Arc};

use lumpkit_core::Finding;
use lumpkit_lexer::Lines;
use serde::Serialize;

/// The line that decided something.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// The file, or the archive and lump.
    pub file: Arc<str>,
    /// Counted from 1.
    pub line: usize,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A text with the name that reports give it.
#[derive(Debug)]
pub(crate) struct NamedText {
    pub(crate) name: Arc<str>,
    pub(crate) bytes: Arc<[u8]>,
    lines: Lines,
}

impl NamedText {
    pub(crate) fn new(name: &str, bytes: &[u8]) -> Self {
        Self { name: name.into(), bytes: bytes.into(), lines: Lines::of(bytes) }
    }

    pub(crate) fn line(&self, offset: usize) -> usize {
        self.lines.number(offset)
    }

    pub(crate) fn origin(&self, offset: usize) -> Origin {
        Origin { file: self.name.clone(), line: self.line(offset) }
    }
}

/// A finding, with the text that its span points into.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Problem {
    /// The file, or the archive and lump.
    pub file: Arc<str>,
    /// Its content.
    pub text: Arc<[u8]>,
    /// The line that the span begins on.
    pub line: Option<usize>,
    /// What is wrong.
    pub finding: Finding,
}

impl Problem {
    pub(crate) fn new(text: &NamedText, finding: Finding) -> Self {
        let line = finding.span.as_ref().map(|span| text.line(span.start));
        Self { file: text.name.clone(), text: text.bytes.clone(), line, finding }
    }

    /// The finding for where its text is not shown: it names the file and line, and has no span.
    pub fn located(&self) -> Finding {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let mut finding = self.finding.clone().within(format_args!("{}{line}", self.file));
        finding.span = None;
        finding
    }
}
