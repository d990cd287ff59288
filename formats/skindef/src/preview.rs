//! Shows an animation.

use std::collections::{HashMap, hash_map::Entry};

use lumpkit_core::{
    Codec, Context, Error, Preview, Result, ResultExt,
    text::{Printable, counted},
};
use lumpkit_indexed::{Image, Png, animate};
use lumpkit_picture::Picture;

use crate::{Action, AnySkin, SSkin, Skin, Step, assets::Sprites, check_s_skin::implied_sprite};

impl Step {
    /// Its picture from one side, 1 for the front to 8, among the archives of a context.
    pub fn image(&self, rotation: u8, context: &Context<'_>) -> Result<Image> {
        if !(1..=8).contains(&rotation) {
            return Err(Error::invalid("a rotation is from 1 to 8"));
        }
        let (sprites, frame) = (Sprites::of(context)?, self.frame.frame);
        let view = sprites.view(&self.sprite, frame, rotation.into()).ok_or_else(|| {
            Error::not_found(format_args!(
                "there is no rotation {rotation} of frame {frame} of sprite {}",
                Printable(&self.sprite)
            ))
            .suggest("if another archive has it, name that with {option base}")
        })?;
        let image = view.data.bytes().and_then(|bytes| match Png::size_of(&bytes) {
            Some(_) => {
                lumpkit_palette::import_image(&Png::read(&bytes, context.limits())?, context)
            }
            None => Picture.decode(&bytes, context),
        });
        image.map(|image| if view.is_mirrored { image.mirrored() } else { image }).within(view.name)
    }
}

impl Skin {
    /// An animated PNG that loops over an animation at its rate. See [`Step::image`].
    pub fn preview(&self, action: Action, rotation: u8, context: &Context<'_>) -> Result<Vec<u8>> {
        let (steps, mut images) = (self.steps(action)?, HashMap::new());
        for step in &steps {
            if let Entry::Vacant(slot) = images.entry(step.frame.frame) {
                slot.insert(step.image(rotation, context)?);
            }
        }
        let frames: Vec<_> =
            steps.iter().map(|step| (&images[&step.frame.frame], step.duration)).collect();
        animate(&frames, &*lumpkit_palette::find_or_grey(context)?, context.limits())
    }
}

/// A short text can name a large sprite any number of times.
const MOST_SHOWN: usize = 100;

/// A skin lump's text, and then each of its animations from the front.
pub(crate) fn for_gallery(text: &[u8], context: &Context<'_>) -> Vec<Preview> {
    let mut previews = vec![Preview::text(text)];
    let next = context.in_archive().and_then(|(_, outline, index)| outline.places.get(index + 1));
    let skins = AnySkin::in_text(text).inspect_err(|error| context.note(error));
    let skins = skins.unwrap_or_default();
    if skins.len() > MOST_SHOWN {
        context.note(format_args!("only its first {MOST_SHOWN} skins are drawn"));
    }
    for mut skin in skins.into_iter().take(MOST_SHOWN) {
        if let AnySkin::Simple(SSkin { sprite: sprite @ None, .. }) = &mut skin {
            *sprite = implied_sprite(next.map(|next| next.name));
        }
        let Ok(animated) = skin.animated() else { continue };
        for (&action, animation) in &animated.animations {
            let preview = match animated.preview(action, 1, context) {
                Ok(file) => Preview::file("png", file)
                    .with_caption(counted(animation.frames.len(), "frame")),
                Err(error) => Preview::text(error.to_string()).with_caption("not drawn"),
            };
            previews.push(preview.with_name(format!("{} {action}", skin.name()).trim()));
        }
    }
    previews
}
