//! Line ids. In Doom format a line's tag is its id too; in Hexen format only a few specials
//! have room for one, so we give ids just to the lines that another line looks for.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    meaning::{FAR_ID, ID},
    source::Source,
};

/// The tag that gives a line no id.
const NO_ID: u16 = u16::MAX;

/// The lines of one tag, where a special looks for lines by that tag.
#[derive(Default)]
pub(super) struct Group {
    pub(super) id: i32,
    /// The first two that have a back. A teleport leads to the first that is not itself.
    pub(super) exits: Vec<usize>,
    /// A line that teleports to another.
    pub(super) teleport: Option<usize>,
    /// A line that makes all the others scroll.
    pub(super) scroller: Option<usize>,
    /// The last line that makes them all translucent.
    pub(super) translucency: Option<usize>,
}

impl Group {
    /// One of the lines that look for the others.
    pub(super) fn seeker(&self) -> usize {
        self.scroller.or(self.translucency).or(self.teleport).unwrap_or_default()
    }

    /// Whether some other line must be able to find this one.
    pub(super) fn needs(&self, line: usize) -> bool {
        self.exits.contains(&line) || self.scroller.or(self.translucency).is_some()
    }
}

/// The groups of a map, by tag.
pub(super) struct Ids {
    groups: BTreeMap<u16, Group>,
    /// The next id that nothing has.
    next: i32,
}

impl Ids {
    pub(super) fn of(source: &Source) -> Self {
        let mut groups = BTreeMap::<u16, Group>::new();
        for (index, line, meaning) in source.specials().filter(|(.., meaning)| meaning.takes(ID)) {
            // With tag 0, a translucent line means itself alone.
            let is_translucency = meaning.is(&["TranslucentLine"]);
            if line.tag == NO_ID || (is_translucency && line.tag == 0) {
                continue;
            }
            let group = groups.entry(line.tag).or_default();
            if meaning.takes(FAR_ID) {
                group.teleport = Some(index);
            } else if is_translucency {
                group.translucency = Some(index);
            } else {
                group.scroller = Some(index);
            }
        }
        for (index, line) in source.lines.iter().enumerate() {
            if let Some(group) = groups.get_mut(&line.tag)
                && group.teleport.is_some()
                && group.exits.len() < 2
                && line.back.get().is_some()
            {
                group.exits.push(index);
            }
        }
        let kept: BTreeSet<_> =
            groups.keys().copied().filter(|tag| (1..=255).contains(tag)).collect();
        let mut free = (1..=u16::MAX).filter(|id| !kept.contains(id));
        let mut next = 256;
        // A script can give a teleport an id above 255, so the others choose first.
        let mut in_need: Vec<_> = groups.iter_mut().collect();
        in_need.sort_by_key(|(_, group)| group.scroller.or(group.translucency).is_none());
        for (tag, group) in in_need {
            group.id = kept.get(tag).copied().or_else(|| free.next()).map_or(0, i32::from);
            next = next.max(group.id + 1);
        }
        Self { groups, next }
    }

    pub(super) fn group(&self, tag: u16) -> Option<&Group> {
        self.groups.get(&tag)
    }

    /// An id for one line alone, while 16 bits can hold one.
    pub(super) fn fresh(&mut self) -> Option<i32> {
        let id = i32::from(u16::try_from(self.next).ok()?);
        self.next += 1;
        Some(id)
    }
}
