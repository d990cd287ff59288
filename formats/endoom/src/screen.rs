use lumpkit_core::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::glyphs;

pub(crate) const COLUMNS: usize = 80;
pub(crate) const ROWS: usize = 25;

/// One character on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// Its code in code page 437.
    pub code: u8,
    /// The foreground in bits 0 to 3, the background in bits 4 to 6, and blinking in bit 7.
    pub colours: u8,
}

impl Cell {
    /// A space, in grey on black.
    pub const BLANK: Self = Self { code: b' ', colours: 7 };
}

/// 25 rows of 80 cells. In JSON, each row is its `text` and a list of its `colours`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Row>", into = "Vec<Row>")]
pub struct TextScreen {
    /// The rows, from the top.
    pub rows: Box<[[Cell; COLUMNS]; ROWS]>,
}

impl Default for TextScreen {
    fn default() -> Self {
        Self { rows: Box::new([[Cell::BLANK; COLUMNS]; ROWS]) }
    }
}

impl TextScreen {
    /// Each row as Unicode text.
    pub fn lines(&self) -> Vec<String> {
        let glyphs = glyphs::all();
        let glyph = |cell: &Cell| glyphs[usize::from(cell.code)];
        self.rows.iter().map(|row| row.iter().map(glyph).collect()).collect()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    text: String,
    colours: Vec<u8>,
}

impl From<TextScreen> for Vec<Row> {
    fn from(screen: TextScreen) -> Self {
        let colours = screen.rows.iter().map(|row| row.map(|cell| cell.colours).into());
        screen
            .lines()
            .into_iter()
            .zip(colours)
            .map(|(text, colours)| Row { text, colours })
            .collect()
    }
}

impl TryFrom<Vec<Row>> for TextScreen {
    type Error = Error;

    fn try_from(rows: Vec<Row>) -> Result<Self> {
        if rows.len() != ROWS {
            return Err(Error::invalid(format_args!("it has {} rows, not {ROWS}", rows.len())));
        }
        let (mut screen, glyphs) = (Self::default(), glyphs::all());
        for (y, (cells, Row { text, colours })) in screen.rows.iter_mut().zip(rows).enumerate() {
            if text.chars().count() > COLUMNS || colours.len() != COLUMNS {
                let message = format!("row {y} needs {COLUMNS} colours, and no more characters");
                return Err(Error::invalid(message));
            }
            let padded = text.chars().chain(std::iter::repeat(' '));
            for ((cell, glyph), colours) in cells.iter_mut().zip(padded).zip(colours) {
                let code = glyphs.iter().position(|&known| known == glyph).ok_or_else(|| {
                    Error::invalid(format_args!("{glyph:?} in row {y} is not in code page 437"))
                })?;
                *cell = Cell { code: code as u8, colours };
            }
        }
        Ok(screen)
    }
}
