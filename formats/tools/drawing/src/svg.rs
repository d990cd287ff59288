//! Writes a plan as SVG.

use lumpkit_core::ShortName;
use quick_xml::escape::escape;

use crate::plan::{Line, LineKind, Plan, Point, Thing};

/// The longer side of the map, in pixels.
const SIZE: f64 = 1200.0;
/// The longer side of the smallest drawing, in map units.
const LEAST_EXTENT: f64 = 256.0;

pub(crate) const GROUND: &str = "#14161b";
pub(crate) const WALL: &str = "#e4e7ee";
pub(crate) const MARK: &str = "#ff6ec7";
const OPEN: &str = "#5d6678";
const SPECIAL: &str = "#ffb347";
const START: &str = "#6fe07f";
const THING: &str = "#5aa9e6";

pub(crate) const LEGEND: [(&str, &str); 6] = [
    (WALL, "wall"),
    (OPEN, "two-sided line"),
    (SPECIAL, "line with a special"),
    (START, "player start"),
    (THING, "thing"),
    (MARK, "thing with specials"),
];

/// Keeps lines equally thick in a thumbnail and in a close view.
pub(crate) const ZOOMABLE: &str = "<style>path { vector-effect: non-scaling-stroke; stroke-width: 1px } \
    @media (max-width: 300px) { path { stroke-width: 0.6px } }</style>\n";

/// With their classes, colours and widths. Later ones are drawn on top.
const LINES: [(LineKind, &str, &str, f64); 3] = [
    (LineKind::Open, "open", OPEN, 0.8),
    (LineKind::Wall, "wall", WALL, 1.6),
    (LineKind::Special, "special", SPECIAL, 2.0),
];

/// What is drawn on, in map units. Its y grows downwards.
pub(crate) struct Page {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
    /// The size of one pixel.
    pub(crate) pixel: f64,
}

pub(crate) fn on_page([x, y]: Point) -> Point {
    [x, 0.0 - y]
}

impl Page {
    pub(crate) fn of(plan: &Plan) -> Self {
        let [[west, south], [east, north]] = plan.bounds();
        let extent = (east - west).max(north - south).max(LEAST_EXTENT);
        let margin = (extent / 16.0).round();
        let [left, top] = on_page([west - margin, north + margin]);
        let (width, height) = (east - west + 2.0 * margin, north - south + 2.0 * margin);
        Self { left, top, width, height, pixel: (extent + 2.0 * margin) / SIZE }
    }

    /// How far across and down a point of the map is, from 0 to 1.
    pub(crate) fn fraction(&self, point: Point) -> Point {
        let [x, y] = on_page(point);
        [(x - self.left) / self.width, (y - self.top) / self.height]
    }
}

/// The lines and things, and then whatever else is given.
pub(crate) fn write(plan: &Plan, name: ShortName, page: &Page, rest: &str) -> String {
    let &Page { left, top, width, height, pixel } = page;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" \
         viewBox=\"{left} {top} {width} {height}\">\n<title>{}</title>\n\
         <rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"{GROUND}\"/>\n",
        width / pixel,
        height / pixel,
        escape(name.as_bytes().escape_ascii().to_string()),
    );
    for (kind, class, colour, thickness) in LINES {
        let path: String =
            plan.lines.iter().filter(|line| line.kind == kind).map(segment).collect();
        svg += &format!(
            "<path class=\"{class}\" stroke=\"{colour}\" stroke-width=\"{:.2}\" \
             stroke-linecap=\"round\" d=\"{path}\"/>\n",
            thickness * pixel
        );
    }
    svg.extend(plan.things.iter().enumerate().map(|(index, thing)| dot(thing, index, pixel)));
    svg + rest + "</svg>\n"
}

fn segment(line: &Line) -> String {
    let [[x, y], [end_x, end_y]] = line.ends.map(on_page);
    format!("M{x} {y}L{end_x} {end_y}")
}

fn dot(thing: &Thing, index: usize, pixel: f64) -> String {
    let (colour, radius) = match thing {
        _ if thing.is_marked() => (MARK, 4.0),
        _ if thing.is_player_start() => (START, 5.0),
        _ => (THING, 2.5),
    };
    let [x, y] = on_page(thing.at);
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"{:.1}\" fill=\"{colour}\"><title>{}: {}</title></circle>\n",
        (radius * pixel).max(6.0),
        escape(thing.name()),
        thing.describe(index),
    )
}
