use std::collections::HashMap;

use lumpkit_lexer::Edits;

use crate::{Block, Textmap, Value, syntax::Field, textmap::field_text};

/// Changes to a [`Textmap`] that leave the rest of its text as it is.
#[derive(Debug)]
pub struct Editor<'a>(pub(crate) Edits<'a>);

impl<'a> Editor<'a> {
    /// No changes yet.
    pub fn new(map: &'a Textmap) -> Self {
        Self(Edits::new(map.as_bytes()))
    }

    /// Sets fields of a block, and removes those that are given `None`. Call it once for a block.
    pub fn set<'k>(
        &mut self,
        block: &Block<'a>,
        changes: impl IntoIterator<Item = (&'k str, Option<Value>)>,
    ) {
        let (kept, new) = self.change(block.fields(), changes);
        for line in new {
            match &kept {
                Some(last) => self.0.insert_after(last.span.clone(), &line),
                None => self.0.insert_inside(block.span.start..block.body, "", &line),
            }
        }
    }

    /// Changes the fields that are there. Returns the last that stays, and the lines to add.
    pub(crate) fn change<'k>(
        &mut self,
        fields: impl Iterator<Item = Field<'a>>,
        changes: impl IntoIterator<Item = (&'k str, Option<Value>)>,
    ) -> (Option<Field<'a>>, Vec<String>) {
        let changes = Vec::from_iter(changes);
        let indices: HashMap<_, _> =
            changes.iter().zip(0..).map(|((key, _), at)| (key.to_ascii_lowercase(), at)).collect();
        let (mut is_new, mut kept) = (vec![false; changes.len()], None);
        indices.values().for_each(|&index: &usize| is_new[index] = true);
        for field in fields {
            if let Some(&index) = indices.get(&field.key.to_ascii_lowercase()) {
                is_new[index] = false;
                match &changes[index].1 {
                    Some(value) if *value == field.value() => {}
                    Some(value) => self.0.replace(field.value_span.clone(), value.spelling()),
                    None => {
                        self.0.remove(field.span);
                        continue;
                    }
                }
            }
            kept = Some(field);
        }
        let new = changes.iter().zip(is_new).filter(|(_, is_new)| *is_new);
        (kept, new.filter_map(|((key, value), _)| Some(line(key, value.as_ref()?))).collect())
    }

    /// Adds a block before another, or with `None` at the end of the text.
    pub fn insert<'k>(
        &mut self,
        before: Option<&Block<'a>>,
        kind: &str,
        fields: impl IntoIterator<Item = (&'k str, Value)>,
    ) {
        let lines: String =
            fields.into_iter().map(|(key, value)| line(key, &value) + "\n").collect();
        let text = format!("{kind}\n{{\n{lines}}}");
        match before {
            Some(block) => self.0.insert_before(block.span.start, &format!("{text}\n")),
            None => self.0.append(&format!("\n{text}")),
        }
    }

    /// The changed map.
    pub fn finish(self) -> Textmap {
        self.0.apply().into()
    }
}

fn line(key: &str, value: &Value) -> String {
    String::from_utf8_lossy(&field_text(key, value)).into()
}
