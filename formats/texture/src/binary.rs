//! The layout of a TEXTURE lump: a count, an offset for each texture, and the records.

use binrw::binrw;
use lumpkit_core::{
    Error, Result, ResultExt,
    records::{self, NameField, fit, read_at},
};

use crate::{Layout, Patch, Texture, TextureList, keyed::Keyed, pnames::Numbering};

/// How a texture begins in both layouts. Doom's column directory and the patch count follow.
#[binrw]
struct Head {
    name: NameField,
    flags: u16,
    scale_x: u8,
    scale_y: u8,
    width: i16,
    height: i16,
}

/// How a patch begins in both layouts. Doom's step and colour map follow.
#[binrw]
struct Placement {
    x: i16,
    y: i16,
    index: u16,
}

const HEAD_LEN: u64 = 16;
const PLACEMENT_LEN: u64 = 6;

impl Layout {
    /// The bytes of unused fields, which are as many in a texture as in a patch.
    fn unused_len(self) -> u64 {
        match self {
            Self::Doom => 4,
            Self::Strife => 0,
        }
    }

    fn patch_count(self, bytes: &[u8], start: u64) -> Result<u64> {
        Ok(read_at::<u16>(bytes, start + HEAD_LEN + self.unused_len())?.into())
    }

    /// Where a texture's patch begins, which after the last is where the texture ends.
    fn patch_offset(self, start: u64, patch: u64) -> u64 {
        start + HEAD_LEN + self.unused_len() + 2 + patch * (PLACEMENT_LEN + self.unused_len())
    }

    /// Nothing marks the layout, so it is the one whose records meet end to end.
    fn of(bytes: &[u8], starts: &[u64]) -> Self {
        let mut edges = [starts, &[bytes.len() as u64]].concat();
        edges.sort_unstable();
        edges.dedup();
        // The bytes left over between the records, unless some overlap.
        let slack = |layout: Self| -> Option<u64> {
            let after = |pair: &[u64]| {
                let count = layout.patch_count(bytes, pair[0]).ok()?;
                pair[1].checked_sub(layout.patch_offset(pair[0], count))
            };
            edges.windows(2).map(after).sum()
        };
        // Where Strife has its count, Doom nearly always has zero.
        let has_patches = |&start| Self::Strife.patch_count(bytes, start).is_ok_and(|it| it > 0);
        match slack(Self::Strife) {
            Some(0) if !starts.is_empty() => Self::Strife,
            Some(_) if starts.iter().any(has_patches) && slack(Self::Doom).is_none() => {
                Self::Strife
            }
            _ => Self::Doom,
        }
    }
}

/// Where each texture's record begins, which is with its name.
pub(crate) fn starts(bytes: &[u8]) -> Result<Vec<u64>> {
    let count: u32 = read_at(bytes, 0)?;
    let offsets = bytes[4..].as_chunks().0.get(..count as usize).ok_or_else(|| {
        Error::malformed(format_args!("the offsets of its {count} textures are cut short"))
    })?;
    Ok(offsets.iter().map(|&at| u32::from_le_bytes(at).into()).collect())
}

pub(crate) fn read(bytes: &[u8], numbering: &Numbering) -> Result<TextureList> {
    let starts = starts(bytes)?;
    let layout = Layout::of(bytes, &starts);
    // Textures may share a record, so a small lump could otherwise ask for any amount of memory.
    let mut allowance = bytes.len();
    let mut textures = Vec::new();
    for (number, start) in starts.into_iter().enumerate() {
        let texture = read_texture(bytes, start, layout, numbering)
            .within(format_args!("texture {number}"))?;
        allowance = allowance
            .checked_sub(texture.patches.len())
            .ok_or_else(|| Error::malformed("its textures overlap again and again").at(start))?;
        textures.push(texture);
    }
    Ok(TextureList { layout, textures })
}

fn read_texture(
    bytes: &[u8],
    start: u64,
    layout: Layout,
    numbering: &Numbering,
) -> Result<Texture> {
    let Head { name, flags, scale_x, scale_y, width, height } = read_at(bytes, start)?;
    let has_unused = layout == Layout::Doom;
    let column_directory = if has_unused { read_at(bytes, start + HEAD_LEN)? } else { 0 };
    let read_patch = |number| {
        let at = layout.patch_offset(start, number);
        let Placement { x, y, index } = read_at(bytes, at)?;
        let (step, colormap) =
            if has_unused { read_at(bytes, at + PLACEMENT_LEN)? } else { (0, 0) };
        let (name, index) = numbering.identify(index);
        Ok(Patch { name, index, x, y, step, colormap })
    };
    let patches = (0..layout.patch_count(bytes, start)?).map(read_patch).collect::<Result<_>>()?;
    Ok(Texture { name, width, height, flags, scale_x, scale_y, column_directory, patches })
}

pub(crate) fn write(list: &TextureList, numbering: &mut Numbering) -> Result<Vec<u8>> {
    let count: i32 = fit(list.textures.len(), "the number of textures")?;
    let (mut offsets, mut body) = (Vec::<i32>::new(), Vec::new());
    for texture in &list.textures {
        offsets.push(fit(4 + 4 * list.textures.len() + body.len(), "a texture's offset")?);
        let record = write_texture(texture, list.layout, numbering);
        body.extend(record.map_err(|error| error.within(texture.label()))?);
    }
    records::write(&(count, offsets, body))
}

fn write_texture(texture: &Texture, layout: Layout, numbering: &mut Numbering) -> Result<Vec<u8>> {
    let &Texture { name, flags, scale_x, scale_y, width, height, .. } = texture;
    let has_unused = layout == Layout::Doom;
    let mut patches = Vec::new();
    for patch in &texture.patches {
        let placement = Placement { x: patch.x, y: patch.y, index: numbering.number(patch)? };
        patches.push((placement, has_unused.then_some((patch.step, patch.colormap))));
    }
    records::write(&(
        Head { name, flags, scale_x, scale_y, width, height },
        has_unused.then_some(texture.column_directory),
        fit::<u16, _>(patches.len(), "the number of patches")?,
        patches,
    ))
}
