//! Between a script's values and ours.

use lumpkit_core::{
    Error, Result,
    json::{self, Json},
};
use rhai::Dynamic;
use serde::de::DeserializeOwned;

pub(crate) fn to_bytes(data: Dynamic) -> Result<Vec<u8>> {
    let bytes =
        if data.is_blob() { data.into_blob() } else { data.into_string().map(String::into_bytes) };
    bytes.map_err(|found| {
        Error::invalid(format_args!("a lump's data is a string or a blob, and not {found}"))
    })
}

pub(crate) fn to_dynamic(json: Json) -> Result<Dynamic> {
    rhai::serde::to_dynamic(json).map_err(Error::invalid)
}

pub(crate) fn parse<T: DeserializeOwned>(value: Dynamic) -> Result<T> {
    ensure_shallow(&value, 0)?;
    json::from_json(json::to_json(&value)?)
}

/// Serialising recurses, and a script can nest a value deeper than the stack.
fn ensure_shallow(value: &Dynamic, depth: usize) -> Result<()> {
    if depth > crate::EXPRESSION_DEPTH {
        return Err(Error::invalid("the value nests too deeply"));
    }
    if value.is_fnptr() {
        return Err(Error::invalid("the value holds a function, and only data can be given here"));
    }
    let inner = |item| ensure_shallow(item, depth + 1);
    match (value.as_array_ref(), value.as_map_ref()) {
        (Ok(items), _) => items.iter().try_for_each(|item| ensure_shallow(item, depth + 1)),
        (_, Ok(fields)) => fields.values().try_for_each(inner),
        _ => Ok(()),
    }
}
