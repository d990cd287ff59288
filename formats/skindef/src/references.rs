//! The sprites, faces and sounds that skins name. Their own checks report what is missing.

use lumpkit_core::{Need, Reference, ReferenceKind, Relation};

use crate::{
    s_skin,
    tree::{Entry, Section, Tree},
};

/// `has_sections` is for a SKINDEF, whose sounds have a section. Elsewhere any other key is one.
pub(crate) fn of(tree: &Tree, has_sections: bool) -> Vec<Reference> {
    let named = |section: &Section, entry: &Entry| {
        let (key, value) = (entry.key.text().to_ascii_lowercase(), entry.values.first()?);
        let is_sound = match has_sections {
            true => section.name().eq_ignore_ascii_case("sounds"),
            false => key.starts_with("ds") || !s_skin::known_keys().any(|known| known == key),
        };
        let (kind, relation) = match &*key {
            _ if is_sound => (ReferenceKind::Sound, Relation::Uses),
            "sprite" | "crouchsprite" => (ReferenceKind::SpriteSet, Relation::Shows("".into())),
            "class" => (ReferenceKind::Class, Relation::Uses),
            "face" => (ReferenceKind::Any, Relation::Mentions),
            _ => return None,
        };
        let reference = Reference::new(kind, value.inner(), relation);
        Some(reference.spanning(value.inner_span()).with_need(Need::Optional))
    };
    let entries =
        tree.sections.iter().flat_map(|it| it.entries.iter().map(move |entry| (it, entry)));
    entries.filter_map(|(section, entry)| named(section, entry)).collect()
}
