//! PNG files as we write them, and as editors save them.

use std::{io::Cursor, time::Duration};

use lumpkit_core::{ErrorKind, Limit, Limits};
use lumpkit_indexed::{Image, Moved, Palette, Pixel, Png, animate};
use png::{BitDepth, ColorType};
use proptest::prelude::*;

/// Sixteen colours, each sixteen times over.
fn repetitive() -> Palette {
    Palette::new(std::array::from_fn(|index| [(index % 16 * 17) as u8, 0, 0]))
}

fn matched(file: &[u8], palette: &Palette) -> (Image, Moved) {
    Png::read(file, &Limits::default()).expect("a valid PNG").match_to(palette)
}

/// Two pixels side by side, written by another encoder.
fn foreign(colour: ColorType, depth: BitDepth, table: &[u8], clear: &[u8], row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_filter(png::Filter::Sub);
    if !table.is_empty() {
        encoder.set_palette(table);
    }
    if !clear.is_empty() {
        encoder.set_trns(clear);
    }
    encoder.write_header().and_then(|mut out| out.write_image_data(row)).expect("a valid row");
    file
}

#[test]
fn a_hole_stays_apart_from_all_256_indices_even_of_equal_colours() {
    let pixels = (0..=255).map(Pixel::of).chain([Pixel::HOLE]).collect();
    let image = Image::from_pixels(257, pixels).unwrap();
    for palette in [repetitive(), Palette::grey()] {
        assert_eq!(matched(&image.to_png(&palette).unwrap(), &palette).0, image);
    }
}

#[test]
fn every_colour_type_and_depth_is_read() {
    use {BitDepth::*, ColorType::*};
    let table = [0, 0, 0, 255, 255, 255];
    let white_then_clear = [
        foreign(Grayscale, One, &[], &[0, 0], &[0b1000_0000]),
        foreign(Grayscale, Two, &[], &[0, 0], &[0b1100_0000]),
        foreign(Grayscale, Four, &[], &[0, 0], &[0xF0]),
        foreign(Grayscale, Eight, &[], &[0, 0], &[255, 0]),
        foreign(Grayscale, Sixteen, &[], &[0, 0], &[255, 255, 0, 0]),
        foreign(GrayscaleAlpha, Eight, &[], &[], &[255, 255, 9, 0]),
        foreign(GrayscaleAlpha, Sixteen, &[], &[], &[255, 255, 255, 255, 9, 9, 0, 0]),
        foreign(Rgb, Eight, &[], &[0; 6], &[255, 255, 255, 0, 0, 0]),
        foreign(Rgb, Sixteen, &[], &[0; 6], &[[255; 6], [0; 6]].concat()),
        foreign(Rgba, Eight, &[], &[], &[255, 255, 255, 255, 9, 9, 9, 0]),
        foreign(Rgba, Sixteen, &[], &[], &[[255; 8], [0; 8]].concat()),
        foreign(Indexed, One, &table, &[0], &[0b1000_0000]),
        foreign(Indexed, Two, &table, &[0], &[0b0100_0000]),
        foreign(Indexed, Four, &table, &[0], &[0x10]),
        foreign(Indexed, Eight, &table, &[0], &[1, 0]),
    ];
    for (case, file) in white_then_clear.iter().enumerate() {
        let (image, moved) = matched(file, &Palette::grey());
        assert_eq!(image.pixels(), [Pixel::of(255), Pixel::HOLE], "case {case}");
        assert!(!moved.is_any(), "case {case}");
    }
}

#[test]
fn moved_pixels_are_counted() {
    let file = foreign(ColorType::Rgba, BitDepth::Eight, &[], &[], &[9, 10, 11, 255, 7, 7, 7, 200]);
    let (image, moved) = matched(&file, &Palette::grey());
    assert_eq!(image.pixels(), [10, 7].map(Pixel::of));
    assert_eq!(
        moved.to_string(),
        "1 pixel moved to the nearest palette colour, and 1 partly transparent pixel became opaque \
         or clear"
    );
}

#[test]
fn a_damaged_or_huge_file_is_an_error() {
    let file = Image::from_indices(2, &[1, 2, 3, 4]).unwrap().to_png(&Palette::grey()).unwrap();
    let mut limits = Limits::default();
    let last_data_byte = file.len() - 17;
    for len in 0..=last_data_byte {
        assert!(Png::read(&file[..len], &limits).is_err(), "{len} bytes");
    }
    limits.set(Limit::Pixels, 3);
    assert_eq!(Png::read(&file, &limits).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn an_animation_lines_frames_up_by_their_offsets() {
    let first = Image::from_indices(1, &[10]).unwrap();
    let mut second = Image::from_indices(1, &[20]).unwrap();
    second.left = 1;
    let frames = [(&first, Duration::from_millis(40)), (&second, Duration::from_millis(90))];
    let file = animate(&frames, &Palette::grey(), &Limits::default()).unwrap();

    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let mut canvas = [0; 8];
    for expected in [([0, 0, 0, 0, 10, 10, 10, 255], 40), ([20, 20, 20, 255, 0, 0, 0, 0], 90)] {
        reader.next_frame(&mut canvas).unwrap();
        assert_eq!((canvas, reader.info().frame_control.unwrap().delay_num), expected);
    }
}

proptest! {
    #[test]
    fn an_image_survives_png_and_another_decoder_sees_its_colours(
        width in 1..9usize,
        rows in prop::collection::vec(any::<[Option<u8>; 8]>(), 1..9),
        offsets: (i32, i32),
    ) {
        let pixels = rows.iter().flat_map(|row| &row[..width]).map(|&index| index.into());
        let mut image = Image::from_pixels(width, pixels.collect()).unwrap();
        (image.left, image.top) = offsets;
        let palette = repetitive();
        let file = image.to_png(&palette).unwrap();
        prop_assert_eq!(&matched(&file, &palette).0, &image);

        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut seen = vec![[0; 4]; image.pixels().len()];
        decoder.read_info().unwrap().next_frame(seen.as_flattened_mut()).unwrap();
        for (seen, &pixel) in seen.into_iter().zip(image.pixels()) {
            prop_assert_eq!(if seen[3] == 0 { [0; 4] } else { seen }, palette.rgba(pixel));
        }
    }
}
