//! Images that are nothing but palette indices, so that their length has to give their size.

use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Context, Data, Editable, Error, Format, FormatInfo,
    Namespace, Result, Side,
    json::{Json, json},
};
use lumpkit_indexed::{Image, Png};
use lumpkit_palette::{export_image, import_image};

use crate::posts;

/// The codec of floors and ceilings.
#[derive(Debug, Clone, Copy)]
pub struct Flat;

/// The codec of the raw screens of Heretic, Hexen and Strife.
#[derive(Debug, Clone, Copy)]
pub struct Screen;

type Size = (usize, usize);

/// Doom's, the scrolling ones of Heretic and Hexen, and the squares that ports take.
const FLAT_SIZES: &[Size] = &[
    (64, 64),
    (64, 65),
    (64, 128),
    (8, 8),
    (16, 16),
    (32, 32),
    (128, 128),
    (256, 256),
    (512, 512),
    (1024, 1024),
];

const FULL_SCREEN: Size = (320, 200);
const SCREEN_SIZES: &[Size] = &[FULL_SCREEN, (320, 158), (32, 64), (48, 48), (16, 16)];

/// The size of a raw screen whose name no game uses for a picture.
fn size_by_name(lump: &Candidate<'_>) -> Option<Size> {
    let size = match lump.name.as_bytes() {
        b"TITLE" | b"ORDER" | b"FINAL1" | b"FINAL2" | b"E2END" => FULL_SCREEN,
        b"FINALE1" | b"FINALE2" | b"FINALE3" | b"STARTUP0" => FULL_SCREEN,
        b"AUTOPAGE" => (320, 158),
        b"STRTPA1" | b"STRTPB1" | b"STRTPC1" | b"STRTPD1" => (32, 64),
        b"STRTBOT" => (48, 48),
        b"STRTLZ1" | b"STRTLZ2" => (16, 16),
        _ => return None,
    };
    is_global(lump).then_some(size)
}

fn is_global(lump: &Candidate<'_>) -> bool {
    lump.map.is_none() && matches!(lump.namespace, Namespace::Global | Namespace::Graphics)
}

fn size_by_len(sizes: &[Size], len: u64) -> Option<Size> {
    sizes.iter().copied().find(|(width, height)| (width * height) as u64 == len)
}

fn flat_size(len: u64) -> Option<Size> {
    size_by_len(FLAT_SIZES, len)
}

/// Ports take full screens that are wider, for wide displays.
fn screen_size(len: u64) -> Option<Size> {
    const WIDEST: usize = 1600;
    let (narrowest, height) = FULL_SCREEN;
    let wide = (usize::try_from(len).ok()? / height, height);
    let is_wide = (narrowest..=WIDEST).contains(&wide.0) && len.is_multiple_of(height as u64);
    size_by_len(SCREEN_SIZES, len).or(is_wide.then_some(wide))
}

impl Format for Flat {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("flat", "Floor or ceiling").with_default_namespace(Namespace::Flats)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let is_placed = lump.namespace == Namespace::Flats;
        let is_loose = lump.is_loose && lump.len == 64 * 64 && lump.has_extension("lmp");
        if !(is_placed || is_loose) || flat_size(lump.len).is_none() {
            return None;
        }
        Confidence::Named
            .when(is_placed, "has a flat's size, among flats")
            .or(Confidence::Fallback.when(true, "has a flat's size"))
    }

    fn caption(&self, lump: &Data) -> Option<String> {
        flat_size(lump.len()).map(|(width, height)| format!("{width}×{height}"))
    }
}

impl Flat {
    fn adopts(file: &Candidate<'_>, _: Size) -> bool {
        file.namespace == Namespace::Flats
    }
}

impl Format for Screen {
    fn info(&self) -> FormatInfo {
        FormatInfo::new("screen", "Raw screen of Heretic, Hexen or Strife")
            .with_default_namespace(Namespace::Graphics)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        let size = screen_size(lump.len).filter(|_| is_global(lump))?;
        if posts::is_plausible(lump.head, lump.len) {
            return None;
        }
        let could_be_text = lump.head.contains(&b'\n') && !lump.head.iter().any(|&byte| byte < 9);
        let is_shared_name =
            lump.name.is_any(&["CREDIT", "HELP1", "HELP2", "INTERPIC", "AUTOPAGE"]);
        let usual = if size.1 == FULL_SCREEN.1 { FULL_SCREEN } else { size };
        let is_named =
            size_by_name(lump) == Some(usual) || (usual == FULL_SCREEN && is_shared_name);
        Confidence::Named
            .when(is_named, "has a raw screen's name and size")
            .or(Confidence::Fallback.when(size == FULL_SCREEN && !could_be_text, "is 64,000 bytes"))
    }

    fn caption(&self, lump: &Data) -> Option<String> {
        screen_size(lump.len()).map(|(width, height)| format!("{width}×{height}"))
    }
}

impl Screen {
    fn adopts(file: &Candidate<'_>, size: Size) -> bool {
        size_by_name(file) == Some(size)
    }
}

fn wrong_size(found: String, noun: &str, sizes: &[Size]) -> String {
    let sizes: Vec<_> = sizes.iter().map(|(width, height)| format!("{width}x{height}")).collect();
    format!("{found} is not the size of a {noun}, which is one of {}", sizes.join(", "))
}

macro_rules! raw_codec {
    ($codec:ident, $noun:literal, $sizes:ident, $size_of:ident) => {
        impl Codec for $codec {
            type Value = Image;

            fn decode(&self, bytes: &[u8], _: &Context<'_>) -> Result<Image> {
                let (width, _) = $size_of(bytes.len() as u64).ok_or_else(|| {
                    Error::malformed(wrong_size(format!("{} bytes", bytes.len()), $noun, $sizes))
                })?;
                Image::from_indices(width, bytes)
            }

            fn encode(&self, image: &Image, _: &Context<'_>) -> Result<Vec<u8>> {
                let (width, height) = (image.width(), image.height());
                if $size_of((width * height) as u64) != Some((width, height)) {
                    let message = wrong_size(format!("{width}x{height}"), $noun, $sizes);
                    return Err(Error::invalid(message).suggest("{option raw} keeps a PNG as it is"));
                }
                if (image.left, image.top) != (0, 0) {
                    return Err(Error::invalid(concat!("a ", $noun, " has no offsets")));
                }
                image.to_indices()
            }

            fn export(&self, image: &Image, context: &Context<'_>) -> Result<Editable> {
                export_image(image, context)
            }

            fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Image> {
                let png = Png::read_any_picture(editable.bytes()?, context.limits())?;
                let mut image = import_image(&png, context)?;
                // No engine would use them, and other tools write a `grAb` into every PNG.
                (image.left, image.top) = (0, 0);
                Ok(image)
            }

            fn adopt(&self, file: &Candidate<'_>) -> Option<Claim> {
                let is_ours = Self::adopts(file, Png::size_of_any_picture(file.head)?);
                Confidence::Named.when(is_ours, concat!("is a PNG named or placed as a ", $noun))
            }

            fn summarise(&self, image: &Image, _: &Context<'_>) -> Result<Json> {
                Ok(json!({ "width": image.width(), "height": image.height() }))
            }

            fn compare(&self, old: Side<'_, Image>, new: Side<'_, Image>) -> Result<Vec<String>> {
                Ok(old.value.differences(new.value))
            }
        }
    };
}

raw_codec!(Flat, "flat", FLAT_SIZES, flat_size);
raw_codec!(Screen, "raw screen", SCREEN_SIZES, screen_size);
