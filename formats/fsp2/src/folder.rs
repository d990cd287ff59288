//! The editable form: pictures named as FSPConv's were, `7_0` for frame 0 of sprite 7.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{
    Context, Error, Limit, Name, Result, ResultExt,
    text::{self, Printable},
};
use lumpkit_indexed::{Image, Moved, Png};
use serde::Deserialize;

use crate::{MAX_FRAMES, Pool, Sprite, acorn::SpriteFile, palette, pool::label};

/// The file that holds what the pictures cannot.
const LISTING: &str = "sprites.toml";

type FilesByName = BTreeMap<String, Vec<u8>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Listing {
    slots: u32,
    empty_at_end: BTreeSet<u16>,
    reserved: [u32; 2],
    centres: BTreeMap<String, (i32, i32)>,
    orders: BTreeMap<u16, Vec<u8>>,
}

pub(crate) fn write(pool: &Pool) -> Result<FilesByName> {
    let mut listing = format!("slots = {}\n", pool.slots);
    if !pool.empty_at_end.is_empty() {
        listing += &format!("empty_at_end = {:?}\n", Vec::from_iter(&pool.empty_at_end));
    }
    if pool.reserved != [0; 2] {
        listing += &format!("reserved = {:?}\n", pool.reserved);
    }
    for (number, sprite) in &pool.sprites {
        listing.extend(sprite.order.iter().map(|order| format!("orders.{number} = {order:?}\n")));
    }
    listing += "\n# The point of each picture that it is plotted by, as [x, y].\n[centres]\n";
    let mut files = FilesByName::new();
    for (number, frame, image) in pool.images() {
        listing += &format!("{number}_{frame} = [{}, {}]\n", image.left, image.top);
        // A centre that stood in the PNG too could be edited in the wrong place.
        let mut plain = image.clone();
        (plain.left, plain.top) = (0, 0);
        files.insert(format!("{number}_{frame}.png"), plain.to_png(palette())?);
    }
    files.insert(LISTING.into(), listing.into_bytes());
    Ok(files)
}

pub(crate) fn read(files: &FilesByName, context: &Context<'_>) -> Result<Pool> {
    let listing = files.iter().find(|(name, _)| name.eq_ignore_ascii_case(LISTING));
    let listing = listing.map(|(_, file)| read_listing(file)).transpose().within(LISTING)?;
    let mut builder = Builder::new(context);
    for (name, file) in files {
        let name = Name::from(name.as_str());
        if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(b"png")) {
            let picture = || {
                let png = Png::read(file, context.limits())?;
                Ok((png.match_to(palette()), png.offsets().is_some()))
            };
            builder.add(name.stem(), picture).within(&name)?;
        }
    }
    builder.finish(listing)
}

pub(crate) fn read_acorn(file: &[u8], context: &Context<'_>) -> Result<Pool> {
    let sprites = SpriteFile::read(file).map_err(|error| {
        error.advise("FastSpr is made from a folder of PNG files, or an Acorn sprite file")
    })?;
    let mut builder = Builder::new(context);
    for sprite in &sprites.sprites {
        let picture = || {
            let (width, colours) = sprite.to_rgba(context.limits())?;
            Ok((Image::from_rgba(width, &colours, palette())?, false))
        };
        builder.add(sprite.name.name(), picture).within(sprite.name)?;
    }
    builder.finish(None)
}

fn read_listing(file: &[u8]) -> Result<Listing> {
    toml::from_slice(file).map_err(|cause| {
        let error = Error::invalid(Printable(cause.message()));
        match cause.span() {
            Some(span) => error.at_position(text::position(file, span.start)),
            None => error,
        }
    })
}

/// The sprite and frame that a name such as `7_0`, or `7` for a still, stands for.
fn parse_name(name: &[u8]) -> Result<Option<(u16, usize)>> {
    let name = String::from_utf8_lossy(name);
    let (sprite, frame) = name.split_once('_').unwrap_or((&name, "0"));
    if ![sprite, frame].iter().all(|it| !it.is_empty() && it.bytes().all(|b| b.is_ascii_digit())) {
        return Ok(None);
    }
    let too_high = |_| Error::invalid(format_args!("sprite {sprite} is past the last, 65535"));
    let sprite = sprite.parse().map_err(too_high)?;
    match frame.parse() {
        Ok(frame @ ..MAX_FRAMES) => Ok(Some((sprite, frame))),
        _ => Err(Error::invalid(format_args!(
            "sprite {sprite} cannot have a frame {frame}: there are at most {MAX_FRAMES}, from 0"
        ))),
    }
}

/// Gathers named pictures into sprites.
struct Builder<'a> {
    context: &'a Context<'a>,
    frames: BTreeMap<(u16, usize), Image>,
    pixels: u64,
    moved: Moved,
}

impl<'a> Builder<'a> {
    fn new(context: &'a Context<'a>) -> Self {
        Self { context, frames: BTreeMap::new(), pixels: 0, moved: Moved::default() }
    }

    /// `picture` gives the matched image, and whether it has a centre of its own.
    fn add(
        &mut self,
        name: &[u8],
        picture: impl FnOnce() -> Result<((Image, Moved), bool)>,
    ) -> Result<()> {
        let Some((sprite, frame)) = parse_name(name)? else {
            let name = Printable(name);
            self.context.note(format_args!("`{name}` is left out: it is not named like 7_0"));
            return Ok(());
        };
        let ((mut image, moved), has_centre) = picture()?;
        self.pixels += image.pixels().len() as u64;
        self.context.limits().check(Limit::Pixels, self.pixels)?;
        self.moved += moved;
        if !has_centre {
            (image.left, image.top) = ((image.width() / 2) as i32, (image.height() / 2) as i32);
        }
        match self.frames.insert((sprite, frame), image) {
            Some(_) => Err(Error::invalid(format_args!("sprite {sprite} has frame {frame} twice"))),
            None => Ok(()),
        }
    }

    fn finish(mut self, listing: Option<Listing>) -> Result<Pool> {
        if self.frames.is_empty() && listing.as_ref().is_none_or(|it| !it.centres.is_empty()) {
            return Err(Error::invalid("no picture is named like 7_0, for frame 0 of sprite 7"));
        }
        let Listing { slots, empty_at_end, reserved, centres, mut orders } =
            listing.unwrap_or_default();
        for (name, centre) in centres {
            let key = parse_name(name.as_bytes()).within(LISTING)?;
            match key.and_then(|key| self.frames.get_mut(&key)) {
                Some(image) => (image.left, image.top) = centre,
                None => self.context.note(format_args!(
                    "{LISTING} has a centre for `{}`, and there is no such picture",
                    Printable(name)
                )),
            }
        }
        let mut pool = Pool { slots, empty_at_end, reserved, ..Pool::default() };
        for ((number, frame), image) in self.frames {
            let new = || Sprite { frames: Vec::new(), order: orders.remove(&number) };
            let frames = &mut pool.sprites.entry(number).or_insert_with(new).frames;
            if frame != frames.len() {
                let message = format!("it has frame {frame} but no frame {}", frames.len());
                return Err(Error::invalid(message)
                    .advise("number the frames from 0, without a gap")
                    .within(label(number)));
            }
            frames.push(image);
        }
        if self.moved.is_any() {
            self.context.note(self.moved);
        }
        Ok(Pool { slots: pool.table_len()?, ..pool })
    }
}
