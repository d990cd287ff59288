//! What is drawn of a map, whatever its format.

use lumpkit_core::{Context, Error, Limit, Result};
use lumpkit_specials::Table;

/// Map units east and north.
pub(crate) type Point = [f64; 2];

#[derive(Debug, Clone, Default)]
pub(crate) struct Plan {
    pub(crate) lines: Vec<Line>,
    pub(crate) things: Vec<Thing>,
    pub(crate) unplaced_lines: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Line {
    pub(crate) ends: [Point; 2],
    pub(crate) kind: LineKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineKind {
    Open,
    Wall,
    Special,
}

#[derive(Debug, Clone)]
pub(crate) struct Thing {
    pub(crate) at: Point,
    pub(crate) kind: i64,
    pub(crate) class: Option<&'static str>,
    pub(crate) tid: i64,
    /// Each as `pain: Door_Open(1, 16)`.
    pub(crate) triggers: Vec<String>,
}

impl LineKind {
    pub(crate) fn of(has_special: bool, has_back: bool) -> Self {
        match (has_special, has_back) {
            (true, _) => Self::Special,
            (_, true) => Self::Open,
            _ => Self::Wall,
        }
    }
}

impl Plan {
    pub(crate) fn add_line(&mut self, ends: [usize; 2], kind: LineKind, vertices: &[Point]) {
        match ends.map(|index| vertices.get(index)) {
            [Some(&start), Some(&end)] => self.lines.push(Line { ends: [start, end], kind }),
            _ => self.unplaced_lines += 1,
        }
    }

    /// The things that have specials, each with its index.
    pub(crate) fn marked(&self) -> impl Iterator<Item = (usize, &Thing)> {
        self.things.iter().enumerate().filter(|(_, thing)| thing.is_marked())
    }

    /// The south-west and north-east corners of everything.
    pub(crate) fn bounds(&self) -> [Point; 2] {
        let ends = self.lines.iter().flat_map(|line| line.ends);
        let boxes = ends.chain(self.things.iter().map(|thing| thing.at)).map(|point| [point; 2]);
        let join = |[low, high]: [Point; 2], [[x, y], _]: [Point; 2]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        };
        boxes.reduce(join).unwrap_or_default()
    }
}

impl Thing {
    pub(crate) fn is_marked(&self) -> bool {
        !self.triggers.is_empty()
    }

    pub(crate) fn is_player_start(&self) -> bool {
        matches!(self.kind, 1..=4)
    }

    /// Its class, or else its editor number.
    pub(crate) fn name(&self) -> String {
        self.class.map_or_else(|| format!("type {}", self.kind), String::from)
    }

    /// Where to find it in an editor.
    pub(crate) fn describe(&self, index: usize) -> String {
        let Self { at: [x, y], kind, tid, .. } = self;
        let tid = if *tid == 0 { String::new() } else { format!(", tid {tid}") };
        format!("thing {index}, type {kind}{tid}, at {x},{y}")
    }
}

/// What [`Thing::triggers`] holds for a table.
pub(crate) fn triggers_of(table: Table) -> Vec<String> {
    // Without a special, the arguments are the settings of a light or the like.
    let slots = table.slots().filter(|(_, slot)| slot.action.special.0 != 0);
    slots.map(|(trigger, slot)| format!("{trigger}: {slot}")).collect()
}

/// The bytes of one of the map's lumps.
pub(crate) fn read_lump(name: &str, context: &Context<'_>) -> Result<Vec<u8>> {
    let missing = || Error::malformed(format_args!("the map has no {name}"));
    let lump = context.map_lump(name).ok_or_else(missing)?;
    context.limits().check(Limit::LumpSize, lump.len())?;
    Ok(lump.bytes()?.into_owned())
}
