//! Scenes through the crate's public interface.
#![cfg(test)]

use std::fs;

use lumpkit_core::{
    Archive, Candidate, Codec, Context, Format, Lump, Place, Scope,
    json::{from_json, json, to_json},
};
use lumpkit_pk3::Pk3;
use lumpkit_scene::{Element, Kind, Scene, SceneText, Value};
use lumpkit_testkit::{corpus, files_in, testdata};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

fn cave() -> String {
    fs::read_to_string(testdata("scene/cave.gcprefab")).unwrap()
}

fn root(text: &str) -> Element {
    SceneText::parse(text.as_bytes()).root().unwrap()
}

fn set(text: &str, path: &str, new: Option<&str>) -> String {
    let mut document = SceneText::parse(text.as_bytes());
    document.set(path, new).map_or_else(
        |error| error.to_string(),
        |()| String::from_utf8(document.to_bytes()).unwrap(),
    )
}

/// Each finding as `severity at TEXT: message; help`.
fn check(text: &str, context: &Context<'_>) -> Vec<String> {
    let findings = Scene.check(text.as_bytes(), context);
    findings
        .iter()
        .map(|found| {
            format!("{} at {}: {found}", found.severity, &text[found.span.clone().unwrap()])
        })
        .collect()
}

#[test]
fn every_component_is_typed() {
    fn flatten(element: &Element, all: &mut Vec<(Kind, Vec<Value>)>) {
        all.push((element.kind.clone(), element.attributes.values().cloned().collect()));
        element.children.iter().for_each(|child| flatten(child, all));
    }
    use Value::{Auto, Integer, Layers, Number, Percent};
    let text = |text: &str| Value::Text(text.into());
    let mut all = Vec::new();
    flatten(&root(&cave()), &mut all);
    assert_eq!(
        all,
        [
            (Kind::Scene, vec![]),
            (Kind::Data, vec![]),
            (Kind::Sprite, vec![text("art/newt.png")]),
            (Kind::Music, vec![text("art/drip.ogg")]),
            (Kind::Font, vec![text("art/chalk.ttf")]),
            (Kind::Entities, vec![]),
            (Kind::Entity, vec![Integer(7)]),
            (Kind::Transform, vec![]),
            (Kind::Position, vec![Integer(-20), Percent(50.0)]),
            (Kind::Size, vec![Integer(16), Integer(24)]),
            (Kind::Renderer, vec![text("art/newt.png")]),
            (Kind::Rect, vec![Auto, Integer(24), Integer(0), Number(1.5)]),
            (Kind::Animation, vec![text("crawl"), Integer(3), Number(7.5)]),
            (Kind::Movable, vec![]),
            (Kind::Controllable, vec![]),
            (Kind::Keyboard, vec![Integer(71), Integer(72), Integer(73)]),
            (Kind::Gravity, vec![Integer(900)]),
            (Kind::Walk, vec![Integer(400), Integer(2)]),
            (Kind::Jump, vec![Integer(800), Integer(90), Integer(4)]),
            (Kind::Collision, vec![Layers(5)]),
            (Kind::Friction, vec![Number(0.25)]),
            (Kind::Live, vec![Integer(3)]),
            (Kind::CameraFollow, vec![]),
            (Kind::Entity, vec![]),
            (Kind::Renderer, vec![text("art/chalk.ttf"), text("Rock & roll")]),
            (Kind::FixedToCamera, vec![]),
            (Kind::Position, vec![Integer(4), Integer(4)]),
            (Kind::Timer, vec![Integer(60)]),
            (Kind::Parallax, vec![Number(0.5)]),
            (Kind::FrictionGiver, vec![Integer(2)]),
            (Kind::Win, vec![]),
            (Kind::Kill, vec![]),
            (Kind::Other("echo_component".into()), vec![text("3")]),
        ]
    );
    assert_eq!(root(&format!("\u{feff}{}", cave().replace('\n', "\r\n"))), root(&cave()));
}

#[test]
fn json_becomes_tidy_text() {
    let tidy: SceneText = from_json(to_json(&root(&cave())).unwrap()).unwrap();
    let expected = [
        ("<?xml version=\"1.0\"?>\n", ""),
        ("\"y=", "\" y="),
        ("0b101", "00000101"),
        (".25", "0.25"),
    ];
    assert_eq!(
        String::from_utf8(tidy.to_bytes()).unwrap(),
        expected.iter().fold(cave(), |text, (old, new)| text.replace(old, new))
    );
    assert!(
        from_json::<SceneText>(json!({"element": "gc_scene", "attributes": {"a b": 1}})).is_err()
    );
}

#[test]
fn text_of_several_lines_is_the_same_in_any_layout() {
    let bare = "<gc_scene><a><b>one\ntwo  three</b></a></gc_scene>";
    let wanted = root(bare);
    assert_eq!(wanted.children[0].children[0].text, "one\ntwo  three");
    assert_eq!(root(&bare.replace('\n', " \r\n\r\n\t")), wanted);
    assert_eq!(SceneText::from_root(&wanted).unwrap().root().unwrap(), wanted);
    let mut edited = SceneText::parse(b"<gc_scene>\r\n  <a />\r\n</gc_scene>");
    edited.update(&wanted).unwrap();
    assert_eq!(edited.root().unwrap(), wanted);
}

#[test]
fn an_edit_touches_only_its_own_bytes() {
    for (path, new, old_text, new_text) in [
        ("gc_entity#7/live_component/count", Some("5"), "count=\"3\" />", "count=\"5\" />"),
        ("gc_scene/data/sprite/name", Some("n"), "png\" />", "png\" name=\"n\" />"),
        ("gc_entity@1/transform_component/Size/x", None, "x=\"16\"", ""),
        ("gc_entity@2/win_component", None, "            <win_component />\n", ""),
        (
            "gc_entity@2/movable_component",
            Some(""),
            "o_component>\n",
            "o_component>\n            <movable_component />\n",
        ),
        (
            "gc_entity@1/renderer/animation#crawl/Rect/top",
            Some("8"),
            "7.5\" />",
            "7.5\">\n                    <Rect top=\"8\" />\n                </animation>",
        ),
    ] {
        let crlf = |text: String| text.replace('\n', "\r\n");
        assert_eq!(set(&crlf(cave()), path, new), crlf(cave().replace(old_text, new_text)));
    }
}

#[test]
fn a_bad_edit_says_why() {
    for (path, new, expected) in [
        ("gc_entity/id", "1", "choose one as `gc_entity@1`"),
        ("gc_entity@1/jump_action/conterforce", "1", "did you mean `counterforce`?"),
        ("gc_entity@1/collision_component/layer", "2", "takes binary digits"),
        ("gc_entity@2/renderer/text", "a\" b=\"c", "cannot hold quotes"),
    ] {
        let message = set(&cave(), path, Some(new));
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn one_run_reports_all_that_the_engine_would_get_wrong() {
    let text = r#"<gc_scene><data><sprite src="a.png"/><Font/></data><gc_entities><gc_entity id="1">
        <renderer src="b.png"><rect/></renderer><jump_action conterforce="1" step_count="1.5"/>
        <fixed_to_cam offset="1"/><parallax_component speed="0.05"/><live_component count='1'/>
        <win_component><timer_component time=3 /></gc_entity><gc_entity id="1"></gc_entiy></gc_entities></gc_scene>"#;
    assert_eq!(
        check(text, &Scope::default().context()),
        [
            "error at Font: <Font> is unknown, and stops the rest of the data from loading; did you mean `font`?",
            "error at b.png: the scene's <data> has no sprite `b.png`; did you mean `a.png`?",
            "warning at rect: Gamacon ignores <rect> inside <renderer>; did you mean `Rect`?",
            "warning at conterforce: Gamacon ignores `conterforce` on <jump_action>; did you mean `counterforce`?",
            "error at 1.5: `step_count` takes a whole number, not `1.5`",
            "warning at offset: Gamacon ignores `offset` on <fixed_to_cam>; use a <Position> child",
            "warning at 0.05: Gamacon drops the zeros that lead a fraction, and reads 0.5",
            "error at 1: Gamacon reads only double quotes",
            "error at win_component: <win_component> is never closed",
            "error at 3: this value lacks its quotes",
            "warning at 1: another entity has this id",
            "error at </gc_entiy>: </gc_entiy> closes nothing; did you mean </gc_entity>?",
        ]
    );
}

#[test]
fn a_games_own_element_is_told_from_a_slip() {
    let text = "<gc_scene><data><enemies/></data><gc_entities><gc_entity><xp_component/><kil_component/><win_componnet/></gc_entity></gc_entities></gc_scene>";
    assert_eq!(
        check(text, &Scope::default().context()),
        [
            "warning at enemies: unless the game defines <enemies>, the rest of the data does not load",
            "note at xp_component: <xp_component> is not the engine's, so the game must define it",
            "warning at kil_component: Gamacon ignores <kil_component> inside <gc_entity>; did you mean `kill_component`?",
            "warning at win_componnet: Gamacon ignores <win_componnet> inside <gc_entity>; did you mean `win_component`?",
        ]
    );
}

#[test]
fn assets_are_sought_in_the_archive_or_above_the_file() {
    let (present, folder) = (["art/newt.png", "art/chalk.ttf"], tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("art")).unwrap();
    present.iter().for_each(|path| fs::write(folder.path().join(path), "").unwrap());
    let in_folder = Scope::default().with_file(&folder.path().join("prefabs/cave.gcprefab"));
    let in_archive =
        Scope::default().with_archive(Archive::with_lumps(&Pk3, present.map(Lump::empty).into()));
    for context in [in_folder.context(), in_archive.context_of(0)] {
        assert_eq!(
            check(&cave(), &context),
            [
                "error at art/drip.ogg: there is no file `art/drip.ogg`",
                "note at echo_component: <echo_component> is not the engine's, so the game must define it",
            ]
        );
    }
}

#[test]
fn it_is_found_by_its_root_element() {
    let is_found =
        |text: &str| Scene.detect(&Candidate::new(Place::default(), 0, text.as_bytes())).is_some();
    assert!(is_found(&cave()) && is_found("\u{feff}\n<!-- a --><gc_entities/>"));
    assert!(!is_found("<gc_map><gc_entities/></gc_map>") && !is_found("gc_scene"));
}

#[test]
fn endless_nesting_is_an_error_and_is_kept() {
    let text = "<gc_scene>".repeat(100_000);
    let document = SceneText::parse(text.as_bytes());
    assert!(document.root().unwrap_err().to_string().contains("nest"));
    assert_eq!(document.to_bytes(), text.as_bytes());
}

#[test]
#[ignore = "needs the corpus"]
fn every_corpus_scene_prints_back_and_passes() {
    for path in files_in(&corpus("scenes")) {
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(SceneText::parse(text.as_bytes()).to_bytes(), text.as_bytes());
        assert_eq!(SceneText::from_root(&root(&text)).unwrap().root().unwrap(), root(&text));
        let found = check(&text, &Scope::default().with_file(&path).context());
        assert!(found.iter().all(|line| !line.starts_with("error")), "{found:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 1024, ..Default::default() })]

    #[test]
    fn any_text_prints_back(words in prop::collection::vec(select(vec![
        &b"<gc_scene>"[..], b"</gc_scene>", b"<a", b"<", b">", b"/>", b"</", b"/", b" b=\"\"", b"c='d'", b" ", b"=", b"\"", b"&", b"<!--", b"-->", b"<?", b"?>", b"\xFF", b"\xEF\xBB\xBF",
    ]), 0..12)) {
        let text = words.concat();
        prop_assert_eq!(&SceneText::parse(&text).to_bytes(), &text);
        let findings = Scene.check(&text, &Scope::default().context());
        prop_assert!(findings.iter().filter_map(|finding| finding.span.clone()).all(|span| text.get(span).is_some()));
    }

    #[test]
    fn an_update_reads_back(moves in prop::collection::vec((0..4_usize, 0..7_usize, 0..7_usize), 1..4), words in "[a &'é=/]{0,5}") {
        let mut wanted = root(&cave());
        let [first, second] = &mut wanted.children[1].children[..] else { unreachable!() };
        for (action, from, to) in moves {
            match action {
                0 => second.children.insert(to, first.children.remove(from)),
                1 => first.children.swap(from, to),
                2 => drop(first.children[from].attributes.pop()),
                _ => drop(second.children[to].attributes.insert("note".into(), Value::Text(words.clone()))),
            }
        }
        let mut document = SceneText::parse(cave().as_bytes());
        document.update(&wanted).unwrap();
        prop_assert_eq!(SceneText::parse(&document.to_bytes()).root().unwrap(), wanted);
    }
}
