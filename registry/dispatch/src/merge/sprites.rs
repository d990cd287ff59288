//! Sprites compete by frame and rotation, and not by name.

use std::collections::HashMap;

use lumpkit_core::{Namespace, Role, ShortName, sprite::Slot};

use crate::{Document, Entry, entry::contested_name, loading::sprite_slots};

/// One bit for each rotation from 0 to 16.
type Rotations = u32;
const ALL_AROUND: Rotations = 1;
const EIGHT_SIDES: Rotations = 0b1_1111_1110;

/// The earlier sprites that the later ones hide, each with the name of the half that remains.
///
/// A lump whose mirrored half alone remains is left as it is: no name can say that, and engines
/// take the later lump for the other half.
pub(super) fn overridden<'d>(
    earlier: &'d Document,
    later: &Document,
) -> Vec<(Entry<'d>, Option<ShortName>)> {
    let mut filled: HashMap<_, Rotations> = HashMap::new();
    for slot in later.entries().flat_map(slots_of) {
        *filled.entry((slot.sprite, slot.frame)).or_default() |= 1 << slot.rotation;
    }
    let is_hidden = |slot: Slot| {
        let filled = filled.get(&(slot.sprite, slot.frame)).copied().unwrap_or(0);
        filled & (ALL_AROUND | 1 << slot.rotation) != 0 || filled & EIGHT_SIDES == EIGHT_SIDES
    };
    let outcome = |entry: Entry<'d>| match slots_of(entry).map(is_hidden).collect::<Vec<_>>()[..] {
        [true] | [true, true] => Some((entry, None)),
        [false, true] => Some((entry, Some(ShortName::new(&entry.place().name.as_bytes()[..6])))),
        _ => None,
    };
    earlier.entries().filter_map(outcome).collect()
}

fn slots_of(entry: Entry<'_>) -> impl Iterator<Item = Slot> {
    let place = entry.place();
    let is_sprite = place.namespace == Namespace::Sprites && place.role == Role::Content;
    let is_contested = is_sprite && contested_name(entry).is_some();
    sprite_slots(if is_contested { place.name } else { ShortName::default() }).into_iter()
}
