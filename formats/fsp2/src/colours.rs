use std::sync::LazyLock;

use lumpkit_indexed::Palette;

/// The default 256 colours of the Archimedes, which every FastSpr pixel indexes.
pub fn palette() -> &'static Palette {
    static PALETTE: LazyLock<Palette> =
        LazyLock::new(|| Palette::new(std::array::from_fn(|index| colour(index as u8))));
    &PALETTE
}

/// The lowest two bits tint all three channels, and each channel has two bits of its own.
fn colour(index: u8) -> [u8; 3] {
    let bit = |number: u8| index >> number & 1;
    [(2, 4), (5, 6), (3, 7)].map(|(low, high)| 17 * ((index & 3) + 4 * bit(low) + 8 * bit(high)))
}
