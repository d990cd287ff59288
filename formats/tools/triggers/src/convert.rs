//! Takes maps to special tables and back.

use std::str::FromStr;

use lumpkit_core::{Archive, Error, ErrorKind, Finding, Limits, MapFormat, Result, Severity};
use lumpkit_lexer::{Game, one_of};
use lumpkit_specials::{Slot, Trigger};
use lumpkit_things::HexenThing;

use crate::{
    globals::Globals,
    levels::{Level, Levels},
    tables::{self, Entry},
    upgrade::{self, Surroundings},
};

/// What [`convert`] makes of a map.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Extended things and SPECIALS.
    #[default]
    Specials,
    /// Plain Hexen format.
    Hexen,
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let name_of = |layout| if layout == Self::Hexen { "hexen" } else { "specials" };
        one_of("layout", name, &[Self::Specials, Self::Hexen], name_of)
    }
}

/// Choices for [`convert`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// What to make.
    pub to: Layout,
    /// The names of the maps to convert. None means all.
    pub maps: Vec<String>,
    /// Whose line types Doom-format maps use. Without it they are Doom's, unless the archive
    /// looks like another game's.
    pub game: Option<Game>,
    /// Leaves a map that cannot be converted alone, and converts the others.
    pub keep_going: bool,
    /// Drops what the new format cannot hold, with a warning for each loss.
    pub lossy: bool,
    /// The bounds on what is read.
    pub limits: Limits,
}

/// What [`convert`] did.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Conversion {
    /// The maps that it changed.
    pub converted: Vec<Converted>,
    /// How many maps already had the layout.
    pub unchanged: usize,
    /// How many maps it left alone because they are UDMF, or for another game.
    pub skipped: usize,
    /// How many it left alone under `keep_going`, because they are damaged or would lose something.
    pub failed: usize,
    /// An error for each reason to leave a map alone, a warning for each loss that was allowed,
    /// and notes on tags that were renumbered.
    pub findings: Vec<Finding>,
}

/// One map that [`convert`] changed.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Converted {
    /// Its name, after the path of its WAD if that is in a PK3.
    pub map: String,
    /// The format that it had.
    pub from: MapFormat,
    /// How many things it has.
    pub things: usize,
    /// How many tables it now has.
    pub tables: usize,
}

/// Converts the maps of a WAD, or of the WADs in a PK3.
///
/// UDMF maps, and Doom-format maps of other games, are left alone. A map that is damaged or would
/// lose something is an error that names every loss, and then the archive is as it was.
pub fn convert(archive: &mut Archive, options: &ConvertOptions) -> Result<Conversion> {
    let mut levels = Levels::open(archive, &options.limits)?;
    let chosen = levels.select(&options.maps)?;
    let surroundings = match chosen.iter().any(|&at| levels.all[at].format == MapFormat::Doom) {
        true => Surroundings::of(
            &Globals::of(archive, &levels, options.game, &options.limits)?,
            options.game,
        )?,
        false => Surroundings::default(),
    };
    let goal = if options.to == Layout::Hexen { MapFormat::Hexen } else { MapFormat::Extended };
    let (mut done, mut losses) = (Conversion::default(), Vec::new());
    for index in chosen {
        let mut level = levels.all[index].clone();
        let mut findings = Vec::new();
        let result = convert_map(&mut level, options.to, &surroundings, &mut findings);
        let findings = findings.into_iter().map(|finding| finding.within(&level));
        let (lost, notes): (Vec<_>, Vec<_>) = findings.partition(|it| it.severity > Severity::Note);
        match result {
            Err(error) => {
                match error.kind() {
                    ErrorKind::Unsupported => done.skipped += 1,
                    _ if options.keep_going => done.failed += 1,
                    _ => return Err(error.within(level)),
                }
                done.findings.push(Finding::from(error).within(&level));
            }
            Ok(_) if level.format == goal => done.unchanged += 1,
            Ok(_) if !lost.is_empty() && !options.lossy => {
                losses.extend(lost);
                done.failed += 1;
            }
            Ok(converted) => {
                done.findings.extend(lost.into_iter().map(Finding::into_warning).chain(notes));
                done.converted.push(converted);
                levels.all[index] = level;
            }
        }
    }
    if !losses.is_empty() && !options.keep_going {
        let losses: Vec<_> = losses.iter().map(Finding::to_string).collect();
        return Err(Error::lossy(losses.join("; ")));
    }
    done.findings.extend(losses);
    levels.store(archive)?;
    Ok(done)
}

/// Each loss goes into `findings` as an error, and is dropped from the map.
fn convert_map(
    level: &mut Level,
    to: Layout,
    surroundings: &Surroundings,
    findings: &mut Vec<Finding>,
) -> Result<Converted> {
    let entries = match level.format {
        MapFormat::Doom => {
            let things = upgrade::upgrade(level, surroundings, findings)?;
            things.into_iter().map(tables::from_hexen).collect()
        }
        _ => tables::read(level)?,
    };
    let tables = match to {
        Layout::Specials => tables::write(level, &entries)?,
        Layout::Hexen => {
            let inline = |(index, entry)| inline(index, entry, findings);
            let things: Vec<_> = entries.iter().enumerate().map(inline).collect();
            tables::write_inline(level, &things)?;
            0
        }
    };
    Ok(Converted { map: level.to_string(), from: level.format, things: entries.len(), tables })
}

fn inline(index: usize, (thing, table): &Entry, findings: &mut Vec<Finding>) -> HexenThing {
    let describe = |(trigger, slot): (Trigger, Slot)| match trigger {
        Trigger::Death => slot.target.then(|| "target mode".to_owned()),
        _ => Some(format!("its {trigger} special")),
    };
    let mut lost: Vec<_> = table.slots().filter_map(describe).collect();
    if table.has_reserved_data() || thing.reserved != [0; 4] {
        lost.push("its reserved bytes".into());
    }
    if !lost.is_empty() {
        let message = format!("a Hexen thing has no room for {}", lost.join(" or "));
        let loss = Finding::error(message).suggest("{command things bake} keeps every special");
        findings.push(loss.within(format_args!("thing {index}")));
    }
    thing.with_action(table.get(Trigger::Death).action)
}
