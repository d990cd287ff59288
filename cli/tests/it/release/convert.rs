//! `convert`, `offsets`, and `extract --midi`.

use super::parts::with_game;
use crate::{
    check::fixtures::{png, rows, wav},
    loading::pieces::{lump, pk3},
    support::Sandbox,
};

/// One note of a second, after a header that no converter would write.
const SONG: &[u8] = b"MUS\x1a\x09\0\x10\0\x07\0\0\0\0\0\0\0\x90\xbc\x64\x81\x0c\x80\x3c\x01\x60";

#[test]
fn lumps_go_to_other_formats_and_come_back() {
    let sandbox = Sandbox::with_samples();
    sandbox.ok("convert s.wad sprites/* flats/* --to png -o new.wad");
    sandbox.ok("convert new.wad * --to WAV");
    let formats = |file| sandbox.ok(&format!("list {file}")).stdout;
    assert!(!formats("new.wad").contains(" flat ") && !formats("new.wad").contains(" dmx "));
    assert_eq!(
        sandbox.ok("offsets new.wad sprites/*").stdout,
        sandbox.ok("offsets s.wad sprites/*").stdout
    );
    for (selector, format) in [("sprites/*", "picture"), ("*", "flat"), ("*", "dmx")] {
        sandbox.ok(&format!("convert new.wad {selector} --to {format}"));
    }
    assert_eq!(sandbox.ok("diff s.wad new.wad").stdout, "");
}

#[test]
fn extensions_follow_and_so_do_the_paths_in_texts() {
    let sandbox = with_game();
    sandbox.write("mod/sprites/LAMPA0.png", png(Some((4, 8))));
    sandbox.write("mod/sounds/hum.wav", wav(9));
    sandbox.write("mod/music/tune.mus", SONG);
    sandbox.write("mod/SNDINFO.txt", "lamp/hum sounds/hum.wav\r\n");
    sandbox.fails("convert mod * --to picture", "there is no palette");
    for format in ["picture --base game.wad", "dmx", "mid"] {
        sandbox.ok(&format!("convert mod * --to {format}"));
    }
    assert_eq!(
        sandbox.names("mod"),
        "music/tune.mid SNDINFO.txt sounds/hum.lmp sprites/LAMPA0.lmp"
    );
    assert_eq!(sandbox.read("mod/SNDINFO.txt"), b"lamp/hum sounds/hum.lmp\r\n");
    assert_eq!(sandbox.read("mod/sprites/LAMPA0.lmp")[..8], [8, 0, 8, 0, 4, 0, 8, 0]);

    assert!(sandbox.ok("convert mod * --to dmx").stderr.contains("converted 0 lumps"));
    assert!(sandbox.expect(1, "convert mod * --to flat").stderr.contains("none of these lumps"));
    sandbox
        .fails("convert mod * --to jpeg", "choose one of dmx, flat, midi, mus, picture, png, wav");
}

#[test]
fn a_models_skin_is_followed_although_its_folder_is_given_apart() {
    let sandbox = with_game();
    let model = |skin| format!("Model Lamp {{ Path \"models\" Skin 0 \"{skin}\" }}\n");
    sandbox.write("mod/models/brass.png", png(None));
    sandbox.write("mod/MODELDEF.txt", model("brass.png"));
    sandbox.ok("convert mod models/* --to picture --base game.wad");
    assert_eq!(sandbox.read("mod/MODELDEF.txt"), model("brass.lmp").as_bytes());
}

#[test]
fn a_script_converts_lumps_and_archives_with_one_word() {
    let sandbox = Sandbox::with_samples();
    sandbox.ok("extract s.wad PLAYPAL sprites/* -o s");
    sandbox.ok("pack s -o s.wad");
    let script = r#"let wad = open("s.wad");
        wad.convert("pk3");
        print(wad.convert("sprites/LAMPA0", #{ to: "png" })[0].name);
        print(wad.offsets("sprites/LAMPA0", #{ set: [-3, 4] })[0].left);
        wad.convert("wad", #{ lossy: false });
        wad.save("out.wad");"#;
    sandbox.write("s.rhai", script);
    assert_eq!(sandbox.ok("run s.rhai").stdout, "sprites/LAMPA0.png\n-3\n");
    assert!(sandbox.ok("offsets out.wad LAMPA0 --json").stdout.contains(r#""left":-3,"top":4"#));
}

#[test]
fn mus_is_extracted_as_midi_and_packs_back() {
    let sandbox = Sandbox::new();
    sandbox.write_wad("a.wad", [vec![lump("D_RUNNIN", SONG), lump("D_BROKEN", &SONG[..18])]]);
    sandbox.ok("extract a.wad -o plain");
    assert_eq!(sandbox.read("plain/music/D_RUNNIN.mus"), SONG);
    let run = sandbox.ok("extract a.wad --midi -o a");
    assert!(run.stderr.contains("D_BROKEN: it is carried raw"), "{}", run.stderr);
    sandbox.ok("pack a -o b.wad");
    assert_eq!(sandbox.read("b.wad"), sandbox.read("a.wad"));

    let mut midi = sandbox.read("a/music/D_RUNNIN.mid");
    let note = midi.windows(3).position(|bytes| bytes == [0x90, 60, 100]).unwrap();
    midi[note + 2] = 50;
    sandbox.write("a/music/D_RUNNIN.mid", midi);
    sandbox.ok("pack a -o b.wad");
    assert!(sandbox.lump("b.wad", "D_RUNNIN").ends_with(b"\x90\xbc\x32\x81\x0c\x80\x3c\x01\x60"));
    sandbox.write("a/music/D_RUNNIN.mid", "OggS\0");
    sandbox.fails("pack a -o b.wad", "take `format` and `original` out of its line");
}

#[test]
fn offsets_change_and_nothing_else_does() {
    let sandbox = Sandbox::with_samples();
    let picture = sandbox.lump("s.wad", "LAMPA0");
    sandbox
        .write("a.pk3", pk3([lump("sprites/A.png", png(None)), lump("sprites/B.lmp", &picture)]));
    let listed = rows(&sandbox.ok("offsets a.pk3 A --json").stdout);
    assert!(listed[0]["width"] == 8 && listed[0]["left"].is_null());
    for (change, offsets) in [
        ("--set -5,7", (-5, 7)),
        ("--shift 1,-2", (-4, 5)),
        ("--auto monster", (4, 4)),
        ("--auto Projectile", (4, 4)),
        ("--auto weapon", (-156, -160)),
    ] {
        sandbox.ok(&format!("offsets a.pk3 sprites/* {change}"));
        assert_eq!(sandbox.lump("a.pk3", "A"), png(Some(offsets)), "{change}");
        let changed = sandbox.lump("a.pk3", "B");
        assert!(changed[..4] == picture[..4] && changed[8..] == picture[8..]);
    }
    sandbox.ok("offsets a.pk3 B --set 1,-1");
    assert_eq!(sandbox.lump("a.pk3", "B")[4..8], [1, 0, 255, 255]);
    sandbox.fails("offsets a.pk3 B --set 1", "two numbers");
    sandbox.fails("offsets a.pk3 B --shift 32767,0", "does not fit");
    sandbox.fails("offsets a.pk3 B --set 1,1 --auto monster", "more than one way");
    sandbox.fails("offsets a.pk3 B -o b.pk3", "nothing to write");
    sandbox.expect(1, "offsets s.wad PLAYPAL");
}

#[test]
fn a_png_shows_its_size_and_offsets_and_keeps_them_when_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("a.pk3", pk3([lump("sprites/A.png", png(Some((4, 8))))]));
    let shown = rows(&sandbox.ok("show a.pk3 A --json").stdout).remove(0);
    assert_eq!(shown["value"].to_string(), r#"{"width":8,"height":8,"left":4,"top":8}"#);
    sandbox.write("bare.png", png(None));
    sandbox.ok("replace a.pk3 A bare.png -o kept.pk3");
    sandbox.ok("diff a.pk3 kept.pk3");
    sandbox.ok("replace a.pk3 A bare.png --raw -o raw.pk3");
    assert_eq!(
        sandbox.expect(1, "diff a.pk3 raw.pk3").stdout,
        "changed  sprites/A.png: offset 4,8 -> none\n"
    );
}
