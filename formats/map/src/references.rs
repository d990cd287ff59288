//! The names that maps use, in whatever format they are stored.

use std::collections::HashSet;

use lumpkit_core::{
    Context, MapFormat, Need, Reference, ReferenceKind, Relation, load::Family, records::NameField,
};

use crate::{DoomLinedef, HexenLinedef, Record, Sector, Sidedef};

/// Whether a line's front side has colours or the names of other lumps in place of its textures.
pub fn takes_over_textures(special: i64, is_doom_type: bool) -> bool {
    // Boom's deep water and translucency, and ZDoom's forms of those and of coloured light.
    if is_doom_type {
        matches!(special, 242 | 260 | 333..=335)
    } else {
        matches!(special, 190 | 208 | 209)
    }
}

/// A use of a texture or flat, unless the name is the one for none. For a side whose line
/// [takes its textures over](takes_over_textures), it is optional.
pub fn surface(
    kind: ReferenceKind,
    name: &[u8],
    is_taken_over: bool,
    family: Option<Family>,
) -> Option<Reference> {
    let need = match family {
        Some(Family::Vanilla) => Need::Required,
        _ if is_taken_over => Need::Optional,
        _ => Need::Wanted,
    };
    let is_none = name.is_empty() || (kind == ReferenceKind::Texture && name == b"-");
    (!is_none).then(|| Reference::new(kind, name, Relation::Uses).with_need(need))
}

/// The use of each thing's editor number, from that number and whether any skill has the thing.
pub fn of_things(
    things: impl Iterator<Item = (u16, bool)>,
    context: &Context<'_>,
) -> Vec<Reference> {
    let need =
        if context.family() == Some(Family::Vanilla) { Need::Required } else { Need::Wanted };
    let used = |(index, (number, appears)): (usize, (u16, bool))| {
        let thing = Reference::new(ReferenceKind::EditorNumber, number.to_string(), Relation::Uses);
        // Engines pass over a thing that has no number.
        let need = if appears && number != 0 && number != u16::MAX { need } else { Need::Optional };
        thing.in_record("thing", index).with_need(need)
    };
    things.enumerate().map(used).collect()
}

pub(crate) fn of_sides(sides: &[Sidedef], context: &Context<'_>) -> Vec<Reference> {
    let (taken_over, family) = (sides_taken_over(context).unwrap_or_default(), context.family());
    let mut references = Vec::new();
    for (index, side) in sides.iter().enumerate() {
        let is_taken_over = taken_over.contains(&index);
        for (offset, name) in [(4, side.upper), (12, side.lower), (20, side.middle)] {
            let Some(texture) = surface(ReferenceKind::Texture, name.name(), is_taken_over, family)
            else {
                continue;
            };
            let texture = in_field::<Sidedef>(texture, index, offset);
            references.extend(is_taken_over.then(|| mention(&texture)));
            references.push(texture);
        }
    }
    references
}

/// A mention of the name of a texture that may be another kind of lump.
pub fn mention(texture: &Reference) -> Reference {
    let mut mention = texture.clone().with_need(Need::Optional);
    (mention.kind, mention.relation) = (ReferenceKind::Any, Relation::Mentions);
    mention
}

pub(crate) fn of_sectors(sectors: &[Sector], context: &Context<'_>) -> Vec<Reference> {
    let family = context.family();
    let flats = |(index, sector): (usize, &Sector)| {
        let used = |(offset, name): (usize, NameField)| {
            Some(in_field::<Sector>(
                surface(ReferenceKind::Flat, name.name(), false, family)?,
                index,
                offset,
            ))
        };
        [(4, sector.floor_flat), (12, sector.ceiling_flat)].map(used)
    };
    sectors.iter().enumerate().flat_map(flats).flatten().collect()
}

fn in_field<R: Record>(reference: Reference, index: usize, offset: usize) -> Reference {
    let start = index * R::SIZE + offset;
    reference.spanning(start..start + 8).in_record(R::NOUN, index)
}

fn sides_taken_over(context: &Context<'_>) -> Option<HashSet<usize>> {
    let bytes = context.map_lump(DoomLinedef::LUMP)?.bytes().ok()?;
    let fronts: Vec<_> = match context.map()?.format {
        MapFormat::Doom => {
            let lines = DoomLinedef::read_all(&bytes).ok()?.into_iter();
            lines
                .filter(|it| takes_over_textures(it.kind.into(), true))
                .map(|it| it.front)
                .collect()
        }
        _ => {
            let lines = HexenLinedef::read_all(&bytes).ok()?.into_iter();
            lines
                .filter(|it| takes_over_textures(it.special.0.into(), false))
                .map(|it| it.front)
                .collect()
        }
    };
    Some(fronts.into_iter().map(|side| side.0.into()).collect())
}
