//! The JSON form, and edits that are made through it.

use indexmap::IndexMap;
use lumpkit_core::{Error, Result, ResultExt, json::Json, text::Printable};
use lumpkit_lexer::{Step, align};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::Map;

use crate::{
    Block, Editor, Textmap, Value,
    syntax::{Field, Item, is_in_word},
};

/// Keys in lower case, with their values.
pub(crate) type Fields = Map<String, Json>;

pub(crate) fn fields_of<'a>(fields: impl Iterator<Item = Field<'a>>) -> Fields {
    fields.map(|field| (field.key.to_ascii_lowercase(), field.value().into_json())).collect()
}

/// A map's items by kind.
#[derive(Default)]
pub(crate) struct Contents<'a> {
    pub(crate) globals: Vec<Field<'a>>,
    pub(crate) blocks: IndexMap<String, Vec<Block<'a>>>,
}

impl<'a> Contents<'a> {
    pub(crate) fn of(map: &'a Textmap) -> Result<Self> {
        let mut contents = Self::default();
        for item in map.items() {
            match item? {
                Item::Field(field) => contents.globals.push(field),
                Item::Block(block) => {
                    contents.blocks.entry(block.kind.to_ascii_lowercase()).or_default().push(block);
                }
            }
        }
        Ok(contents)
    }

    pub(crate) fn global_fields(&self) -> Fields {
        fields_of(self.globals.iter().cloned())
    }

    pub(crate) fn of_kind(&self, kind: &str) -> &[Block<'a>] {
        self.blocks.get(kind).map_or(&[], Vec::as_slice)
    }
}

impl Textmap {
    pub(crate) fn to_json(&self) -> Result<Json> {
        let contents = Contents::of(self)?;
        let mut form = contents.global_fields();
        for (kind, blocks) in &contents.blocks {
            form.insert(kind.clone(), blocks.iter().map(|it| fields_of(it.fields())).collect());
        }
        Ok(form.into())
    }

    /// The map that an edited JSON form describes, with all else as it was written.
    pub(crate) fn updated(&self, edited: Json) -> Result<Self> {
        let (contents, mut editor) = (Contents::of(self)?, Editor::new(self));
        let (arrays, globals): (Fields, Fields) =
            object(edited)?.into_iter().partition(|(_, value)| value.is_array());

        let mut old_globals = contents.global_fields();
        old_globals.retain(|key, _| !contents.blocks.contains_key(key));
        let changes = changes(&old_globals, &globals)?;
        let (kept, new) = editor.change(contents.globals.iter().cloned(), changes);
        let first_block = contents.blocks.first().map(|(_, blocks)| blocks[0].span.start);
        for line in new {
            match (&kept, first_block) {
                (Some(last), _) => editor.0.insert_after(last.span.clone(), &line),
                (None, Some(start)) => editor.0.insert_before(start, &line),
                (None, None) => editor.0.append(&line),
            }
        }

        for (kind, blocks) in &contents.blocks {
            if !arrays.contains_key(kind) {
                update_blocks(&mut editor, kind, blocks, &[])?;
            }
        }
        for (kind, blocks) in arrays {
            let Json::Array(blocks) = blocks else { continue };
            let blocks =
                blocks.into_iter().map(object).collect::<Result<Vec<_>>>().within(&kind)?;
            update_blocks(&mut editor, &kind, contents.of_kind(&kind), &blocks)?;
        }
        Ok(editor.finish())
    }
}

/// An object whose keys are all names, in lower case.
fn object(json: Json) -> Result<Fields> {
    let Json::Object(fields) = json else { return Err(Error::invalid("expected an object")) };
    let is_name = |key: &str| !key.is_empty() && key.bytes().all(is_in_word);
    let mut lowered = Fields::new();
    for (key, value) in fields {
        if !is_name(&key) {
            return Err(Error::invalid(format_args!("`{}` is not a key", Printable(&key)))
                .advise("use only letters, digits and `_`"));
        }
        if lowered.insert(key.to_ascii_lowercase(), value).is_some() {
            return Err(Error::invalid(format_args!("`{key}` is given twice"))
                .advise("write keys in lower case"));
        }
    }
    Ok(lowered)
}

fn update_blocks<'a>(
    editor: &mut Editor<'a>,
    kind: &str,
    blocks: &[Block<'a>],
    new: &[Fields],
) -> Result<()> {
    let old: Vec<_> = blocks.iter().map(|block| fields_of(block.fields())).collect();
    let (blank, mut following) = (Fields::new(), 0);
    for step in pairing(&old, new) {
        match step {
            Step::Keep(from, to) => {
                let changes = changes(&old[from], &new[to]).within(format_args!("{kind} {to}"))?;
                editor.set(&blocks[from], changes);
                following = from + 1;
            }
            Step::Remove(from) => {
                editor.0.remove(blocks[from].span.clone());
                following = from + 1;
            }
            Step::Add(to) => {
                let fields = changes(&blank, &new[to]).within(format_args!("{kind} {to}"))?;
                let fields = fields.into_iter().filter_map(|(key, value)| Some((key, value?)));
                editor.insert(blocks.get(following), kind, fields);
            }
        }
    }
    Ok(())
}

/// Which new block is which old one. A block is known by its index, unless more of them stay as
/// they are when some are taken to be added or removed.
pub(crate) fn pairing(old: &[Fields], new: &[Fields]) -> Vec<Step> {
    let [old, new] = [old, new].map(|blocks| Vec::from_iter(blocks.iter().map(canonical)));
    let aligned = align(&old, &new);
    let in_place = Vec::from_iter((0..old.len()).map(|index| Step::Keep(index, index)));
    let is_same = |step: &&Step| matches!(**step, Step::Keep(from, to) if old[from] == new[to]);
    let unchanged = |steps: &[Step]| steps.iter().filter(is_same).count();
    if old.len() == new.len() && unchanged(&in_place) >= unchanged(&aligned) {
        in_place
    } else {
        aligned
    }
}

/// A text that is the same for blocks that have no [`differences`].
fn canonical(fields: &Fields) -> String {
    let spell = |(key, value): (&String, &Json)| match value.as_f64() {
        Some(number) => format!("{key}={number};"),
        None => format!("{key}={value};"),
    };
    let mut parts = Vec::from_iter(fields.iter().map(spell));
    parts.sort_unstable();
    parts.concat()
}

/// The keys whose values differ. `8` and `8.0` do not.
pub(crate) fn differences<'f>(old: &'f Fields, new: &'f Fields) -> impl Iterator<Item = &'f str> {
    let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
    keys.map(String::as_str).filter(|key| match (old.get(*key), new.get(*key)) {
        (Some(Json::Number(old)), Some(Json::Number(new))) => old.as_f64() != new.as_f64(),
        (old, new) => old != new,
    })
}

fn changes<'f>(old: &'f Fields, new: &'f Fields) -> Result<Vec<(&'f str, Option<Value>)>> {
    let change = |key| Ok((key, new.get(key).map(Value::from_json).transpose().within(key)?));
    differences(old, new).map(change).collect()
}

impl Serialize for Textmap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().map_err(ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Textmap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::default().updated(Json::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
