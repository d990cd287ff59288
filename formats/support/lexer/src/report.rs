//! The wording that checks of text share.

use bstr::ByteSlice;
use lumpkit_core::{
    Error, Finding, Result,
    text::{Printable, nearest, position},
};

use crate::{Kind, Token};

/// Adds the [`nearest`] candidate to a finding, if one is near.
pub fn suggest<'a>(
    finding: Finding,
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Finding {
    match nearest(word, candidates) {
        Some(known) => finding.with_help(format_args!("did you mean `{}`?", Printable(known))),
        None => finding,
    }
}

/// The choice of this name, in any letter case, or an error that lists them all.
pub fn one_of<T: Copy>(
    noun: &str,
    name: &str,
    choices: &[T],
    name_of: impl Fn(T) -> &'static str,
) -> Result<T> {
    let found = choices.iter().find(|&&choice| name_of(choice).eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| {
        let names: Vec<_> = choices.iter().copied().map(&name_of).collect();
        Error::invalid(format_args!("no {noun} is called `{}`", Printable(name)))
            .advise(format_args!("there are {}", names.join(", ")))
    })
}

/// A finding as an error, with its line and column in `text`.
pub fn error_at(finding: &Finding, text: &[u8]) -> Error {
    let error = Error::from(finding);
    match &finding.span {
        Some(span) => error.at_position(position(text, span.start)),
        None => error,
    }
}

/// The one thing worth saying about a text that was saved in a form no engine reads.
pub fn encoding_problem(text: &[u8]) -> Option<Finding> {
    let is_wide = match text {
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => true,
        [a, 0, b, 0, ..] | [0, a, 0, b, ..] => *a != 0 && *b != 0,
        _ => false,
    };
    is_wide.then(|| {
        Finding::error("the text is UTF-16, which engines do not read")
            .with_help("save it as UTF-8")
    })
}

/// A warning of the first no-break space outside quotes and comments. Web pages and word processors
/// put them in, and engines take one for a letter.
pub fn no_break_space<'t>(tokens: impl IntoIterator<Item = &'t Token>) -> Option<Finding> {
    const SPACE: &str = "\u{a0}";
    let mut words = tokens.into_iter().filter(|token| token.kind() == Kind::Word);
    let start = words.find_map(|word| Some(word.span().start + word.raw().find(SPACE)?))?;
    let finding = Finding::warning("this is a no-break space, which engines take for a letter");
    Some(finding.with_help("type an ordinary space").spanning(start..start + SPACE.len()))
}

/// The loss to report if text that was made from a model shows that its source was not UTF-8.
pub fn lost_bytes(made: &[u8]) -> Option<String> {
    made.contains_str("\u{fffd}").then(|| "the bytes of a name that are not UTF-8".into())
}
