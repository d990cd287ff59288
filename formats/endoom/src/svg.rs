//! Draws a text screen as SVG, in the viewer's own fixed-width font.

use quick_xml::escape::escape;

use crate::{
    TextScreen, glyphs,
    screen::{COLUMNS, ROWS},
};

const CELL_WIDTH: usize = 8;
const CELL_HEIGHT: usize = 16;
const BASELINE: usize = 12;
const COLOURS: [&str; 16] = [
    "000", "00a", "0a0", "0aa", "a00", "a0a", "a50", "aaa", "555", "55f", "5f5", "5ff", "f55",
    "f5f", "ff5", "fff",
];

pub(crate) fn write(screen: &TextScreen) -> String {
    let (glyphs, mut grounds, mut texts) = (glyphs::all(), String::new(), String::new());
    for (row, y) in screen.rows.iter().zip((0..).step_by(CELL_HEIGHT)) {
        let mut x = 0;
        for run in row.chunk_by(|one, next| one.colours == next.colours) {
            let (colours, width) = (usize::from(run[0].colours), run.len() * CELL_WIDTH);
            let glyph = |code: u8| if code == 0 { ' ' } else { glyphs[usize::from(code)] };
            let text: String = run.iter().map(|cell| glyph(cell.code)).collect();
            grounds += &format!(
                r##"<rect x="{x}" y="{y}" width="{width}" height="{CELL_HEIGHT}" fill="#{}"/>"##,
                COLOURS[colours >> 4 & 7]
            );
            // SVG would collapse ordinary spaces.
            texts += &format!(
                r##"<text x="{x}" y="{}" textLength="{width}" fill="#{}">{}</text>"##,
                y + BASELINE,
                COLOURS[colours & 15],
                escape(text.replace(' ', "\u{a0}"))
            );
            x += width;
        }
    }
    let (width, height) = (COLUMNS * CELL_WIDTH, ROWS * CELL_HEIGHT);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" font-family=\"monospace\" font-size=\"13.4\" \
         shape-rendering=\"crispEdges\">{grounds}{texts}</svg>\n"
    )
}
