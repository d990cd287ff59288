//! Draws small maps on a grid, for tests.

#![allow(clippy::unwrap_used, reason = "only tests use this crate")]

use lumpkit_core::{Lump, records::NameField};
use lumpkit_map::{DoomLinedef, Record, Sector, SideIndex, Sidedef, Vertex};

const CELL: i16 = 64;

/// A map in which each letter of a plan is a 64-unit square of the sector with that letter.
/// Sector `a` is the first. Anything else in the plan is solid.
#[derive(Debug, Clone)]
pub struct Sketch {
    /// VERTEXES.
    pub vertices: Vec<Vertex>,
    /// LINEDEFS, with no types yet.
    pub lines: Vec<DoomLinedef>,
    /// SIDEDEFS.
    pub sides: Vec<Sidedef>,
    /// SECTORS.
    pub sectors: Vec<Sector>,
}

/// The name of a texture or flat.
pub fn name(text: &str) -> NameField {
    NameField::new(text).unwrap()
}

/// The middle of a square, where row 0 is the northernmost.
pub fn centre(column: i16, row: i16) -> (i16, i16) {
    (column * CELL + CELL / 2, -row * CELL - CELL / 2)
}

fn index(letter: char) -> u16 {
    letter as u16 - 'a' as u16
}

impl Sketch {
    /// A line between two sectors faces the one that is earlier in the alphabet.
    pub fn new(plan: &[&str]) -> Self {
        let at = |column: i16, row: i16| {
            let row = plan.get(usize::try_from(row).ok()?)?;
            row.chars()
                .nth(usize::try_from(column).ok()?)
                .filter(char::is_ascii_lowercase)
                .map(index)
        };
        let last = plan.concat().chars().filter(char::is_ascii_lowercase).max().unwrap();
        let (floor_flat, ceiling_flat) = (name("FLOOR4_8"), name("CEIL3_5"));
        let room = Sector { ceiling: 128, floor_flat, ceiling_flat, light: 192, ..<_>::default() };
        let sectors = vec![room; usize::from(index(last)) + 1];
        let mut sketch = Self { vertices: vec![], lines: vec![], sides: vec![], sectors };
        for (row, text) in (0..).zip(plan) {
            for column in 0..text.len() as i16 {
                let Some(front) = at(column, row) else { continue };
                let corners = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]
                    .map(|(x, y)| Vertex { x: (column + x) * CELL, y: -(row + y) * CELL });
                for (ends, (x, y)) in corners.windows(2).zip([(0, -1), (1, 0), (0, 1), (-1, 0)]) {
                    let back = at(column + x, row + y);
                    if back.is_none_or(|back| back > front) {
                        sketch.draw(ends[0], ends[1], front, back);
                    }
                }
            }
        }
        sketch
    }

    fn draw(&mut self, start: Vertex, end: Vertex, front: u16, back: Option<u16>) {
        let [start, end] = [start, end].map(|vertex| {
            self.vertices.iter().position(|known| *known == vertex).unwrap_or_else(|| {
                self.vertices.push(vertex);
                self.vertices.len() - 1
            }) as u16
        });
        let (wall, none) = (name("STARTAN2"), name("-"));
        let (flags, step, middle) = if back.is_some() { (4, wall, none) } else { (1, none, wall) };
        let mut side = |sector| {
            self.sides.push(Sidedef { upper: step, lower: step, middle, sector, ..<_>::default() });
            self.sides.len() as u16 - 1
        };
        let (front, back) = (SideIndex(side(front)), back.map(side).into());
        self.lines.push(DoomLinedef { start, end, flags, front, back, ..<_>::default() });
    }

    /// The sector with this letter.
    pub fn sector(&mut self, letter: char) -> &mut Sector {
        &mut self.sectors[usize::from(index(letter))]
    }

    /// The indices of the lines that face `front`, with `back` or solid wall behind them.
    pub fn between(&self, front: char, back: Option<char>) -> Vec<usize> {
        let sector = |side: SideIndex| side.get().map(|side| self.sides[usize::from(side)].sector);
        let wanted = (Some(index(front)), back.map(index));
        let is_wanted = |line: &DoomLinedef| (sector(line.front), sector(line.back)) == wanted;
        (0..self.lines.len()).filter(|&line| is_wanted(&self.lines[line])).collect()
    }

    /// The map's lumps up to BLOCKMAP. The nodes are empty, and the engine builds them.
    pub fn lumps(&self, map: &str, things: &[impl Record], lines: &[impl Record]) -> Vec<Lump> {
        vec![
            Lump::empty(map),
            lump(things),
            lump(lines),
            lump(&self.sides),
            lump(&self.vertices),
            Lump::empty("SEGS"),
            Lump::empty("SSECTORS"),
            Lump::empty("NODES"),
            lump(&self.sectors),
            Lump::empty("REJECT"),
            Lump::empty("BLOCKMAP"),
        ]
    }
}

fn lump<R: Record>(records: &[R]) -> Lump {
    Lump::new(R::LUMP, R::write_all(records).unwrap())
}
