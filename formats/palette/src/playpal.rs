use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Editable, Error, Finding, Format, FormatInfo,
    Limit, Preview, Result, Side, Stage,
    json::{Json, json},
    text::counted,
};
use lumpkit_indexed::{Palette, Png, rgba_to_png};
use serde::{Deserialize, Serialize};

/// The codec of PLAYPAL. Its editable form is a PNG with one palette a row.
#[derive(Debug, Clone, Copy)]
pub struct Playpal;

/// The palettes of a PLAYPAL: the normal one, then those for pain, pickups and so on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Palettes {
    /// Each has 256 colours, as red, green and blue.
    pub palettes: Vec<Vec<[u8; 3]>>,
}

impl Palettes {
    fn of(colours: &[[u8; 3]]) -> Self {
        Self { palettes: colours.chunks(256).map(Vec::from).collect() }
    }
}

fn is_palette(lump: &Candidate<'_>) -> bool {
    lump.is_named("PLAYPAL") || lump.is_named("E2PAL")
}

impl Format for Playpal {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("playpal", "Colour palettes")
            .with_stage(Stage::Provides)
            .with_keys(&[crate::colours::REMEMBERED])
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_whole = lump.len.is_multiple_of(Palette::LEN as u64);
        let is_ours = is_palette(lump) || (is_whole && lump.has_extension("pal"));
        Confidence::Named.when(is_ours && lump.len > 0, "is named as a palette")
    }
}

impl Codec for Playpal {
    type Value = Palettes;

    /// Engines take the palettes that are whole, and pass over what follows them.
    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        let finding = self.decode(bytes, context).err().map(Finding::from);
        let has_spare = bytes.len() > Palette::LEN && !bytes.len().is_multiple_of(Palette::LEN);
        Vec::from_iter(finding.map(|it| if has_spare { it.into_warning() } else { it }))
    }

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Palettes> {
        let len = bytes.len();
        if len == 0 || !len.is_multiple_of(Palette::LEN) {
            let message = format!("{len} bytes is not a whole number of 768-byte palettes");
            return Err(Error::malformed(message));
        }
        context.limits().check(Limit::Pixels, len as u64 / 3)?;
        Ok(Palettes::of(bytes.as_chunks().0))
    }

    fn encode(&self, value: &Palettes, _: &Context<'_>) -> Result<Vec<u8>> {
        if value.palettes.is_empty() {
            return Err(Error::invalid("there must be at least one palette"));
        }
        if let Some(index) = value.palettes.iter().position(|palette| palette.len() != 256) {
            return Err(Error::invalid(format_args!("palette {index} does not have 256 colours")));
        }
        Ok(value.palettes.concat().into_flattened())
    }

    fn export(&self, value: &Palettes, _: &Context<'_>) -> Result<Editable> {
        let colours = value.palettes.iter().flatten();
        let pixels: Vec<_> = colours.map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        Ok(Editable::file("png", rgba_to_png(256, &pixels)?))
    }

    fn preview(&self, value: &Palettes, _: &Context<'_>) -> Result<Vec<Preview>> {
        let first = value.palettes.iter().take(1).flatten();
        let pixels: Vec<_> = first.map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        let caption = counted(value.palettes.len(), "palette");
        Ok(vec![Preview::file("png", rgba_to_png(16, &pixels)?).with_caption(caption)])
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Palettes> {
        let png = Png::read(editable.bytes()?, context.limits())?;
        let colours: Vec<_> = png.to_rgba().iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        if !matches!(png.width(), 16 | 256) || !colours.len().is_multiple_of(256) {
            let (width, height) = (png.width(), colours.len() / png.width());
            return Err(Error::invalid(format_args!("the image is {width}x{height}"))
                .advise("each palette is a row of 256 pixels, or a square of 16x16"));
        }
        Ok(Palettes::of(&colours))
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        let is_ours = is_palette(file) && Png::size_of(file.head).is_some();
        Confidence::Signature.when(is_ours, "is a PNG named as a palette")
    }

    fn summarise(&self, value: &Palettes, _: &Context<'_>) -> Result<Json> {
        let rows = value.palettes.first().into_iter().flat_map(|first| first.chunks(8));
        let rows = rows.enumerate().map(|(row, colours)| {
            let colours: Vec<_> = colours.iter().map(hex).collect();
            json!({ "from": row * 8, "colours": colours.join(" ") })
        });
        Ok(json!({ "palettes": value.palettes.len(), "first": rows.collect::<Json>() }))
    }

    fn compare(&self, old: Side<'_, Palettes>, new: Side<'_, Palettes>) -> Result<Vec<String>> {
        let (old, new) = (&old.value.palettes, &new.value.palettes);
        let mut lines = Vec::new();
        if old.len() != new.len() {
            lines.push(format!("{} -> {}", counted(old.len(), "palette"), new.len()));
        }
        for (number, (old, new)) in old.iter().zip(new).enumerate() {
            let pairs = old.iter().zip(new).enumerate();
            match pairs.filter(|(_, (old, new))| old != new).collect::<Vec<_>>()[..] {
                [] => {}
                [(index, (old, new))] => lines.push(format!(
                    "palette {number}: colour {index} {} -> {}",
                    hex(old),
                    hex(new)
                )),
                ref many => lines.push(format!("palette {number}: {} colours", many.len())),
            }
        }
        Ok(lines)
    }
}

fn hex([red, green, blue]: &[u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
