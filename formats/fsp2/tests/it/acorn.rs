use lumpkit_core::{AnyCodec, Codec, Content, Editable, Limits, Result, Scope};
use lumpkit_fsp2::{
    FastSpr, Pixel,
    acorn::{Acorn, SpriteFile},
};
use lumpkit_indexed::rgba_to_png;

use crate::{detect, words};

const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const CLEAR: [u8; 4] = [0; 4];

/// A sprite of one row of one word.
fn sprite(
    name: &str,
    mode: u32,
    bits: [u32; 2],
    palette: &[u32],
    image: u32,
    mask: Option<u32>,
) -> Vec<u8> {
    let image_at = 44 + 4 * palette.len() as u32;
    let mask_at = image_at + if mask.is_some() { 4 } else { 0 };
    let fields = words(&[0, 0, bits[0], bits[1], image_at, mask_at, mode]);
    let name = format!("{name:\0<12}").into_bytes();
    [words(&[mask_at + 4]), name, fields, words(palette), words(&[image]), words(mask.as_slice())]
        .concat()
}

fn file(sprites: &[Vec<u8>]) -> Vec<u8> {
    let body = sprites.concat();
    [words(&[sprites.len() as u32, 16, 16 + body.len() as u32]), body].concat()
}

fn pixels(file: &[u8]) -> Result<Vec<[u8; 4]>> {
    Ok(SpriteFile::read(file)?.sprites[0].to_rgba(&Limits::default())?.1)
}

#[test]
fn each_depth_and_kind_of_mask_is_read() {
    let new = |kind: u32| kind << 27 | 90 << 14 | 90 << 1 | 1;
    let own = [0, 0, 0x0302_0100, 0x0302_0100];
    for (sprite, expected) in [
        (sprite("a", 18, [4, 6], &[], 0b010_0000, Some(0b011_0000)), &[WHITE, BLACK, CLEAR][..]),
        (sprite("a", 18, [0, 0], &own, 1, None), &[[1, 2, 3, 255]]),
        (sprite("a", 12, [0, 7], &[], 0xB7, None), &[BLACK, [0xDD, 0, 0, 255]]),
        (sprite("a", 13, [0, 15], &[], 0x14FF, None), &[WHITE, [0xCC, 0, 0, 255]]),
        (sprite("a", new(5), [0, 31], &[], 0x001F_7FFF, Some(0b10)), &[CLEAR, [255, 0, 0, 255]]),
        (sprite("a", new(6) | 1 << 31, [0, 31], &[], 0x03_0201, Some(9)), &[[1, 2, 3, 9]]),
    ] {
        assert_eq!(pixels(&file(&[sprite])).unwrap(), expected);
    }
}

#[test]
fn numbered_sprites_become_frames() {
    let frame = |name, colours| sprite(name, 13, [0, 15], &[], colours, Some(0x00FF));
    let source = file(&[frame("7_1", 0x0B), frame("7_0", 0x00), frame("logo", 0)]);
    assert_eq!(detect(&source), Some("acorn-sprites"));
    let scope = Scope::default();
    let pool = FastSpr::Fsp2.import(&Editable::file("ff9", source), &scope.context()).unwrap();
    let frames: Vec<_> = pool.images().map(|(sprite, _, image)| (sprite, image.pixels())).collect();
    assert_eq!(frames, [(7, &[Pixel::of(0), Pixel::HOLE][..]), (7, &[Pixel::of(11), Pixel::HOLE])]);
}

#[test]
fn an_edit_changes_one_sprite_alone() {
    let mono = |name| sprite(name, 18, [0, 0], &[], 1, None);
    let (source, scope) = (file(&[mono("z/Z"), mono("a")]), Scope::default());
    for (colours, depth) in [([WHITE, CLEAR], 8), ([[1, 2, 3, 4], BLACK], 32)] {
        let mut folder = Acorn.export_lump(&source, &scope.context()).unwrap();
        let Content::Folder(files) = &mut folder.content else { panic!("it is a folder") };
        assert_eq!(Vec::from_iter(files.keys()), ["a.png", "z%2Fz.png"]);
        files.insert("a.png".into(), rgba_to_png(1, &colours).unwrap());
        let edited =
            SpriteFile::read(&Acorn.import_lump(&folder, &scope.context()).unwrap()).unwrap();
        assert_eq!(edited.sprites[0], SpriteFile::read(&source).unwrap().sprites[0]);
        assert_eq!(edited.sprites[1].to_rgba(scope.limits()).unwrap(), (1, colours.into()));
        assert_eq!(edited.sprites[1].depth().unwrap(), depth);
    }
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let source = file(&[sprite("a", 13, [0, 15], &[1, 1], 0x14FF, Some(0xFF))]);
    assert!((0..source.len()).all(|len| pixels(&source[..len]).is_err()));
    let scope = Scope::default();
    let mut faults = 0;
    for (at, byte) in (0..source.len()).flat_map(|at| [0, 8, 45, 0xFF].map(|byte| (at, byte))) {
        let mut changed = source.clone();
        changed[at] = byte;
        faults += Acorn.check(&changed, &scope.context()).len();
    }
    assert!(faults > source.len());
}
