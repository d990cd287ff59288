//! What a node builder makes, where it is absent, empty, or older than the map.

use lumpkit_core::{Finding, Result, load::Family};
use lumpkit_dispatch::{Check, Report, index::Index};
use lumpkit_map::{DoomLinedef, Vertex, vanilla};

use crate::level::{Level, classic_levels};

pub(crate) struct Nodes;

const NO_NODES: &str = "no-nodes";
const STALE_NODES: &str = "stale-nodes";
const BUILD_THEM: &str = "run a node builder, such as ZDBSP";

/// Start and end vertices, angle, line, side and offset.
type Seg = [u16; 6];

impl Check for Nodes {
    fn codes(&self) -> &'static [&'static str] {
        &[NO_NODES, STALE_NODES]
    }

    fn run(&self, index: &Index<'_>, report: &mut Report) -> Result<()> {
        for level in classic_levels(index) {
            let finding = match absence(level, index.family())? {
                Some(absence) => Some(Finding::error(absence).with_code(NO_NODES)),
                None if has_extended_nodes(level)? => None,
                None => staleness(level).map(|finding| finding.with_code(STALE_NODES)),
            };
            finding
                .into_iter()
                .for_each(|it| report.add(Some(level.marker), it.with_help(BUILD_THEM)));
        }
        Ok(())
    }
}

/// Whether they are in one of the formats for large maps, which all begin with a signature.
pub(crate) fn has_extended_nodes(level: Level<'_>) -> Result<bool> {
    let head = |lump| level.lump(lump).map(|lump| lump.data().head(4)).transpose();
    let (nodes, subsectors) = (head("NODES")?, head("SSECTORS")?);
    Ok(vanilla::are_extended_nodes(&nodes.unwrap_or_default(), &subsectors.unwrap_or_default()))
}

fn absence(level: Level<'_>, family: Family) -> Result<Option<String>> {
    let len = |name: &str| level.lump(name).map(|lump| lump.data().len());
    let absent: Vec<_> = ["SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"]
        .into_iter()
        .filter(|it| len(it).is_none())
        .collect();
    if !absent.is_empty() {
        return Ok(Some(format!(
            "the map has no {}, which {family} cannot do without",
            absent.join(", ")
        )));
    }
    if has_extended_nodes(level)? {
        return Ok((family == Family::Vanilla).then(|| {
            format!("its nodes are in an extended format, which {family} does not read")
        }));
    }
    // A map of one convex room has one subsector, and no node. Ports make their own blockmaps.
    let may_be_empty = |name: &str| {
        (name == "NODES" && len("SSECTORS") == Some(4))
            || (name == "BLOCKMAP" && family != Family::Vanilla)
    };
    let empty: Vec<_> = ["SEGS", "SSECTORS", "NODES", "BLOCKMAP"]
        .into_iter()
        .filter(|it| len(it) == Some(0) && !may_be_empty(it))
        .collect();
    Ok((!empty.is_empty()).then(|| {
        format!("the map has nothing in {}, which {family} cannot do without", empty.join(", "))
    }))
}

/// The first sign that the map has changed since they were built.
fn staleness(level: Level<'_>) -> Option<Finding> {
    let (lines, vertices) = (level.lines()?, level.records::<Vertex>()?);
    let (segs, subsectors, nodes) =
        (level.rows::<6>("SEGS")?, level.rows::<2>("SSECTORS")?, level.rows::<14>("NODES")?);
    let stale = |what: String| format!("its nodes do not match it: {what}");
    let broken = broken_seg(&segs, &lines, vertices.len())
        .or_else(|| broken_tree(segs.len(), &subsectors, &nodes))
        .or_else(|| broken_blockmap(level, lines.len()));
    match broken {
        Some(broken) => Some(Finding::error(stale(broken))),
        None => moved_line(&segs, &lines, &vertices).map(|moved| Finding::warning(stale(moved))),
    }
}

fn broken_seg(segs: &[Seg], lines: &[DoomLinedef], vertices: usize) -> Option<String> {
    segs.iter().enumerate().find_map(|(number, &[start, end, _, line, side, _])| {
        let problem = match lines.get(usize::from(line)) {
            None => format!("is part of line {line}, and there are {}", lines.len()),
            Some(_) if usize::from(start.max(end)) >= vertices => {
                format!("has vertex {}, and there are {vertices}", start.max(end))
            }
            Some(found) if side != 0 && found.back.get().is_none() => {
                format!("is on the back of line {line}, which has none")
            }
            Some(_) => return None,
        };
        Some(format!("seg {number} {problem}"))
    })
}

fn broken_tree(segs: usize, subsectors: &[[u16; 2]], nodes: &[[u16; 14]]) -> Option<String> {
    const IS_SUBSECTOR: u16 = 0x8000;
    let runs_over = |&[count, first]: &[u16; 2]| usize::from(first) + usize::from(count) > segs;
    let is_lost = |&child: &u16| match child & IS_SUBSECTOR {
        0 => usize::from(child) >= nodes.len(),
        _ => usize::from(child & !IS_SUBSECTOR) >= subsectors.len(),
    };
    let subsector = subsectors
        .iter()
        .position(runs_over)
        .map(|it| format!("subsector {it} has segs past the last"));
    subsector.or_else(|| {
        Some(format!(
            "node {} has a child that is not there",
            nodes.iter().position(|it| it[12..].iter().any(is_lost))?
        ))
    })
}

/// Lists follow the header and an offset for each block. Ports make a larger one anew.
fn broken_blockmap(level: Level<'_>, lines: usize) -> Option<String> {
    let words = level.rows::<1>("BLOCKMAP").filter(|words| words.len() < 0x1_0000)?;
    let [_, _, columns, rows, rest @ ..] = words.as_flattened() else { return None };
    let lists = rest.get(usize::from(*columns) * usize::from(*rows)..)?;
    let line = lists.iter().find(|&&line| line != u16::MAX && usize::from(line) >= lines)?;
    Some(format!("the blockmap has line {line}, and there are {lines}"))
}

/// A seg that is off its line, or a solid wall that has no seg.
fn moved_line(segs: &[Seg], lines: &[DoomLinedef], vertices: &[Vertex]) -> Option<String> {
    /// A builder rounds each point where it splits a line, and may split the pieces again.
    const TOLERANCE: f64 = 4.0;
    let point = |number: u16| {
        vertices.get(usize::from(number)).map(|it| (f64::from(it.x), f64::from(it.y)))
    };
    let mut has_seg = vec![false; lines.len()];
    for &[start, end, _, number, ..] in segs {
        let line = &lines[usize::from(number)];
        has_seg[usize::from(number)] = true;
        let ((x, y), to) = (point(line.start)?, point(line.end)?);
        let (dx, dy) = (to.0 - x, to.1 - y);
        let distance = |(px, py): (f64, f64)| {
            let along =
                (((px - x) * dx + (py - y) * dy) / (dx * dx + dy * dy).max(1.0)).clamp(0.0, 1.0);
            (px - x - along * dx).hypot(py - y - along * dy)
        };
        if distance(point(start)?).max(distance(point(end)?)) > TOLERANCE {
            return Some(format!("line {number} is no longer where its segs are"));
        }
    }
    // Builders leave out some lines on purpose, so only a last one that is new tells.
    let last = lines
        .last()
        .filter(|it| it.back.get().is_none() && it.tag == 0 && point(it.start) != point(it.end));
    last.filter(|_| has_seg.last() == Some(&false))
        .map(|_| format!("line {} has no seg", lines.len() - 1))
}
