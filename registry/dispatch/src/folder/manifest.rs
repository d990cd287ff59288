//! The manifest: a line a lump, with all that an exact rebuild needs.

use std::fmt::Write;

use lumpkit_core::{Data, Error, Name, Position, Properties, Property, Result, text};
use rayon::prelude::*;
use serde::Deserialize;
use toml::{Spanned, Table, Value};

use super::manifest_keys::unknown_key;

const VERSION: i64 = 1;
/// How many lines are printed or parsed together. A table is much larger than its line.
const BATCH: usize = 256;
/// Longer runs of bytes go in a file of their own.
const LONGEST_INLINE: u64 = 768;
/// The keys of a line that are not a codec's.
pub(super) const OWN_KEYS: [&str; 9] =
    ["name", "file", "folder", "format", "original", "map", "part", "archive", "layout"];

pub(crate) struct Manifest {
    pub(crate) container: String,
    pub(crate) layout: Properties,
    pub(crate) memory: Properties,
    pub(crate) lines: Vec<Line>,
}

pub(crate) struct Line {
    pub(crate) name: Name,
    pub(crate) source: Source,
    pub(crate) layout: Properties,
    /// Its line in the text that it was read from.
    pub(crate) number: usize,
}

/// Where a lump's bytes come from. Paths are relative to the folder.
pub(crate) enum Source {
    Empty,
    File(String),
    /// A text that had conflict markers when it was extracted.
    Verbatim(String),
    Editable(EditableSource),
    /// An archive whose lumps all go here.
    Map(String),
    /// The layout of a lump in the map above.
    Part,
    /// A folder with a manifest of its own.
    Archive(String),
}

pub(crate) struct EditableSource {
    pub(crate) path: String,
    pub(crate) is_folder: bool,
    pub(crate) format: String,
    pub(crate) properties: Properties,
    pub(crate) original: Option<String>,
}

pub(crate) fn ensure_no_own_key(properties: &Properties) -> Result<()> {
    match properties.iter().find(|(key, _)| OWN_KEYS.contains(key)) {
        Some((key, _)) => {
            Err(Error::invalid(format_args!("the manifest reserves the key `{key}`")))
        }
        None => Ok(()),
    }
}

/// Stores long bytes under a name that says whose they are, and gives the path.
pub(crate) type Store<'a> = &'a dyn Fn(&str, &Data) -> Result<String>;
/// Finds a file that the manifest names.
pub(crate) type Load<'a> = &'a (dyn Fn(&str) -> Result<Data> + Sync);

impl Manifest {
    pub(crate) fn print(&self, store: Store<'_>) -> Result<String> {
        let mut out =
            format!("version = {VERSION}\ncontainer = {}\n", Value::from(&*self.container));
        for (key, properties) in [("layout", &self.layout), ("memory", &self.memory)] {
            if !properties.is_empty() {
                let _ = writeln!(out, "{key} = {}", Value::from(to_table(properties, key, store)?));
            }
        }
        out.push_str(
            "\n# In archive order. Files that are not listed here are added.\nlumps = [\n",
        );
        for (batch, lines) in self.lines.chunks(BATCH).enumerate() {
            let numbered = (batch * BATCH..).zip(lines);
            let tables = numbered.map(|(number, line)| line.to_table(number, store));
            let tables = tables.collect::<Result<Vec<_>>>()?;
            out.par_extend(tables.into_par_iter().map(|it| format!("  {},\n", Value::from(it))));
        }
        Ok(out + "]\n")
    }

    pub(crate) fn parse(bytes: &[u8], load: Load<'_>) -> Result<Self> {
        let source = text::utf8(bytes)?;
        Self::parse_in_batches(source, load).map_or_else(|| Self::parse_whole(source, load), Ok)
    }

    /// For a sound manifest whose lumps are each on a line, as they are printed.
    fn parse_in_batches(source: &str, load: Load<'_>) -> Option<Self> {
        let lines: Vec<_> = source.trim_end().lines().collect();
        let first = 1 + lines.iter().position(|line| *line == "lumps = [")?;
        let body = lines[first..].strip_suffix(&["]"])?;
        let mut manifest = Self::parse_whole(&(lines[..first].join("\n") + "]"), load).ok()?;
        let parse = |(number, batch): (usize, &[&str])| {
            #[derive(Deserialize)]
            #[serde(deny_unknown_fields)]
            struct Batch {
                lumps: Vec<Spanned<Table>>,
            }
            // The marker stands for the next batch, which a comma must come before.
            let text = format!("lumps = [{}\n{{}}]", batch.join("\n"));
            let Batch { mut lumps } = toml::from_str(&text).ok()?;
            lumps.pop();
            Line::all_from(lumps, &text, first + number * BATCH, load).ok()
        };
        let batches: Option<Vec<_>> = body.par_chunks(BATCH).enumerate().map(parse).collect();
        manifest.lines.reserve_exact(body.len());
        manifest.lines.extend(batches?.into_iter().flatten());
        Some(manifest)
    }

    fn parse_whole(source: &str, load: Load<'_>) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: i64,
        }
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Fields {
            version: i64,
            container: String,
            #[serde(default)]
            layout: Table,
            #[serde(default)]
            memory: Table,
            lumps: Vec<Spanned<Table>>,
        }

        let bytes = source.as_bytes();
        text::ensure_no_conflict(bytes)?;
        let fields = toml::from_str::<Fields>(source);
        let version = match &fields {
            Ok(fields) => fields.version,
            Err(_) => toml::from_str::<Versioned>(source).map_or(VERSION, |head| head.version),
        };
        if version != VERSION {
            let message = format!("this is version {version}, and this lumpkit reads {VERSION}");
            return Err(Error::unsupported(message).advise("upgrade lumpkit"));
        }
        let fields = fields.map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            Error::malformed(error.message()).at_position(text::position(bytes, offset))
        })?;

        let lines = Line::all_from(fields.lumps, source, 0, load)?;
        let (layout, memory) = (from_table(fields.layout, load)?, from_table(fields.memory, load)?);
        Ok(Self { container: fields.container, layout, memory, lines })
    }
}

impl Line {
    pub(crate) fn new(name: Name, source: Source, layout: Properties) -> Self {
        Self { name, source, layout, number: 0 }
    }

    pub(crate) fn position(&self) -> Position {
        Position::Text { line: self.number, column: 1 }
    }

    /// Reads the tables of a text that so many lines come before.
    fn all_from(
        tables: Vec<Spanned<Table>>,
        text: &str,
        lines_before: usize,
        load: Load<'_>,
    ) -> Result<Vec<Self>> {
        let lines = text::Lines::of(text.as_bytes());
        let read = |table: Spanned<Table>| {
            let offset = table.span().start;
            let locate = |error: Error| error.at_position(text::position(text.as_bytes(), offset));
            let line = Self::from_table(table.into_inner(), load).map_err(locate)?;
            Ok(Self { number: lines_before + lines.number(offset), ..line })
        };
        tables.into_iter().map(read).collect()
    }

    fn to_table(&self, number: usize, store: Store<'_>) -> Result<Table> {
        let mut table = Table::new();
        let mut set = |key: &str, value: Value| drop(table.insert(key.into(), value));
        let name = str::from_utf8(self.name.as_bytes()).ok();
        // A name with a line break would be printed over several lines.
        let name = name.filter(|name| !name.contains(char::is_control));
        set("name", name.map_or_else(|| tagged("hex", hex::encode(&self.name)), Value::from));
        match &self.source {
            Source::Empty => {}
            Source::File(path) => set("file", path.as_str().into()),
            Source::Verbatim(path) => {
                set("file", path.as_str().into());
                set("verbatim", true.into());
            }
            Source::Map(path) => set("map", path.as_str().into()),
            Source::Part => set("part", true.into()),
            Source::Archive(path) => set("archive", path.as_str().into()),
            Source::Editable(source) => {
                set(if source.is_folder { "folder" } else { "file" }, source.path.as_str().into());
                set("format", source.format.as_str().into());
                for (key, value) in to_table(&source.properties, &number.to_string(), store)? {
                    set(&key, value);
                }
                source.original.iter().for_each(|path| set("original", path.as_str().into()));
            }
        }
        if !self.layout.is_empty() {
            set("layout", to_table(&self.layout, &format!("{number}-layout"), store)?.into());
        }
        Ok(table)
    }

    fn from_table(table: Table, load: Load<'_>) -> Result<Self> {
        let mut table = table;
        let layout = match table.remove("layout") {
            Some(Value::Table(layout)) => from_table(layout, load)?,
            Some(_) => return Err(Error::invalid("`layout` must be a table")),
            None => Properties::default(),
        };
        let mut rest = from_table(table, load)?;
        let name = match rest.get("name") {
            Some(Property::Text(name)) => name.as_str().into(),
            Some(Property::Bytes(name)) => Name::from(&*name.bytes()?),
            _ => return Err(Error::invalid("the lump needs a `name` in quotes")),
        };
        rest.remove("name");
        Ok(Self::new(name, Source::from_keys(rest)?, layout))
    }
}

impl Source {
    fn from_keys(mut keys: Properties) -> Result<Self> {
        fn take(keys: &mut Properties, key: &str) -> Result<Option<String>> {
            let value = keys.text(key)?.map(String::from);
            keys.remove(key);
            Ok(value)
        }

        let source = if let Some(format) = take(&mut keys, "format")? {
            let original = take(&mut keys, "original")?;
            let (path, is_folder) = match (take(&mut keys, "file")?, take(&mut keys, "folder")?) {
                (Some(path), None) => (path, false),
                (None, Some(path)) => (path, true),
                _ => return Err(Error::invalid("a `format` needs a `file` or a `folder`")),
            };
            ensure_no_own_key(&keys)?;
            let properties = keys;
            return Ok(Self::Editable(EditableSource {
                path,
                is_folder,
                format,
                properties,
                original,
            }));
        } else if let Some(path) = take(&mut keys, "file")? {
            let is_verbatim = keys.flag("verbatim")?;
            keys.remove("verbatim");
            if is_verbatim { Self::Verbatim(path) } else { Self::File(path) }
        } else if let Some(path) = take(&mut keys, "map")? {
            Self::Map(path)
        } else if let Some(path) = take(&mut keys, "archive")? {
            Self::Archive(path)
        } else if keys.flag("part")? {
            keys.remove("part");
            Self::Part
        } else {
            Self::Empty
        };
        match keys.iter().next() {
            Some((key, _)) => {
                Err(unknown_key(key, "this line", OWN_KEYS.into_iter().filter(|own| *own != key)))
            }
            None => Ok(source),
        }
    }
}

fn tagged(tag: &str, text: String) -> Value {
    Table::from_iter([(tag.into(), text.into())]).into()
}

fn to_table(properties: &Properties, owner: &str, store: Store<'_>) -> Result<Table> {
    let value = |key: &str, property: &Property| -> Result<Value> {
        Ok(match property {
            Property::Flag(flag) => (*flag).into(),
            Property::Number(number) => (*number).into(),
            Property::Text(text) => text.as_str().into(),
            Property::Bytes(data) if data.len() <= LONGEST_INLINE => {
                tagged("hex", hex::encode(data.bytes()?))
            }
            Property::Bytes(data) => tagged("file", store(&format!("{owner}-{key}"), data)?),
        })
    };
    properties.iter().map(|(key, property)| Ok((key.into(), value(key, property)?))).collect()
}

fn from_table(table: Table, load: Load<'_>) -> Result<Properties> {
    let mut properties = Properties::default();
    for (key, value) in table {
        let tagged = |tag| value.get(tag).and_then(Value::as_str);
        let invalid = |why: &dyn std::fmt::Display| Error::invalid(format_args!("`{key}`: {why}"));
        let property: Property = match (&value, tagged("hex"), tagged("file")) {
            (Value::Boolean(flag), ..) => (*flag).into(),
            (Value::Integer(number), ..) => (*number).into(),
            (Value::String(text), ..) => text.as_str().into(),
            (_, Some(digits), None) => hex::decode(digits).map_err(|why| invalid(&why))?.into(),
            (_, None, Some(path)) => load(path)?.into(),
            _ => return Err(invalid(&"this is not a whole number, text, true, false or bytes")),
        };
        properties.set(key, property);
    }
    Ok(properties)
}
