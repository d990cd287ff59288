//! Between FastSpr frames and Doom sprite lumps. Colours move to the nearest of the other
//! palette, and a centre is the same point as a picture's offsets.

use std::collections::BTreeMap;

use lumpkit_core::{
    Codec, Context, Error, Limit, Lump, Namespace, Result, ResultExt, Role, sprite::slots,
    text::Printable,
};
use lumpkit_indexed::{Image, Moved, Palette, Png};
use lumpkit_picture::Picture;

use crate::{Pool, Sprite, palette};

/// Doom's frame letters go on past Z.
const LETTERS: std::ops::RangeInclusive<u8> = b'A'..=b']';

fn parse_name(name: &str) -> Result<[u8; 4]> {
    let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let bytes = <[u8; 4]>::try_from(name.to_ascii_uppercase().as_bytes()).ok();
    bytes.filter(|bytes| bytes.iter().all(is_allowed)).ok_or_else(|| {
        Error::invalid(format_args!("`{}` is not a sprite name", Printable(name)))
            .advise("it has four letters or digits, as TROO does")
    })
}

fn doom_palette(context: &Context<'_>) -> Result<std::sync::Arc<Palette>> {
    lumpkit_palette::find(context)?.ok_or_else(|| {
        Error::invalid("there is no Doom palette")
            .suggest("give {option palette} with the game's IWAD")
    })
}

/// Makes the frames of these sprites, one after another, into frames A, B and so on of the Doom
/// sprite `name`, in the palette of `context`.
///
/// The lumps are named by PK3 convention, as `sprites/NAMEA0.lmp`, for
/// [`Container::admit`](lumpkit_core::Container::admit).
pub fn to_lumps(
    pool: &Pool,
    sprites: &[u16],
    name: &str,
    context: &Context<'_>,
) -> Result<Vec<Lump>> {
    let (name, colours) = (parse_name(name)?, doom_palette(context)?);
    let (mut lumps, mut letters, mut moved) = (Vec::new(), LETTERS, Moved::default());
    for &number in sprites {
        for image in &pool.sprite(number)?.frames {
            let letter = letters.next().ok_or_else(|| {
                Error::invalid(format_args!("a Doom sprite has at most {} frames", LETTERS.len()))
            })?;
            let (image, more) = image.recoloured(palette(), &colours);
            moved += more;
            let letter = if letter == b'\\' { b'^' } else { letter };
            let path = [&b"sprites/"[..], &name, &[letter], b"0.lmp"].concat();
            lumps.push(Lump::new(path, Picture.encode(&image, context)?));
        }
    }
    if moved.is_any() {
        context.note(moved);
    }
    Ok(lumps)
}

/// Makes a sprite of the frames of the Doom sprite `name`, from the archives of `context`.
///
/// `letters` picks the frames and their order; without it, all are taken. FastSpr has no sides,
/// so `rotation` picks one for the frames that do: 1 is the front.
pub fn from_lumps(
    name: &str,
    letters: Option<&str>,
    rotation: u8,
    context: &Context<'_>,
) -> Result<Sprite> {
    let name = parse_name(name)?;
    let mut views = BTreeMap::new();
    for (lump, place) in context.lumps() {
        if place.namespace == Namespace::Sprites && place.role == Role::Content {
            for slot in slots(place.name).filter(|slot| slot.sprite == name) {
                let view = views.entry(slot.frame).or_insert(None);
                if [0, rotation].contains(&slot.rotation) {
                    *view = Some((lump, slot.is_mirrored));
                }
            }
        }
    }
    let fault =
        |message: String| Error::invalid(format_args!("sprite {} {message}", Printable(name)));
    let (Some(&first), Some(&last)) = (views.keys().next(), views.keys().next_back()) else {
        return Err(Error::not_found(format_args!("there is no sprite {}", Printable(name))));
    };
    let letters =
        letters.map_or_else(|| (first..=last).collect(), |it| it.as_bytes().to_ascii_uppercase());
    if !(1..=crate::MAX_FRAMES).contains(&letters.len()) {
        let message = format!("would have {} frames, and FSP2 holds 1 to 16", letters.len());
        return Err(fault(message).suggest("pick some with {option frames}, such as ABCD"));
    }
    let (mut frames, mut moved) = (Vec::new(), Moved::default());
    for letter in letters {
        let frame = Printable([letter]);
        let view = views.get(&letter).ok_or_else(|| fault(format!("has no frame {frame}")))?;
        let (lump, is_mirrored) =
            view.ok_or_else(|| fault(format!("has no rotation {rotation} of frame {frame}")))?;
        let (image, more) = read_picture(lump, context).within(&lump.name)?;
        moved += more;
        frames.push(if is_mirrored { image.mirrored() } else { image });
    }
    if moved.is_any() {
        context.note(moved);
    }
    Ok(Sprite::new(frames))
}

fn read_picture(lump: &Lump, context: &Context<'_>) -> Result<(Image, Moved)> {
    context.limits().check(Limit::LumpSize, lump.data.len())?;
    let bytes = lump.data.bytes()?;
    Ok(match Png::size_of(&bytes) {
        Some(_) => Png::read(&bytes, context.limits())?.match_to(palette()),
        None => Picture.decode(&bytes, context)?.recoloured(&*doom_palette(context)?, palette()),
    })
}
