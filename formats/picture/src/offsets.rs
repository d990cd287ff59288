//! Keeps a picture's offsets in the manifest as well as the PNG, so that either can be edited.

use lumpkit_core::{Context, Properties, Result};

const LEFT: &str = "left";
const TOP: &str = "top";
/// A checksum of the offsets as exported, which shows whether the manifest's have been edited.
const CHECKSUM: &str = "offset_crc";

pub(crate) const KEYS: &[&str] = &[LEFT, TOP, CHECKSUM];

type Offsets = (i32, i32);

pub(crate) fn record(offsets: Offsets, properties: &mut Properties) {
    if offsets != (0, 0) {
        properties.set(LEFT, offsets.0);
        properties.set(TOP, offsets.1);
        properties.set(CHECKSUM, checksum(offsets));
    }
}

/// The manifest's offsets if they were edited or the PNG has none, or else the PNG's.
pub(crate) fn choose(
    in_png: Option<Offsets>,
    properties: &Properties,
    context: &Context<'_>,
) -> Result<Option<Offsets>> {
    let listed = match (properties.number::<i16>(LEFT)?, properties.number::<i16>(TOP)?) {
        (None, None) => return Ok(in_png),
        (left, top) => (left.unwrap_or(0).into(), top.unwrap_or(0).into()),
    };
    let exported = properties.number::<u32>(CHECKSUM)?;
    let is_as_exported = |offsets| exported == Some(checksum(offsets));
    match in_png {
        Some(_) if is_as_exported(listed) => return Ok(in_png),
        Some((left, top)) if (left, top) != listed && !is_as_exported((left, top)) => {
            let (used_left, used_top) = listed;
            context.note(format_args!(
                "its offsets are {used_left},{used_top} as listed, and not the PNG's {left},{top}"
            ));
        }
        _ => {}
    }
    Ok(Some(listed))
}

fn checksum((left, top): Offsets) -> u32 {
    crc32fast::hash([left.to_be_bytes(), top.to_be_bytes()].as_flattened())
}
