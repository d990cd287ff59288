//! Draws the pictures that a TEXTURES text defines. Their patches may be in true colour.

use std::{collections::HashMap, rc::Rc};

use lumpkit_core::{
    Codec, Context, Data, Limit, Name, Namespace, Preview, ReferenceKind, Result, ShortName, paths,
};
use lumpkit_indexed::{Png, rgba_to_png};
use lumpkit_languages::composite::{self, Composite, Layer};
use lumpkit_picture::{Flat, Picture};

use crate::compose::{caption, find_patch, is_spent, tell_of_gaps};

struct Canvas {
    width: usize,
    pixels: Vec<[u8; 4]>,
    offsets: (i32, i32),
}

struct Painter<'a> {
    context: &'a Context<'a>,
    /// By name in lower case. A picture that the text has defined can be a patch too.
    patches: HashMap<Name, Option<Rc<Canvas>>>,
    /// The pixels decoded, cleared and copied so far.
    spent: u64,
}

/// A picture of each definition in a text that is in the language of the lump `language`.
pub fn previews_of_text(
    language: ShortName,
    text: &[u8],
    context: &Context<'_>,
) -> Result<Vec<Preview>> {
    if !language.is_any(&["TEXTURES", "HIRESTEX"]) {
        return Ok(Vec::new());
    }
    let mut painter = Painter { context, patches: HashMap::new(), spent: 0 };
    let previews = composite::of(text).iter().map(|it| painter.preview(it)).collect();
    tell_of_gaps(
        painter.patches.values().filter(|it| it.is_none()).count(),
        painter.spent,
        context,
    );
    previews
}

impl Painter<'_> {
    fn preview(&mut self, composite: &Composite) -> Result<Preview> {
        let Composite { kind, name, size, layers, .. } = composite;
        let (mut preview, mut drawn) = (Preview::default(), 0);
        if let Some(mut canvas) = self.blank(*size) {
            drawn = layers.iter().filter_map(|layer| self.place(layer, &mut canvas)).count();
            if drawn > 0 {
                preview = Preview::file("png", rgba_to_png(canvas.width, &canvas.pixels)?);
                self.patches.entry(paths::fold(name)).or_insert_with(|| Some(canvas.into()));
            }
        }
        preview.caption = caption(*size, drawn, layers.len());
        if drawn > 0 && layers.iter().any(|layer| layer.has_effects) {
            preview.caption += ", without its colour effects";
        }
        let describe = |it: &Layer| format!("{} at {},{}\n", it.name, it.at[0], it.at[1]);
        preview.text = layers.iter().map(describe).collect();
        preview.namespace = Some(match kind {
            ReferenceKind::Sprite => Namespace::Sprites,
            ReferenceKind::Flat => Namespace::Flats,
            ReferenceKind::Graphic => Namespace::Graphics,
            _ => Namespace::Textures,
        });
        Ok(preview.with_name(name.to_text()))
    }

    fn blank(&mut self, size: [i32; 2]) -> Option<Canvas> {
        let [width, height] = size.map(|side| side.max(0) as u64);
        self.context.limits().check(Limit::Pixels, width * height).ok()?;
        if width * height == 0 || is_spent(self.spent, self.context) {
            return None;
        }
        self.spent += width * height;
        let pixels = vec![[0; 4]; (width * height) as usize];
        Some(Canvas { width: width as usize, pixels, offsets: (0, 0) })
    }

    fn place(&mut self, layer: &Layer, canvas: &mut Canvas) -> Option<()> {
        if is_spent(self.spent, self.context) {
            return None;
        }
        let found = || load(&layer.name, self.context).map(Rc::new);
        let patch = self.patches.entry(paths::fold(&layer.name)).or_insert_with(found).clone()?;
        self.spent += patch.pixels.len() as u64;
        let (last_x, last_y) = (patch.width - 1, patch.pixels.len() / patch.width - 1);
        let origin = if layer.uses_offsets { patch.offsets } else { (0, 0) };
        let [left, top] = [(layer.at[0], origin.0), (layer.at[1], origin.1)]
            .map(|(at, less)| i64::from(at) - i64::from(less));
        for (at, &colour) in patch.pixels.iter().enumerate().filter(|(_, colour)| colour[3] > 0) {
            let (x, y) = (at % patch.width, at / patch.width);
            let x = if layer.flips[0] { last_x - x } else { x };
            let y = if layer.flips[1] { last_y - y } else { y };
            let (x, y) = match layer.turns {
                1 => (last_y - y, x),
                2 => (last_x - x, last_y - y),
                3 => (y, last_x - x),
                _ => (x, y),
            };
            canvas.put(left + x as i64, top + y as i64, colour);
        }
        Some(())
    }
}

impl Canvas {
    fn put(&mut self, x: i64, y: i64, colour: [u8; 4]) -> Option<()> {
        let (x, y) =
            (usize::try_from(x).ok().filter(|&x| x < self.width)?, usize::try_from(y).ok()?);
        *self.pixels.get_mut(y.checked_mul(self.width)?.checked_add(x)?)? = colour;
        Some(())
    }
}

fn find(name: &Name, context: &Context<'_>) -> Option<Data> {
    struct ByPath(HashMap<Name, Data>);
    if !name.as_bytes().contains(&b'/') {
        return find_patch(ShortName::new(name), context);
    }
    let files = context
        .loaded_lumps()
        .filter_map(|it| Some((it.visible().path.clone()?, it.lump().data.clone())));
    context.cached(|| Ok(ByPath(files.collect()))).ok()?.0.get(&paths::fold(name)).cloned()
}

fn load(name: &Name, context: &Context<'_>) -> Option<Canvas> {
    let lump = find(name, context)?;
    context.limits().check(Limit::LumpSize, lump.len()).ok()?;
    let bytes = lump.bytes().ok()?;
    if let Ok(png) = Png::read(&bytes, context.limits()) {
        let offsets = png.offsets().unwrap_or_default();
        return Some(Canvas { width: png.width(), pixels: png.to_rgba(), offsets });
    }
    let image = Picture.decode(&bytes, context).or_else(|_| Flat.decode(&bytes, context)).ok()?;
    let palette = lumpkit_palette::find_or_grey(context).ok()?;
    let pixels = image.pixels().iter().map(|&pixel| palette.rgba(pixel)).collect();
    Some(Canvas { width: image.width(), pixels, offsets: (image.left, image.top) })
}
