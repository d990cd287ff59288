//! Finds the sprite frames that lack a rotation.

use std::collections::HashMap;

use lumpkit_core::{
    Context, Finding, Namespace, Place, Role, ShortName,
    sprite::{Slot, slots},
    text::Printable,
};

type Frame = ([u8; 4], u8);

struct Frames {
    /// One bit for each of the eight sides that some archive fills.
    sides: HashMap<Frame, u8>,
    /// The index of the frame's first lump in the top archive.
    first: HashMap<Frame, usize>,
}

/// Reports the frames that lack a rotation, at the first lump of each. The archives beneath count.
///
/// It does not know which sprites are drawn. `check` does, and reports only those.
pub fn check_rotations(context: &Context<'_>) -> Vec<Finding> {
    let Some((_, outline, index)) = context.in_archive() else { return Vec::new() };
    let Ok(frames) = context.cached(|| Ok(survey(context, &outline.places))) else {
        return Vec::new();
    };
    let mut own: Vec<_> = slots_at(&outline.places[index]).map(|s| (s.sprite, s.frame)).collect();
    own.dedup();
    own.retain(|frame| frames.first[frame] == index && frames.sides[frame] != u8::MAX);
    own.iter().map(|frame| missing_sides(*frame, frames.sides[frame])).collect()
}

fn slots_at(place: &Place) -> impl Iterator<Item = Slot> {
    let is_sprite = place.namespace == Namespace::Sprites && place.role == Role::Content;
    slots(if is_sprite { place.name } else { ShortName::default() })
}

fn survey(context: &Context<'_>, top: &[Place]) -> Frames {
    let mut frames = Frames { sides: HashMap::new(), first: HashMap::new() };
    for slot in context.lumps().flat_map(|(_, place)| slots_at(place)) {
        // ZDoom lets each of its extra sides stand in for the one before.
        let sides = slot.rotation.checked_sub(1).map_or(u8::MAX, |side| 1 << (side % 8));
        *frames.sides.entry((slot.sprite, slot.frame)).or_default() |= sides;
    }
    for (index, place) in top.iter().enumerate() {
        for slot in slots_at(place) {
            frames.first.entry((slot.sprite, slot.frame)).or_insert(index);
        }
    }
    frames
}

fn missing_sides((sprite, frame): Frame, sides: u8) -> Finding {
    let missing: Vec<_> =
        (0..8).filter(|side| sides >> side & 1 == 0).map(|side| (side + 1).to_string()).collect();
    Finding::error(format_args!(
        "frame {} of sprite {} lacks rotation{} {}",
        char::from(frame),
        Printable(sprite),
        if missing.len() == 1 { "" } else { "s" },
        missing.join(", ")
    ))
    .suggest("add the pictures, or give {option base} if another archive has them")
}
