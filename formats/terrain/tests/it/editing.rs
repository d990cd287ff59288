use lumpkit_core::json::{from_json, json, to_json};
use lumpkit_terrain::{Engine, Game, TerrainSources, TerrainText};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::{files, floor, swamp};

fn text_of(document: &TerrainText) -> String {
    String::from_utf8(document.to_bytes()).unwrap()
}

fn set(text: &str, path: &str, new: Option<&str>) -> String {
    let mut document = TerrainText::parse(text.as_bytes());
    document.set(path, new).map_or_else(|error| error.to_string(), |()| text_of(&document))
}

#[test]
fn an_edit_touches_only_its_own_bytes() {
    for newline in ["\n", "\r\n"] {
        let text = swamp().replace('\n', newline);
        for (path, new, old_text, new_text) in [
            ("terrain/bog/FOOTCLIP", Some("7.5"), "footclip 6 ", "footclip 7.5 "),
            ("terrain/Bog/footclip", None, "footclip 6      ;", ";"),
            ("terrain/Bog/liquid", Some("false"), "\tliquid\n", ""),
            ("splash/Mud/smallsound", Some("a b"), "plop\n", "plop\n\tsmallsound \"a b\"\n"),
            ("terrain/Bog/optout", Some("true"), "step\n", "step\n\t\toptout\n"),
            ("bootprint/Muddy/shade", Some("00 00 4f"), "flatpic maxout 3", "\"00 00 4f\""),
            ("assign_terrain/Bog/flat", Some("mud*"), "4]\"\n", "4]\"\n\tflat \"mud*\"\n"),
            ("assign_terrain/Bog/flat/slime0[1-4]", None, "\tflat \"slime0[1-4]\"\n", ""),
            ("floor/fltslud1", Some("Water"), "1 Bog", "1 Water"),
            ("ifheretic/floor/X", Some("Bog"), "endif", "floor X Bog\nendif"),
            ("defaultterrain", Some("Bog"), "endif\n", "endif\ndefaultterrain Bog\n"),
            ("terrain/Ice", Some("modify"), "endif\n", "endif\nterrain Ice modify\n{\n}\n"),
        ] {
            let expected = swamp().replace(old_text, new_text).replace('\n', newline);
            assert_eq!(set(&text, path, new), expected, "{path}");
        }
    }
}

#[test]
fn a_bad_edit_says_why() {
    let two_games = "ifdoom floor F A endif ifhexen floor F B endif";
    for (text, path, new, expected) in [
        (&*swamp(), "terrain/Bogg/liquid", Some("true"), "did you mean `Bog`?"),
        (&swamp(), "terrain/Bog/footclpi", Some("1"), "did you mean `footclip`?"),
        (&swamp(), "terrain/Bog/footclip", Some("1 } x"), "takes a number"),
        (&swamp(), "splash/Mud/sound", Some("a\nb"), "no string can hold"),
        (&swamp(), "splash/Mud/noalert", None, "there is no `splash/Mud/noalert`"),
        (two_games, "floor/F", Some("C"), "`ifdoom/` or `ifhexen/`"),
        ("/* open", "floor/F", Some("C"), "broken"),
    ] {
        let message = set(text, path, new);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn an_update_keeps_the_comments() {
    let mut document = TerrainText::parse(swamp().as_bytes());
    let mut edited = to_json(&document).unwrap();
    edited[1]["properties"]["footclip"] = json!(8.0);
    edited[3]["flats"] = json!(["a", "slime0[1-4]"]);
    edited.as_array_mut().unwrap().remove(5);
    document.update(&from_json::<Vec<_>>(edited).unwrap()).unwrap();
    let expected = swamp().replace("clip 6", "clip 8").replace("\tflat", "\tflat \"a\"\n\tflat");
    assert_eq!(text_of(&document), expected.replace("floor FLTSLUD1 Bog\n", ""));
}

#[test]
fn json_becomes_tidy_text_and_a_broken_lump_has_none() {
    let statements = json!([
        {"keyword": "terrain", "name": "A b", "properties": {"liquid": true, "k8vavoom": {"optout": true}}},
        {"keyword": "floor", "flat": "F", "terrain": "A b"},
    ]);
    let expected = "terrain \"A b\"\n{\n    liquid\n    k8vavoom\n    {\n        optout\n    }\n}\n\nfloor F \"A b\"\n";
    assert_eq!(text_of(&from_json(statements).unwrap()), expected);
    let error = to_json(&TerrainText::parse(b"\n floor")).unwrap_err();
    assert_eq!(error.to_string(), "line 2, column 2: `floor` lacks a name");
}

const WORDS: &[&[u8]] = &[
    b"terrain T",
    b"splash",
    b"bootprint",
    b"k8vavoom",
    b"{",
    b"}",
    b"{",
    b"}",
    b"floor",
    b"T",
    b"1",
    b"modify",
    b"footclip",
    b"shade flatpic",
    b"time",
    b"ifdoom",
    b"endif",
    b"\r\n",
    b"\"",
    b"/*",
    b"//",
    b"\xFF",
    b"=",
    b"defaultterrain",
    b"flat",
    b"assign_terrain",
    b"optional",
];

/// A terrain whose keys override one another in every way.
fn tangled() -> impl Strategy<Value = String> {
    let keys = [
        "liquid",
        "footclip 1",
        "k8vavoom { }",
        "k8vavoom { notliqid }",
        "k8vavoom { allsteptime 2 optout }",
        "k8vavoom {\nrunningsteptime 3 // c\nnooptout\n}",
        "k8vavoom { detectfloorflat x detectfloorflat y }",
    ];
    let line = (select(keys.to_vec()), select(vec![" ", "\n\t", " ; c\r\n", " /* c */ "]));
    prop::collection::vec(line, 0..6).prop_map(|lines| {
        format!(
            "floor F T terrain T {{ {}}}",
            lines.into_iter().flat_map(|(key, gap)| [key, gap]).collect::<String>()
        )
    })
}

fn meaning(text: &str) -> lumpkit_core::json::Json {
    let mut terrain = floor(&files(&[text]), Engine::K8Vavoom, Game::Doom, "F")["terrain"].take();
    terrain.as_object_mut().unwrap().retain(|key, _| !key.ends_with("_at"));
    terrain
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_prints_back_and_loads(words in prop::collection::vec(select(WORDS), 0..24)) {
        let text = words.join(&b' ');
        let mut document = TerrainText::parse(&text);
        prop_assert_eq!(&document.to_bytes(), &text);
        let mut files = TerrainSources::default();
        files.add_file("a", &text);
        let has_error = !files.load(Engine::K8Vavoom, Game::Doom).problems().is_empty();
        prop_assert!(document.statements().is_ok() || has_error);
        if document.set("terrain/T/optout", Some("true")).is_err() {
            prop_assert_eq!(document.to_bytes(), text);
        }
    }

    #[test]
    fn a_value_that_is_set_is_the_one_that_counts(text in tangled(), choice in 0..5_usize) {
        let (key, new, property, value) = [
            ("liquid", "true", "liquid", json!(true)),
            ("notliqid", "true", "liquid", json!(false)),
            ("optout", "true", "optout", json!(true)),
            ("footclip", "9", "footclip", json!(9)),
            ("runningsteptime", "9", "runningsteptime", json!(9)),
        ][choice].clone();
        let mut expected = meaning(&text);
        expected[property] = value;
        let edited = set(&text, &format!("terrain/T/{key}"), Some(new));
        prop_assert_eq!(meaning(&edited), expected);
        prop_assert_eq!(edited.matches(" c").count(), text.matches(" c").count());
    }

    #[test]
    fn json_and_updates_keep_the_meaning(old in tangled(), new in tangled()) {
        let statements = TerrainText::parse(new.as_bytes()).statements().unwrap();
        let tidy: TerrainText = from_json(to_json(&statements).unwrap()).unwrap();
        prop_assert_eq!(meaning(&text_of(&tidy)), meaning(&new));
        let mut document = TerrainText::parse(old.as_bytes());
        document.update(&statements).unwrap();
        prop_assert_eq!(meaning(&text_of(&document)), meaning(&new));
    }
}
