use std::collections::HashMap;

use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Finding, Format, FormatInfo, FormatOption,
    Result,
    json::{self, Json, json},
    text::without_mark,
};
use quick_xml::{Reader, events::Event};

use crate::{Element, Kind, SceneText, check};

/// The codec of scenes and prefabs. Its check looks for assets in the folder that the option
/// `assets` names, or else in the archive, or around the file.
#[derive(Debug, Clone, Copy)]
pub struct Scene;

impl Format for Scene {
    fn info(&self) -> FormatInfo {
        const OPTIONS: &[FormatOption] =
            &[FormatOption::text("assets", "The folder that holds a scene's assets")];
        FormatInfo::new("scene", "Gamacon scene or prefab")
            .text()
            .with_extension("gcprefab")
            .with_options(OPTIONS)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        Confidence::Signature
            .when(
                has_root(without_mark(lump.head).trim_ascii_start()),
                "has a scene's root element",
            )
            .or_else(|| Confidence::Named.when(lump.has_extension("gcprefab"), "ends in .gcprefab"))
    }
}

fn has_root(head: &[u8]) -> bool {
    if !head.starts_with(b"<") {
        return false;
    }
    let head = String::from_utf8_lossy(head);
    let mut reader = Reader::from_str(&head);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return [Kind::Scene, Kind::Entities]
                    .iter()
                    .any(|kind| kind.as_str() == root.name().into_inner());
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

impl Codec for Scene {
    type Value = SceneText;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<SceneText> {
        Ok(SceneText::parse(bytes))
    }

    fn encode(&self, document: &SceneText, _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(document.to_bytes())
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        check::check(bytes, context).unwrap_or_else(|error| vec![error.into()])
    }

    fn summarise(&self, document: &SceneText, _: &Context<'_>) -> Result<Json> {
        let mut rows = Vec::new();
        list(&document.root()?, "", &mut rows);
        Ok(rows.into())
    }

    fn update(&self, mut document: SceneText, edited: Json) -> Result<SceneText> {
        document.update(&json::from_json(edited)?).map(|()| document)
    }

    fn set(&self, mut document: SceneText, key: &str, new: Option<&str>) -> Result<SceneText> {
        document.set(key, new).map(|()| document)
    }
}

/// A row for each element that says something, under the path that `set` takes.
fn list(parent: &Element, prefix: &str, rows: &mut Vec<Json>) {
    let mut totals = HashMap::new();
    parent.children.iter().for_each(|child| *totals.entry(&child.kind).or_insert(0) += 1);
    let mut counts = HashMap::new();
    for child in &parent.children {
        let count = counts.entry(&child.kind).or_insert(0);
        *count += 1;
        let number = if totals[&child.kind] > 1 { format!("@{count}") } else { String::new() };
        let path = format!("{prefix}{}{number}", child.kind);
        let pairs = child.attributes.iter().map(|(name, value)| format!("{name}={value}"));
        let values: Vec<_> =
            pairs.chain((!child.text.is_empty()).then(|| child.text.clone())).collect();
        if !values.is_empty() || child.children.is_empty() {
            rows.push(json!({"path": path, "values": values.join(" ")}));
        }
        list(child, &format!("{path}/"), rows);
    }
}
