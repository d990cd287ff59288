//! Chooses the palette that an image is exported with, and the one it is matched to on import.

use std::sync::Arc;

use lumpkit_core::{Context, Editable, Error, Finding, Namespace, Result, ResultExt};
use lumpkit_indexed::{Image, Palette, Png};

/// The key under which an export remembers its palette.
pub(crate) const REMEMBERED: &str = "palette";

const ADVICE: &str = "for true colours give {option palette} with the game's IWAD, or another WAD, PK3 or PLAYPAL file";

/// The first palette of the PLAYPAL that an engine would use: the archive's, or one beneath it.
pub fn find(context: &Context<'_>) -> Result<Option<Arc<Palette>>> {
    struct Found(Option<Arc<Palette>>);
    let found = context.cached(|| {
        let Some(lump) = context.find(Namespace::Global, "PLAYPAL") else { return Ok(Found(None)) };
        Ok(Found(Palette::from_bytes(&lump.head(Palette::LEN).within("PLAYPAL")?).map(Arc::new)))
    })?;
    Ok(found.0.clone())
}

/// As [`find`], or else a grey ramp, with one note on how to get true colours.
pub fn find_or_grey(context: &Context<'_>) -> Result<Arc<Palette>> {
    struct Shown(Arc<Palette>);
    let grey = || {
        let note = "there is no palette, so pictures are grey and keep their indices";
        context.tell_once(Finding::note(note).suggest(ADVICE));
        Arc::new(Palette::grey())
    };
    Ok(context.cached(|| Ok(Shown(find(context)?.unwrap_or_else(grey))))?.0.clone())
}

/// Writes an image as a PNG, and remembers the palette for [`import_image`].
pub fn export_image(image: &Image, context: &Context<'_>) -> Result<Editable> {
    struct Remembered;
    let palette = find_or_grey(context)?;
    context.cached(|| {
        context.remember(REMEMBERED, palette.as_bytes());
        Ok(Remembered)
    })?;
    Ok(Editable::file("png", image.to_png(&palette)?))
}

/// Matches a PNG to the archive's palette, and notes how many pixels that changes.
///
/// PLAYPAL may have been edited since the export. A PNG that is still in the colours it was
/// exported with keeps its indices, so that such an edit changes no other lump.
pub fn import_image(png: &Png, context: &Context<'_>) -> Result<Image> {
    let (exported, current) = (remembered(context)?, find(context)?);
    let known = || exported.iter().chain(&current).map(Arc::as_ref);
    let (image, moved) = match known().find(|palette| png.is_indexed_by(palette)) {
        Some(palette) => png.match_to(palette),
        None => {
            let grey = Palette::grey();
            let distinct = known().skip(usize::from(exported == current));
            let matches = distinct.map(|palette| (png.match_to(palette), *palette == grey));
            // The grey ramp stands in for unknown colours, so only an exact match means anything.
            let meaningful = matches.filter(|((_, moved), is_grey)| !is_grey || moved.colours == 0);
            match meaningful.min_by_key(|((_, moved), _)| moved.colours) {
                Some((best, _)) => best,
                None => png.match_to(&own_palette(png, context)?),
            }
        }
    };
    if moved.is_any() {
        context.note(moved);
    }
    if png.has_alpha_chunk() {
        context.note("its alPh chunk marks it as a mask, which the lump cannot say");
    }
    Ok(image)
}

fn remembered(context: &Context<'_>) -> Result<Option<Arc<Palette>>> {
    struct Recalled(Arc<Palette>);
    // Absence is not cached, because an export may yet happen in this scope.
    let memory = context.memory();
    let Some(data) = memory.data(REMEMBERED)? else { return Ok(None) };
    let recalled = context.cached(|| {
        let palette = Palette::from_bytes(&data.bytes()?)
            .ok_or_else(|| Error::invalid("the manifest's `palette` is shorter than 768 bytes"))?;
        Ok(Recalled(Arc::new(palette)))
    })?;
    Ok(Some(recalled.0.clone()))
}

fn own_palette(png: &Png, context: &Context<'_>) -> Result<Palette> {
    let missing = || Error::invalid("there is no palette to match its colours to").suggest(ADVICE);
    let palette = png.palette().ok_or_else(missing)?;
    let note = Finding::note("there is no palette, so indexed PNGs keep their indices");
    context.tell_once(note.suggest(ADVICE));
    Ok(palette)
}
