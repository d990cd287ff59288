use lumpkit_core::{Limits, Result};
use lumpkit_fsp2::hammer::{Mode, compress, decompress};
use proptest::prelude::*;

use crate::seeded;

pub(crate) const MODES: [Mode; 2] = [Mode::Plain, Mode::Planes];

fn unpack(mode: u8, len: u32, commands: &[u8]) -> Result<Vec<u8>> {
    let file = [b"Hmr", &[mode][..], &len.to_le_bytes(), commands, b"\xFF"].concat();
    decompress(&file, &Limits::default())
}

#[test]
fn each_command_does_its_job() {
    for (command, expected) in [
        (b"\x01z", &b"zzz"[..]),
        (b"\x0Fz", &[b'z'; 256]),
        (b"\x24\x00", b"hgf"),
        (b"\x58\x07", b"aaaab"),
        (b"\x5A\x07", b"aabbc"),
        (b"\x4C\x07", b"ace"),
        (b"\x46\x07", b"ae"),
        (b"\x98\x01", b"ghghg"),
    ] {
        let commands = [&b"\x17abcdefgh"[..], command].concat();
        assert_eq!(&unpack(0, 8 + expected.len() as u32, &commands).unwrap()[8..], expected);
    }
    assert_eq!(unpack(1, 7, b"\x17abcdefgh").unwrap(), b"acegbdf");
    assert_eq!(unpack(0, 7, b"\x17abcdefgh").unwrap(), b"abcdefg");
}

#[test]
fn false_claims_are_refused() {
    let error = |len, commands: &[u8]| unpack(1, len, commands).unwrap_err().to_string();
    assert!(error(u32::MAX, b"\x0Fz").contains("claims 4294967295 bytes"));
    assert!(error(8, b"\x01z").contains("ends after 3 of its 8 bytes"));
    assert!(error(8, b"\x01z\x80\x09").contains("copies what it has not made"));
    assert!(error(8, b"\x01z\x3C\x00").contains("copies what it has not made"));
}

#[test]
fn a_long_copy_from_far_back_is_not_the_end_mark() {
    let squares: Vec<u8> = (0..1000u32).flat_map(|it| ((it * it) as u16).to_le_bytes()).collect();
    let data = squares.repeat(2);
    let file = compress(&data, Mode::Plain).unwrap();
    assert!(file.len() < 2500);
    assert!(decompress(&file, &Limits::default()).unwrap() == data);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_data_comes_back(
        runs in prop::collection::vec((0..6u8, prop_oneof![9 => 1..3usize, 1 => 1..600usize]), 0..60),
    ) {
        let data: Vec<u8> = runs.iter().flat_map(|&(byte, len)| vec![byte; len]).collect();
        for mode in MODES {
            let file = compress(&data, mode).unwrap();
            prop_assert_eq!(&decompress(&file, &Limits::default()).unwrap(), &data);
        }
    }
}
