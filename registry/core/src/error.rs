use std::{fmt, io};

use crate::advice::{Advice, Term};

/// The result of anything in lumpkit that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: its class, where it happened and why.
///
/// It prints from the outside in, as `mod.wad: THINGS: at byte 20: the cause`.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

#[derive(Debug, Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    position: Option<Position>,
    /// Innermost first, which is the order they are added in.
    places: Vec<String>,
    /// The part of the message that a front may word anew.
    advice: Option<Advice>,
}

/// The class of an [`Error`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the rules of its format.
    Malformed,
    /// The input is valid, and lumpkit does not handle it.
    Unsupported,
    /// The input is past one of the [`Limits`](crate::Limits).
    Limit,
    /// A value or a request cannot be carried out as given.
    Invalid,
    /// Nothing matches what was asked for.
    NotFound,
    /// Going on would lose data.
    Lossy,
    /// The operating system refused.
    Io(io::ErrorKind),
}

/// A place inside a file or lump.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Position {
    /// Bytes from the start.
    Offset(u64),
    /// A place in text.
    Text {
        /// Counted from 1.
        line: usize,
        /// Counted from 1.
        column: usize,
    },
}

impl Error {
    /// An error of any class.
    pub fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { kind, message, position: None, places: Vec::new(), advice: None }))
    }

    /// An [`ErrorKind::Malformed`] error.
    pub fn malformed(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    /// An [`ErrorKind::Unsupported`] error.
    pub fn unsupported(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    /// An [`ErrorKind::Invalid`] error.
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// An [`ErrorKind::NotFound`] error.
    pub fn not_found(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    /// An [`ErrorKind::Lossy`] error.
    pub fn lossy(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Lossy, message)
    }

    /// Sets the byte offset.
    #[must_use]
    pub fn at(self, offset: u64) -> Self {
        self.at_position(Position::Offset(offset))
    }

    /// Sets the position.
    #[must_use]
    pub fn at_position(mut self, position: Position) -> Self {
        self.0.position = Some(position);
        self
    }

    /// Names the file, lump or record that holds what the error already describes.
    #[must_use]
    pub fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.places.push(place.to_string());
        self
    }

    /// Appends what the user can do about it.
    #[must_use]
    pub fn advise(mut self, advice: impl fmt::Display) -> Self {
        self.0.message = format!("{}; {advice}", self.0.message);
        self
    }

    /// Appends advice that names an option or a command, written as `{option lossy}` or
    /// `{command things bake}`. The message has their plain names until it is
    /// [worded](Self::worded) for a front.
    #[must_use]
    pub fn suggest(mut self, advice: &'static str) -> Self {
        self.0.advice = Some(Advice(advice));
        self.advise(Advice(advice).plain())
    }

    /// Spells what was [suggested](Self::suggest) as the user would type it.
    #[must_use]
    pub fn worded(mut self, spell: &dyn Fn(Term) -> String) -> Self {
        if let Some(advice) = self.0.advice.take() {
            advice.reword(&mut self.0.message, spell);
        }
        self
    }

    pub(crate) fn with_advice(mut self, advice: Option<Advice>) -> Self {
        self.0.advice = advice;
        self
    }

    pub(crate) fn advice(&self) -> Option<Advice> {
        self.0.advice
    }

    /// The class.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without places or position.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The position in the innermost place.
    pub fn position(&self) -> Option<Position> {
        self.0.position
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for place in self.0.places.iter().rev() {
            write!(f, "{place}: ")?;
        }
        if let Some(position) = self.0.position {
            write!(f, "{position}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Offset(offset) => write!(f, "at byte {offset}"),
            Self::Text { line, column } => write!(f, "line {line}, column {column}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        // Our own errors travel through `Read` wrapped in an `io::Error`.
        error.downcast().unwrap_or_else(|error| Self::new(ErrorKind::Io(error.kind()), error))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        Self::other(error)
    }
}

impl From<binrw::Error> for Error {
    fn from(error: binrw::Error) -> Self {
        use binrw::Error::{AssertFail, BadMagic, Io, NoVariantMatch};
        match error.root_cause() {
            cause if cause.is_eof() => Self::malformed("the data ends too soon"),
            AssertFail { pos, message } => Self::malformed(message).at(*pos),
            BadMagic { pos, .. } => Self::malformed("the signature is wrong").at(*pos),
            NoVariantMatch { pos } => Self::malformed("unknown value").at(*pos),
            Io(cause) => Self::new(ErrorKind::Io(cause.kind()), cause),
            cause => Self::malformed(cause),
        }
    }
}

/// [`Error::within`] for results.
pub trait ResultExt<T> {
    /// Names the file, lump or record that a failure happened in.
    fn within(self, place: impl fmt::Display) -> Result<T>;
}

impl<T, E: Into<Error>> ResultExt<T> for Result<T, E> {
    fn within(self, place: impl fmt::Display) -> Result<T> {
        self.map_err(|error| error.into().within(place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_from_the_outside_in() {
        let error = Error::malformed("cut short").at(20).within("THINGS").within("a.wad");
        assert_eq!(error.to_string(), "a.wad: THINGS: at byte 20: cut short");
    }

    #[test]
    fn keeps_its_class_through_io() {
        let error = Error::from(io::Error::from(Error::malformed("bad CRC")));
        assert_eq!(error.kind(), ErrorKind::Malformed);
    }
}
