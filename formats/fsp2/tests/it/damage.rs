use lumpkit_core::{Codec, ErrorKind, Scope};
use lumpkit_fsp2::{FastSpr, Image, Pool, Sprite};

use crate::{counting, encode, read, word, words};

fn solid(version: FastSpr, side: usize) -> Vec<u8> {
    let image = Image::from_indices(side, &vec![1; side * side]).unwrap();
    encode(version, &Pool::from_iter([(0, Sprite::new(vec![image]))])).unwrap()
}

#[test]
fn no_cut_or_changed_byte_panics() {
    for version in [FastSpr::Fsp1, FastSpr::Fsp2] {
        let file = solid(version, 5);
        // An FSP1 file that ends where its sprite begins has an empty slot.
        assert!((0..file.len()).all(|len| len == 20 || read(&file[..len]).is_err()));
        let mut refused = 0;
        for (at, byte) in (0..file.len()).flat_map(|at| [(at, 0), (at, 0x41), (at, 0xFF)]) {
            let mut changed = file.clone();
            changed[at] = byte;
            refused += usize::from(read(&changed).is_err());
        }
        assert!(refused > file.len());
    }
}

#[test]
fn an_offset_outside_the_file_names_the_sprite() {
    let file = [b"FSP2", &words(&[2, 0, 0, 9000 << 8])[..]].concat();
    assert_eq!(
        read(&file).unwrap_err().to_string(),
        "sprite 1: at byte 9000: its frame table lies outside the file, which has 20 bytes"
    );
}

#[test]
fn slots_that_all_lead_to_one_sprite_are_refused() {
    let slots = words(&[16 + 4 * 5000; 5000]);
    let file =
        [b"FSP1", &words(&[0, 0, 5000])[..], &slots, &solid(FastSpr::Fsp1, 100)[20..]].concat();
    assert!(read(&file).unwrap_err().message().contains("tables overlap"));
}

#[test]
fn empty_images_of_a_huge_size_are_refused() {
    let image = words(&[320 << 16 | 60_000, 0, 0, 0, 0, 0]);
    let tables = words(&[2, 0, 20 << 8, 20 << 8, 36 << 8, 36 << 8, 36 << 8, 36 << 8]);
    assert_eq!(
        read(&[b"FSP2", &tables[..], &image].concat()).unwrap_err().kind(),
        ErrorKind::Limit
    );
}

#[test]
fn copies_that_disagree_draw_a_warning() {
    let mut file = encode(FastSpr::Fsp2, &counting(1)).unwrap();
    let last_pixel = file.len() - 4;
    assert_eq!(word(&file, last_pixel), 0);
    file[last_pixel] = 9;
    let findings = FastSpr::Fsp2.check(&file, &Scope::default().context());
    assert!(findings[0].to_string().starts_with("sprite 7: its four shifted copies"));
}
