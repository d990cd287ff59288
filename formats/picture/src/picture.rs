use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Editable, Finding, Format, FormatInfo,
    Namespace, PictureHeader, Result, Side, code,
    json::{Json, json},
    text::counted,
};
use lumpkit_indexed::{Image, Png};
use lumpkit_palette::{export_image, import_image};

use crate::{offsets, posts, sharing};

/// The codec of Doom's picture format: sprites, wall patches, menus and fonts.
#[derive(Debug, Clone, Copy)]
pub struct Picture;

fn holds_pictures(namespace: Namespace) -> bool {
    matches!(namespace, Namespace::Sprites | Namespace::Patches | Namespace::Graphics)
}

fn below_height(count: usize) -> String {
    format!("it has {} below its stated height", counted(count, "pixel"))
}

impl Format for Picture {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("picture", "Doom picture: a sprite, patch or graphic")
            .with_default_namespace(Namespace::Graphics)
            .with_second_namespace(Namespace::Patches)
            .with_keys(offsets::KEYS)
    }

    fn unpacked_form(&self, lump: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        self.encode(&self.decode(lump, context)?, context).map(Some)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        if lump.map.is_some() || !posts::is_plausible(lump.head, lump.len) {
            return None;
        }
        Confidence::Named
            .when(holds_pictures(lump.namespace), "has a picture's header, among pictures")
            .or(Confidence::Shape.when(true, "has a picture's header and column offsets"))
    }

    fn picture_header(&self, lump: &Data) -> Option<PictureHeader> {
        posts::header(lump)
    }

    fn shrink(&self, lump: &[u8], context: &Context<'_>) -> Result<Option<Vec<u8>>> {
        // Elsewhere the bytes may be a flat or a colour map that only looks like a picture.
        let namespace = context.lump().map_or(Namespace::Global, |(_, place)| place.namespace);
        let is_placed = holds_pictures(namespace)
            || matches!(namespace, Namespace::Global | Namespace::Textures);
        Ok(is_placed.then(|| sharing::share_columns(lump, context.limits())).flatten())
    }

    fn with_offsets(&self, lump: &[u8], offsets: (i32, i32)) -> Result<Option<Vec<u8>>> {
        posts::with_offsets(lump, offsets).map(Some)
    }
}

impl Codec for Picture {
    type Value = Image;

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Image> {
        let (image, posts::Layout { below, .. }) = posts::read(bytes, context.limits())?;
        if below > 0 {
            context.note(format_args!("{}, which only some engines draw", below_height(below)));
        }
        Ok(image)
    }

    fn encode(&self, image: &Image, context: &Context<'_>) -> Result<Vec<u8>> {
        match context.replaced() {
            Some(old) => posts::rewrite(image, &old.bytes()?, context.limits()),
            None => posts::write(image),
        }
    }

    fn export(&self, image: &Image, context: &Context<'_>) -> Result<Editable> {
        let mut editable = export_image(image, context)?;
        offsets::record((image.left, image.top), &mut editable.properties);
        Ok(editable)
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Image> {
        let png = Png::read_any_picture(editable.bytes()?, context.limits())?;
        let mut image = import_image(&png, context)?;
        let offsets = offsets::choose(png.offsets(), &editable.properties, context)?;
        if offsets.is_none() && is_new_sprite(context) {
            context.note(
                "it has no offsets (a grAb chunk), so engines draw it below the floor; \
                 `lumpkit set` takes `left` and `top`",
            );
        }
        (image.left, image.top) = offsets.unwrap_or_default();
        Ok(image)
    }

    fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
        // Only ports read the other namespaces, and they read PNG as it is.
        let is_placed = holds_pictures(file.namespace) || file.namespace == Namespace::Global;
        let is_ours = is_placed && Png::size_of_any_picture(file.head).is_some();
        Confidence::Shape.when(is_ours, "is a PNG among sprites, patches or graphics")
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        match posts::read(bytes, context.limits()) {
            Ok((_, layout)) if layout.below == 0 => Vec::new(),
            Ok((_, layout)) => vec![Finding::warning(below_height(layout.below))],
            Err(error) => vec![Finding::from(error).with_code(code::DAMAGED)],
        }
    }

    fn summarise(&self, image: &Image, _: &Context<'_>) -> Result<Json> {
        Ok(json!({
            "width": image.width(),
            "height": image.height(),
            "left": image.left,
            "top": image.top,
            "opaque_pixels": image.opaque_pixels(),
        }))
    }

    fn compare(&self, old: Side<'_, Image>, new: Side<'_, Image>) -> Result<Vec<String>> {
        Ok(old.value.differences(new.value))
    }
}

/// A file that is being added still has its path, and a lump of a manifest has its own name.
fn is_new_sprite(context: &Context<'_>) -> bool {
    context.lump().is_some_and(|(lump, place)| {
        place.namespace == Namespace::Sprites && lump.name.extension().is_some()
    })
}
