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
    let lacking = painter.patches.values().filter(|patch| patch.is_none()).count();
    tell_of_gaps(lacking, painter.spent, context);
    previews
}

/// Whether so many pixels are more than one list may touch.
pub(crate) fn is_spent(pixels: u64, context: &Context<'_>) -> bool {
    pixels / ALLOWANCE > context.limits().get(Limit::Pixels)
}

pub(crate) fn tell_of_gaps(lacking: usize, spent: u64, context: &Context<'_>) {
    if lacking > 0 {
        let pictures = counted(lacking, "picture");
        let note = Finding::note(format_args!("its textures lack {pictures}"));
        context.tell(
            note.suggest("give {option base} with the archive that has them, such as the IWAD"),
        );
    }
    if is_spent(spent, context) {
        let note = Finding::note("its later textures are not drawn");
        context.tell(note.suggest("raise the limit with {option max_pixels}"));
    }
}

/// A texture's size, and how much of it is drawn.
pub(crate) fn caption([width, height]: [i32; 2], drawn: usize, patches: usize) -> String {
    match drawn {
        0 => format!("{width}×{height}, not drawn"),
        _ if drawn < patches => format!("{width}×{height}, {drawn} of its {patches} patches"),
        _ => format!("{width}×{height}"),
    }
}

impl Painter<'_> {
    fn is_spent(&self) -> bool {
        is_spent(self.spent, self.context)
    }

    fn preview(&mut self, texture: &Texture) -> Result<Preview> {
        let (mut preview, painted) = (Preview::default(), self.paint(texture));
        if let Some((image, 1..)) = &painted {
            let palette = lumpkit_palette::find_or_grey(self.context)?;
            preview = Preview::file("png", image.to_png(&palette)?);
        }
        let (size, drawn) =
            ([texture.width, texture.height], painted.map_or(0, |(_, drawn)| drawn));
        preview.caption = caption(size.map(i32::from), drawn, texture.patches.len());
        preview.text = texture.patches.iter().map(|patch| format!("{patch}\n")).collect();
        preview.namespace = Some(Namespace::Textures);
        Ok(preview.with_name(texture.name))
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
