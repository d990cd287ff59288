//! Maps that are too large for a classic engine, or in a format that it does not read.

use lumpkit_core::{Finding, MapFormat, Result, load::Family};
use lumpkit_dispatch::{Check, Report, index::Index};
use lumpkit_map::{
    DoomLinedef, Record, Sector,
    vanilla::{self, MOST_RECORDS, Table},
};

use crate::{
    level::{Level, classic_levels, native_format},
    nodes::has_extended_nodes,
};

pub(crate) struct Limits;

const MAP_FORMAT: &str = "map-format";
const MAP_LIMIT: &str = "map-limit";

const MOST_SCROLLERS: usize = 64;
const SCROLLING_WALL: u16 = 48;

impl Check for Limits {
    fn codes(&self) -> &'static [&'static str] {
        &[MAP_LIMIT, MAP_FORMAT]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        for marker in index.maps().filter(|_| index.family() != Family::ZDoom) {
            let Some(format) =
                marker.map().map(|map| map.format).filter(|it| *it != native_format(index))
            else {
                continue;
            };
            // dsda-doom has some of both.
            let finding = match (index.engine(), format) {
                (Some("mbf21"), MapFormat::Udmf | MapFormat::Hexen) => Finding::warning(
                    format_args!("it is in {format} format, which few MBF21 ports read"),
                ),
                _ => Finding::error(format_args!(
                    "it is in {format} format, which is not for {}",
                    index.family()
                )),
            };
            report.add(Some(marker), finding.with_code(MAP_FORMAT));
        }
        for level in classic_levels(index).filter(|_| index.family() == Family::Vanilla) {
            if !has_extended_nodes(level)? {
                check_sizes(level, report);
            }
            let lines = level
                .records::<DoomLinedef>()
                .filter(|_| level.format == MapFormat::Doom)
                .unwrap_or_default();
            let scrollers = lines.iter().filter(|line| line.kind == SCROLLING_WALL).count();
            if scrollers > MOST_SCROLLERS {
                let message = format!(
                    "it has {scrollers} scrolling walls, and vanilla Doom takes {MOST_SCROLLERS}"
                );
                report.add(level.lump(DoomLinedef::LUMP), Finding::error(message));
            }
        }
        Ok(())
    }
}

fn check_sizes(level: Level<'_>, report: &mut Report) {
    let tables = vanilla::drawn_tables(level.format).into_iter().chain(vanilla::NODE_TABLES);
    for Table { plural, lump: name, record_len } in tables {
        let count = level.lump(name).map_or(0, |lump| lump.data().len() as usize / record_len);
        if count > MOST_RECORDS {
            let message = format!("it has {count} {plural}, and vanilla Doom takes {MOST_RECORDS}");
            report.add(level.lump(name), Finding::error(message));
        }
    }
    let words = level.rows::<1>("BLOCKMAP").unwrap_or_default();
    if let [_, _, columns, rows, rest @ ..] = words.as_flattened()
        && rest
            .iter()
            .take(usize::from(*columns) * usize::from(*rows))
            .any(|&offset| usize::from(offset) >= MOST_RECORDS)
    {
        report.add(
            level.lump("BLOCKMAP"),
            Finding::error("it is larger than the 64 KiB that vanilla Doom takes"),
        );
    }
    let sectors =
        level.lump(Sector::LUMP).map_or(0, |lump| lump.data().len() / Sector::SIZE as u64);
    let needed = sectors.saturating_mul(sectors).div_ceil(8);
    if let Some(reject) = level.lump("REJECT").filter(|lump| lump.data().len() < needed) {
        let message = format!(
            "it is too short for {sectors} sectors, so in vanilla Doom some monsters are blind"
        );
        report.add(Some(reject), Finding::warning(message).with_help("run a node builder"));
    }
}
