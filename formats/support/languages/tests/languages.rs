//! The names that each language is read for.

use lumpkit_core::{Need, Reference, Relation, Scope, ShortName};
use proptest::{prelude::*, test_runner::RngSeed};

fn references(lump: &str, text: &[u8]) -> Vec<Reference> {
    let scope = Scope::default().with_option("game", "doom");
    lumpkit_languages::read(ShortName::new(lump), text, &scope.context()).references
}

/// Each as its kind and name, with `+` before a definition and `?` after one that is optional.
fn listed(lump: &str, text: &str) -> String {
    let describe = |it: &Reference| {
        let (before, after) = match &it.relation {
            Relation::Shows(frames) | Relation::Models(frames) => ("", format!(" {frames}")),
            Relation::AnimatesTo(last) => ("", format!(" to {last}")),
            Relation::AnimatesCount(count) => ("", format!(" x{count}")),
            relation => (if relation.is_definition() { "+" } else { "" }, String::new()),
        };
        let mark = if it.need == Need::Optional { "?" } else { "" };
        format!("{before}{} {}{}{mark}", it.kind, it.name, after.trim_end())
    };
    Vec::from_iter(references(lump, text.as_bytes()).iter().map(describe)).join(", ")
}

#[test]
fn decorate_gives_heads_properties_and_frames() {
    let text = "actor A:B replaces C 7 { SeeSound \"a/b\" Inventory.Icon PICA0\n States { S: TROO ab 1 bright A_Saw\n\
                goto Super::S+1 T: \"####\" \"#\" 1\n VILE \"[\\\" 0\n SARG C random(1, 2)\n { A_Look; } stop } }";
    assert_eq!(
        listed("DECORATE", text),
        "+class A, class B, class C, +editor number 7, sound name a/b, picture PICA0, \
         sprite TROO AB, sprite VILE [\\?, sprite SARG C"
    );
}

#[test]
fn zscript_gives_known_arguments_and_mentions_the_other_strings() {
    let text = "class A : B abstract { void F() { owner.A_StartSound(\"a/b\", F(1, 2)); G('name', \"a b\", \"pre\" .. x); }\n\
                States(Weapon) { S: \"STOP\" A 1 Light(\"L\"); goto S; } } extend class A { }";
    assert_eq!(
        listed("ZSCRIPT", text),
        "sound name a/b, string pre*?, light L, +class A, class B, sprite STOP A, class A, string name?"
    );
}

#[test]
fn sndinfo_tells_lumps_from_names() {
    let text = "\u{feff}a/b HUM // c d\r\n$random a/c {\r\n a/b }\r\n$limit a/b 2\r\n\
                $playersound p male *jump HOP\r\n$ifhexen a/d \"sounds/x.wav\"\r\n$endif\r\n$map 1 WINNOWR";
    assert_eq!(
        listed("SNDINFO", text),
        "+sound name a/b, sound HUM, +sound name a/c, sound name a/b, sound name a/b?, sound HOP, \
         +sound name a/d?, sound sounds/x.wav?, music WINNOWR?"
    );
}

#[test]
fn mapinfo_is_read_with_braces_and_without() {
    let text = "include more.txt map MAP01 \"A b\" { Music = \"ONE:2\" next = EndPic, \"P\" sky1 = \"$S\" }";
    assert_eq!(
        listed("MAPINFO", text),
        "file more.txt, map MAP01?, music ONE, picture P, string EndPic?, string $S?"
    );
    assert_eq!(listed("MAPINFO", "map 1 \"A b\"\nmusic TWO ; music THREE\nnext 2"), "music TWO");
}

#[test]
fn animdefs_says_what_depends_on_order() {
    let text = "flat optional A1 range A4 tics 8\ntexture B pic B2 tics 1 pic 3 tics 1\nswitch doom 2 S on pic T tics 0";
    assert_eq!(
        listed("ANIMDEFS", text),
        "flat A1?, flat A4?, flat A1 to A4?, texture B, texture B2, texture B x3?, texture S?, texture T?"
    );
}

#[test]
fn textures_and_models_name_their_parts() {
    let text = "Texture W, 64, 64 { Patch P, 0, 0 { FlipX } Graphic G, 0, 0 }\nflat F, 8, 8\n#include \"x\"";
    assert_eq!(listed("TEXTURES", text), "+texture W, patch P, picture G, +flat F, file x");
    let text = "Model A { Path \"m/\" Model 0 \"a.md3\" SurfaceSkin 0 1 \"b.png\" Frame LAMP BA 0 \"skin\" }";
    assert_eq!(
        listed("MODELDEF", text),
        "class A, file m/a.md3, skin m/b.png, sprite LAMP AB?, string skin?"
    );
}

#[test]
fn dehacked_follows_renamed_sprites_and_skips_text() {
    let text = "Thing 2 (A = B)\r\nID # = 9\r\nDeath frame = 4001\r\n\r\nText 10 3\r\nThing 3\r\nxyNEW\r\n\
                Frame 4001\r\nSprite number = 300\r\nSprite subnumber = 32769\r\n\r\n\
                [SPRITES]\r\n300 = LAMP\r\n\r\n[SOUNDS]\r\n700 = hum\r\n";
    assert_eq!(
        listed("DEHACKED", text),
        "+DEHACKED thing 2?, +editor number 9, DEHACKED frame 4001, string NEW?, +DEHACKED frame 4001?, \
         sprite LAMP, sound DShum, sprite LAMP B"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A rename relies on this.
    #[test]
    fn a_span_spells_the_end_of_its_name(
        words in prop::collection::vec(prop::sample::select(vec![
            "actor", "class", "map", "model", "texture", "decal", "states", "path", "skin", "pic", "music",
            "#include", "$alias", "{", "}", "(", ")", ",", "=", ":", ";", "\n", "\"", "\"a/b\"", "TROO", "A", "1", "é",
        ]), 0..24),
    ) {
        let text = words.join(" ");
        for lump in lumpkit_languages::lump_names() {
            for Reference { name, span, relation, .. } in references(lump, text.as_bytes()) {
                let name = name.as_bytes();
                let name = name.strip_suffix(b"*").filter(|_| relation == Relation::Mentions).unwrap_or(name);
                prop_assert!(span.is_none_or(|span| name.ends_with(&text.as_bytes()[span])));
            }
        }
    }
}
