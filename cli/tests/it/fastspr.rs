//! FastSpr files, loose and as lumps, and the `fastspr` command.

use std::fs;

use lumpkit_core::{Limits, json::Json};
use lumpkit_fsp2::{hammer, palette};
use lumpkit_indexed::{Png, rgba_to_png};
use lumpkit_testkit::{corpus, files_in};
use lumpkit_wad::Wad;

use crate::support::Sandbox;

/// Draws three white frames of sprite 7, 2, 4 and 6 wide, and encodes them as `Walk`.
fn drawn() -> Sandbox {
    let sandbox = Sandbox::new();
    for (frame, width) in [2, 4, 6].into_iter().enumerate() {
        let png = rgba_to_png(width, &vec![[255; 4]; 2 * width]).unwrap();
        sandbox.write(&format!("art/7_{frame}.png"), png);
    }
    sandbox.ok("encode art --format fsp2 -o Walk");
    sandbox
}

fn unpacked(file: &[u8]) -> Vec<u8> {
    hammer::decompress(file, &Limits::default()).unwrap()
}

#[test]
fn a_plot_word_resolves_to_an_image() {
    let sandbox = drawn();
    let report: Json = sandbox.ok("fastspr resolve Walk &04030007 --json").stdout.parse().unwrap();
    let fields = ["pool", "sprite", "frame_number", "frame", "width"].map(|key| &report[key]);
    assert_eq!(
        (fields.map(|it| it.as_u64().unwrap()), &report["image"]),
        ([4, 7, 3, 1, 4], &"7_1".into())
    );
    assert!(sandbox.expect(1, "fastspr resolve Walk 8").stderr.contains("there is no sprite 8"));
}

#[test]
fn a_gap_in_the_frames_names_the_sprite() {
    let sandbox = drawn();
    fs::remove_file(sandbox.path("art/7_1.png")).unwrap();
    sandbox.fails("encode art --format fsp2 -o Walk", "sprite 7: it has frame 2 but no frame 1");
}

#[test]
fn compression_is_on_request_and_decodes_to_the_plain_file() {
    let sandbox = drawn();
    sandbox.ok("encode art --format fsp2 -o Small --hammer");
    assert_eq!(unpacked(&sandbox.read("Small")), sandbox.read("Walk"));
    assert!(sandbox.ok("verify Small --json").stdout.contains(r#""result":"identical""#));
    sandbox.ok("decode Small -o again");
    sandbox.ok("encode again -o Plain");
    assert_eq!(sandbox.read("Plain"), sandbox.read("Walk"));

    sandbox.write("Huge", b"Hmr\x01\xFF\xFF\xFF\xFF\x10F\xFF");
    sandbox.fails("decode Huge -o huge", "claims 4294967295 bytes");
}

#[test]
fn an_acorn_sprite_file_gives_the_same_frames() {
    let sandbox = drawn();
    sandbox.ok("encode art --format acorn-sprites -o Sprites,ff9");
    sandbox.ok("encode Sprites,ff9 --format fsp2 -o Again");
    assert_eq!(sandbox.read("Again"), sandbox.read("Walk"));
}

#[test]
fn lumps_extract_to_frames_and_pack_back() {
    let sandbox = drawn();
    sandbox.ok("encode art --format fsp2 -o Small --hammer");
    let (plain, small) = (sandbox.read("Walk"), sandbox.read("Small"));
    sandbox.archive("in.wad", &Wad, &[("WALK", &plain), ("SMALL", &small)]);
    sandbox.ok("extract in.wad -o mod");
    assert_eq!(sandbox.read("mod/SMALL/7_2.png"), sandbox.read("mod/WALK/7_2.png"));
    sandbox.ok("pack mod -o out.wad");
    assert_eq!(sandbox.read("out.wad"), sandbox.read("in.wad"));

    sandbox.fails("fastspr sheet in.wad -o sheet.png", "--select");
    sandbox.ok("fastspr sheet in.wad --select small -o sheet.png");
    let sheet = Png::read(&sandbox.read("sheet.png"), &Limits::default()).unwrap();
    assert_eq!(sheet.to_rgba().iter().filter(|&&pixel| pixel == [255; 4]).count(), 24);
    sandbox.ok("fastspr animate in.wad --select walk --sprite 7 -o walk.png");
    assert_eq!(sandbox.read("walk.png").windows(4).filter(|chunk| chunk == b"fcTL").count(), 4);
}

#[test]
fn frames_go_to_doom_and_come_back() {
    let sandbox = drawn();
    sandbox.write("colours.pal", palette().as_bytes());
    sandbox.fails("fastspr to-doom Walk --sprite 7 --name walk -o walk.wad", "--palette");
    for archive in ["walk.wad", "walk.pk3"] {
        let to = format!("fastspr to-doom Walk --sprite 7 --name walk -o {archive}");
        sandbox.ok(&format!("{to} --palette colours.pal"));
        assert!(sandbox.ok(&format!("show {archive} sprites/WALKC0*")).stdout.contains("left: 3"));
        sandbox.ok(&format!("fastspr from-doom {archive} WALK --palette colours.pal -o Back"));
        let sprites = |name| {
            sandbox.ok(&format!("show {name} --json")).stdout.parse::<Json>().unwrap()["value"]["sprites"].take()
        };
        assert_eq!(sprites("Back")["0"]["frames"].as_array().map(Vec::len), Some(3));
        assert_eq!(sprites("Back")["0"], sprites("Walk")["7"]);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_decode_and_encode_again() {
    let compressed = ["BackGnd1", "Monsters"].map(|name| corpus("fastspr").join(name));
    for path in compressed.iter().chain(&files_in(&corpus("acorn"))) {
        let sandbox = Sandbox::new();
        sandbox.copy(path, "in");
        sandbox.ok("decode in -o folder");
        sandbox.ok("encode folder -o out");
        let file = sandbox.read("in");
        let expected = if compressed.contains(path) { unpacked(&file) } else { file };
        assert!(sandbox.read("out") == expected, "{}", path.display());
    }
}
