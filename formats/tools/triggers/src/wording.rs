//! Phrases that findings share.

use std::fmt::Display;

/// `thing 3`, or `things 3, 7`.
pub(crate) fn numbered(noun: &str, numbers: impl IntoIterator<Item = impl Display>) -> String {
    let list: Vec<_> = numbers.into_iter().map(|number| number.to_string()).collect();
    format!("{noun}{} {}", if list.len() == 1 { "" } else { "s" }, list.join(", "))
}
