//! Writes a plan as SVG.

use lumpkit_core::ShortName;
use quick_xml::escape::escape;

use crate::plan::{Line, LineKind, Plan, Point, Thing};

/// The longer side, in pixels.
const SIZE: f64 = 1200.0;
/// The longer side of the smallest drawing, in map units.
const LEAST_EXTENT: f64 = 256.0;

const GROUND: &str = "#14161b";
const MARK: &str = "#ff6ec7";
/// Lines that shrank with the drawing would vanish from a thumbnail.
const STYLE: &str = "<style>@media (max-width: 300px) \
    { path { vector-effect: non-scaling-stroke; stroke-width: 0.6px } }</style>\n";
/// With their classes, colours and widths. Later ones are drawn on top.
const LINES: [(LineKind, &str, &str, f64); 3] = [
    (LineKind::Open, "open", "#5d6678", 0.8),
    (LineKind::Wall, "wall", "#e4e7ee", 1.6),
    (LineKind::Special, "special", "#ffb347", 2.0),
];

/// A position on the page, where y grows downwards.
fn on_page([x, y]: Point) -> Point {
    [x, 0.0 - y]
}

pub(crate) fn write(plan: &Plan, name: ShortName) -> String {
    let [[west, south], [east, north]] = plan.bounds();
    let extent = (east - west).max(north - south).max(LEAST_EXTENT);
    let margin = (extent / 16.0).round();
    let [left, top] = on_page([west - margin, north + margin]);
    let (width, height) = (east - west + 2.0 * margin, north - south + 2.0 * margin);
    let pixel = (extent + 2.0 * margin) / SIZE;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" \
         viewBox=\"{left} {top} {width} {height}\">\n<title>{}</title>\n\
         <rect x=\"{left}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" fill=\"{GROUND}\"/>\n",
        width / pixel,
        height / pixel,
        escape(name.as_bytes().escape_ascii().to_string()),
    );
    svg += STYLE;
    for (kind, class, colour, thickness) in LINES {
        let path: String =
            plan.lines.iter().filter(|line| line.kind == kind).map(segment).collect();
        svg += &format!(
            "<path class=\"{class}\" stroke=\"{colour}\" stroke-width=\"{:.2}\" \
             stroke-linecap=\"round\" d=\"{path}\"/>\n",
            thickness * pixel
        );
    }
    let things = || plan.things.iter().enumerate();
    svg.extend(things().map(|(index, thing)| dot(thing, index, pixel)));
    let centre = west.midpoint(east);
    let marked = things().filter(|(_, thing)| thing.is_marked());
    svg.extend(marked.map(|(index, thing)| mark(thing, index, pixel, centre)));
    svg + "</svg>\n"
}

fn segment(line: &Line) -> String {
    let [[x, y], [end_x, end_y]] = line.ends.map(on_page);
    format!("M{x} {y}L{end_x} {end_y}")
}

fn dot(thing: &Thing, index: usize, pixel: f64) -> String {
    let (colour, radius) = match thing {
        _ if thing.is_marked() => (MARK, 4.0),
        _ if thing.is_player_start() => ("#6fe07f", 5.0),
        _ => ("#5aa9e6", 2.5),
    };
    let [x, y] = on_page(thing.at);
    format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"{:.1}\" fill=\"{colour}\"><title>{}</title></circle>\n",
        (radius * pixel).max(6.0),
        escape(thing.describe(index)),
    )
}

/// A ring, and below it the triggers, which run towards the middle so that they stay on the page.
fn mark(thing: &Thing, index: usize, pixel: f64, centre: f64) -> String {
    let ([x, y], radius, font) = (on_page(thing.at), (10.0 * pixel).max(12.0), 14.0 * pixel);
    let (anchor, side) = if x > centre { ("end", -1.0) } else { ("start", 1.0) };
    let row = |(row, trigger): (u8, &String)| {
        let (x, y) = (x - side * radius, y + radius + font * 1.2 * f64::from(row));
        format!("<tspan x=\"{x:.1}\" y=\"{y:.1}\">{}</tspan>", escape(trigger))
    };
    let rows: String = (1..).zip(&thing.triggers).map(row).collect();
    format!(
        "<g class=\"marked\" id=\"thing-{index}\" stroke-width=\"{:.2}\">\
         <circle cx=\"{x}\" cy=\"{y}\" r=\"{radius:.1}\" fill=\"none\" stroke=\"{MARK}\"/>\
         <text font-family=\"sans-serif\" font-size=\"{font:.1}\" text-anchor=\"{anchor}\" \
         fill=\"{MARK}\" stroke=\"{GROUND}\" paint-order=\"stroke\">{rows}</text></g>\n",
        2.5 * pixel
    )
}
