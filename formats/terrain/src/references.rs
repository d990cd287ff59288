//! The classes, sounds and flats that a lump names.

use lumpkit_core::{Context, Need, Reference, ReferenceKind, Relation};
use lumpkit_lexer::Token;

use crate::{TerrainText, keywords::Shape};

pub(crate) fn of(text: &TerrainText, context: &Context<'_>) -> Vec<Reference> {
    let game = context.game().map(|game| game.kind());
    let (mut references, mut need) = (Vec::new(), Need::Wanted);
    for node in text.nodes.iter().flat_map(|node| [node].into_iter().chain(node.descendants())) {
        let Some(keyword) = node.keyword else { continue };
        let mut add = |kind, name: Option<&Token>, need| {
            let name = name.filter(|name| !name.is("none") && !name.is(""));
            let used = |name: &Token| {
                Reference::new(kind, name.inner(), Relation::Uses).spanning(name.inner_span())
            };
            references.extend(name.map(|name| used(name).with_need(need)));
        };
        let first = node.operands().first();
        match keyword.shape {
            Shape::If(only) if game != Some(only.as_str()) => need = Need::Optional,
            Shape::Floor if node.operands().len() < node.arguments.len() => {
                add(ReferenceKind::Flat, first, Need::Optional)
            }
            Shape::Floor => add(ReferenceKind::Flat, first, need),
            Shape::Name if keyword.name.ends_with("class") => {
                add(ReferenceKind::Class, first, need)
            }
            Shape::Name if keyword.name.contains("sound") => {
                add(ReferenceKind::SoundName, first, need)
            }
            Shape::EndIf => need = Need::Wanted,
            _ => {}
        }
    }
    references
}
