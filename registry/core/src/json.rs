//! The JSON form of decoded lumps: reading, printing, editing and comparing it.

use serde::{Serialize, de::DeserializeOwned};
pub use serde_json::{Value as Json, json};

use crate::{Error, Position, Result, text::without_mark};

/// A value's JSON form.
pub fn to_json(value: &impl Serialize) -> Result<Json> {
    serde_json::to_value(value).map_err(Error::invalid)
}

/// Reads a JSON form. An error names the field.
pub fn from_json<T: DeserializeOwned>(json: Json) -> Result<T> {
    serde_path_to_error::deserialize(json).map_err(with_path)
}

/// Reads a JSON file. An error names the field and the line.
pub fn from_file<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let mut parser = serde_json::Deserializer::from_slice(without_mark(bytes));
    let value = serde_path_to_error::deserialize(&mut parser).map_err(with_path)?;
    parser.end().map_err(|error| with_line(&error))?;
    Ok(value)
}

fn with_path(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    match error.path().iter().next() {
        Some(_) => with_line(error.inner()).within(error.path()),
        None => with_line(error.inner()),
    }
}

fn with_line(error: &serde_json::Error) -> Error {
    let (message, line, column) = (error.to_string(), error.line(), error.column());
    match message.strip_suffix(&format!(" at line {line} column {column}")) {
        Some(cause) => Error::invalid(cause).at_position(Position::Text { line, column }),
        None => Error::invalid(message),
    }
}

/// Prints JSON with one record a line, so that version control shows small changes as small.
pub fn to_file(json: &Json) -> Vec<u8> {
    let mut out = String::new();
    print(json, 0, &mut out);
    out.push('\n');
    out.into_bytes()
}

fn print(json: &Json, depth: usize, out: &mut String) {
    let (open, close, items): (_, _, Vec<_>) = match json {
        Json::Array(items) if is_table(json) => {
            ('[', ']', items.iter().map(|i| (None, i)).collect())
        }
        Json::Object(fields) if depth == 0 || fields.values().any(is_table) => {
            ('{', '}', fields.iter().map(|(key, item)| (Some(key), item)).collect())
        }
        _ => return out.push_str(&json.to_string()),
    };
    out.push(open);
    for (position, (key, item)) in items.into_iter().enumerate() {
        out.push_str(if position == 0 { "\n" } else { ",\n" });
        out.push_str(&"  ".repeat(depth + 1));
        if let Some(key) = key {
            out.push_str(&format!("{}: ", Json::from(key.as_str())));
        }
        print(item, depth + 1, out);
    }
    out.push_str(&format!("\n{}{close}", "  ".repeat(depth)));
}

/// Whether it is a list of records.
pub fn is_table(json: &Json) -> bool {
    json.as_array().and_then(|items| items.first()).is_some_and(Json::is_object)
}

/// Sets or removes what a path such as `3/angle` leads to. `new` is JSON, or else plain text.
pub fn set(json: &mut Json, path: &str, new: Option<&str>) -> Result<()> {
    let missing = || Error::not_found(format_args!("there is no `{path}`"));
    let (parent, key) = match path.rsplit_once('/') {
        Some((parent, key)) => (json.pointer_mut(&format!("/{parent}")).ok_or_else(missing)?, key),
        None => (json, path),
    };
    let parse = |text: &str, old: Option<&Json>| match (serde_json::from_str(text), old) {
        (Err(_), _) | (_, Some(Json::String(_))) => Json::from(text),
        (Ok(json), _) => json,
    };
    match (parent, new) {
        (Json::Object(fields), Some(text)) => {
            fields.insert(key.into(), parse(text, fields.get(key)));
        }
        (Json::Object(fields), None) => drop(fields.shift_remove(key).ok_or_else(missing)?),
        (Json::Array(items), _) => {
            let index =
                key.parse().ok().filter(|&index| index < items.len()).ok_or_else(missing)?;
            match new {
                Some(text) => items[index] = parse(text, items.get(index)),
                None => drop(items.remove(index)),
            }
        }
        _ => return Err(missing()),
    }
    Ok(())
}

/// Lists what differs, as lines such as `3/angle: 0 -> 90`.
pub fn differences(old: &Json, new: &Json) -> Vec<String> {
    let mut lines = Vec::new();
    compare(Some(old), Some(new), "", &mut lines);
    lines
}

fn compare(old: Option<&Json>, new: Option<&Json>, path: &str, lines: &mut Vec<String>) {
    let below = |key: &dyn std::fmt::Display| match path {
        "" => key.to_string(),
        _ => format!("{path}/{key}"),
    };
    match (old, new) {
        _ if old == new => {}
        (Some(Json::Object(old)), Some(Json::Object(new))) => {
            for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
                compare(old.get(key), new.get(key), &below(key), lines);
            }
        }
        (Some(Json::Array(old)), Some(Json::Array(new))) => {
            // Leaving out the equal ends keeps one insertion from showing as a change to all
            // that follows it.
            let equal = |(old, new): &(&Json, &Json)| old == new;
            let start = old.iter().zip(new).take_while(equal).count();
            let (old, new) = (&old[start..], &new[start..]);
            let end = old.iter().rev().zip(new.iter().rev()).take_while(equal).count();
            let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
            for index in 0..old.len().max(new.len()) {
                compare(old.get(index), new.get(index), &below(&(start + index)), lines);
            }
        }
        (Some(old), Some(new)) => lines.push(format!("{path}: {old} -> {new}")),
        (Some(old), None) => lines.push(format!("{path}: removed {old}")),
        (None, Some(new)) => lines.push(format!("{path}: added {new}")),
        (None, None) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_names_the_field_and_the_line() {
        let error = from_file::<Vec<Vec<u8>>>(b"\xEF\xBB\xBF[[1],\r\n[300]]").unwrap_err();
        assert!(
            error.to_string().starts_with("[1][0]: line 2, column 4: invalid value"),
            "{error}"
        );
    }

    #[test]
    fn records_are_printed_one_a_line() {
        let text = to_file(&json!([{"a": [1, 2]}, {"a": []}]));
        assert_eq!(text, b"[\n  {\"a\":[1,2]},\n  {\"a\":[]}\n]\n");
    }

    #[test]
    fn set_changes_adds_and_removes() {
        let mut value = json!([{"name": "A", "x": 1}, {}]);
        set(&mut value, "0/name", Some("12")).unwrap();
        set(&mut value, "0/y", Some("12")).unwrap();
        set(&mut value, "1", None).unwrap();
        assert_eq!(value, json!([{"name": "12", "x": 1, "y": 12}]));
        assert!(set(&mut value, "7/x", Some("1")).is_err());
    }

    #[test]
    fn an_insertion_is_one_difference() {
        assert_eq!(differences(&json!([1, 2, 3]), &json!([1, 9, 2, 3])), ["1: added 9"]);
        assert_eq!(differences(&json!([{"x": 1}]), &json!([{"x": 2}])), ["0/x: 1 -> 2"]);
    }
}
