//! Writes animated PNG files.

use std::time::Duration;

use lumpkit_core::{Error, Limit, Limits, Result, records::fit};

use crate::{Image, Palette, write::encoder};

/// Writes an animated PNG that loops over these images, each shown for its time.
///
/// The images are lined up by their offsets, on a clear canvas just large enough for all.
pub fn animate(
    frames: &[(&Image, Duration)],
    palette: &Palette,
    limits: &Limits,
) -> Result<Vec<u8>> {
    let extent = |measure: fn(&Image) -> i64| {
        let furthest = frames.iter().map(|(image, _)| measure(image)).max();
        furthest.ok_or_else(|| Error::invalid("an animation needs at least one frame"))
    };
    let (left, top) = (extent(|image| image.left.into())?, extent(|image| image.top.into())?);
    let width = (left + extent(|image| image.width() as i64 - i64::from(image.left))?) as u64;
    let height = (top + extent(|image| image.height() as i64 - i64::from(image.top))?) as u64;
    limits
        .check(Limit::Pixels, width.saturating_mul(height).saturating_mul(frames.len() as u64))?;
    let (width, height) = (width as usize, height as usize);

    let mut file = Vec::new();
    let mut encoder = encoder(&mut file, width, height)?;
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_animated(fit(frames.len(), "the frame count")?, 0).map_err(Error::invalid)?;
    let mut writer = encoder.write_header().map_err(Error::invalid)?;
    let mut canvas = vec![[0; 4]; width * height];
    for (image, delay) in frames {
        canvas.fill([0; 4]);
        let (x, y) = (left - i64::from(image.left), top - i64::from(image.top));
        for (line, row) in canvas.chunks_exact_mut(width).skip(y as usize).zip(image.rows()) {
            for (spot, &pixel) in line[x as usize..].iter_mut().zip(row) {
                *spot = palette.rgba(pixel);
            }
        }
        let milliseconds = u16::try_from(delay.as_millis()).unwrap_or(u16::MAX);
        writer.set_frame_delay(milliseconds, 1000).map_err(Error::invalid)?;
        writer.write_image_data(canvas.as_flattened()).map_err(Error::invalid)?;
    }
    writer.finish().map_err(Error::invalid)?;
    Ok(file)
}
