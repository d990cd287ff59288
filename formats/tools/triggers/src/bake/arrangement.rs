//! The things of a baked map, and writing them in its format.

use lumpkit_core::{MapFormat, Result};
use lumpkit_map::Action;
use lumpkit_specials::Table;
use lumpkit_things::ExtendedThing;
use lumpkit_udmf::{Block, Editor, Thing, Value};

use super::zscript::Key;
use crate::{
    levels::{Level, TEXTMAP},
    tables,
};

/// One of the map's things, or a new one in its place. What is `None` stays as that thing has it.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Placement {
    /// The index of that thing.
    pub(super) like: usize,
    pub(super) kind: Option<u16>,
    pub(super) tid: Option<u16>,
    pub(super) angle: Option<i16>,
    pub(super) action: Option<Action>,
}

#[derive(Default)]
pub(super) struct Arrangement {
    /// New things that must act before the map's own. Only UDMF maps have any.
    pub(super) first: Vec<Placement>,
    /// One for each of the map's things.
    pub(super) things: Vec<Placement>,
    pub(super) last: Vec<Placement>,
}

impl Arrangement {
    /// Adds the thing by which the script knows the map. Engines skip type 0.
    pub(super) fn add_key(&mut self, Key { tid, angle }: Key) {
        let (kind, action) = (Some(0), Some(Action::default()));
        self.last.push(Placement { like: 0, kind, tid: Some(tid), angle: Some(angle), action });
    }

    pub(super) fn write(&self, level: &mut Level) -> Result<()> {
        match level.format {
            MapFormat::Udmf => self.write_text(level),
            _ => self.write_records(level),
        }
    }

    fn write_records(&self, level: &mut Level) -> Result<()> {
        let entries = tables::read(level)?;
        let record = |placement: &Placement| {
            let (old, _) = entries[placement.like];
            let kind = placement.kind.unwrap_or(old.kind);
            let (tid, angle) =
                (placement.tid.unwrap_or(old.tid), placement.angle.unwrap_or(old.angle));
            ExtendedThing { kind, tid, angle, ..old }
                .with_action(placement.action.unwrap_or_default())
        };
        let all = self.first.iter().chain(&self.things).chain(&self.last);
        tables::write_inline(level, &all.map(record).collect::<Vec<_>>())
    }

    fn write_text(&self, level: &mut Level) -> Result<()> {
        let map = level.textmap()?;
        let (things, mut editor) = (map.things()?, Editor::new(&map));
        let mut insert = |is_first: bool, placement: &Placement| {
            let given = placement.fields().filter_map(|(key, value)| Some((key, value?)));
            let fields = whereabouts(&things[placement.like].block).chain(given);
            editor.insert(is_first.then(|| &things[0].block), "thing", fields);
        };
        self.first.iter().for_each(|placement| insert(true, placement));
        self.last.iter().for_each(|placement| insert(false, placement));
        for (thing, placement) in things.iter().zip(&self.things) {
            if thing.has_table_fields {
                let no_table = Thing::table_fields(Table::default());
                editor.set(&thing.block, placement.fields().chain(no_table));
            }
        }
        level.write_bytes(TEXTMAP, editor.finish().into())
    }
}

impl Placement {
    fn fields(&self) -> impl Iterator<Item = (&'static str, Option<Value>)> + use<> {
        let numbers = [
            ("type", self.kind.map(i64::from)),
            ("id", self.tid.map(i64::from)),
            ("angle", self.angle.map(i64::from)),
        ];
        let numbers =
            numbers.into_iter().filter_map(|(key, it)| Some((key, Some(Value::Integer(it?)))));
        numbers.chain(self.action.into_iter().flat_map(Thing::own_fields))
    }
}

/// The fields that say where a thing is, and in which games it is there.
fn whereabouts<'a>(block: &Block<'a>) -> impl Iterator<Item = (&'a str, Value)> + use<'a> {
    block.values().filter(|(key, _)| {
        let key = key.to_ascii_lowercase();
        let stem = key.trim_end_matches(|last: char| last.is_ascii_digit());
        ["x", "y", "height", "skill", "class", "single", "coop", "dm"].contains(&stem)
    })
}
