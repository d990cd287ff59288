use lumpkit_skindef::{AnySkin, Game};

use crate::{sample, wad};

fn convert(text: &str) -> (String, Vec<String>) {
    let converted = AnySkin::in_text(text.as_bytes()).unwrap()[0].convert(Game::Doom).unwrap();
    (String::from_utf8(converted.value).unwrap(), converted.losses)
}

#[test]
fn a_plain_s_skin_goes_there_and_back() {
    let keys = [
        "dsplpain", "dsoof", "dspldeth", "dspdiehi", "dsnoway", "dsslop", "dspunch", "dsjump",
        "*falling",
    ];
    let sounds: String =
        keys.iter().zip(0..).map(|(key, number)| format!("{key} = DS{number}\n")).collect();
    let text = format!(
        "name = \"A B\"\nsprite = BOB1\ncrouchsprite = BOB2\nface = BOB\ngender = female\n{sounds}"
    );
    let (skindef, losses) = convert(&text);
    for line in [
        "pain25_2 = DS0",
        "poison = DS0",
        "land1 = DS1",
        "death4 = DS2",
        "crazydeath = DS3",
        "puzzfail = DS4",
        "splat = DS5",
        "fist = DS6",
        "jump1 = DS7",
        "[Crawling]\nSprite = BOB2\nFrames = ABCD",
    ] {
        assert!(skindef.contains(line), "{line} in {skindef}");
    }
    assert_eq!((convert(&skindef), losses), ((text, vec![]), vec![]));
}

#[test]
fn what_the_target_cannot_hold_is_listed() {
    let extras =
        "[Swimming]\nFrames = A\n[Info]\nColorRange = 1,2\nHat = 1\n[Sounds]\ndeath2 = OTHER\n";
    assert_eq!(
        convert(&(sample("skindef") + extras)).1,
        [
            "sound death2: S_SKIN has one lump for `*death`",
            "ColorRange: S_SKIN takes it from the player class",
            "[Running]: it differs from the game's own, which S_SKIN uses",
            "[Swimming]: S_SKIN has no such animation",
            "[Info] Hat: S_SKIN has no such key",
        ]
    );
    let losses = convert(&(sample("s_skin") + "scale = 2 class = C dsradio = DSR hidden = true")).1;
    assert_eq!(
        losses,
        ["scale", "class", "dsradio", "hidden"]
            .map(|key| format!("`{key}`: SKINDEF has no such key"))
    );
}

#[test]
fn skindef_wins_and_an_s_skin_borrows_the_next_lumps_sprite() {
    let simple = ("S_SKIN", "name = Simple");
    let both = AnySkin::in_archive(&wad(&[simple, ("SKINDEF", &sample("skindef"))], "")).unwrap();
    assert_eq!(AnySkin::choose(both, None).unwrap().name(), "Old Sarge");

    let two = AnySkin::in_archive(&wad(&[("S_SKIN1", "name = One"), simple], "BOB1A0")).unwrap();
    assert!(
        AnySkin::choose(two.clone(), None).unwrap_err().to_string().contains("`One`, `Simple`")
    );
    assert_eq!(
        AnySkin::choose(two, Some("simple")).unwrap().animated().unwrap().sprite.unwrap(),
        "BOB1"
    );
}

#[test]
fn a_name_in_another_encoding_is_not_changed_in_silence() {
    let skins = AnySkin::in_text(b"name = J\xF6rg sprite = PLAY").unwrap();
    assert_eq!(
        skins[0].convert(Game::Doom).unwrap().losses,
        ["the bytes of a name that are not UTF-8"]
    );
}
