//! Decoded values for people: records as tables, the rest as `key: value`.

use std::io::{self, Write};

use lumpkit_core::{
    json::{self, Json},
    text::Printable,
};

/// Wider cells overflow their column, so that one long value does not pad every row.
const WIDEST_COLUMN: usize = 60;

/// Prints rows in aligned columns. Cells are escaped here.
pub(crate) fn columns(
    out: &mut impl Write,
    indent: usize,
    mut rows: Vec<Vec<String>>,
) -> io::Result<()> {
    for cell in rows.iter_mut().flatten().filter(|cell| cell.contains(char::is_control)) {
        *cell = Printable(&cell).to_string();
    }
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
    let layout: Vec<_> = (0..count)
        .map(|column| {
            let width = cells(column).map(|cell| cell.chars().count().min(WIDEST_COLUMN)).max();
            let mut values = cells(column).skip(1).filter(|cell| !cell.is_empty()).peekable();
            let is_numeric =
                values.peek().is_some() && values.all(|cell| cell.parse::<f64>().is_ok());
            (width.unwrap_or(0), is_numeric)
        })
        .collect();
    let (spaces, mut line) = (" ".repeat(WIDEST_COLUMN), String::new());
    for row in &rows {
        line.clear();
        for (cell, &(width, is_numeric)) in row.iter().zip(&layout) {
            let padding = &spaces[..width.saturating_sub(cell.chars().count())];
            line.extend(if is_numeric { [padding, cell, "  "] } else { [cell, padding, "  "] });
        }
        writeln!(out, "{:indent$}{}", "", line.trim_end())?;
    }
    Ok(())
}

/// Prints any value.
pub(crate) fn value(out: &mut impl Write, indent: usize, json: &Json) -> io::Result<()> {
    match json {
        Json::Array(records) if json::is_table(json) && !records.iter().any(has_table) => {
            columns(out, indent, rows(records))
        }
        Json::Array(records) if json::is_table(json) => records
            .iter()
            .enumerate()
            .try_for_each(|(index, record)| field(out, indent, &format!("#{index}"), record)),
        Json::Object(fields) => {
            fields.iter().try_for_each(|(key, item)| field(out, indent, key, item))
        }
        _ => cell(json)
            .lines()
            .try_for_each(|line| writeln!(out, "{:indent$}{}", "", Printable(line))),
    }
}

fn field(out: &mut impl Write, indent: usize, key: &str, item: &Json) -> io::Result<()> {
    let is_block = match item {
        Json::Object(fields) => !fields.is_empty(),
        Json::String(text) => text.contains('\n'),
        _ => json::is_table(item),
    };
    if !is_block {
        let line = format!("{key}: {}", cell(item));
        return writeln!(out, "{:indent$}{}", "", Printable(line.trim_end()));
    }
    writeln!(out, "{:indent$}{}:", "", Printable(key))?;
    value(out, indent + 2, item)
}

fn has_table(record: &Json) -> bool {
    record.as_object().is_some_and(|fields| fields.values().any(json::is_table))
}

fn rows(records: &[Json]) -> Vec<Vec<String>> {
    let mut keys = json::Json::Object(Default::default());
    for key in records.iter().filter_map(Json::as_object).flat_map(|fields| fields.keys()) {
        if keys.get(key).is_none() {
            keys[key] = Json::Null;
        }
    }
    let keys: Vec<_> = keys.as_object().into_iter().flat_map(|keys| keys.keys()).collect();
    let counts_rows =
        |key: &&String| (0..).zip(records).all(|(index, record)| record[key] == index);
    let needs_numbers = !keys.first().is_some_and(counts_rows);
    let number = |text: String| needs_numbers.then_some(text).into_iter();
    let header = number("#".into()).chain(keys.iter().map(|&key| key.clone())).collect();
    let row = |(index, record): (usize, &Json)| {
        number(index.to_string()).chain(keys.iter().map(|key| cell(&record[key]))).collect()
    };
    [header].into_iter().chain(records.iter().enumerate().map(row)).collect()
}

fn cell(json: &Json) -> String {
    match json {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        Json::Object(fields) => fields
            .iter()
            .map(|(key, item)| format!("{key}={}", cell(item)))
            .collect::<Vec<_>>()
            .join(" "),
        _ => json.to_string(),
    }
}
