//! Lines may share equal sidedefs, unless something changes a side while the map is played.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    ops::RangeInclusive,
};

use lumpkit_core::{Context, Limit, MapFormat, Result, ShortName};

use crate::{DoomLinedef, HexenLinedef, Record, Sidedef, has_engine_fixes};

const NO_SIDE: u16 = 0xFFFF;
/// The types after this are the ports' own.
const LAST_DOOM_TYPE: u16 = 141;
const LAST_MBF_TYPE: u16 = 272;
const GENERALISED: RangeInclusive<u16> = 0x2F80..=0x7FFF;

/// The types that Doom sets off by walking over, and that change no side in Heretic or Strife.
const WALKED_OVER: [u16; 69] = [
    2, 3, 4, 5, 6, 8, 10, 12, 13, 16, 17, 19, 22, 25, 30, 35, 36, 37, 38, 39, 44, 52, 53, 54, 56,
    57, 58, 59, 72, 73, 74, 75, 76, 77, 79, 80, 81, 82, 83, 84, 86, 87, 88, 89, 90, 91, 92, 93, 94,
    95, 96, 97, 98, 100, 104, 105, 106, 108, 109, 110, 119, 120, 121, 125, 126, 128, 129, 130, 141,
];

type Side = [u8; Sidedef::SIZE];

/// The LINEDEFS and SIDEDEFS of the map that a lump is in.
struct Walls<'c> {
    lines: Cow<'c, [u8]>,
    sides: Cow<'c, [u8]>,
    is_doom_format: bool,
}

/// What matters here of a line, in either layout.
struct Line<'w> {
    /// All of the record but its sides.
    start: &'w [u8],
    /// Its type, if the map is in Doom's format. Otherwise a special counts as an unknown type.
    kind: u16,
    tag: u16,
    sides: [Option<usize>; 2],
}

impl Line<'_> {
    /// Whether it may change its front and its back, as a switch or a scroller does.
    fn changes_own_sides(&self) -> [bool; 2] {
        match self.kind {
            0 => [false; 2],
            1..=LAST_DOOM_TYPE => [!WALKED_OVER.contains(&self.kind), false],
            // The lowest three bits say what sets it off, and 0 and 1 are for walking over.
            kind if GENERALISED.contains(&kind) => [kind & 7 > 1, false],
            _ => [true; 2],
        }
    }

    /// Whether it may change the sides of the lines that have its tag.
    fn changes_tagged_sides(&self) -> bool {
        // These scrollers of Boom's and MBF21's take a tag of 0 as any other.
        let is_scroller = matches!(self.kind, 218 | 249 | 254 | 1024..=1026);
        let is_unknown = self.kind > LAST_MBF_TYPE && !GENERALISED.contains(&self.kind);
        is_scroller || (is_unknown && self.tag != 0)
    }
}

impl<'c> Walls<'c> {
    /// `None` for any other lump, and for a map whose lines cannot be read.
    fn of(lump: &str, context: &Context<'c>) -> Result<Option<Self>> {
        let (Some(map), Some(lines), Some(sides), "LINEDEFS" | "SIDEDEFS") =
            (context.map(), context.map_lump("LINEDEFS"), context.map_lump("SIDEDEFS"), lump)
        else {
            return Ok(None);
        };
        context.limits().check(Limit::LumpSize, lines.len().max(sides.len()))?;
        let is_doom_format = map.format == MapFormat::Doom;
        let walls = Self { lines: lines.bytes()?, sides: sides.bytes()?, is_doom_format };
        Ok(walls.lines.len().is_multiple_of(walls.line_len()).then_some(walls))
    }

    fn line_len(&self) -> usize {
        if self.is_doom_format { DoomLinedef::SIZE } else { HexenLinedef::SIZE }
    }

    fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.lines.chunks(self.line_len()).map(|record| {
            let number = |at: usize| u16::from_le_bytes([record[at], record[at + 1]]);
            let (kind, tag) = match record[6] {
                _ if self.is_doom_format => (number(6), number(8)),
                0 => (0, 0),
                _ => (u16::MAX, 0),
            };
            let end = record.len() - 4;
            let sides = [end, end + 2].map(number).map(|it| (it != NO_SIDE).then_some(it.into()));
            Line { start: &record[..end], kind, tag, sides }
        })
    }

    /// A side with its names as engines read them.
    fn side(&self, number: usize) -> Option<Side> {
        let mut side: Side = *self.sides.as_chunks().0.get(number)?;
        for field in side[4..28].as_chunks_mut::<8>().0 {
            let name = ShortName::new(*field);
            field.fill(0);
            field[..name.as_bytes().len()].copy_from_slice(name.as_bytes());
        }
        Some(side)
    }

    /// The sides that a switch, a scroller or a script may change.
    fn changeable_sides(&self) -> HashSet<usize> {
        let tags: HashSet<_> =
            self.lines().filter(Line::changes_tagged_sides).map(|it| it.tag).collect();
        let changeable = |(number, line): (usize, Line<'_>)| {
            // Ports run a boss's action on a copy of the first line.
            let is_reached = number == 0 || tags.contains(&line.tag);
            let sides = line.sides.into_iter().zip(line.changes_own_sides());
            sides.filter_map(move |(side, is_changed)| side.filter(|_| is_changed || is_reached))
        };
        self.lines().enumerate().flat_map(changeable).collect()
    }

    /// Both lumps, with each side stored once that can be. A changeable side keeps the lines that
    /// it has, and gains none.
    fn packed(&self) -> Option<(Vec<u8>, Vec<u8>)> {
        let changeable = self.changeable_sides();
        let (mut lines, mut sides, mut numbers) = (Vec::new(), Vec::<Side>::new(), HashMap::new());
        for line in self.lines() {
            lines.extend(line.start);
            for old in line.sides {
                let new = match old {
                    None => NO_SIDE,
                    Some(old) => {
                        let side = self.side(old)?;
                        let key = (side, changeable.contains(&old).then_some(old));
                        *numbers.entry(key).or_insert_with(|| {
                            sides.push(side);
                            (sides.len() - 1) as u16
                        })
                    }
                };
                lines.extend(new.to_le_bytes());
            }
        }
        Some((lines, sides.into_flattened())).filter(|(_, sides)| sides.len() < self.sides.len())
    }
}

/// LINEDEFS or SIDEDEFS, as it is once the map's equal sides are shared.
pub(crate) fn shrink(lump: &str, context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    let Some((lines, sides)) = Walls::of(lump, context)?.and_then(|walls| walls.packed()) else {
        return Ok(None);
    };
    let Some(((archive, ..), map)) = context.in_archive().zip(context.map()) else {
        return Ok(None);
    };
    if has_engine_fixes(&archive.lumps[map.lumps.clone()], map.format, context.limits())? {
        if lump == "SIDEDEFS" {
            context.note("it is not packed, because GZDoom knows the map by its checksum");
        }
        return Ok(None);
    }
    Ok(Some(if lump == "LINEDEFS" { lines } else { sides }))
}

/// For LINEDEFS, the lines without their sides' numbers. For SIDEDEFS, each line's sides in turn.
/// They are the same whether or not sides are shared.
pub(crate) fn unpacked_form(lump: &str, context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    let Some(walls) = Walls::of(lump, context)? else { return Ok(None) };
    let used = || walls.lines().flat_map(|line| line.sides).flatten();
    if lump == "SIDEDEFS" {
        let sides: Option<Vec<_>> = used().map(|number| walls.side(number)).collect();
        return Ok(sides.map(Vec::into_flattened));
    }
    let mut users = vec![0_u32; 1 << 16];
    used().for_each(|side| users[side] += 1);
    let mut form = Vec::new();
    for line in walls.lines() {
        form.extend(line.start);
        // A switch or a scroller changes every line that shares its side.
        for (side, is_changed) in line.sides.into_iter().zip(line.changes_own_sides()) {
            form.push(side.map_or(0, |side| 1 + u8::from(is_changed && users[side] > 1)));
        }
    }
    Ok(Some(form))
}
