//! What a sprite lump's name says: `TROOA2A8` is frame A of TROO from side 2, and mirrored from 8.

use crate::ShortName;

/// One view of one frame of a sprite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Slot {
    /// The first four bytes of the name.
    pub sprite: [u8; 4],
    /// The frame's letter, from `A` to `]`.
    pub frame: u8,
    /// 0 for a frame that looks the same from all sides, 1 to 8 for Doom's sides, and 9 to 16
    /// for those that ZDoom adds between them.
    pub rotation: u8,
    /// Whether the picture is drawn flipped, as the second half of a name is.
    pub is_mirrored: bool,
}

/// The one or two slots that a lump fills, or none if its name is not a sprite's.
pub fn slots(name: ShortName) -> impl Iterator<Item = Slot> {
    let slot = |at: usize| {
        let (&sprite, views) = name.as_bytes().split_first_chunk()?;
        let &[frame @ b'A'..=b']', rotation] = views.get(at..at + 2)? else { return None };
        let rotation = char::from(rotation).to_digit(17)? as u8;
        Some(Slot { sprite, frame, rotation, is_mirrored: at > 0 })
    };
    [slot(0), slot(2)].into_iter().map_while(|slot| slot)
}
