use lumpkit_core::{AnyCodec, Codec, Container, Data, ErrorKind, Limits, Namespace, Scope, Side};
use lumpkit_texture::{Layout, Pnames, Textures};
use proptest::prelude::*;

use crate::{import, scope_of, seeded, through_text};

const A_AND_B: &[u8] = b"\x02\0\0\0A\0\0\0\0\0\0\0b\0\0\0\0\0\0\0";
/// WALL, 64x128, with patch 1 at 2,-3.
const DOOM: &[u8] =
    b"\x01\0\0\0\x08\0\0\0WALL\0\0\0\0\0\0\0\0\x40\0\x80\0\0\0\0\0\x01\0\x02\0\xFD\xFF\x01\0\0\0\0\0";
const STRIFE: &[u8] =
    b"\x01\0\0\0\x08\0\0\0WALL\0\0\0\0\0\0\0\0\x40\0\x80\0\x01\0\x02\0\xFD\xFF\x01\0";

fn pnames(scope: &Scope) -> Vec<String> {
    let lump = scope.context().find(Namespace::Global, "PNAMES").unwrap();
    let names = Pnames.decode(&lump.bytes().unwrap(), &scope.context()).unwrap();
    names.iter().map(ToString::to_string).collect()
}

fn built(text: &str) -> (Vec<u8>, Scope) {
    let scope = Scope::default();
    (import(&Textures, text, &scope).unwrap(), scope)
}

#[test]
fn deutex_files_are_read_as_people_type_them() {
    let scope = scope_of(&[("PNAMES", A_AND_B)]);
    for text in ["WALL 64 128\n* B 2 -3\n", "\u{feff}# a\r\nwall\t64\r\n128;b\r\n\r\n*b +2 -3\x1a"]
    {
        assert_eq!(import(&Textures, text, &scope).unwrap(), DOOM);
    }
    assert!(scope.amendments().is_empty());
}

#[test]
fn strife_records_are_detected_and_written_back() {
    let scope = scope_of(&[("PNAMES", A_AND_B)]);
    for lump in [STRIFE, &[STRIFE, &[0; 2]].concat()] {
        let list = Textures.decode(lump, &scope.context()).unwrap();
        assert_eq!(list.layout, Layout::Strife);
        assert_eq!(list.textures[0].patches[0].to_string(), "B at 2,-3");
    }
    assert_eq!(through_text(&Textures, STRIFE, &scope).unwrap(), STRIFE);
    let scope = scope.with_option("game", "strife");
    assert_eq!(import(&Textures, "WALL 64 128 * B 2 -3", &scope).unwrap(), STRIFE);
}

#[test]
fn a_second_list_adds_to_the_names_of_the_first() {
    let (_, scope) = built("ONE 8 8 * A 0 0");
    assert_eq!(import(&Textures, "WALL 64 128 * B 2 -3", &scope).unwrap(), DOOM);
    assert_eq!(pnames(&scope), ["A", "B"]);
}

#[test]
fn without_pnames_patches_keep_their_numbers_and_take_no_new_ones() {
    let scope = Scope::default();
    assert_eq!(through_text(&Textures, DOOM, &scope).unwrap(), DOOM);
    let error = import(&Textures, "WALL 64 128 * @0 0 0 * NEW 0 0", &scope).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Lossy);
}

#[test]
fn names_from_a_base_archive_are_remembered() {
    let exporting = scope_of(&[("PNAMES", A_AND_B)]);
    let editable = Textures.export_lump(DOOM, &exporting.context()).unwrap();
    let packing = Scope::default().with_memory(exporting.memory());
    assert_eq!(Textures.import_lump(&editable, &packing.context()).unwrap(), DOOM);
    assert!(packing.amendments().is_empty());
}

#[test]
fn combining_renumbers_patches_and_names_what_it_overrides() {
    let (earlier, one) = built("SAME 8 8 * A 0 0 BOTH 8 8 * B 0 0 OLD 8 8 * A 1 1");
    let (later, two) = built("NEW 8 8 * C 0 0 BOTH 8 8 * D 0 0 SAME 8 8 * A 0 0");
    let (one, two, merged) = (one.context(), two.context(), Scope::default());
    let sides = (Side::new(&earlier[..], &one), Side::new(&later[..], &two));
    let (lump, overridden) =
        Textures.combine_lumps(sides.0, sides.1, &merged.context()).unwrap().unwrap();
    let expected = built("SAME 8 8 * A 0 0 BOTH 8 8 * D 0 0 OLD 8 8 * A 1 1 NEW 8 8 * C 0 0");
    assert_eq!((lump, pnames(&merged)), (expected.0, pnames(&expected.1)));
    assert_eq!(overridden, ["texture BOTH"]);
}

#[test]
fn comparing_names_the_changed_patch_and_ignores_renumbering() {
    let (old, one) = built("GONE 8 8 * Z 0 0 KEPT 8 8 * A 0 0 WALL 8 8 * A 0 0 * B 4 0");
    let (new, two) = built("KEPT 8 8 * A 0 0 WALL 8 16 * A 0 0 * C 4 0");
    let (one, two) = (one.context(), two.context());
    assert_eq!(
        Textures.compare_lumps(Side::new(&old, &one), Side::new(&new, &two)).unwrap(),
        [
            "texture GONE: removed",
            "texture WALL: size 8x8 -> 8x16",
            "texture WALL: patch B at 4,0 -> C at 4,0"
        ]
    );
}

#[test]
fn a_mistake_in_the_text_is_named_with_its_line() {
    for (text, expected) in [
        ("", "the file is empty"),
        ("A 64 40000", "line 1, column 6: the height of A is 40000"),
        ("A 64\n* B 0 0", "line 2, column 1: the height of A must be a whole number, not `*`"),
        ("\nNINEBYTES 1 1", "line 2, column 1: the name `NINEBYTES` is longer than 8 bytes"),
        ("* B 0 0", "line 1, column 1: a patch comes before the first texture"),
        ("A 1 1\n* B 0", "line 2, column 5: the text ends before a patch's y"),
    ] {
        let error = import(&Textures, text, &Scope::default()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn check_finds_patches_that_are_unlisted_or_missing() {
    let findings = |scope: Scope| -> Vec<_> {
        Textures.check(DOOM, &scope.context_of(0)).iter().map(ToString::to_string).collect()
    };
    assert_eq!(
        findings(scope_of(&[("PNAMES", b"\0\0\0\0")])),
        ["texture WALL: patch @1 at 2,-3 is past the end of PNAMES, which has 0"]
    );
    let alone = scope_of(&[("PNAMES", A_AND_B)]);
    let over = |base: &[(&str, &[u8])]| scope_of(base).with_archive(alone.top().unwrap().0.clone());
    let on = |patch| over(&[(patch, b"x"), ("TEXTURE1", DOOM)]);
    // A base with no textures is not the game, so the game may have the patch.
    assert!(findings(over(&[("A", b"x")])).is_empty());
    assert!(findings(on("A"))[0].starts_with("texture WALL: there is no patch B"));
    assert!(findings(on("B")).is_empty() && findings(alone).is_empty());
}

#[test]
fn damaged_lumps_are_refused() {
    let scope = Scope::default();
    let decode = |lump: &[u8]| Textures.decode(lump, &scope.context());
    assert!((0..DOOM.len()).all(|len| len == 26 || decode(&DOOM[..len]).is_err()));
    assert!(decode(&[0xFF; 8]).is_err() && Pnames.decode(&[0xFF; 8], &scope.context()).is_err());

    // A thousand textures that all are one record of a thousand patches.
    let offsets = 4004u32.to_le_bytes().repeat(1000);
    let shared = [b"\xE8\x03\0\0", &offsets[..], &[0; 20], b"\xE8\x03", &[0; 10_000]].concat();
    assert_eq!(decode(&shared).unwrap_err().message(), "its textures overlap again and again");
}

#[test]
#[ignore = "needs the Freedoom IWADs"]
fn freedoom_comes_back_from_text_and_draws_no_finding() {
    for path in lumpkit_testkit::iwads() {
        let wad = lumpkit_wad::Wad.read(&Data::open(path).unwrap(), &Limits::default()).unwrap();
        let scope = Scope::default().with_archive(wad);
        for (name, codec) in [("TEXTURE1", &Textures as &dyn AnyCodec), ("PNAMES", &Pnames)] {
            let data = scope.context().find(Namespace::Global, name).unwrap();
            let lump = data.bytes().unwrap();
            assert!(through_text(codec, &lump, &scope).unwrap() == *lump, "{name}");
            assert_eq!(codec.check_lump(&lump, &scope.context_of(0)), []);
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_field_comes_back_from_text(
        head in any::<[u8; 20]>(),
        patches in prop::collection::vec((any::<[u8; 4]>(), 0..4u8, any::<[u8; 4]>()), 0..4),
        name in any::<[u8; 8]>(),
    ) {
        let pnames = [&b"\x03\0\0\0"[..], &name, b"b\0junk\0\0", &name].concat();
        let scope = scope_of(&[("PNAMES", &pnames)]);
        let mut lump = [&DOOM[..8], &head, &[patches.len() as u8, 0]].concat();
        for (position, index, unused) in patches {
            lump.extend([&position[..], &[index, 0], &unused].concat());
        }
        prop_assert_eq!(through_text(&Textures, &lump, &scope).unwrap(), lump);
        prop_assert_eq!(through_text(&Pnames, &pnames, &scope).unwrap(), pnames);
    }
}
