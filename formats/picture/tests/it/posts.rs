use lumpkit_core::{AnyCodec, Codec, ErrorKind, Result, Scope, Side};
use lumpkit_picture::{Flat, Image, Picture, Pixel};
use proptest::prelude::*;

fn encode(image: &Image) -> Result<Vec<u8>> {
    Picture.encode(image, &Scope::default().context())
}

fn decode(lump: &[u8]) -> Result<Image> {
    Picture.decode(lump, &Scope::default().context())
}

fn one_column(height: u16, posts: &[u8]) -> Vec<u8> {
    [&[1, 0][..], &height.to_le_bytes(), &[0, 0, 0, 0, 12, 0, 0, 0], posts].concat()
}

#[test]
fn a_tall_picture_counts_rows_on_from_the_last_post() -> Result<()> {
    let mut pixels = vec![Pixel::HOLE; 300];
    (pixels[0], pixels[280]) = (Pixel::of(7), Pixel::of(9));
    let image = Image::from_pixels(1, pixels)?;
    let lump = one_column(300, &[0, 1, 7, 7, 7, 254, 0, 0, 0, 26, 1, 9, 9, 9, 255]);
    assert_eq!(encode(&image)?, lump);
    assert_eq!(decode(&lump)?, image);
    Ok(())
}

#[test]
fn index_247_and_a_hole_stay_distinct_through_png() -> Result<()> {
    let scope = Scope::default();
    let (context, lump) = (scope.context(), one_column(2, &[0, 1, 247, 247, 247, 255]));
    assert_eq!(decode(&lump)?.pixels(), [Pixel::of(247), Pixel::HOLE]);
    assert_eq!(Picture.import_lump(&Picture.export_lump(&lump, &context)?, &context)?, lump);
    Ok(())
}

#[test]
fn a_picture_cut_short_is_an_error() -> Result<()> {
    let lump = encode(&Image::from_indices(2, &[1, 2, 3, 4])?)?;
    for len in 0..lump.len() {
        assert_eq!(decode(&lump[..len]).unwrap_err().kind(), ErrorKind::Malformed, "{len} bytes");
    }
    Ok(())
}

#[test]
fn pixels_below_the_height_are_reported() {
    let lump = one_column(1, &[0, 3, 1, 1, 2, 3, 3, 255]);
    let findings = Picture.check(&lump, &Scope::default().context());
    assert_eq!(findings[0].message, "it has 2 pixels below its stated height");
}

#[test]
fn columns_that_share_an_endless_chain_of_posts_are_refused() {
    let width = 20_000u16;
    let start = (8 + 4 * u32::from(width)).to_le_bytes();
    let header = [&width.to_le_bytes()[..], &[1, 0, 0, 0, 0, 0]].concat();
    let lump = [header, start.repeat(width.into()), vec![0; 1 << 20], vec![255]].concat();
    assert!(decode(&lump).unwrap_err().message().contains("draws over itself"));
}

#[test]
fn a_value_that_does_not_fit_is_named() -> Result<()> {
    let mut image = Image::from_indices(1, &[0])?;
    image.top = 40_000;
    assert!(encode(&image).unwrap_err().message().starts_with("the top offset is 40000"));
    let scope = Scope::default();
    let flat_error = |image| Flat.encode(&image, &scope.context()).unwrap_err().to_string();
    assert!(flat_error(Image::from_indices(32, &[0; 4096])?).starts_with("32x128 is not"));
    assert!(flat_error(Image::blank(64, 64, scope.limits())?).contains("0,0 is transparent"));
    Ok(())
}

#[test]
fn a_comparison_counts_pixels_and_gives_offsets() -> Result<()> {
    let (old, mut new) = (Image::from_indices(3, &[0; 3])?, Image::from_indices(3, &[0, 1, 1])?);
    new.left = 4;
    let scope = Scope::default();
    let context = scope.context();
    let lines = Picture.compare(Side::new(&old, &context), Side::new(&new, &context))?;
    assert_eq!(lines, ["2 pixels", "offset 0,0 -> 4,0"]);
    Ok(())
}

proptest! {
    #[test]
    fn runs_of_any_length_at_any_height_come_back(
        runs in prop::collection::vec((any::<Option<u8>>(), 1..600usize), 1..8),
    ) {
        let pixels = runs.iter().flat_map(|&(index, len)| vec![index.into(); len]).collect();
        let image = Image::from_pixels(1, pixels).unwrap();
        prop_assert_eq!(decode(&encode(&image).unwrap()).unwrap(), image);
    }
}
