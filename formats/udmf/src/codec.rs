use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Error, Finding, Format, FormatInfo, Limit,
    Reference, Result, ShortName, Side,
    json::{self, Json, json},
    load::Family,
    text::Printable,
};
use lumpkit_lexer::Step;

use crate::{
    Block, Editor, Textmap, Value, check,
    form::{Contents, Fields, differences, fields_of, pairing},
    references, schema,
    syntax::{KINDS, is_in_word},
};

/// The codec of TEXTMAP.
#[derive(Debug, Clone, Copy)]
pub struct Udmf;

impl Format for Udmf {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("udmf", "Map in the Universal Doom Map Format").text().with_extension("txt")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_textmap = lump.map.is_some() && lump.name == "TEXTMAP";
        Confidence::Certain.when(is_textmap, "has this name in a map")
    }

    fn is_read_by(&self, _: ShortName, _: Family) -> bool {
        true
    }

    fn references(
        &self,
        _: ShortName,
        lump: &Data,
        context: &Context<'_>,
    ) -> Result<Vec<Reference>> {
        context.limits().check(Limit::LumpSize, lump.len())?;
        references::of(&lump.bytes()?.into_owned().into(), context)
    }
}

impl Codec for Udmf {
    type Value = Textmap;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Textmap> {
        Ok(bytes.to_vec().into())
    }

    fn encode(&self, map: &Textmap, _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(map.as_bytes().into())
    }

    fn check(&self, bytes: &[u8], _: &Context<'_>) -> Vec<Finding> {
        check::check(bytes)
    }

    fn summarise(&self, map: &Textmap, _: &Context<'_>) -> Result<Json> {
        let contents = Contents::of(map)?;
        let mut summary = contents.global_fields();
        for (kind, blocks) in &contents.blocks {
            let row = |(index, block): (usize, &Block<'_>)| json!({"index": index, "fields": described(&fields_of(block.fields()))});
            summary.insert(kind.clone(), blocks.iter().enumerate().map(row).collect());
        }
        Ok(summary.into())
    }

    fn update(&self, map: Textmap, edited: Json) -> Result<Textmap> {
        map.updated(edited)
    }

    /// The key is `namespace`, `sidedef/3/texturemiddle`, or `thing/0` for a whole block.
    fn set(&self, map: Textmap, key: &str, new: Option<&str>) -> Result<Textmap> {
        let key = key.trim().to_ascii_lowercase();
        if let [kind, index, key] = key.split('/').collect::<Vec<_>>()[..] {
            return set_field(&map, kind, index, key, new);
        }
        let mut edited = map.to_json()?;
        if new.is_some() && (KINDS.contains(&&*key) || edited[&key].is_array()) {
            return Err(Error::invalid(format_args!("`{key}` is a kind of block"))
                .advise(format_args!("name one field, as in `{key}/0/KEY`")));
        }
        json::set(&mut edited, &key, new)?;
        if let Some(Json::Object(block)) = new.and(edited.pointer(&format!("/{key}"))) {
            block.iter().try_for_each(|(key, value)| schema::admit(key, value))?;
        }
        map.updated(edited)
    }

    fn compare(&self, old: Side<'_, Textmap>, new: Side<'_, Textmap>) -> Result<Vec<String>> {
        let (old, new) = (Contents::of(old.value)?, Contents::of(new.value)?);
        let mut lines = changed_fields(&old.global_fields(), &new.global_fields());
        let added = new.blocks.keys().filter(|kind| !old.blocks.contains_key(*kind));
        for kind in old.blocks.keys().chain(added) {
            let [old, new] = [&old, &new].map(|contents| {
                Vec::from_iter(contents.of_kind(kind).iter().map(|it| fields_of(it.fields())))
            });
            for step in pairing(&old, &new) {
                let (index, changes) = match step {
                    Step::Keep(from, to) => (to, changed_fields(&old[from], &new[to])),
                    Step::Remove(at) => (at, vec![format!("removed ({})", described(&old[at]))]),
                    Step::Add(at) => (at, vec![format!("added ({})", described(&new[at]))]),
                };
                lines.extend(changes.iter().map(|change| format!("{kind} {index}: {change}")));
            }
        }
        Ok(lines)
    }
}

/// Sets one field without making the JSON form of the whole map.
fn set_field(
    map: &Textmap,
    kind: &str,
    index: &str,
    key: &str,
    new: Option<&str>,
) -> Result<Textmap> {
    let contents = Contents::of(map)?;
    let blocks = contents.of_kind(kind);
    let Some(block) = index.parse().ok().and_then(|index: usize| blocks.get(index)) else {
        let (kind, index) = (Printable(kind), Printable(index));
        return Err(Error::not_found(format_args!("there is no {kind} {index}"))
            .advise(format_args!("the map has {}, counted from 0", blocks.len())));
    };
    if key.is_empty() || !key.bytes().all(is_in_word) {
        return Err(Error::invalid(format_args!("`{}` is not a key", Printable(key))));
    }
    let [old] = block.get([key]);
    if new.is_none() && old.is_none() {
        return Err(Error::not_found(format_args!("{kind} {index} has no `{key}`")));
    }
    let value = new.map(|text| schema::typed_value(key, old.as_ref(), text)).transpose()?;
    let mut editor = Editor::new(map);
    editor.set(block, [(key, value)]);
    let edited = editor.finish();
    // Taking a faulty field away must work, however many others there are.
    if new.is_some() && key.starts_with("lumpkit_") {
        edited.things()?;
    }
    Ok(edited)
}

fn cell(value: Option<&Json>) -> String {
    match value.map(Value::from_json) {
        Some(Ok(Value::Text(text))) => Printable(text).to_string(),
        Some(Ok(value)) => value.to_string(),
        _ => "none".into(),
    }
}

fn changed_fields(old: &Fields, new: &Fields) -> Vec<String> {
    let line = |key| format!("{key} {} -> {}", cell(old.get(key)), cell(new.get(key)));
    differences(old, new).map(line).collect()
}

/// As `x 8.5, type 3001, ambush`.
fn described(fields: &Fields) -> String {
    let describe = |(key, value): (&String, &Json)| match value {
        Json::Bool(true) => key.clone(),
        _ => format!("{key} {}", cell(Some(value))),
    };
    fields.iter().map(describe).collect::<Vec<_>>().join(", ")
}
