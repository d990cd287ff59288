//! Colours with opacity, as a PNG lists them.

pub(crate) fn rgb([red, green, blue, _]: [u8; 4]) -> [u8; 3] {
    [red, green, blue]
}

/// Viewers show an index past the palette as black.
pub(crate) fn entry(table: &[[u8; 4]], index: u8) -> [u8; 4] {
    table.get(usize::from(index)).copied().unwrap_or([0, 0, 0, 255])
}
