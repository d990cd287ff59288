use std::{fmt, ops::Range};

use crate::{
    Error,
    advice::{Advice, Term},
};

/// How much a [`Finding`] matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth knowing.
    Note,
    /// An engine carries on, perhaps not as the author meant.
    Warning,
    /// An engine stops or misbehaves.
    Error,
}

/// Something to tell the user that does not stop the work.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// Its kind, by which users allow or deny it. Every finding of a check has one.
    pub code: Option<&'static str>,
    /// What is wrong.
    pub message: String,
    /// The lump, map or record it is about, outermost first. Empty for the whole input.
    pub place: String,
    /// The bytes of a text lump that it is about. Reports show that line.
    pub span: Option<Range<usize>>,
    /// What to do about it.
    pub help: Option<String>,
    /// The part of the help, or else of the message, that a front may word anew.
    advice: Option<Advice>,
}

impl Finding {
    /// A finding of any severity.
    pub fn new(severity: Severity, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        let place = String::new();
        Self { severity, code: None, message, place, span: None, help: None, advice: None }
    }

    /// A [`Severity::Note`].
    pub fn note(message: impl fmt::Display) -> Self {
        Self::new(Severity::Note, message)
    }

    /// A [`Severity::Warning`].
    pub fn warning(message: impl fmt::Display) -> Self {
        Self::new(Severity::Warning, message)
    }

    /// A [`Severity::Error`].
    pub fn error(message: impl fmt::Display) -> Self {
        Self::new(Severity::Error, message)
    }

    /// Names the lump, map or record that holds what the finding already describes.
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.place = match self.place.as_str() {
            "" => place.to_string(),
            inner => format!("{place}: {inner}"),
        };
        self
    }

    /// Sets its [`code`](Self::code).
    #[must_use]
    pub fn with_code(self, code: &'static str) -> Self {
        Self { code: Some(code), ..self }
    }

    /// Points at bytes of a text lump.
    #[must_use]
    pub fn spanning(mut self, span: Range<usize>) -> Self {
        self.span = Some(span);
        self
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    /// Adds help that names an option or a command. See [`Error::suggest`].
    #[must_use]
    pub fn suggest(mut self, advice: &'static str) -> Self {
        self.advice = Some(Advice(advice));
        let earlier = self.help.take().map(|help| help + "; ").unwrap_or_default();
        self.with_help(earlier + &Advice(advice).plain())
    }

    /// Spells what was [suggested](Self::suggest) as the user would type it.
    #[must_use]
    pub fn worded(mut self, spell: &dyn Fn(Term) -> String) -> Self {
        if let Some(advice) = self.advice.take() {
            for text in self.help.iter_mut().chain([&mut self.message]) {
                advice.reword(text, spell);
            }
        }
        self
    }

    /// Makes it a warning, as for an error that the work goes on past.
    #[must_use]
    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }
}

impl From<Error> for Finding {
    fn from(error: Error) -> Self {
        Self { advice: error.advice(), ..Self::error(error) }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.place.is_empty() {
            write!(f, "{}: ", self.place)?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

/// For a finding that keeps its lump from being read.
impl From<&Finding> for Error {
    fn from(finding: &Finding) -> Self {
        Self::malformed(finding).with_advice(finding.advice)
    }
}
