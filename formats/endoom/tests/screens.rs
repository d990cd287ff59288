//! Text screens, as ANSI art and as JSON.
#![cfg(test)]

use lumpkit_core::{AnyCodec, Editable, Result, Scope};
use lumpkit_endoom::Endoom;
use proptest::{prelude::*, test_runner::RngSeed};

fn import(extension: &str, file: &[u8]) -> Result<Vec<u8>> {
    Endoom.import_lump(&Editable::file(extension, file.into()), &Scope::default().context())
}

#[test]
fn art_is_drawn_as_dos_draws_it() {
    let art = b"\x1b[2J\x1b[=7h\x1b[5;34;43m\xDB\x1b[m\x1b[2Cb\r\n\x1b[7mc\x1b[25;80H\x1b[0;91md\x1aSAUCE00";
    let lump = import("ans", art).unwrap();
    let cell = |x: usize, y: usize| (lump[160 * y + 2 * x], lump[160 * y + 2 * x + 1]);
    assert_eq!(
        [cell(0, 0), cell(1, 0), cell(3, 0), cell(0, 1), cell(79, 24)],
        [(0xDB, 0xE1), (b' ', 0x07), (b'b', 0x07), (b'c', 0x70), (b'd', 0x0C)]
    );
}

#[test]
fn what_a_text_screen_cannot_show_is_refused() {
    let error = |art: &[u8]| import("ans", art).unwrap_err().to_string();
    assert!(error(&[b'x'; 2001]).contains("below row 25"));
    assert!(error(b"\x1b[38;5;200mx").contains("cannot do \\x1B[38;5;200m"));
    assert!(error("┌─┐".as_bytes()).contains("code page 437"));
    assert!(error(b"\x1b").contains("broken"));
    assert!(error(b"\x1b[\xDB").contains("cannot do"));
}

#[test]
fn a_dump_loses_its_credits() {
    assert_eq!(import("bin", &[&[7; 4000][..], b"\x1aSAUCE00"].concat()).unwrap(), [7; 4000]);
    assert!(import("bin", &[7; 8000]).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_screen_comes_back(mut lump in prop::collection::vec(any::<u8>(), 4000), blank in 0..2000usize) {
        lump.as_chunks_mut().0.iter_mut().skip(blank).take(200).for_each(|cell| *cell = *b" \x07");
        let scope = Scope::default();
        let context = scope.context();
        let art = Endoom.export_lump(&lump, &context).unwrap();
        prop_assert!(Endoom.import_lump(&art, &context).unwrap() == lump);
        let json = Endoom.decode_json(&lump, &context).unwrap();
        prop_assert!(Endoom.encode_json(json, None, &context).unwrap() == lump);
    }
}
