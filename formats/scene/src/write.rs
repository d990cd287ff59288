//! Spells elements as tidy text. The engine decodes no entities, so what would need one is refused.

use lumpkit_core::{Error, Result, ResultExt, text::Printable};

use crate::Element;

pub(crate) const INDENT: &str = "    ";

pub(crate) fn element(element: &Element) -> Result<String> {
    let Element { kind, attributes, text, children } = element;
    let tag = name(kind.as_str())?;
    let attributes = attributes.iter().map(|(name, value)| attribute(name, &value.to_string()));
    let opening = format!("<{tag}{}", attributes.collect::<Result<String>>().within(kind)?);
    if text.contains(['<', '>']) {
        return Err(Error::invalid("a scene's text cannot hold `<` or `>`").within(kind));
    }
    if children.is_empty() {
        return Ok(if text.is_empty() {
            format!("{opening} />")
        } else {
            format!("{opening}>{text}</{tag}>")
        });
    }
    let mut out = format!("{opening}>{text}\n");
    for child in children {
        out.extend(self::element(child)?.lines().flat_map(|line| [INDENT, line, "\n"]));
    }
    Ok(format!("{out}</{tag}>"))
}

/// An attribute, with the space before it.
pub(crate) fn attribute(key: &str, text: &str) -> Result<String> {
    Ok(format!(" {}=\"{}\"", name(key)?, value(text).within(key)?))
}

pub(crate) fn value(text: &str) -> Result<&str> {
    match text.contains(|character: char| character.is_control() || "\"<>".contains(character)) {
        true => {
            Err(Error::invalid("a scene's value cannot hold quotes, `<`, `>`, tabs or line breaks"))
        }
        false => Ok(text),
    }
}

fn name(text: &str) -> Result<&str> {
    match !text.is_empty()
        && text.chars().all(|character| character.is_alphanumeric() || "_-.:".contains(character))
    {
        true => Ok(text),
        false => {
            Err(Error::invalid(format_args!("`{}` cannot be a name in a scene", Printable(text))))
        }
    }
}
