//! Sets and clears the specials of things.

use std::fmt;

use lumpkit_core::{
    Archive, Error, ErrorKind, Limits, MapFormat, Result, ResultExt, text::counted,
};
use lumpkit_specials::{Slot, Trigger};
use lumpkit_udmf::Editor;

use crate::{
    levels::{Level, Levels, TEXTMAP},
    roster::{Member, Roster},
    tables,
};

/// Chooses things of a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pick {
    /// The thing at this place among the map's things, counted from 0.
    Index(usize),
    /// Every thing with this thing id.
    Tid(u16),
    /// Every thing with this editor number.
    Type(u16),
}

impl Pick {
    fn takes(self, index: usize, thing: &Member) -> bool {
        match self {
            Self::Index(wanted) => index == wanted,
            // A binary map's ids from 32768 on are negative in engines, and so in its UDMF.
            Self::Tid(tid) => [i64::from(tid), tid.cast_signed().into()].contains(&thing.tid),
            Self::Type(kind) => thing.kind == kind,
        }
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "index {index}"),
            Self::Tid(tid) => write!(f, "tid {tid}"),
            Self::Type(kind) => write!(f, "type {kind}"),
        }
    }
}

/// What [`set`] or [`clear`] did to one map.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The map's name, after the path of its WAD if that is in a PK3.
    pub map: String,
    /// The indices of the things that were picked.
    pub things: Vec<usize>,
    /// How many tables the map now has.
    pub tables: usize,
}

/// Gives things of an extended or UDMF map, or with no name of every map, a special for one trigger.
///
/// Other things that shared their table keep it, and tables that no thing uses are dropped. It is
/// an error if no thing at all is picked.
pub fn set(
    archive: &mut Archive,
    map: Option<&str>,
    pick: Pick,
    trigger: Trigger,
    slot: Slot,
    limits: &Limits,
) -> Result<Vec<Edit>> {
    if trigger == Trigger::Spawn && slot.target {
        return Err(Error::invalid("spawn has no target mode: a thing has no target at that time"));
    }
    edit(archive, map, pick, limits, &[trigger], slot)
}

/// Takes the special for one trigger, or for all of them, from things of an extended or UDMF map.
///
/// Things are chosen as for [`set`]. Reserved bytes stay.
pub fn clear(
    archive: &mut Archive,
    map: Option<&str>,
    pick: Pick,
    trigger: Option<Trigger>,
    limits: &Limits,
) -> Result<Vec<Edit>> {
    let triggers = trigger.as_ref().map_or(&Trigger::ALL[..], std::slice::from_ref);
    edit(archive, map, pick, limits, triggers, Slot::default())
}

fn edit(
    archive: &mut Archive,
    map: Option<&str>,
    pick: Pick,
    limits: &Limits,
    triggers: &[Trigger],
    slot: Slot,
) -> Result<Vec<Edit>> {
    let mut levels = Levels::open(archive, limits)?;
    let mut edits = Vec::new();
    match map {
        Some(name) => {
            let index = played_as(&levels, name)?;
            let level = &mut levels.all[index];
            edits.push(edit_map(level, pick, triggers, slot).within(&level)?);
        }
        None => {
            for level in &mut levels.all {
                match edit_map(level, pick, triggers, slot) {
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    result => edits.push(result.within(&level)?),
                }
            }
        }
    }
    if edits.is_empty() {
        return Err(Error::not_found(format_args!("no thing of any map has {pick}")));
    }
    levels.store(archive)?;
    Ok(edits)
}

/// Engines play the last of a WAD's maps that share a name.
fn played_as(levels: &Levels, name: &str) -> Result<usize> {
    let found = levels.select(&[name])?;
    let last = found[found.len() - 1];
    if let Some(&other) = found.iter().find(|&&at| levels.all[at].path != levels.all[last].path) {
        let [other, last] = [other, last].map(|index| &levels.all[index]);
        return Err(Error::invalid(format_args!("both {other} and {last} have that name"))
            .advise("give one of those in full"));
    }
    Ok(last)
}

fn edit_map(level: &mut Level, pick: Pick, triggers: &[Trigger], slot: Slot) -> Result<Edit> {
    let members = Roster::of(level)?.members;
    if !matches!(level.format, MapFormat::Extended | MapFormat::Udmf) {
        let message = format!("it is a {}-format map, which has no special tables", level.format);
        return Err(Error::invalid(message).suggest("run {command things convert} first"));
    }
    let things: Vec<_> = (0..members.len()).filter(|&at| pick.takes(at, &members[at])).collect();
    if things.is_empty() {
        let all = counted(members.len(), "thing");
        return Err(Error::not_found(format_args!("no thing has {pick}"))
            .advise(format_args!("the map has {all}"))
            .suggest("{command things list} shows them"));
    }
    let tables = match level.format {
        MapFormat::Udmf => edit_text(level, &things, triggers, slot)?,
        _ => edit_records(level, &things, triggers, slot)?,
    };
    Ok(Edit { tables, map: level.to_string(), things })
}

/// Returns how many tables the map then has.
fn edit_records(
    level: &mut Level,
    things: &[usize],
    triggers: &[Trigger],
    slot: Slot,
) -> Result<usize> {
    let mut entries = tables::read(level)?;
    for &index in things {
        triggers.iter().for_each(|&trigger| entries[index].1.set(trigger, slot));
    }
    tables::write(level, &entries)
}

fn edit_text(
    level: &mut Level,
    things: &[usize],
    triggers: &[Trigger],
    slot: Slot,
) -> Result<usize> {
    let map = level.textmap()?;
    let (all, mut editor) = (map.things()?, Editor::new(&map));
    for thing in things.iter().map(|&index| &all[index]) {
        editor.set(&thing.block, triggers.iter().flat_map(|&it| thing.changes_for(it, slot)));
    }
    let edited = editor.finish();
    let tables = tables::count(edited.things()?.iter().map(|thing| thing.table));
    level.write_bytes(TEXTMAP, edited.into())?;
    Ok(tables)
}
