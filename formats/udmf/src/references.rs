//! The textures, flats and editor numbers that a map uses, and its other strings.

use std::collections::HashSet;

use lumpkit_core::{Context, Need, Reference, ReferenceKind, Relation, Result};
use lumpkit_map::{
    Record, Sidedef,
    references::{mention, of_things, surface, takes_over_textures},
};

use crate::{
    Textmap, Value,
    syntax::{Field, Item},
};

pub(crate) fn of(map: &Textmap, context: &Context<'_>) -> Result<Vec<Reference>> {
    let (mut references, mut things, mut taken_over) = (Vec::new(), Vec::new(), HashSet::new());
    let (mut sides, mut sectors, mut has_doom_types) = (0.., 0.., false);
    let family = context.family();
    for item in map.items() {
        let block = match item? {
            Item::Block(block) => block,
            Item::Field(field) => {
                let name = string_of(&field)
                    .filter(|_| field.is("namespace"))
                    .map(<[u8]>::to_ascii_lowercase);
                has_doom_types |= matches!(name.as_deref(), Some(b"doom" | b"zdoomtranslated"));
                continue;
            }
        };
        let record = match () {
            () if block.is("sidedef") => sides.next().map(|index| (Sidedef::NOUN, index)),
            () if block.is("sector") => sectors.next().map(|index| ("sector", index)),
            () => None,
        };
        let (mut number, mut front) = (None, None);
        for field in block.fields() {
            if let Some(name) = string_of(&field) {
                let found = match kind_of(&field) {
                    Some(kind) => surface(kind, name, false, family),
                    None => other_string(&field, name),
                };
                references.extend(found.map(|mut reference| {
                    reference.record = record;
                    reference.spanning(field.value_span.start + 1..field.value_span.end - 1)
                }));
            } else if field.is(if block.is("thing") { "type" } else { "special" }) {
                number = Some(field);
            } else if field.is("sidefront") {
                front = Some(field);
            }
        }
        let integer = |field: &Option<Field<'_>>| {
            field.as_ref().map(Field::value).as_ref().and_then(Value::as_integer)
        };
        if block.is("thing") {
            let kind = integer(&number).and_then(|kind| kind.try_into().ok()).unwrap_or(0);
            things.push((kind, number.map(|field| field.value_span)));
        } else if integer(&number)
            .is_some_and(|special| takes_over_textures(special, has_doom_types))
        {
            taken_over.extend(integer(&front).map(|side| (Sidedef::NOUN, side as usize)));
        }
    }
    let mut mentions = Vec::new();
    for texture in
        references.iter_mut().filter(|it| it.record.is_some_and(|it| taken_over.contains(&it)))
    {
        texture.need = Need::Optional;
        mentions.push(mention(texture));
    }
    let mut numbers = of_things(things.iter().map(|&(kind, _)| (kind, true)), context);
    numbers.iter_mut().zip(things).for_each(|(number, (_, span))| number.span = span);
    references.extend(mentions.into_iter().chain(numbers));
    Ok(references)
}

fn string_of<'a>(field: &Field<'a>) -> Option<&'a [u8]> {
    field.spelling.strip_prefix(b"\"")?.strip_suffix(b"\"")
}

fn kind_of(field: &Field<'_>) -> Option<ReferenceKind> {
    let is_any = |keys: &[&str]| keys.iter().any(|key| field.is(key));
    match () {
        () if is_any(&["texturetop", "texturemiddle", "texturebottom"]) => {
            Some(ReferenceKind::Texture)
        }
        () if is_any(&["texturefloor", "textureceiling"]) => Some(ReferenceKind::Flat),
        () => None,
    }
}

/// A script or a thing may take any other string for a name.
fn other_string(field: &Field<'_>, text: &[u8]) -> Option<Reference> {
    let could_be_name = !field.is("comment") && text.iter().any(u8::is_ascii_alphabetic);
    could_be_name.then(|| {
        Reference::new(ReferenceKind::Any, text, Relation::Mentions).with_need(Need::Optional)
    })
}
