//! Turns one entry's file into its lump.

use lumpkit_core::{
    Archive, Codec, Container, Context, Data, Editable, Error, Limits, Result, ResultExt, ShortName,
};
use lumpkit_indexed::Image;
use lumpkit_picture::{Flat, Picture};
use lumpkit_sound::{Dmx, PcSpeaker, Sound};
use lumpkit_wad::Wad;

use crate::{
    Options,
    colours::Colours,
    parse::Entry,
    raster::Raster,
    section::Section,
    sources::{Folder, Source},
};

/// How far a sprite or patch with no offsets sinks into the floor.
const FOOTING: i32 = 5;

pub(crate) struct Converter<'a> {
    pub(crate) section: Section,
    pub(crate) folder: &'a Folder,
    pub(crate) colours: Option<&'a Colours>,
    pub(crate) options: &'a Options,
}

impl Converter<'_> {
    pub(crate) fn convert(&self, entry: &Entry, context: &Context<'_>) -> Result<Data> {
        if self.section == Section::TxStart && entry.left.is_some_and(|flag| flag > 0) {
            let source = self.folder.find(&entry.source, &["jpeg", "jpg", "png"])?;
            return source.data().within(source.path.display());
        }
        let source = self.folder.find(&entry.source, self.section.extensions())?;
        self.convert_source(entry, &source, context).within(source.path.display())
    }

    fn convert_source(
        &self,
        entry: &Entry,
        source: &Source<'_>,
        context: &Context<'_>,
    ) -> Result<Data> {
        let read = || source.read(context.limits());
        let lump = match source.extension {
            "lmp" | "mus" | "mid" => return source.data(),
            "wad" => return lump_of(&open_wad(source, context.limits())?, entry.name),
            "txt" => {
                let tune = PcSpeaker.import(&Editable::file("txt", read()?), context)?;
                PcSpeaker.encode(&tune, context)?
            }
            "wav" => {
                let mut sound = Sound::from_wav(&read()?, context)?;
                // DeuTex adds no padding, and leaves a lump's own in the WAV that it extracts.
                sound.unpadded = true;
                Dmx.encode(&sound, context)?
            }
            kind => {
                self.picture(entry, &Raster::read(&read()?, kind, context.limits())?, context)?
            }
        };
        Ok(lump.into())
    }

    fn picture(&self, entry: &Entry, raster: &Raster, context: &Context<'_>) -> Result<Vec<u8>> {
        let colours = self.colours.ok_or_else(|| {
            Error::invalid("there is no palette to match its colours to")
                .suggest("give {option base} with the game's IWAD, or list PLAYPAL under [lumps]")
        })?;
        let mut image = colours.apply(raster)?;
        if self.section.takes_offsets() {
            (image.left, image.top) = self.offsets(entry, raster, &image);
            return Picture.encode(&image, context);
        }
        let indices = image.pixels().iter().map(|it| it.index().unwrap_or(colours.reserved));
        let indices: Vec<_> = indices.collect();
        let is_flat = |found: Image| found.width() == image.width();
        if self.section == Section::Flats && !Flat.decode(&indices, context).is_ok_and(is_flat) {
            let (width, height) = (image.width(), image.height());
            context
                .note(format_args!("{width}x{height} is not a size that engines take for a flat"));
        }
        Ok(indices)
    }

    fn offsets(&self, entry: &Entry, raster: &Raster, image: &Image) -> (i32, i32) {
        let (left, top) = match self.section {
            Section::Sprites | Section::Patches => {
                (image.width() as i32 / 2, image.height() as i32 - FOOTING)
            }
            _ => (0, 0),
        };
        let listed = (entry.left.map_or(left, i32::from), entry.top.map_or(top, i32::from));
        raster.offsets.filter(|_| self.options.png_offsets).unwrap_or(listed)
    }
}

pub(crate) fn open_wad(source: &Source<'_>, limits: &Limits) -> Result<Archive> {
    Wad.read(&source.data()?, limits)
}

pub(crate) fn lump_of(wad: &Archive, name: ShortName) -> Result<Data> {
    let found = wad.lumps.iter().find(|lump| ShortName::new(&lump.name) == name);
    let missing = || Error::invalid(format_args!("it has no lump {name}"));
    Ok(found.ok_or_else(missing)?.data.clone())
}
