//! Brings a lump in line with an edited copy of its statements.

use lumpkit_core::Result;
use lumpkit_lexer::{Edits, Step, align};

use crate::{
    Properties, Statement, TerrainText, Value, edit,
    keywords::{Block, Shape},
    write,
};

impl TerrainText {
    /// Makes it say these statements, and keeps the text of all that has not changed.
    pub fn update(&mut self, statements: &[Statement]) -> Result<()> {
        // A trip through text refuses what cannot be written, and gives each value one form.
        let wanted = Self::from_statements(statements)?.statements()?;
        let current = self.statements()?;
        let heads = |all: &[Statement]| all.iter().map(write::head).collect::<Result<Vec<_>>>();
        let text = self.to_bytes();
        let mut edits = Edits::new(&text);
        let mut added = Vec::new();
        for step in align(&heads(&current)?, &heads(&wanted)?) {
            match step {
                Step::Add(new) => added.push(write::statement(&wanted[new])?),
                Step::Remove(old) => edits.remove(self.nodes[old].span()),
                Step::Keep(old, new) => {
                    let span = self.nodes[old].span();
                    added.drain(..).for_each(|lines| edits.insert_before(span.start, &lines));
                    if current[old] == wanted[new] && same_order(&current[old], &wanted[new]) {
                        continue;
                    }
                    match amend(&text[span.clone()], &current[old], &wanted[new]) {
                        Some(amended) => edits.replace(span, amended),
                        None => edits.rewrite(span, &write::statement(&wanted[new])?),
                    }
                }
            }
        }
        if !added.is_empty() {
            edits.append(&added.join("\n"));
        }
        let updated = Self::parse(&edits.apply());
        if updated.statements().ok() != Some(wanted) {
            return Err(edit::broken());
        }
        *self = updated;
        Ok(())
    }
}

/// Whether keys that write the same property come in the same order in both.
fn same_order(old: &Statement, new: &Statement) -> bool {
    let keywords = |statement| -> Vec<_> {
        let all =
            write::body(statement).map(|(block, all)| flatten(block, all)).unwrap_or_default();
        all.into_iter().filter_map(|(block, key, _)| block.find(key)).collect()
    };
    let (old, new) = (keywords(old), keywords(new));
    old.iter().all(|keyword| {
        let [old, new] =
            [&old, &new].map(|all| all.iter().filter(|k| k.overlaps(keyword)).map(|k| k.name));
        old.eq(new)
    })
}

fn flatten(block: Block, properties: &Properties) -> Vec<(Block, &str, &Value)> {
    let each = properties.iter().map(|(key, value)| match (block, value) {
        (Block::Terrain, Value::Block(extension)) => flatten(Block::Extension, extension),
        _ => vec![(block, key.as_str(), value)],
    });
    each.flatten().collect()
}

/// Edits the text of one statement key by key, if that can give the wanted result.
fn amend(text: &[u8], old: &Statement, new: &Statement) -> Option<Vec<u8>> {
    let patterns = |statement: &Statement| match statement {
        Statement::AssignTerrain(assignment) | Statement::AssignBootprint(assignment) => {
            let flats = ("flat".into(), Value::Patterns(assignment.flats.clone()));
            Some((Block::Assignment, Properties::from([flats])))
        }
        _ => write::body(statement).map(|(block, properties)| (block, properties.clone())),
    };
    let ((block, before), (new_block, after)) = (patterns(old)?, patterns(new)?);
    let (before, after) = (flatten(block, &before), flatten(new_block, &after));
    let is_dropped = |&(block, key, _): &(Block, &str, _)| {
        !after.iter().any(|(b, k, _)| (*b, *k) == (block, key))
    };
    let dropped =
        before.iter().filter(|entry| is_dropped(entry)).map(|&(block, key, _)| (block, key, None));
    let changed = after
        .iter()
        .filter(|entry| !before.contains(entry))
        .map(|&(block, key, value)| (block, key, Some(value)));

    let mut text = text.to_vec();
    for (block, key, value) in dropped.chain(changed) {
        text = change(&text, block, key, value)?;
    }
    let mut edits = Edits::new(&text);
    if write::head(old).ok()? != write::head(new).ok()? {
        edits.replace(TerrainText::parse(&text).nodes.first()?.head_span(), write::head(new).ok()?);
    }
    let text = edits.apply();
    let result = TerrainText::parse(&text).statements().ok()?;
    matches!(&result[..], [only] if only == new && same_order(only, new)).then_some(text)
}

fn change(text: &[u8], block: Block, key: &str, value: Option<&Value>) -> Option<Vec<u8>> {
    let (document, keyword) = (TerrainText::parse(text), block.find(key)?);
    let (owner, mut edits) = (document.nodes.first()?, Edits::new(text));
    let old: Vec<_> = edit::uses(owner, block, keyword).collect();
    match value {
        Some(Value::Patterns(new)) if keyword.shape == Shape::Glob && !old.is_empty() => {
            let line =
                |index: usize| write::lines(block, key, &new[index].as_str().into()).ok()?.pop();
            let known: Option<Vec<_>> =
                old.iter().map(|node| Some(node.arguments.first()?.text().into_owned())).collect();
            let (known, mut added) = (known?, Vec::new());
            for step in align(&known, new) {
                match step {
                    Step::Add(to) => added.push(line(to)?),
                    Step::Remove(from) => edits.remove(old[from].span()),
                    Step::Keep(from, to) => {
                        added
                            .drain(..)
                            .for_each(|line| edits.insert_before(old[from].span().start, &line));
                        if known[from] != new[to] {
                            edits.replace(old[from].span(), line(to)?);
                        }
                    }
                }
            }
            if !added.is_empty() {
                edits.insert_after(old.last()?.span(), &added.join("\n"));
            }
        }
        Some(value) => edit::put(&mut edits, owner, block, keyword, value).ok()?,
        None => old.iter().for_each(|node| edits.remove(node.span())),
    }
    Some(edits.apply())
}
