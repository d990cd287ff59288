//! Numbers the things that have specials, and lists them below the map with the legend.

use std::collections::{HashMap, HashSet};

use quick_xml::escape::escape;

use crate::{
    plan::{Plan, Point},
    svg::{GROUND, LEGEND, MARK, Page, WALL, on_page},
};

// In pixels.
const CELL: f64 = 26.0;
const ROW: f64 = 20.0;
const MARGIN: f64 = 24.0;
const LEGEND_COLUMN: f64 = 170.0;

/// Makes room on the page, and gives the elements.
pub(crate) fn add_to(page: &mut Page, plan: &Plan) -> String {
    let pixel = page.pixel;
    let (left, mut y) = (page.left + MARGIN * pixel, page.top + page.height);
    let mut svg = format!(
        "<g font-family=\"sans-serif\" font-size=\"{:.1}\" fill=\"{WALL}\">\n",
        14.0 * pixel
    );
    for (column, (colour, meaning)) in (0..).zip(LEGEND) {
        let x = left + f64::from(column) * LEGEND_COLUMN * pixel;
        svg += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\"><tspan fill=\"{colour}\">■</tspan> {meaning}</text>\n"
        );
    }
    y += ROW * pixel;
    let mut grid = Grid::default();
    for (number, (index, thing)) in (1..).zip(plan.marked()) {
        let at = on_page(thing.at);
        svg += &label(number, index, at, grid.place(at, CELL * pixel), pixel);
        y += ROW * pixel;
        svg += &format!(
            "<text x=\"{left:.1}\" y=\"{y:.1}\"><tspan fill=\"{MARK}\">{number}</tspan> {} ({})",
            escape(thing.name()),
            thing.describe(index),
        );
        for trigger in &thing.triggers {
            y += ROW * pixel;
            let x = left + MARGIN * pixel;
            svg += &format!("<tspan x=\"{x:.1}\" y=\"{y:.1}\">{}</tspan>", escape(trigger));
        }
        svg += "</text>\n";
    }
    page.width = page.width.max(((MARGIN + LEGEND.len() as f64 * LEGEND_COLUMN) * pixel).ceil());
    page.height = (y + MARGIN * pixel - page.top).ceil();
    svg + "</g>\n"
}

/// A number in a disc, with a line to its thing.
fn label(
    number: usize,
    index: usize,
    [thing_x, thing_y]: Point,
    [x, y]: Point,
    pixel: f64,
) -> String {
    format!(
        "<g class=\"marked\" id=\"thing-{index}\">\
         <path stroke=\"{MARK}\" stroke-width=\"{pixel:.2}\" d=\"M{thing_x} {thing_y}L{x:.1} {y:.1}\"/>\
         <circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{:.1}\" fill=\"{MARK}\"/>\
         <text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"middle\" dominant-baseline=\"central\" \
         fill=\"{GROUND}\">{number}</text></g>\n",
        (CELL / 2.0 - 1.0) * pixel,
    )
}

type Cell = [i64; 2];

/// Gives each label a square of its own, so that none covers another.
#[derive(Default)]
struct Grid {
    taken: HashSet<Cell>,
    /// The ring of squares around each square in which the last search from it ended.
    searched: HashMap<Cell, i64>,
}

impl Grid {
    /// The middle of a free square that is near a point and does not cover it.
    fn place(&mut self, point: Point, size: f64) -> Point {
        let home @ [column, row] = point.map(|it| (it / size).floor() as i64);
        let ring = self.searched.entry(home).or_insert(1);
        loop {
            let edge = *ring;
            let around = (-edge..edge)
                .flat_map(|at| [[at + 1, -edge], [edge, at + 1], [at, edge], [-edge, at]]);
            let mut cells = around.map(|[x, y]| [column + x, row + y]);
            if let Some(free) = cells.find(|&cell| self.taken.insert(cell)) {
                return free.map(|it| (it as f64 + 0.5) * size);
            }
            *ring += 1;
        }
    }
}
