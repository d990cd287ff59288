//! Shows an animation.

use std::collections::{HashMap, hash_map::Entry};

use lumpkit_core::{Codec, Context, Error, Result, ResultExt, text::Printable};
use lumpkit_indexed::{Image, Png, animate};
use lumpkit_picture::Picture;

use crate::{Action, Skin, Step, assets::Sprites};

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
            .advise("if another archive has it, name that with --base")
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
