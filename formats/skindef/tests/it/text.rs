//! Reading, writing and editing.

use lumpkit_core::json::{from_json, json, to_json};
use lumpkit_skindef::{Action, Game, Gender, SSkinText, Skin, SkindefText, Sound};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::sample;

fn skin(text: &str) -> Skin {
    SkindefText::parse(text.as_bytes()).skin().unwrap()
}

#[test]
fn every_sound_and_animation_is_read() {
    let sounds = "death1 death2 death3 death4 xdeath1 xdeath2 xdeath3 wimpydeath crazydeath burndeath pain100_1 \
        pain100_2 pain75_1 pain75_2 pain50_1 pain50_2 pain25_1 pain25_2 grunt1 land1 jump1 gibbed fist usefail \
        puzzfail weaponlaugh evillaugh poison falling splat";
    let actions = "Idle Running Attacking Firing Climbing Crouching Crawling JumpUp Falling Landing Swimming \
        Death ExtremeDeath BurnDeath FreezeDeath HeadFlying HeadOnGround";
    let lines = sounds.split(' ').map(|name| format!("{} = {name}\n", name.to_uppercase()));
    let sections =
        actions.split(' ').map(|name| format!("[{}]\nSprite = {name}\n", name.to_lowercase()));
    let skin = skin(&format!("[Sounds]\n{}", lines.chain(sections).collect::<String>()));
    assert_eq!((skin.sounds.len(), skin.animations.len()), (30, 17));
    assert!(Sound::ALL.iter().all(|sound| skin.sounds[sound] == sound.as_str()));
    assert!(
        Action::ALL
            .iter()
            .all(|action| skin.animations[action].sprite.as_deref() == Some(action.as_str()))
    );
}

#[test]
fn each_modifier_belongs_to_the_frame_before_it() {
    let skin = skin("[Death]\nFrames = \"^a*!@#%$^()[]_\\\"");
    assert_eq!(
        to_json(&skin.animations[0].frames).unwrap(),
        json!([
            {"frame": "^"},
            {"frame": "A", "modifiers": ["bright", "pain-sound", "death-sound", "non-solid", "pop-skull", "burn-sound", "gib-sound", "freeze", "shatter"]},
            {"frame": "["}, {"frame": "]"}, {"frame": "_"}, {"frame": "\\"},
        ])
    );
}

#[test]
fn defaults_come_from_the_game_and_from_info() {
    let sarge = skin(&sample("skindef"));
    assert_eq!(
        (sarge.name.as_deref(), sarge.face.as_deref(), sarge.gender),
        (Some("Old Sarge"), Some("STF"), Some(Gender::Cyborg))
    );
    let ranges = [Game::Doom, Game::Heretic, Game::Hexen].map(|game| sarge.colours(game));
    assert_eq!(ranges, [[112, 127], [225, 240], [146, 163]].map(Some));
    assert_eq!(skin("[Info]\nColorRange = 1, 9").colours(Game::Hexen), Some([1, 9]));
    let idle = &sarge.steps(Action::Idle).unwrap()[0];
    assert_eq!((&*idle.sprite, idle.duration.as_millis()), ("PLAY", 114));
    let saved = format!("\u{feff}{}", sample("skindef").replace('\n', " \r\n"));
    assert_eq!(skin(&saved), sarge);
}

#[test]
fn s_skin_is_read_as_zdoom_reads_it() {
    let text = "NAME = \"A B\" sprite=bob1 /* c */ crouchsprite =\nBOB2 face = BOB gender = Object scale = .5\n\
        game = hexen class = C dsoof = OOF *grunt = GRUNT *pain25 = P1 *pain = P2 *pain50 = P3\nflags = A|B c";
    let skin = SSkinText::parse(text.as_bytes()).skins().unwrap().remove(0);
    let mut model = to_json(&skin).unwrap();
    model["sounds"].take();
    assert_eq!(
        model,
        json!({"name": "A B", "sprite": "bob1", "crouchsprite": "BOB2", "face": "BOB", "gender": "cyborg",
        "scale": 0.5, "game": "doom", "class": "C", "sounds": null, "other": {"flags": "A | B c"}})
    );
    let sounds = [Sound::Grunt, Sound::Land, Sound::Pain25B, Sound::Pain50A, Sound::Poison]
        .map(|sound| skin.sound(sound));
    assert_eq!(sounds, [Some("OOF"), Some("OOF"), Some("P2"), Some("P3"), None]);
}

#[test]
fn a_skindef_edit_touches_only_its_own_bytes() {
    for (path, new, old_text, new_text) in [
        ("info/gender", Some("female"), "cyborg", "female"),
        ("Info/Name", Some("a;b"), "Old Sarge", "a;b"),
        ("Idle/rate", Some("2"), "frames = A\n", "frames = A\nRate = 2\n"),
        ("Sounds/jump1", None, "jump1  = DSOOF\n", ""),
        ("Idle", None, "[idle]\nframes = A\n", ""),
        ("jumpup/frames", Some("B*"), "KLMN\n", "KLMN\n[JumpUp]\nFrames = B*\n"),
    ] {
        let crlf = |text: String| text.replace('\n', "\r\n");
        let mut text = SkindefText::parse(crlf(sample("skindef")).as_bytes());
        text.set(path, new).unwrap();
        assert_eq!(
            String::from_utf8(text.to_bytes()).unwrap(),
            crlf(sample("skindef").replace(old_text, new_text))
        );
    }
    for (path, new, expected) in [
        ("Idle/Rate", "x", "whole number"),
        ("Idel/Rate", "1", "`Idle`?"),
        ("Info/Name", "a\n[b]", "no line"),
    ] {
        let error = SkindefText::parse(b"").set(path, Some(new)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn skins_in_braces_are_edited_by_name_or_index() {
    let mut text = SSkinText::parse(b"{ name = A } // one\n{\n\tname = B\n}\n");
    assert!(text.set("face", Some("BOB")).is_err());
    text.set("b/face", Some("BOB")).unwrap();
    text.set("0/name", Some("C D")).unwrap();
    assert_eq!(text.to_bytes(), b"{ name = \"C D\" } // one\n{\n\tname = B\n\tface = BOB\n}\n");
    text.update(&text.skins().unwrap()[..1]).unwrap();
    assert_eq!(text.to_bytes(), b"{ name = \"C D\" } // one\n");
}

#[test]
fn an_update_keeps_comments_and_unknown_keys() {
    let original = sample("skindef") + "[Hat]\nSize = 3\n";
    let mut text = SkindefText::parse(original.as_bytes());
    let mut edited = text.skin().unwrap();
    edited.gender = Some(Gender::Male);
    edited.animations[&Action::Running].rate = None;
    text.update(&edited).unwrap();
    assert_eq!(
        text.to_bytes(),
        original.replace("cyborg", "male").replace("Rate   = 7\n", "").as_bytes()
    );
    assert_eq!(from_json::<SkindefText>(to_json(&text).unwrap()).unwrap().skin().unwrap(), edited);
}

#[test]
fn one_update_removes_changes_and_adds() {
    let mut text = SkindefText::parse(b"[Hat]\na = 1\n[Idle]\n[hat]\nb = 2 ; why\nc = 3");
    text.update(&skin("[Hat]\nb = 4\nd = 5\ne = 6\n[Boot]\n[Info]\nName = N")).unwrap();
    assert_eq!(
        text.to_bytes(),
        b"[Hat]\n[hat]\nb = 4 ; why\nd = 5\ne = 6\n[Info]\nName = N\n[Boot]\n"
    );

    let mut text = SSkinText::parse(b"class = C\nface");
    text.update(&SSkinText::parse(b"name = N face = BOB").skins().unwrap()).unwrap();
    assert_eq!(text.to_bytes(), b"face = BOB\nname = N");
}

#[test]
fn keys_removed_together_take_their_line_and_spaces() {
    for (old, expected) in [
        ("name = N\nface = F class = C\nx = 1\n", "name = N\nx = 1\n"),
        ("name = N class = C face = F\n", "name = N\n"),
        ("face = F /* why */ class = C\n", "/* why */\n"),
    ] {
        let mut text = SSkinText::parse(old.as_bytes());
        text.update(&SSkinText::parse(expected.as_bytes()).skins().unwrap()).unwrap();
        assert_eq!(String::from_utf8(text.to_bytes()).unwrap(), expected);
    }
}

#[test]
fn a_repeated_sound_takes_its_last_place() {
    let skins = SSkinText::parse(b"*pain = A *pain25 = B *pain = C").skins().unwrap();
    assert_eq!(skins[0].sound(Sound::Pain25A), Some("C"));
}

#[test]
fn unknown_names_ignore_case_as_known_ones_do() {
    let read = skin("[Hat]\nSize = 1\n[hat]\nSIZE = 2\n[Info]\nAge = 3\nage = 4\n[ [Idle]\n");
    assert_eq!(
        to_json(&read.other).unwrap(),
        json!({"Hat": {"Size": "2"}, "Info": {"Age": "4"}, "[Idle": {}})
    );
    assert_eq!(SkindefText::from_skin(&read).unwrap().skin().unwrap(), read);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_prints_back_and_can_be_checked(words in prop::collection::vec(select(vec![
        &b"[Idle]"[..], b"[", b"Frames", b"name", b"=", b"=", b" ", b"\t", b"\r\n", b"\"", b"//", b"/*", b";", b"{", b"}", b"\xFF", b"\0", b"A#",
    ],), 0..20)) {
        use lumpkit_core::{Codec, Scope};
        use lumpkit_skindef::{SkinLump, Skindef};
        let text = words.concat();
        prop_assert_eq!(&SkindefText::parse(&text).to_bytes(), &text);
        prop_assert_eq!(&SSkinText::parse(&text).to_bytes(), &text);
        let (zdoom, legacy) = (Scope::default(), Scope::default().with_option("engine", "legacy"));
        let findings = [Skindef.check(&text, &zdoom.context()), SkinLump::Skininfo.check(&text, &zdoom.context()), SkinLump::SSkin.check(&text, &legacy.context())];
        prop_assert!(findings.iter().flatten().filter_map(|finding| finding.span.clone()).all(|span| text.get(span).is_some()));
    }

    #[test]
    fn any_skindef_updates_to_any_other([old, new] in prop::array::uniform2(prop::collection::vec(select(vec![
        "[Info]", "[Idle]", "[Hat]", "Name = A", "Name = B ; c", "Rate = 1", "Rate = 2", "x = 1", "x = 2", "y = 1", "",
    ]), 0..12))) {
        let [old, new] = [old, new].map(|lines| format!("[Hat]\r\n{}", lines.join("\r\n")));
        let mut text = SkindefText::parse(old.as_bytes());
        text.update(&skin(&new)).unwrap();
        prop_assert_eq!(text.skin().unwrap(), skin(&new));
    }

    #[test]
    fn any_skininfo_updates_to_any_other([old, new] in prop::array::uniform2(prop::collection::vec(select(vec![
        "} {", "name = A", "name = B // c\n", "face = F\n", "*jump = J", "*jump = K\n", "x = 1", "y = 2\n", "\n",
    ]), 0..12))) {
        let [mut text, new] = [old, new].map(|words| SSkinText::parse(format!("{{ {} }}", words.join(" ")).as_bytes()));
        text.update(&new.skins().unwrap()).unwrap();
        prop_assert_eq!(text.skins().unwrap(), new.skins().unwrap());
    }

    #[test]
    fn an_edit_reads_back_and_changes_nothing_else(name in "[a=;/ \"\\[{é]{1,6}") {
        let mut skindef = SkindefText::parse(sample("skindef").as_bytes());
        let mut expected = skindef.skin().unwrap();
        match skindef.set("Info/Name", Some(&name)) {
            Ok(()) => expected.name = Some(name.clone()),
            Err(_) => prop_assert!(name.contains('"')),
        }
        prop_assert_eq!(SkindefText::parse(&skindef.to_bytes()).skin().unwrap(), expected);

        let mut s_skin = SSkinText::parse(sample("s_skin").as_bytes());
        let mut expected = s_skin.skins().unwrap();
        s_skin.set("class", Some(&name)).unwrap();
        expected[0].class = Some(name);
        prop_assert_eq!(SSkinText::parse(&s_skin.to_bytes()).skins().unwrap(), expected);
    }
}
