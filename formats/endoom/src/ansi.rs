//! ANSI art as its editors save it: code page 437, with escape sequences for colour and position.

use lumpkit_core::{Error, Result, text::Printable};
use nom::{
    IResult, Parser,
    bytes::complete::{tag, take_while},
    character::complete::u16 as number,
    combinator::opt,
    multi::separated_list0,
    number::complete::u8 as byte,
};

use crate::{
    Cell, TextScreen,
    screen::{COLUMNS, ROWS},
};

const ESCAPE: u8 = 0x1B;
/// Ends the art. A SAUCE record of credits may follow.
const END_OF_FILE: u8 = 0x1A;
const BRIGHT: u8 = 0x08;
const BLINK: u8 = 0x80;

/// ANSI counts red as 1 and blue as 4, and the PC the other way round.
fn swap_red_and_blue(colour: u8) -> u8 {
    [0, 4, 2, 6, 1, 5, 3, 7][usize::from(colour & 7)]
}

pub(crate) fn write(screen: &TextScreen) -> Vec<u8> {
    let (mut out, mut colours) = (Vec::new(), None);
    for row in screen.rows.iter() {
        let used = row.iter().rposition(|&cell| cell != Cell::BLANK).map_or(0, |last| last + 1);
        for cell in &row[..used] {
            if colours.replace(cell.colours) != Some(cell.colours) {
                out.extend(select(cell.colours).bytes());
            }
            match cell.code {
                // These cannot stand for themselves. Viewers skip our sequence and show the space.
                0 | b'\t' | b'\n' | b'\r' | END_OF_FILE | ESCAPE => {
                    out.extend(format!("\x1b[{}z ", cell.code).bytes());
                }
                code => out.push(code),
            }
        }
        // A full row wraps by itself.
        if used < COLUMNS {
            out.extend(b"\r\n");
        }
    }
    out.extend(b"\x1b[0m");
    out
}

fn select(colours: u8) -> String {
    let bright = if colours & BRIGHT == 0 { "" } else { ";1" };
    let blink = if colours & BLINK == 0 { "" } else { ";5" };
    let (front, back) = (swap_red_and_blue(colours), swap_red_and_blue(colours >> 4));
    format!("\x1b[0{bright}{blink};3{front};4{back}m")
}

#[derive(Default)]
struct Terminal {
    screen: TextScreen,
    x: usize,
    y: usize,
    saved: (usize, usize),
    colours: u8,
    is_reversed: bool,
    /// The code that the next space stands for.
    escaped: Option<u8>,
}

/// What follows an escape: the parameters, and the letter of the command.
type Sequence = (Vec<Option<u16>>, char);

fn sequence(input: &[u8]) -> IResult<&[u8], Sequence, ()> {
    let private = take_while(|byte| matches!(byte, b'=' | b'?'));
    let parts = (tag("["), private, separated_list0(tag(";"), opt(number)), byte.map(char::from));
    parts.map(|(_, _, parameters, command)| (parameters, command)).parse(input)
}

pub(crate) fn read(file: &[u8]) -> Result<TextScreen> {
    let art = file.split(|&byte| byte == END_OF_FILE).next().unwrap_or_default();
    // Line-drawing codes can pair up as valid UTF-8 by chance, but not as these characters.
    let is_unicode = |glyph| matches!(glyph, '\u{2500}'..='\u{25FF}' | '\u{FEFF}' | '\u{FFFD}');
    if str::from_utf8(art).is_ok_and(|text| text.contains(is_unicode)) {
        return Err(Error::unsupported("the art is UTF-8").advise("save it in code page 437"));
    }
    let mut terminal = Terminal { colours: Cell::BLANK.colours, ..Terminal::default() };
    let mut rest = art;
    while !rest.is_empty() {
        rest = terminal.step(rest).map_err(|error| error.at((art.len() - rest.len()) as u64))?;
    }
    Ok(terminal.screen)
}

impl Terminal {
    /// Takes one character or sequence from input that is not empty.
    fn step<'a>(&mut self, input: &'a [u8]) -> Result<&'a [u8]> {
        let rest = &input[1..];
        match input[0] {
            ESCAPE => {
                let (rest, (parameters, command)) =
                    sequence(rest).map_err(|_| Error::malformed("an escape sequence is broken"))?;
                if self.obey(&parameters, command).is_none() {
                    let spelled = Printable(&input[..input.len() - rest.len()]);
                    return Err(Error::unsupported(format_args!(
                        "a text screen cannot do {spelled}"
                    ))
                    .advise("keep to the sixteen colours of DOS"));
                }
                return Ok(rest);
            }
            b'\r' => self.x = 0,
            b'\n' => (self.x, self.y) = (0, self.y + 1),
            b'\t' => self.x = (self.x + 1).next_multiple_of(8).min(COLUMNS - 1),
            code => self.print(code)?,
        }
        Ok(rest)
    }

    fn print(&mut self, code: u8) -> Result<()> {
        let code = self.escaped.take().filter(|_| code == b' ').unwrap_or(code);
        let colours = match self.is_reversed {
            true => self.colours & (BRIGHT | BLINK) | self.colours.rotate_left(4) & 0x77,
            false => self.colours,
        };
        match self.screen.rows.get_mut(self.y) {
            Some(row) => row[self.x] = Cell { code, colours },
            None if code == b' ' && colours >> 4 == 0 => {}
            None => {
                return Err(Error::invalid(format_args!("the art goes on below row {ROWS}"))
                    .advise("a row of 80 characters wraps by itself, and needs no line break"));
            }
        }
        (self.x, self.y) = ((self.x + 1) % COLUMNS, self.y + (self.x + 1) / COLUMNS);
        Ok(())
    }

    /// `None` is a sequence that has no meaning on a text screen.
    fn obey(&mut self, parameters: &[Option<u16>], command: char) -> Option<()> {
        let given = |index: usize| parameters.get(index).copied().flatten().unwrap_or(0);
        let count = |index| usize::from(given(index).max(1));
        let blank = Cell { colours: self.colours, ..Cell::BLANK };
        match (command, given(0)) {
            ('m', _) => (0..parameters.len().max(1)).try_for_each(|it| self.style(given(it)))?,
            ('A', _) => self.y = self.y.saturating_sub(count(0)),
            ('B', _) => self.y += count(0),
            ('C', _) => self.x = (self.x + count(0)).min(COLUMNS - 1),
            ('D', _) => self.x = self.x.saturating_sub(count(0)),
            ('H' | 'f', _) => (self.y, self.x) = (count(0) - 1, count(1).min(COLUMNS) - 1),
            ('J', 2) => {
                self.screen.rows.as_flattened_mut().fill(blank);
                (self.x, self.y) = (0, 0);
            }
            ('K', 0) => {
                if let Some(row) = self.screen.rows.get_mut(self.y) {
                    row[self.x..].fill(blank);
                }
            }
            ('s', _) => self.saved = (self.x, self.y),
            ('u', _) => (self.x, self.y) = self.saved,
            ('z', code) => self.escaped = Some(code.try_into().ok()?),
            // Screen modes, such as line wrapping.
            ('h' | 'l', _) => {}
            _ => return None,
        }
        Some(())
    }

    fn style(&mut self, code: u16) -> Option<()> {
        let colour = swap_red_and_blue((code % 10) as u8);
        let (mask, bits) = match code {
            0 => (0xFF, Cell::BLANK.colours),
            1 => (BRIGHT, BRIGHT),
            5 | 6 => (BLINK, BLINK),
            7 | 27 => (0, 0),
            22 => (BRIGHT, 0),
            25 => (BLINK, 0),
            30..=37 => (0x07, colour),
            39 => (0x07, 0x07),
            40..=47 => (0x70, colour << 4),
            49 => (0x70, 0),
            90..=97 => (0x0F, colour | BRIGHT),
            _ => return None,
        };
        self.colours = self.colours & !mask | bits;
        self.is_reversed = code == 7 || (self.is_reversed && !matches!(code, 0 | 27));
        Some(())
    }
}
