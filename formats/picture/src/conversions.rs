//! PNG lumps to and from pictures, flats and raw screens.

use lumpkit_core::{AnyCodec, Context, Conversion, Editable, Error, Namespace, Result};

use crate::{Flat, Picture, Screen};

pub(crate) const ALL: [Conversion; 5] = [
    Conversion::new("picture", "png", |lump, context| to_png(&Picture, lump, context)),
    Conversion::new("flat", "png", |lump, context| to_png(&Flat, lump, context)),
    Conversion::new("screen", "png", |lump, context| to_png(&Screen, lump, context)),
    Conversion::new("png", "picture", |png, context| match is_among_flats(context) {
        true => Ok(None),
        false => from_png(&Picture, png, context),
    }),
    Conversion::new("png", "flat", |png, context| match is_among_flats(context) {
        true => from_png(&Flat, png, context),
        false => Ok(None),
    }),
];

fn is_among_flats(context: &Context<'_>) -> bool {
    context.lump().is_some_and(|(_, place)| place.namespace == Namespace::Flats)
}

fn to_png(codec: &dyn AnyCodec, lump: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    ensure_palette(context)?;
    Ok(Some(codec.export_lump(lump, context)?.bytes()?.to_vec()))
}

fn from_png(codec: &dyn AnyCodec, png: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
    ensure_palette(context)?;
    codec.import_lump(&Editable::file("png", png.to_vec()), context).map(Some)
}

/// The grey that stands in when a picture is extracted would be what the player sees here.
fn ensure_palette(context: &Context<'_>) -> Result<()> {
    let missing = || {
        Error::invalid("there is no palette")
            .suggest("give {option base} or {option palette} with the game's IWAD")
    };
    lumpkit_palette::find(context)?.map(drop).ok_or_else(missing)
}
