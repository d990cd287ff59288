use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Content, Context, Editable, Error, Format, FormatInfo,
    Preview, Result, Side,
    json::{Json, json},
    text::counted,
};

use crate::{
    Cell, TextScreen, ansi,
    screen::{COLUMNS, ROWS},
    svg,
};

/// The codec of text screens. Its editable form is ANSI art.
#[derive(Debug, Clone, Copy)]
pub struct Endoom;

const LEN: usize = 2 * COLUMNS * ROWS;

/// The exit screens of Doom, Boom, Heretic and Strife.
const NAMES: [&str; 4] = ["ENDOOM", "ENDBOOM", "ENDTEXT", "ENDSTRF"];

fn is_exit_screen(lump: &Candidate<'_>) -> bool {
    NAMES.iter().any(|name| lump.is_named(name))
}

/// Heretic's start-up screen has a name that other games give to pictures.
fn may_be_screen(lump: &Candidate<'_>) -> bool {
    is_exit_screen(lump) || lump.is_named("LOADING")
}

impl Format for Endoom {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("endoom", "Text screen shown on exit")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_ours = match lump.len {
            0 => false,
            len if len == LEN as u64 => may_be_screen(lump),
            _ => is_exit_screen(lump),
        };
        Confidence::Named.when(is_ours && !lump.has_extension("ans"), "is named as a text screen")
    }
}

impl Codec for Endoom {
    type Value = TextScreen;

    fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<TextScreen> {
        if bytes.len() != LEN {
            let message = format!("it has {} bytes, and a text screen has {LEN}", bytes.len());
            return Err(Error::malformed(message));
        }
        let mut screen = TextScreen::default();
        let cells = screen.rows.as_flattened_mut();
        for (cell, &[code, colours]) in cells.iter_mut().zip(bytes.as_chunks().0) {
            *cell = Cell { code, colours };
        }
        Ok(screen)
    }

    fn encode(&self, screen: &TextScreen, _: &Context<'_>) -> Result<Vec<u8>> {
        Ok(screen.rows.as_flattened().iter().flat_map(|cell| [cell.code, cell.colours]).collect())
    }

    fn export(&self, screen: &TextScreen, _: &Context<'_>) -> Result<Editable> {
        Ok(Editable::file("ans", ansi::write(screen)))
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<TextScreen> {
        match &editable.content {
            // Art editors save a dump of the screen too, with a record of credits after it.
            Content::File { extension, bytes } if extension == "bin" => match bytes.get(LEN) {
                Some(0x1A) => self.decode(&bytes[..LEN], context),
                _ => self.decode(bytes, context),
            },
            _ => ansi::read(editable.bytes()?),
        }
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        let is_ours = (may_be_screen(file) && file.has_extension("ans"))
            || (is_exit_screen(file) && file.has_extension("bin"));
        Confidence::Named.when(is_ours, "is text art under the lump's name")
    }

    fn summarise(&self, screen: &TextScreen, _: &Context<'_>) -> Result<Json> {
        Ok(screen.lines().iter().map(|line| json!({ "text": line.replace('␀', " ") })).collect())
    }

    fn preview(&self, screen: &TextScreen, _: &Context<'_>) -> Result<Vec<Preview>> {
        Ok(vec![Preview::file("svg", svg::write(screen).into_bytes())])
    }

    fn compare(&self, old: Side<'_, TextScreen>, new: Side<'_, TextScreen>) -> Result<Vec<String>> {
        let rows = old.value.rows.iter().zip(new.value.rows.iter()).enumerate();
        let lines = rows.filter(|(_, (old, new))| old != new).map(|(y, (old, new))| {
            let changed = old.iter().zip(new).filter(|(old, new)| old != new).count();
            format!("row {y}: {}", counted(changed, "cell"))
        });
        Ok(lines.collect())
    }
}
