//! Line types and sector specials that a classic engine does not have.

use std::collections::BTreeMap;

use lumpkit_core::{Finding, Result, code, text::counted};
use lumpkit_dispatch::{Check, Report, index::Index};
use lumpkit_map::{DoomLinedef, Record, Sector};

use crate::level::classic_levels;

pub(crate) struct Specials;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Generation {
    Vanilla,
    Boom,
    Mbf21,
}

/// The first engine that has a number, if any has it.
type FirstEngine = fn(u16) -> Option<Generation>;

impl Check for Specials {
    fn codes(&self) -> &'static [&'static str] {
        &[code::UNKNOWN_SPECIAL]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        let generation = match index.engine() {
            Some("vanilla") => Generation::Vanilla,
            Some("boom") => Generation::Boom,
            Some("mbf21") => Generation::Mbf21,
            _ => return Ok(()),
        };
        let (of_line, of_sector): (FirstEngine, FirstEngine) = match index.game().kind() {
            "doom" | "chex" => (first_with_line_type, first_with_sector_special),
            "heretic" => (
                |kind| (kind <= 107).then_some(Generation::Vanilla),
                |kind| (kind <= 51).then_some(Generation::Vanilla),
            ),
            _ => return Ok(()),
        };
        for level in classic_levels(index) {
            let lines = level.records::<DoomLinedef>().unwrap_or_default();
            let kinds = lines.iter().map(|it| it.kind);
            for finding in unknown::<DoomLinedef>("line type", kinds, of_line, generation) {
                report.add(level.lump(DoomLinedef::LUMP), finding);
            }
            let sectors = level.records::<Sector>().unwrap_or_default();
            let specials = sectors.iter().map(|it| it.special);
            for mut finding in unknown::<Sector>("sector special", specials, of_sector, generation)
            {
                // It is no error, for many such sectors are out of a player's reach.
                if generation == Generation::Vanilla {
                    finding.message += ", so vanilla stops if a player stands here";
                }
                report.add(level.lump(Sector::LUMP), finding);
            }
        }
        Ok(())
    }
}

fn first_with_line_type(kind: u16) -> Option<Generation> {
    match kind {
        78 | 85 | 142..=269 | 271 | 272 | 0x2F80..=0x7FFF => Some(Generation::Boom),
        // E1M7 has a line of the last type, which does nothing.
        0..=141 | u16::MAX => Some(Generation::Vanilla),
        1024..=1026 => Some(Generation::Mbf21),
        _ => None,
    }
}

/// Boom keeps the original specials in five bits, and has flags above them.
fn first_with_sector_special(special: u16) -> Option<Generation> {
    match (special & 0x1F, special >> 5) {
        (6 | 15 | 18.., _) => None,
        (_, 0) => Some(Generation::Vanilla),
        (_, 1..0x80) => Some(Generation::Boom),
        (_, 0x80..0x200) => Some(Generation::Mbf21),
        _ => None,
    }
}

/// One warning for each number that `generation` lacks, at the first record that has it.
fn unknown<R: Record>(
    noun: &str,
    numbers: impl Iterator<Item = u16>,
    first_engine: FirstEngine,
    generation: Generation,
) -> impl Iterator<Item = Finding> {
    let is_lacking = |number| first_engine(number).is_none_or(|first| first > generation);
    let mut records = BTreeMap::<_, Vec<_>>::new();
    for (record, number) in numbers.enumerate().filter(|&(_, number)| is_lacking(number)) {
        records.entry(number).or_default().push(record);
    }
    records.into_iter().map(move |(number, records)| {
        let mut finding = Finding::warning(match first_engine(number) {
            Some(Generation::Mbf21) => format!("{noun} {number} needs MBF21"),
            Some(_) => format!("{noun} {number} needs Boom"),
            None => format!("no classic engine has {noun} {number}"),
        });
        finding.help = (records.len() > 1)
            .then(|| format!("{} here have it", counted(records.len(), R::NOUN)));
        finding.within(format_args!("{} {}", R::NOUN, records[0]))
    })
}
