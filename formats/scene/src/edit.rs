//! Changes a scene and leaves the rest of its text alone.

use std::collections::HashSet;

use lumpkit_core::{Error, Result, text::Printable};
use lumpkit_lexer::{Edits, Step, align, nearest};

use crate::{
    Element, Kind, SceneText, Value,
    tree::{Attribute, Tag},
    write::{self, INDENT},
};

impl SceneText {
    /// Sets an attribute, or removes an attribute or an element when `new` is `None`.
    ///
    /// A path such as `gc_entity@2/renderer/Rect/width` leads down from the root, and may leave
    /// out `gc_entities`. `NAME@2` is the second of a name, and `NAME#25` the one whose `id` or
    /// `name` is 25. A missing element of the engine's is added, and an empty value adds only that.
    pub fn set(&mut self, path: &str, new: Option<&str>) -> Result<()> {
        let mut root = self.root()?;
        let mut steps: Vec<_> = path.split('/').collect();
        if steps.len() > 1 && steps[0] == root.kind.as_str() {
            steps.remove(0);
        }
        if root.kind == Kind::Scene
            && steps[0].split(['@', '#']).next() == Some(Kind::Entity.as_str())
        {
            steps.insert(0, Kind::Entities.as_str());
        }
        let last = steps.pop().unwrap_or_default();
        let mut element = &mut root;
        for step in steps {
            let index = child(element, step, new.is_some())?;
            element = &mut element.children[index];
        }

        let is_attribute =
            element.attributes.contains_key(last) || element.kind.type_of(last).is_some();
        match new {
            None if element.attributes.shift_remove(last).is_some() => {}
            None => {
                let index = child(element, last, false)?;
                element.children.remove(index);
            }
            Some("") if !is_attribute => drop(child(element, last, true)?),
            Some(text) => {
                let value = typed(element, last, text)?;
                element.attributes.insert(last.into(), value);
            }
        }
        self.update(&root)
    }

    /// Makes it say what `root` does, and keeps the text of all that has not changed.
    pub fn update(&mut self, root: &Element) -> Result<()> {
        let text = self.to_bytes();
        let mut edits = Edits::new(&text);
        amend(&mut edits, self.root_tag()?, root)?;
        let updated = Self::parse(&edits.apply());
        updated.root_tag().map_err(|error| Error::invalid(error.message()))?;
        *self = updated;
        Ok(())
    }
}

fn typed(element: &Element, attribute: &str, text: &str) -> Result<Value> {
    let (kind, shown) = (&element.kind, Printable(attribute));
    match kind.type_of(attribute) {
        Some(wanted) => wanted.read(text).ok_or_else(|| {
            Error::invalid(format_args!(
                "`{shown}` takes {}, not `{}`",
                wanted.noun(),
                Printable(text)
            ))
        }),
        None if matches!(kind, Kind::Other(_)) || element.attributes.contains_key(attribute) => {
            Ok(Value::Text(text.into()))
        }
        None => Err(missing(
            format!("<{kind}> has no attribute `{shown}`"),
            attribute,
            kind.attribute_names(),
        )),
    }
}

fn missing<'a>(message: String, word: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let advice = nearest(word, known)
        .filter(|near| *near != word)
        .map(|near| format!("did you mean `{}`?", Printable(near)));
    advice.into_iter().fold(Error::not_found(message), Error::advise)
}

/// The index of the child that one step of a path names.
fn child(parent: &mut Element, step: &str, may_add: bool) -> Result<usize> {
    let (name, choice) = step.split_at(step.find(['@', '#']).unwrap_or(step.len()));
    let is_labelled = |child: &Element, label: &str| {
        ["id", "name"]
            .iter()
            .any(|key| child.attributes.get(*key).is_some_and(|value| value.to_string() == label))
    };
    let named = parent.children.iter().enumerate().filter(|(_, child)| child.kind.as_str() == name);
    let found: Vec<_> = match choice.split_at_checked(1) {
        Some(("@", number)) => named
            .zip(1_usize..)
            .filter(|(_, count)| number.parse() == Ok(*count))
            .map(|((index, _), _)| index)
            .collect(),
        Some((_, label)) => {
            named.filter(|(_, child)| is_labelled(child, label)).map(|(index, _)| index).collect()
        }
        None => named.map(|(index, _)| index).collect(),
    };
    let (kind, shown) = (Kind::from(name.to_owned()), Printable(step));
    match found[..] {
        [only] => Ok(only),
        [] if may_add && choice.is_empty() && parent.kind.children().contains(&kind) => {
            parent.children.push(Element::new(kind));
            Ok(parent.children.len() - 1)
        }
        [] => {
            let known =
                parent.children.iter().map(|child| &child.kind).chain(parent.kind.children());
            Err(missing(
                format!("<{}> has no `{shown}`", parent.kind),
                name,
                known.map(Kind::as_str),
            ))
        }
        _ => {
            Err(Error::invalid(format_args!("<{}> has {} of `{shown}`", parent.kind, found.len()))
                .advise(format_args!("choose one as `{kind}@1`")))
        }
    }
}

fn amend(edits: &mut Edits<'_>, tag: &Tag, new: &Element) -> Result<()> {
    if tag.kind != new.kind || tag.text() != new.text {
        edits.rewrite(tag.span(), &write::element(new)?);
        return Ok(());
    }
    amend_attributes(edits, tag, new)?;

    let old: Vec<_> = tag.tags().collect();
    let old_keys: Vec<_> = old.iter().map(|child| fingerprint(&child.element())).collect();
    let new_keys: Vec<_> = new.children.iter().map(fingerprint).collect();
    let (mut added, mut last_kept) = (Vec::new(), None);
    for step in align(&old_keys, &new_keys) {
        match step {
            Step::Add(to) => added.push(write::element(&new.children[to])?),
            Step::Remove(from) => edits.remove(old[from].span()),
            Step::Keep(from, to) => {
                added
                    .drain(..)
                    .for_each(|lines| edits.insert_before(old[from].span().start, &lines));
                if old_keys[from] != new_keys[to] {
                    amend(edits, old[from], &new.children[to])?;
                }
                last_kept = Some(old[from]);
            }
        }
    }
    let lines = added.join("\n");
    match (last_kept, &tag.close) {
        _ if added.is_empty() => {}
        (Some(last), _) => edits.insert_after(last.span(), &lines),
        (None, Some(_)) => edits.insert_inside(tag.opening(), INDENT, &lines),
        (None, None) => {
            let inside = lines.replace('\n', &format!("\n{INDENT}"));
            edits.rewrite(
                tag.end.lead_start()..tag.span().end,
                &format!(">\n{INDENT}{inside}\n</{}>", tag.kind.as_str()),
            );
        }
    }
    Ok(())
}

/// Equal for elements that say the same, and unlike an element it can be hashed and ordered.
fn fingerprint(element: &Element) -> String {
    format!("{element:?}")
}

fn amend_attributes(edits: &mut Edits<'_>, tag: &Tag, new: &Element) -> Result<()> {
    let mut written = HashSet::new();
    for (index, Attribute { name, value, quote }) in tag.attributes.iter().enumerate() {
        let key = name.text();
        match new.attributes.get(&key) {
            // Of a repeated attribute, only the first counts.
            Some(_) if !written.insert(key.clone()) => {}
            Some(wanted) if *wanted == Value::of(&tag.kind, &key, &value.text()) => {}
            Some(wanted) if *quote == b'"' => {
                edits.replace(value.span(), write::value(&wanted.to_string())?)
            }
            Some(wanted) => edits.replace(
                value.start - 1..value.span().end + 1,
                format!("\"{}\"", write::value(&wanted.to_string())?),
            ),
            None => {
                // The space before it may be the only one that the next attribute has.
                let end = value.span().end + 1;
                let is_glued = tag.attributes.get(index + 1).is_some_and(|next| {
                    next.name.start == end && new.attributes.contains_key(&next.name.text())
                });
                edits.replace(name.lead_start()..end, if is_glued { " " } else { "" });
            }
        }
    }
    let at = tag.end.lead_start();
    for (key, value) in new.attributes.iter().filter(|(key, _)| !written.contains(*key)) {
        edits.replace(at..at, write::attribute(key, &value.to_string())?);
    }
    Ok(())
}
