use lumpkit_core::{AnyCodec, Format, Scope, Side};
use lumpkit_texture::{Animated, Switches};
use proptest::prelude::*;

use crate::{import, seeded, through_text};

const BOTH: &str =
    "[switches]\r\n#epi off on\r\n3 sw1a SW2A\r\n\r\n[TEXTURES]\r\n8 FIRE3 FIRE1\r\n";

#[test]
fn one_swantbls_file_serves_both_lumps() {
    let scope = Scope::default();
    let animated = [&b"\x01FIRE3\0\0\0\0FIRE1\0\0\0\0\x08\0\0\0\xFF"[..], &[0; 22]].concat();
    let switches = [&b"SW1A\0\0\0\0\0SW2A\0\0\0\0\0\x03\0"[..], &[0; 20]].concat();
    assert_eq!(import(&Animated, BOTH, &scope).unwrap(), animated);
    assert_eq!(import(&Switches, BOTH, &scope).unwrap(), switches);
}

#[test]
fn what_would_break_the_table_is_refused() {
    let scope = Scope::default();
    let error = |text| import(&Switches, text, &scope).unwrap_err().to_string();
    assert!(error("[SWITCHES] 0 A B").starts_with("switch A: engines would take it for the end"));
    assert!(error("[SWITCHES] 1 NINEBYTES B").contains("longer than 8 bytes"));
    assert!(error("1 A B").ends_with("must come first"));
    assert!(Animated.round_trips(&[1; 30], &scope.context()).is_err());
}

#[test]
fn combining_keeps_the_animations_of_both() {
    let scope = Scope::default();
    let (lump, context) = (|text| import(&Animated, text, &scope).unwrap(), scope.context());
    let (earlier, later) = (lump("[FLATS] 8 A3 A1 8 B3 B1"), lump("[FLATS] 8 C3 C1 4 A3 A1"));
    let sides = (Side::new(&earlier[..], &context), Side::new(&later[..], &context));
    assert_eq!(
        Animated.combine_lumps(sides.0, sides.1, &context).unwrap().unwrap(),
        (lump("[FLATS] 4 A3 A1 8 B3 B1 8 C3 C1"), vec!["animation of flat A1".into()])
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_table_comes_back_from_text(bytes in prop::collection::vec(any::<u8>(), 69), end in 1..30usize) {
        let scope = Scope::default();
        let animated = [bytes.clone(), vec![0xFF; end]].concat();
        prop_assert_eq!(through_text(&Animated, &animated, &scope).unwrap(), animated);
        let switches = [&bytes[..60], &vec![0; end]].concat();
        prop_assert_eq!(through_text(&Switches, &switches, &scope).unwrap(), switches);
    }
}

#[test]
fn chex_quest_has_the_first_dooms_built_in_lists() {
    let names = |game| {
        let scope = Scope::default().with_option("game", game);
        let context = scope.context();
        let all = [Animated.built_in_references(&context), Switches.built_in_references(&context)];
        Vec::from_iter(all.iter().flatten().map(|it| it.name.to_string()))
    };
    assert!(names("chex").contains(&"SW1BRCOM".into()));
    assert_eq!(names("chex"), names("doom1"));
}
