use std::time::Duration;

use lumpkit_core::Limits;
use lumpkit_fsp2::{FastSpr, Pixel, PlotWord};

use crate::{counting, encode, read};

/// For 1 to 16 frames, the frame that each frame number shows, as FSPConv's manual gives it.
const TABLE: [&str; 16] = [
    "0000000000000000",
    "0101010101010101",
    "0121012101210121",
    "0123012301230123",
    "0123432101234321",
    "0123455501234555",
    "0123456601234566",
    "0123456701234567",
    "0123456787654321",
    "0123456789999999",
    "0123456789aaaaaa",
    "0123456789abbbbb",
    "0123456789abcccc",
    "0123456789abcddd",
    "0123456789abcdee",
    "0123456789abcdef",
];

#[test]
fn a_written_file_plays_every_row_of_the_table_and_wraps() {
    for (frames, row) in (1..).zip(TABLE) {
        let pool = read(&encode(FastSpr::Fsp2, &counting(frames)).unwrap()).unwrap();
        assert_eq!(pool, counting(frames));
        for (frame_number, digit) in (0..=255).zip(row.chars().cycle()) {
            let expected = digit.to_digit(16).unwrap() as u8;
            let (frame, image) =
                pool.resolve(PlotWord { pool: 0, frame_number, sprite: 7 }).unwrap();
            assert_eq!((frame, image.pixels()), (expected.into(), &[Pixel::of(expected)][..]));
        }
    }
}

#[test]
fn a_plot_word_is_read_in_any_notation() {
    let word = PlotWord { pool: 4, frame_number: 3, sprite: 7 };
    for text in ["&04030007", "&4030007", "0x04030007", "67305479"] {
        assert_eq!(text.parse::<PlotWord>().unwrap(), word);
    }
    assert_eq!(word.to_string(), "&04030007");
    assert!(["04030007", "&100000000", "", "x"].iter().all(|it| it.parse::<PlotWord>().is_err()));
}

#[test]
fn an_animation_has_a_picture_for_each_step() {
    let sprite = &counting(5).sprites[&7];
    let file = sprite.to_animation(Duration::from_millis(80), &Limits::default()).unwrap();
    assert_eq!(file.windows(4).filter(|chunk| chunk == b"fcTL").count(), 8);
}
