use lumpkit_core::{AnyCodec, Codec, Editable, Result, Scope};
use lumpkit_fsp2::{FastSpr, Image, Pixel, Pool, Sprite};
use lumpkit_indexed::rgba_to_png;
use proptest::prelude::*;

use crate::{counting, detect, encode, read, seeded, word, words};

/// Imports a folder whose PNG files are all nearly red, and 5x2.
fn import(names: &[&str], listing: Option<&str>) -> Result<Pool> {
    let png = rgba_to_png(5, &[[250, 50, 50, 255]; 10]).unwrap();
    let files = names.iter().map(|name| (name.to_string(), png.clone()));
    let files = files.chain(listing.map(|text| ("sprites.toml".into(), text.into())));
    FastSpr::Fsp2.import(&Editable::folder(files.collect()), &Scope::default().context())
}

#[test]
fn bare_pictures_take_the_nearest_colour_and_their_middle() {
    let pool = import(&["7_1.PNG", "7_0.png", "2.png", "sheet.png", "notes.txt"], None).unwrap();
    let names: Vec<_> = pool.images().map(|(sprite, frame, _)| (sprite, frame)).collect();
    assert_eq!((pool.slots, names), (8, vec![(2, 0), (7, 0), (7, 1)]));
    let image = &pool.sprites[&2].frames[0];
    assert_eq!((image.left, image.top, image.pixels()[0]), (2, 1, Pixel::of(0x17)));
}

#[test]
fn the_listing_is_read_as_people_save_it() {
    let listing = "\u{feff}slots = 20\r\n\r\n[centres]\r\n7 = [-3, 40] # feet\r\n";
    let pool = import(&["7_0.png"], Some(listing)).unwrap();
    let image = &pool.sprites[&7].frames[0];
    assert_eq!((pool.slots, image.left, image.top), (20, -3, 40));
    let error = import(&["7_0.png"], Some("\nslot = 1")).unwrap_err().to_string();
    assert!(error.starts_with("sprites.toml: line 2, column 1: unknown field"), "{error}");
}

#[test]
fn wrong_frame_numbers_name_the_sprite() {
    for (names, expected) in [
        (&["7_0.png", "7_1.png", "7_3.png"][..], "sprite 7: it has frame 3 but no frame 2"),
        (&["7_1.png"], "sprite 7: it has frame 1 but no frame 0"),
        (&["7_16.png"], "sprite 7 cannot have a frame 16"),
        (&["7.png", "07_0.png"], "sprite 7 has frame 0 twice"),
        (&["65536_0.png"], "sprite 65536 is past the last"),
        (&["hero.png"], "no picture is named like 7_0"),
    ] {
        let error = import(names, None).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn what_a_version_cannot_hold_is_refused() {
    let error = |version, pool: &Pool| encode(version, pool).unwrap_err().to_string();
    let wide = |width| {
        Pool::from_iter([(
            0,
            Sprite::new(vec![Image::from_indices(width, &vec![1; width]).unwrap()]),
        )])
    };
    assert!(error(FastSpr::Fsp1, &counting(2)).starts_with("sprite 7: it has 2 frames"));
    assert!(error(FastSpr::Fsp2, &counting(17)).starts_with("sprite 7: it has 17 frames"));
    assert!(error(FastSpr::Fsp1, &wide(256)).starts_with("sprite 0: the width is 256"));
    assert!(error(FastSpr::Fsp2, &wide(321)).starts_with("sprite 0: it is 321 wide"));
}

#[test]
fn fsp1_is_laid_out_word_for_word() {
    let mut image =
        Image::from_pixels(2, [None, None, None, Some(9)].map(Pixel::from).into()).unwrap();
    image.left = 1;
    let mut pool = Pool::from_iter([(1, Sprite::new(vec![image]))]);
    pool.empty_at_end.insert(2);
    let body = words(&[0, 0, 3, 0, 28, 48, 0x0001_0202, 16, 16, 20, 321 << 8 | 9]);
    assert_eq!(encode(FastSpr::Fsp1, &pool).unwrap(), [b"FSP1", &body[..]].concat());
}

#[test]
fn an_unusual_order_survives_the_folder() {
    let mut pool = counting(3);
    pool.sprites.get_mut(&7).unwrap().order = Some(vec![0, 0, 1, 2]);
    let (file, scope) = (encode(FastSpr::Fsp2, &pool).unwrap(), Scope::default());
    let folder = FastSpr::Fsp2.export_lump(&file, &scope.context()).unwrap();
    assert_eq!(FastSpr::Fsp2.import(&folder, &scope.context()).unwrap(), pool);
}

#[test]
fn the_version_is_seen_through_compression() {
    for (version, id) in [(FastSpr::Fsp1, "fsp1"), (FastSpr::Fsp2, "fsp2")] {
        for slots in [8, 255, 256, 512] {
            let mut pool = counting(1);
            pool.slots = slots;
            let file = encode(version, &pool).unwrap();
            for mode in crate::hammer::MODES {
                let packed = lumpkit_fsp2::hammer::compress(&file, mode).unwrap();
                assert_eq!(detect(&packed), Some(id), "{slots} slots, {mode:?}");
            }
        }
    }
}

/// Plots the first frame of slot 0 as the FastSpr module does, and gives `(x, y, colour)`s.
fn plot(file: &[u8], plot_x: usize) -> Vec<(usize, usize, u8)> {
    let entry = word(file, (word(file, 12) >> 8) + 4 * (plot_x % 4));
    let (image, shift) = (entry >> 8, entry & 3);
    let (height, centre_x) = (word(file, image) & 0xFFFF, (word(file, image + 4) >> 16) as i16);
    let left = (plot_x.checked_add_signed((-centre_x).into()).unwrap() & !3) + shift;
    let mut dots = Vec::new();
    for kind in (0..3).filter(|kind| word(file, image + 8 + 4 * kind) != 0) {
        let section = image + (word(file, image + 8 + 4 * kind) >> 8);
        let mut at = section + word(file, section);
        assert!(kind == 2 || at % 16 == 12);
        while at < section + word(file, section + 4 * height) {
            let (position, low) = (word(file, at) >> 8, usize::from(file[at]));
            let (x, y) = (left + position % 320, position / 320);
            assert!(kind == 2 || x % 4 == 0, "a run is stored as whole words");
            let (run, len) =
                if kind == 2 { (at..at + 1, 4) } else { (at + 4..at + 4 * low, 4 * low) };
            dots.extend((x..).zip(&file[run]).map(|(x, &colour)| (x, y, colour)));
            at += len;
        }
    }
    dots.sort_by_key(|&(x, y, _)| (y, x));
    dots
}

prop_compose! {
    fn image()(width in 1..70usize, height in 1..4usize)(
        pixels in prop::collection::vec(prop::option::weighted(0.95, any::<u8>()), width * height),
        (width, left, top) in (Just(width), 0..40, 0..40),
    ) -> Image {
        let mut image = Image::from_pixels(width, pixels.into_iter().map(Pixel::from).collect()).unwrap();
        (image.left, image.top) = (left, top);
        image
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_copy_lands_exactly_on_its_plot_position(mut image in image()) {
        image.left -= 20;
        let pool = Pool::from_iter([(0, Sprite::new(vec![image.clone()]))]);
        let file = encode(FastSpr::Fsp2, &pool).unwrap();
        for plot_x in 100..104 {
            let (left, width) = ((plot_x as i32 - image.left) as usize, image.width());
            let dot = |(at, pixel): (usize, &Pixel)| Some((left + at % width, at / width, pixel.index()?));
            let expected: Vec<_> = image.pixels().iter().enumerate().filter_map(dot).collect();
            prop_assert_eq!(plot(&file, plot_x), expected);
        }
    }

    #[test]
    fn any_pool_comes_back_from_its_file_and_its_folder(
        images in prop::collection::btree_map(0..300u16, image(), 0..3),
    ) {
        let pool: Pool = images.into_iter().map(|(number, it)| (number, Sprite::new(vec![it]))).collect();
        let scope = Scope::default();
        for version in [FastSpr::Fsp1, FastSpr::Fsp2] {
            let file = encode(version, &pool).unwrap();
            prop_assert_eq!(&read(&file).unwrap(), &pool);
            let folder = version.export_lump(&file, &scope.context()).unwrap();
            prop_assert_eq!(&version.import_lump(&folder, &scope.context()).unwrap(), &file);
            let json = version.decode_json(&file, &scope.context()).unwrap();
            prop_assert_eq!(version.encode_json(json, None, &scope.context()).unwrap(), file);
        }
    }
}
