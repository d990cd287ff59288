use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Editable, Error, Format, FormatInfo, Limit,
    Namespace, Result, Side,
    json::{Json, json},
};
use lumpkit_indexed::{Image, Png};

use crate::{export_image, import_image};

/// The codec of COLORMAP and other tables of palette indices, as images with one map a row.
#[derive(Debug, Clone, Copy)]
pub struct Colormap;

const WIDTH: usize = 256;

/// Light levels, Hexen's fog, and the translucency tables of Heretic, Strife and Boom.
const NAMES: [&str; 5] = ["COLORMAP", "FOGMAP", "TINTTAB", "XLATAB", "TRANMAP"];

fn is_table(lump: &Candidate<'_>) -> bool {
    lump.namespace == Namespace::Colormaps || NAMES.iter().any(|name| lump.is_named(name))
}

impl Format for Colormap {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("colormap", "Light levels and other tables of palette indices")
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        // Some editors leave a few bytes after the maps, which engines never read.
        let is_whole = lump.len > 0 && lump.len.is_multiple_of(WIDTH as u64);
        Confidence::Named.when(is_whole && is_table(lump), "is named or placed as a colour map")
    }
}

impl Codec for Colormap {
    type Value = Image;

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Image> {
        let len = bytes.len();
        if len == 0 || !len.is_multiple_of(WIDTH) {
            let message = format!("{len} bytes is not a whole number of 256-byte maps");
            return Err(Error::malformed(message));
        }
        context.limits().check(Limit::Pixels, len as u64)?;
        Image::from_indices(WIDTH, bytes)
    }

    fn encode(&self, image: &Image, _: &Context<'_>) -> Result<Vec<u8>> {
        if image.width() != WIDTH {
            return Err(Error::invalid(format_args!("the image is {} wide", image.width()))
                .advise("each map is a row of 256 pixels"));
        }
        image.to_indices()
    }

    fn export(&self, image: &Image, context: &Context<'_>) -> Result<Editable> {
        export_image(image, context)
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Image> {
        import_image(&Png::read(editable.bytes()?, context.limits())?, context)
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        let is_ours = is_table(file) && Png::size_of(file.head).is_some();
        Confidence::Signature.when(is_ours, "is a PNG named or placed as a colour map")
    }

    fn summarise(&self, image: &Image, _: &Context<'_>) -> Result<Json> {
        Ok(json!({ "maps": image.height() }))
    }

    fn compare(&self, old: Side<'_, Image>, new: Side<'_, Image>) -> Result<Vec<String>> {
        Ok(old.value.differences(new.value))
    }
}
