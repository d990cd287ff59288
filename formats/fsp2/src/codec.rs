use std::{borrow::Cow, collections::BTreeSet};

use lumpkit_core::{
    Candidate, Claim, Codec, Confidence, Content, Context, Editable, Error, Finding, Format,
    FormatInfo, FormatOption, Limits, Preview, Result, Side,
    json::{Json, json},
};

use crate::{
    Pool, Sprite, folder, fsp1, fsp2,
    hammer::{self, Mode},
    pool::label,
};

/// The codecs of the two versions of FastSpr.
///
/// The editable form is a folder with a PNG for each frame. An Acorn sprite file is imported too.
/// What is imported is compressed if the option `hammer` is `true`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FastSpr {
    /// Still sprites of up to 255 pixels a side.
    Fsp1,
    /// Sprites with animation frames.
    Fsp2,
}

const OPTIONS: &[FormatOption] = &[FormatOption::switch("hammer", "Compress a FastSpr file")];

const UNEVEN: &str = "its four shifted copies are not the same picture";

impl FastSpr {
    fn by_signature(data: &[u8]) -> Option<Self> {
        match data.first_chunk()? {
            b"FSP1" => Some(Self::Fsp1),
            b"FSP2" => Some(Self::Fsp2),
            _ => None,
        }
    }

    /// Planes put the signature's last byte far into the data, so the first byte of each of the
    /// first words has to do.
    fn by_first_plane(plane: &[u8], len: u32) -> Option<Self> {
        let is_mask = |&byte: &u8| byte & byte.wrapping_add(1) == 0;
        match *plane {
            [b'F', 1..=255, 0, ..] => Some(Self::Fsp2),
            // FSP2 begins so too, with no slots or a multiple of 256.
            [b'F', 0, 0, ref slots @ ..] => {
                let has_masks = slots.get(..256).is_some_and(|masks| masks.iter().all(is_mask));
                Some(if len == 12 || has_masks { Self::Fsp2 } else { Self::Fsp1 })
            }
            _ => None,
        }
    }

    fn of_head(head: &[u8]) -> Option<Self> {
        match hammer::peek(head, 3 + 256) {
            None => Self::by_signature(head),
            Some((Mode::Plain, _, start)) => Self::by_signature(&start),
            Some((Mode::Planes, len, start)) => Self::by_first_plane(&start, len),
        }
    }

    /// Reads a file of the `expected` version, or of either. See [`fsp2::read`] for the list.
    fn read(expected: Option<Self>, file: &[u8], limits: &Limits) -> Result<(Pool, Vec<u16>)> {
        let data = hammer::unwrap(file, limits)?;
        let version = Self::by_signature(&data)
            .ok_or_else(|| Error::malformed("this is not a FastSpr file"))?;
        if expected.is_some_and(|expected| expected != version) {
            let message = format!("its format is {}", version.info().id);
            return Err(Error::malformed(message).suggest("name that with {option format}"));
        }
        let (pool, uneven) = match version {
            Self::Fsp1 => (fsp1::read(&data, limits)?, Vec::new()),
            Self::Fsp2 => fsp2::read(&data, limits)?,
        };
        Ok((Pool { hammer: hammer::is_compressed(file), ..pool }, uneven))
    }
}

impl Pool {
    /// Reads an FSP1 or FSP2 file, compressed or not.
    pub fn read(file: &[u8], limits: &Limits) -> Result<Self> {
        Ok(FastSpr::read(None, file, limits)?.0)
    }
}

impl Format for FastSpr {
    fn info(&self) -> FormatInfo {
        let info = match self {
            Self::Fsp1 => FormatInfo::new("fsp1", "FastSpr sprites"),
            Self::Fsp2 => FormatInfo::new("fsp2", "FastSpr sprites with animation frames"),
        };
        info.with_extension("fsp").with_options(OPTIONS)
    }

    fn detect(&self, lump: &Candidate<'_>) -> Option<Claim> {
        Confidence::Signature
            .when(Self::of_head(lump.head) == Some(*self), "begins as FastSpr does")
    }
}

impl Codec for FastSpr {
    type Value = Pool;

    fn decode(&self, bytes: &[u8], context: &Context<'_>) -> Result<Pool> {
        let (pool, uneven) = Self::read(Some(*self), bytes, context.limits())?;
        for number in uneven {
            context.note(format_args!("{}: {UNEVEN}, and an edit keeps the first", label(number)));
        }
        Ok(pool)
    }

    fn encode(&self, pool: &Pool, _: &Context<'_>) -> Result<Vec<u8>> {
        let file = match self {
            Self::Fsp1 => fsp1::write(pool)?,
            Self::Fsp2 => fsp2::write(pool)?,
        };
        if pool.hammer { hammer::compress_best(&file) } else { Ok(file) }
    }

    fn comparable<'a>(&self, bytes: &'a [u8], context: &Context<'_>) -> Result<Cow<'a, [u8]>> {
        hammer::unwrap(bytes, context.limits())
    }

    fn export(&self, pool: &Pool, _: &Context<'_>) -> Result<Editable> {
        folder::write(pool).map(Editable::folder)
    }

    fn import(&self, editable: &Editable, context: &Context<'_>) -> Result<Pool> {
        let hammer = context.option("hammer").map_or(Ok(false), str::parse);
        let hammer = hammer.map_err(|_| Error::invalid("`hammer` must be true or false"))?;
        let pool = match &editable.content {
            Content::Folder(files) => folder::read(files, context)?,
            Content::File { bytes, .. } => folder::read_acorn(bytes, context)?,
        };
        Ok(Pool { hammer, ..pool })
    }

    fn check(&self, bytes: &[u8], context: &Context<'_>) -> Vec<Finding> {
        match Self::read(Some(*self), bytes, context.limits()) {
            Ok((_, uneven)) => {
                uneven.into_iter().map(|it| Finding::warning(UNEVEN).within(label(it))).collect()
            }
            Err(error) => vec![error.into()],
        }
    }

    fn summarise(&self, pool: &Pool, _: &Context<'_>) -> Result<Json> {
        let frames = pool.images().map(|(sprite, frame, image)| {
            json!({
                "sprite": sprite,
                "frame": frame,
                "width": image.width(),
                "height": image.height(),
                "centre_x": image.left,
                "centre_y": image.top,
                "opaque_pixels": image.opaque_pixels(),
            })
        });
        Ok(json!({
            "hammer": pool.hammer,
            "slots": pool.slots,
            "sprites": pool.sprites.len(),
            "opaque_pixels": pool.images().map(|(.., image)| image.opaque_pixels()).sum::<usize>(),
            "frames": frames.collect::<Json>(),
        }))
    }

    fn preview(&self, pool: &Pool, context: &Context<'_>) -> Result<Vec<Preview>> {
        pool.to_previews(context.limits())
    }

    fn compare(&self, old: Side<'_, Pool>, new: Side<'_, Pool>) -> Result<Vec<String>> {
        let (old, new) = (old.value, new.value);
        let mut lines = Vec::new();
        if old.slots != new.slots {
            lines.push(format!("slots {} -> {}", old.slots, new.slots));
        }
        if old.hammer != new.hammer {
            lines.push(format!("hammer {} -> {}", old.hammer, new.hammer));
        }
        for number in old.sprites.keys().chain(new.sprites.keys()).collect::<BTreeSet<_>>() {
            let changes = match (old.sprites.get(number), new.sprites.get(number)) {
                (Some(old), Some(new)) => differences(old, new),
                (Some(_), None) => vec!["removed".into()],
                (None, _) => vec!["added".into()],
            };
            lines.extend(changes.iter().map(|change| format!("{}: {change}", label(*number))));
        }
        Ok(lines)
    }
}

fn differences(old: &Sprite, new: &Sprite) -> Vec<String> {
    let mut lines = Vec::new();
    if old.frames.len() != new.frames.len() {
        lines.push(format!("frames {} -> {}", old.frames.len(), new.frames.len()));
    }
    if old.order != new.order {
        lines.push("the order changed".into());
    }
    for (frame, (old, new)) in old.frames.iter().zip(&new.frames).enumerate() {
        lines.extend(old.differences(new).iter().map(|change| format!("frame {frame}: {change}")));
    }
    lines
}
