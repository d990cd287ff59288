use std::fmt;

use lumpkit_core::{Error, Result, json::Json, text::Printable};

use crate::syntax::is_in_word;

/// What a field holds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Integer(i64),
    /// A finite number that is written with a point or an exponent.
    Real(f64),
    /// `true` or `false`.
    Bool(bool),
    /// A string, without its quotes and escapes.
    Text(Vec<u8>),
    /// Any other word.
    Keyword(String),
}

impl Value {
    /// The number, of either kind.
    pub fn as_real(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    /// The number, cut to a whole one as engines do.
    pub fn as_integer(&self) -> Option<i64> {
        match *self {
            Self::Integer(number) => Some(number),
            Self::Real(number) => Some(number as i64),
            _ => None,
        }
    }

    pub(crate) fn parse(spelling: &[u8]) -> Self {
        if let [b'"', inside @ .., b'"'] = spelling {
            return Self::Text(unescaped(inside));
        }
        let word = String::from_utf8_lossy(spelling);
        match number(&word) {
            Some(number) => number,
            None if word.eq_ignore_ascii_case("true") => Self::Bool(true),
            None if word.eq_ignore_ascii_case("false") => Self::Bool(false),
            None => Self::Keyword(word.into()),
        }
    }

    pub(crate) fn spelling(&self) -> Vec<u8> {
        match self {
            Self::Integer(number) => number.to_string().into(),
            Self::Real(number) if number.fract() == 0.0 => format!("{number:.1}").into(),
            Self::Real(number) => number.to_string().into(),
            Self::Bool(flag) => flag.to_string().into(),
            Self::Keyword(word) if !word.is_empty() && word.bytes().all(is_in_word) => {
                word.as_bytes().into()
            }
            Self::Keyword(word) => quoted(word.as_bytes()),
            Self::Text(text) => quoted(text),
        }
    }

    pub(crate) fn into_json(self) -> Json {
        match self {
            Self::Integer(number) => number.into(),
            Self::Real(number) => number.into(),
            Self::Bool(flag) => flag.into(),
            Self::Text(text) => String::from_utf8_lossy(&text).into(),
            Self::Keyword(word) => word.into(),
        }
    }

    pub(crate) fn from_json(json: &Json) -> Result<Self> {
        let value = match json {
            Json::Bool(flag) => Some(Self::Bool(*flag)),
            Json::String(text) => Some(text.as_str().into()),
            _ => json.as_i64().map(Self::Integer).or_else(|| json.as_f64().map(Self::Real)),
        };
        value.ok_or_else(|| Error::invalid("a field holds a number, a string, true or false"))
    }
}

fn number(word: &str) -> Option<Value> {
    // A gap may stand between a sign and its digits.
    let digits = word.rsplit(|it: char| !it.is_ascii() || !is_in_word(it as u8)).next()?;
    let digits = digits.strip_prefix(['+', '-']).unwrap_or(digits);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let sign = if word.starts_with('-') { -1 } else { 1 };
    let whole = match digits.trim_end_matches(['u', 'U', 'l', 'L']) {
        hex if hex.starts_with("0x") || hex.starts_with("0X") => i64::from_str_radix(&hex[2..], 16),
        octal if octal.starts_with('0') => i64::from_str_radix(octal, 8),
        decimal => decimal.parse(),
    };
    if let Ok(whole) = whole {
        return whole.checked_mul(sign).map(Value::Integer);
    }
    let real: f64 = digits.trim_end_matches(['f', 'F']).parse().ok()?;
    real.is_finite().then_some(Value::Real(real * sign as f64))
}

/// Only these two escapes are the same to every engine and editor. Others stay as written.
fn unescaped(mut rest: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(rest.len());
    while let [b'\\', byte @ (b'\\' | b'"'), after @ ..] | [byte, after @ ..] = rest {
        text.push(*byte);
        rest = after;
    }
    text
}

fn quoted(text: &[u8]) -> Vec<u8> {
    let mut spelling = vec![b'"'];
    for &byte in text {
        spelling.extend(matches!(byte, b'\\' | b'"').then_some(b'\\'));
        spelling.push(byte);
    }
    spelling.push(b'"');
    spelling
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(self.spelling()).fmt(f)
    }
}
