//! Draws textures from their patches.

use std::collections::HashMap;

use lumpkit_core::{
    Codec, Context, Data, Finding, Limit, Namespace, Preview, Result, ShortName, text::counted,
};
use lumpkit_indexed::{Image, Png};
use lumpkit_picture::Picture;

use crate::{Patch, Texture, TextureList};

/// All the drawing for one list may touch this many times the pixel limit.
const ALLOWANCE: u64 = 16;

/// The original engine takes a patch from anywhere.
pub(crate) fn find_patch(name: ShortName, context: &Context<'_>) -> Option<Data> {
    use Namespace::{Flats, Graphics, Patches, Sprites, Textures};
    [Patches, Graphics, Sprites, Textures, Flats].iter().find_map(|&it| context.find(it, name))
}

struct Painter<'a> {
    context: &'a Context<'a>,
    patches: HashMap<ShortName, Option<Image>>,
    /// The pixels decoded, cleared and copied so far.
    spent: u64,
}

/// A picture of each texture, with its patches as text.
pub(crate) fn previews(list: &TextureList, context: &Context<'_>) -> Result<Vec<Preview>> {
    let mut painter = Painter { context, patches: HashMap::new(), spent: 0 };
    let previews = list.textures.iter().map(|texture| painter.preview(texture)).collect();
    if let lacking @ 1.. = painter.patches.values().filter(|patch| patch.is_none()).count() {
        let pictures = counted(lacking, "picture");
        let note = Finding::note(format_args!("its textures lack {pictures}"));
        context.tell(note.suggest("give {option base} with the IWAD"));
    }
    if painter.is_spent() {
        let note = Finding::note("its later textures are not drawn");
        context.tell(note.suggest("raise the limit with {option max_pixels}"));
    }
    previews
}

impl Painter<'_> {
    fn is_spent(&self) -> bool {
        self.spent / ALLOWANCE > self.context.limits().get(Limit::Pixels)
    }

    fn preview(&mut self, texture: &Texture) -> Result<Preview> {
        let mut caption = format!("{}×{}", texture.width, texture.height);
        let mut preview = Preview::default();
        match self.paint(texture) {
            Some((image, drawn)) if drawn > 0 => {
                let palette = lumpkit_palette::find_or_grey(self.context)?;
                preview = Preview::file("png", image.to_png(&palette)?);
                if drawn < texture.patches.len() {
                    caption += &format!(", {drawn} of its {} patches", texture.patches.len());
                }
            }
            _ => caption += ", not drawn",
        }
        preview.text = texture.patches.iter().map(|patch| format!("{patch}\n")).collect();
        Ok(preview.with_name(texture.name).with_caption(caption))
    }

    /// The texture, and how many of its patches are on it.
    fn paint(&mut self, texture: &Texture) -> Option<(Image, usize)> {
        let (width, height) = (texture.width.try_into().ok()?, texture.height.try_into().ok()?);
        if self.is_spent() {
            return None;
        }
        let mut canvas = Image::blank(width, height, self.context.limits()).ok()?;
        self.spent += canvas.pixels().len() as u64;
        let drawn = texture.patches.iter().filter_map(|it| self.place(it, &mut canvas)).count();
        Some((canvas, drawn))
    }

    fn place(&mut self, patch: &Patch, canvas: &mut Image) -> Option<()> {
        let name = patch.name.filter(|_| !self.is_spent())?.short();
        let image =
            self.patches.entry(name).or_insert_with(|| load(name, self.context)).as_ref()?;
        self.spent += image.pixels().len() as u64;
        // What to skip of the canvas, and of the patch.
        let skips = |at: i16| (at.max(0) as usize, usize::from(at.min(0).unsigned_abs()));
        let ((x, hidden_columns), (y, hidden_rows)) = (skips(patch.x), skips(patch.y));
        let width = canvas.width();
        let lines = canvas.pixels_mut().chunks_exact_mut(width).skip(y);
        for (line, row) in lines.zip(image.rows().skip(hidden_rows)) {
            for (spot, &pixel) in line.iter_mut().skip(x).zip(row.iter().skip(hidden_columns)) {
                if !pixel.is_hole() {
                    *spot = pixel;
                }
            }
        }
        Some(())
    }
}

/// A patch that does not decode counts as lacking. Its own card says what is wrong with it.
fn load(name: ShortName, context: &Context<'_>) -> Option<Image> {
    let lump = find_patch(name, context)?;
    context.limits().check(Limit::LumpSize, lump.len()).ok()?;
    let bytes = lump.bytes().ok()?;
    if Png::size_of(&bytes).is_none() {
        return Picture.decode(&bytes, context).ok();
    }
    let palette = lumpkit_palette::find_or_grey(context).ok()?;
    Some(Png::read(&bytes, context.limits()).ok()?.match_to(&palette).0)
}
