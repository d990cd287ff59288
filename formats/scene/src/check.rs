//! What the engine would ignore, misread or fail to load.

use std::collections::HashSet;

use indexmap::IndexSet;
use lumpkit_core::{
    Context, Finding, Result,
    text::{BYTE_ORDER_MARK, Printable},
};
use lumpkit_lexer::{nearest, suggest};

use crate::{
    Kind, SceneText, Value,
    assets::Assets,
    schema::Type,
    tree::{self, Attribute, Tag},
};

pub(crate) fn check(text: &[u8], context: &Context<'_>) -> Result<Vec<Finding>> {
    let document = SceneText::parse(text);
    let assets = Assets::around(context)?;
    let mut checker =
        Checker { assets, loaded: None, ids: HashSet::new(), findings: document.problems.clone() };
    if text.starts_with(BYTE_ORDER_MARK) {
        let finding = Finding::warning("Gamacon does not skip a byte-order mark");
        checker.findings.push(finding.spanning(0..BYTE_ORDER_MARK.len()));
    }
    for root in tree::tags(&document.nodes) {
        let data = root.tags().find(|child| child.kind == Kind::Data);
        checker.loaded = data.map(|data| data.tags().filter_map(loaded_as).collect());
        checker.element(root);
    }
    checker.findings.sort_by_key(|finding| finding.span.as_ref().map(|span| span.start));
    Ok(checker.findings)
}

/// What an asset is, and what renderers call it.
fn loaded_as(asset: &Tag) -> Option<(Kind, String)> {
    Some((asset.kind.clone(), asset.attribute("name").or(asset.attribute("src"))?.value.text()))
}

struct Checker {
    assets: Option<Assets>,
    /// `None` in a prefab, which uses the data of whichever scene loads it.
    loaded: Option<IndexSet<(Kind, String)>>,
    ids: HashSet<i32>,
    findings: Vec<Finding>,
}

impl Checker {
    fn element(&mut self, tag: &Tag) {
        let mut seen = HashSet::new();
        for attribute in &tag.attributes {
            if !seen.insert(&attribute.name.bytes) {
                self.findings.push(
                    Finding::warning("only the first attribute of a name counts")
                        .spanning(attribute.name.span()),
                );
            }
            self.findings.extend(
                spelling(attribute).map(|finding| finding.spanning(attribute.value.span())),
            );
            self.findings.extend(meaning(&tag.kind, attribute));
        }
        match tag.kind {
            Kind::Sprite | Kind::Music | Kind::Font => self.asset(tag),
            Kind::Renderer => self.renderer(tag),
            Kind::Entity => self.id(tag),
            _ => {}
        }
        for child in tag.tags() {
            let finding = placement(tag, child);
            self.findings.extend(finding.map(|finding| finding.spanning(child.name.span())));
            match tag.kind.children().contains(&child.kind) {
                true => self.element(child),
                false => self.markup(child),
            }
        }
    }

    /// Checks an element that has no known meaning here.
    fn markup(&mut self, tag: &Tag) {
        let misread = tag
            .attributes
            .iter()
            .filter_map(|attribute| Some(spelling(attribute)?.spanning(attribute.value.span())));
        self.findings.extend(misread);
        tag.tags().for_each(|child| self.markup(child));
    }

    fn id(&mut self, entity: &Tag) {
        if let Some(id) = entity.attribute("id")
            && let Some(Value::Integer(number @ 1..)) = Type::Integer.read(&id.value.text())
            && !self.ids.insert(number)
        {
            self.findings
                .push(Finding::warning("another entity has this id").spanning(id.value.span()));
        }
    }

    fn is_absent(&self, path: &str) -> bool {
        self.assets.as_ref().is_some_and(|assets| !assets.has(path))
    }

    fn asset(&mut self, tag: &Tag) {
        let finding = match tag.attribute("src") {
            None => {
                Finding::error(format_args!("<{}> needs `src`", tag.kind)).spanning(tag.name.span())
            }
            Some(src) if self.is_absent(&src.value.text()) => {
                Finding::error(no_file(src)).spanning(src.value.span())
            }
            Some(_) => return,
        };
        self.findings.push(finding);
    }

    fn renderer(&mut self, tag: &Tag) {
        let is_animated = tag.tags().any(|child| child.kind == Kind::Animation);
        let text = tag.attribute("text");
        if let Some(text) = text.filter(|_| is_animated) {
            self.findings.push(
                Finding::warning("an <animation> overrides this text").spanning(text.name.span()),
            );
        }
        let Some(src) = tag.attribute("src") else { return };
        let (kind, name) = (
            if text.is_some() && !is_animated { Kind::Font } else { Kind::Sprite },
            src.value.text(),
        );
        let finding = match &self.loaded {
            Some(loaded) if !loaded.contains(&(kind.clone(), name.clone())) => {
                let finding = Finding::error(format_args!(
                    "the scene's <data> has no {kind} `{}`",
                    Printable(&name)
                ));
                suggest(
                    finding,
                    &name,
                    loaded.iter().filter(|(own, _)| *own == kind).map(|(_, name)| name.as_str()),
                )
            }
            // Without a folder in it, it may be a name that the loading scene gives.
            None if name.contains('/') && self.is_absent(&name) => Finding::warning(no_file(src)),
            _ => return,
        };
        self.findings.push(finding.spanning(src.value.span()));
    }
}

fn no_file(src: &Attribute) -> String {
    format!("there is no file `{}`", Printable(&src.value.bytes))
}

/// XML that the engine's own parser does not follow.
fn spelling(attribute: &Attribute) -> Option<Finding> {
    let text = attribute.value.text();
    if attribute.quote != b'"' {
        Some(Finding::error("Gamacon reads only double quotes"))
    } else if text.contains('>') {
        Some(Finding::error("a `>` ends the tag in Gamacon, even in a value"))
    } else {
        let has_entity = ["&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&#"]
            .iter()
            .any(|entity| text.contains(entity));
        has_entity.then(|| Finding::warning("Gamacon does not decode entities"))
    }
}

fn meaning(kind: &Kind, attribute: &Attribute) -> Option<Finding> {
    let (name, text) = (attribute.name.text(), attribute.value.text());
    let Some(wanted) = kind.type_of(&name) else {
        let finding =
            Finding::warning(format_args!("Gamacon ignores `{}` on <{kind}>", Printable(&name)));
        let is_child = |child: &&Kind| {
            child.as_str().eq_ignore_ascii_case(&name)
                || name == "offset" && **child == Kind::Position
        };
        let finding = match kind.children().iter().find(is_child) {
            Some(child) => finding.with_help(format_args!("use a <{child}> child")),
            None => suggest(finding, &name, kind.attribute_names()),
        };
        return Some(finding.spanning(attribute.name.span()));
    };
    let finding = match wanted.read(&text) {
        None => Finding::error(format_args!(
            "`{name}` takes {}, not `{}`",
            wanted.noun(),
            Printable(&text)
        )),
        Some(Value::Number(_)) => {
            let (whole, fraction) =
                text.split_once('.').filter(|(_, fraction)| fraction.starts_with('0'))?;
            let read = format!("{whole}.{}", fraction.trim_start_matches('0'));
            Finding::warning(format_args!(
                "Gamacon drops the zeros that lead a fraction, and reads {read}"
            ))
        }
        Some(_) => return None,
    };
    Some(finding.spanning(attribute.value.span()))
}

fn placement(parent: &Tag, child: &Tag) -> Option<Finding> {
    let (outer, inner) = (&parent.kind, &child.kind);
    if outer.children().contains(inner) || outer.later_children().contains(&inner.as_str()) {
        return None;
    }
    // Most components end alike, which would make any two of them look like a slip.
    let stem = |kind: &Kind| kind.as_str().trim_end_matches("_component").to_owned();
    let is_near = |known: &&Kind| nearest(&stem(inner), [&*stem(known)]).is_some();
    let misspelt_end = || {
        outer.children().iter().find(|known| {
            inner.as_str().starts_with(&stem(known))
                && nearest(inner.as_str(), [known.as_str()]).is_some()
        })
    };
    let near = outer.children().iter().find(is_near).or_else(misspelt_end);
    let finding = match (outer, inner, near) {
        _ if outer == inner => {
            Finding::error("Gamacon cannot read an element inside one of the same name")
        }
        (Kind::Data, Kind::Other(_), None) => Finding::warning(format_args!(
            "unless the game defines <{inner}>, the rest of the data does not load"
        )),
        (Kind::Data, ..) => Finding::error(format_args!(
            "<{inner}> is unknown, and stops the rest of the data from loading"
        )),
        (Kind::Entity | Kind::Entities, Kind::Other(_), None) => {
            return Some(Finding::note(format_args!(
                "<{inner}> is not the engine's, so the game must define it"
            )));
        }
        _ => Finding::warning(format_args!("Gamacon ignores <{inner}> inside <{outer}>")),
    };
    Some(
        near.map(|near| format!("did you mean `{near}`?"))
            .into_iter()
            .fold(finding, Finding::with_help),
    )
}
