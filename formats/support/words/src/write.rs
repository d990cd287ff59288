use bstr::ByteSlice;
use lumpkit_core::records::NameField;

use crate::SETTINGS;

/// A name as [`Words::name`](crate::Words::name) reads it: bare where that is exact.
pub fn spell<const N: usize>(name: &NameField<N>) -> String {
    let is_bare = |byte: &u8| matches!(byte, b'A'..=b']' | b'0'..=b'9' | b'_' | b'-' | b'+' | b'%');
    match name.unpadded() {
        bytes if !bytes.is_empty() && bytes.iter().all(is_bare) => bytes.to_str_lossy().into(),
        bytes => format!("\"{}\"", bytes.escape_bytes().to_string().replace('"', "\\x22")),
    }
}

/// The comment that ends a line with these settings, or nothing if none has a value.
pub fn settings(pairs: &[(&str, Option<i64>)]) -> String {
    let given = pairs.iter().filter_map(|&(key, value)| Some(format!(" {key}={}", value?)));
    match given.collect::<String>() {
        given if given.is_empty() => given,
        given => format!(" {SETTINGS}{given}"),
    }
}
