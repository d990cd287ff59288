//! `gallery` and `draw`.

use std::process::Command;

use lumpkit_core::{Limits, json::Json};
use lumpkit_indexed::{Image, Palette, Pixel, Png};
use lumpkit_pk3::Pk3;
use lumpkit_testkit::{corpus, iwad, python, testdata};
use lumpkit_wad::Wad;

use walkdir::WalkDir;

use crate::{
    loading::pieces::picture,
    support::{BINARY, Sandbox},
};

/// The cards of the gallery in `site`.
struct Site<'a>(&'a Sandbox, Vec<Json>);

impl<'a> Site<'a> {
    fn read(sandbox: &'a Sandbox) -> Self {
        let script = String::from_utf8(sandbox.read("site/cards.js")).unwrap();
        let data: Json = script.strip_prefix("const GALLERY = ").unwrap().parse().unwrap();
        Self(sandbox, data["cards"].as_array().unwrap().clone())
    }

    fn field(&self, name: &str, key: &str) -> &str {
        let card = self.1.iter().find(|card| card["name"] == name);
        card.and_then(|card| card[key].as_str()).unwrap_or_else(|| panic!("{name} has no {key}"))
    }

    fn file(&self, name: &str, key: &str) -> Vec<u8> {
        self.0.read(&format!("site/{}", self.field(name, key)))
    }

    fn frames(&self, name: &str) -> usize {
        self.file(name, "image").windows(4).filter(|chunk| chunk == b"fcTL").count()
    }
}

/// Two by two, with a hole at the top right.
fn patch() -> Vec<u8> {
    let pixels = vec![Pixel::of(1), Pixel::HOLE, Pixel::of(2), Pixel::of(3)];
    let mut image = Image::from_pixels(2, pixels).unwrap();
    (image.left, image.top) = (5, -6);
    image.to_png(&Palette::grey()).unwrap()
}

/// Packs `mod.wad`, which has something of each kind.
fn small_mod() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("mod/playpal.lmp", Palette::grey().as_bytes());
    for name in ["mod/patches/dot", "mod/sprites/bloba0", "mod/sprites/blobb0", "7/7_0", "7/7_1"] {
        sandbox.write(&format!("{name}.png"), patch());
    }
    sandbox.ok("encode 7 --format fsp2 -o mod/walk.lmp");
    let textures = "WALL 3 2\n* DOT 1 0\n* DOT 0 1\n* DOT -1 -1\n* LOST 0 0\nNONE 8 8\n* LOST 0 0";
    sandbox.write("mod/texture1.txt", textures);
    sandbox.write("mod/skindef.txt", "[Info]\nName=Blob\nSprite=BLOB\n[Idle]\nFrames=ABA\n");
    sandbox.write("mod/sounds/dpbeep.txt", format!("0 {}", "33 ".repeat(140)));
    sandbox.write("mod/dsbeep.lmp", b"\x03\0\x11\x2B\x04\0\0\0\x10\x20\x30\x40");
    sandbox.write("mod/endoom.ans", "\x1b[1;33;41m<b>&");
    sandbox.ok("pack mod -o mod.wad");
    sandbox
}

#[test]
fn each_kind_of_lump_is_shown() {
    let sandbox = small_mod();
    let said = sandbox.ok("gallery mod.wad -o site").stderr;
    assert!(said.contains("TEXTURE1: its textures lack 1 picture; give --base"), "{said}");
    let site = Site::read(&sandbox);
    assert_eq!(site.field("BLOBA0", "caption"), "2×2, offset 5,-6");
    assert_eq!(site.field("DSBEEP", "namespace"), "sounds");
    assert!(site.file("DSBEEP", "audio").ends_with(b"\x10\x20\x30\x40"));
    assert!(site.field("SKINDEF", "text").contains("Frames=ABA"));
    assert_eq!([site.frames("Blob Idle"), site.frames("sprite 7")], [3, 2]);
    let screen = String::from_utf8(site.file("ENDOOM", "image")).unwrap();
    assert!(screen.contains(r##"fill="#ff5">&lt;b&gt;&amp;</text>"##), "{screen}");

    // Tone 33 is the A of 440 Hz, here for one second.
    let wave = site.file("DPBEEP", "audio");
    let cycles = wave[44..].windows(2).filter(|pair| pair[0] > 128 && pair[1] < 128).count();
    assert!((439..=442).contains(&cycles), "{cycles}");
}

#[test]
fn a_texture_is_its_patches_in_order_and_cut_to_size() {
    let sandbox = small_mod();
    sandbox.ok("gallery mod.wad -o site");
    let site = Site::read(&sandbox);
    let wall = Png::read(&site.file("WALL", "image"), &Limits::default()).unwrap();
    let pixels: Vec<_> = wall.to_rgba().iter().map(|it| (it[3] > 0).then_some(it[0])).collect();
    assert_eq!(pixels, [Some(3), Some(1), None, Some(1), Some(2), Some(3)]);
    assert_eq!(site.field("WALL", "caption"), "3×2, 3 of its 4 patches");
    assert_eq!(site.field("NONE", "caption"), "8×8, not drawn");

    sandbox.write("mod/texture1.txt", "MANY 100 100\n* DOT 0 0\n".repeat(50));
    sandbox.ok("pack mod -o mod.wad");
    let said = sandbox.ok("gallery mod.wad -o site --force --max-pixels 10000").stderr;
    assert!(said.contains("its later textures are not drawn"), "{said}");
}

#[test]
fn a_textures_text_is_composed_in_true_colour() {
    let sandbox = Sandbox::new();
    let [red, blue] = [[255, 0, 0, 255], [0, 0, 255, 255]];
    sandbox.write("mod/art/pair.png", lumpkit_indexed::rgba_to_png(2, &[red, blue]).unwrap());
    sandbox.write("mod/textures.txt", "#include \"more/walls.txt\"");
    let text = "Texture TURNED, 2, 2 { Patch \"art/Pair.png\", 1, 0 { Rotate 90 } }
        Sprite optional LAMPA0, 2, 2 { Patch TURNED, 0, 0 { FlipX FlipY Alpha 0.5 } Patch LOST, 0, 0 }";
    sandbox.write("mod/more/walls.txt", text);
    sandbox.ok("gallery mod -o site");
    let site = Site::read(&sandbox);
    let pixels = |name| Png::read(&site.file(name, "image"), &Limits::default()).unwrap().to_rgba();
    assert_eq!(pixels("TURNED"), [[0; 4], red, [0; 4], blue]);
    assert_eq!(pixels("LAMPA0"), [blue, [0; 4], red, [0; 4]]);
    assert_eq!(
        site.field("LAMPA0", "caption"),
        "2×2, 1 of its 2 patches, without its colour effects"
    );
    assert_eq!(["TURNED", "LAMPA0"].map(|it| site.field(it, "namespace")), ["textures", "sprites"]);
}

#[test]
fn the_site_is_the_same_every_time_and_replaces_nothing_unasked() {
    let sandbox = small_mod();
    sandbox.ok("gallery mod.wad -o site --threads 4");
    assert!(Site::read(&sandbox).1.len() > 5);
    let first = sandbox.read("site/cards.js");
    sandbox.fails("gallery mod.wad -o site", "--force");
    sandbox.ok("gallery mod.wad -o site --force --threads 1");
    assert!(sandbox.read("site/cards.js") == first);
}

#[test]
fn a_pk3_shows_its_own_files_and_maps_and_what_is_broken() {
    let sandbox = Sandbox::with_demo();
    let (demo, long) = (sandbox.read("demo.wad"), "a é ".repeat(50_000) + "é ");
    let lumps = [
        ("sprites/../../a.png", &patch()[..]),
        ("maps/CAVE.wad", &demo),
        ("cut.wad", &demo[..20]),
        ("long.txt", long.as_bytes()),
    ];
    sandbox.archive("in.pk3", &Pk3, &lumps);
    let said = sandbox.ok("gallery in.pk3 -o site").stderr;
    assert!(said.contains("warning: cut.wad: "), "{said}");
    let site = Site::read(&sandbox);
    assert_eq!(site.field("a.png", "image"), "media/0_0.png");
    assert_eq!(site.field("a.png", "caption"), "2×2, offset 5,-6");
    assert_eq!(site.field("a.png", "within"), "sprites/../..");
    assert_eq!(site.field("MAP01", "within"), "maps/CAVE.wad");
    assert!(!site.field("cut.wad", "problem").is_empty());
    assert!(site.field("long.txt", "text").ends_with("\n[3 more bytes are not shown]"));

    sandbox.ok("draw in.pk3 --map cave -o cave.svg");
    let walls = |svg| {
        String::from_utf8(svg).unwrap().lines().find(|it| it.contains("\"wall\"")).map(String::from)
    };
    assert_eq!(
        walls(sandbox.read("cave.svg")).unwrap(),
        walls(site.file("MAP01", "image")).unwrap()
    );
}

#[test]
fn a_drawing_shows_the_trigger_that_was_set() {
    let sandbox = Sandbox::with_demo();
    sandbox.ok("things convert demo.wad");
    sandbox.ok("things set demo.wad --map MAP01 --type 3001 --on pain --special 11 --args 1,8");
    sandbox.ok("draw demo.wad --map map01 -o map.svg");
    let svg = String::from_utf8(sandbox.read("map.svg")).unwrap();
    assert_eq!(svg.matches(">pain: Door_Open(1, 8)</tspan>").count(), 1, "{svg}");

    sandbox.expect(1, "draw demo.wad --map MAP02 -o map.svg");
    sandbox.fails("draw demo.wad --map MAPINFO -o map.svg", "MAPINFO: this is not a map");
    sandbox.fails("draw demo.wad --map MAP01 -o demo.wad", "end its name in .svg");
}

/// Runs a script of `testdata/gallery` in the sandbox.
fn script(sandbox: &Sandbox, name: &str, arguments: &[&str]) {
    let mut command = Command::new(python());
    command.arg(testdata("gallery").join(name)).args(arguments).current_dir(sandbox.path(""));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
}

#[test]
#[ignore = "needs Chromium, Playwright and Pillow"]
fn the_demo_works_in_a_browser() {
    let sandbox = Sandbox::new();
    script(&sandbox, "demo.py", &[BINARY, "demo.wad"]);
    sandbox.ok("gallery demo.wad -o site");
    script(&sandbox, "browse.py", &["demo", "site"]);
}

#[test]
#[ignore = "needs Chromium, Playwright and the corpus"]
fn a_maps_marks_match_its_list_in_a_browser() {
    let sandbox = Sandbox::new();
    sandbox.copy(&corpus("wads/hexen-attic043.wad"), "in.wad");
    sandbox.ok("things convert in.wad");
    sandbox.ok("gallery in.wad -o site");
    script(&sandbox, "browse.py", &["marks", "site"]);
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn a_mods_texts_songs_links_and_findings_work_in_a_browser() {
    let sandbox = Sandbox::new();
    let lamp = testdata("lamp");
    for file in
        WalkDir::new(&lamp).into_iter().map(|it| it.unwrap().into_path()).filter(|it| it.is_file())
    {
        sandbox.copy(&file, &format!("mod/{}", file.strip_prefix(&lamp).unwrap().display()));
    }
    let filler = "Nothing to see.\n".repeat(900);
    sandbox.write(
        "mod/docs/a-story-with-a-long-name.txt",
        format!("{filler}{} a Needle.\n{filler}", "far ".repeat(300)),
    );
    sandbox.write("mod/docs/b.txt", filler);
    let song = lumpkit::open(testdata("stored/v1.3/archive.wad"))
        .unwrap()
        .entry(0)
        .read()
        .unwrap()
        .to_vec();
    sandbox.write("mod/music/tune.mus", song);
    sandbox.write("mod/graphics/TITLEPIC.lmp", picture(3));
    sandbox.write(
        "mod/sounds/long.lmp",
        [&b"\x03\0\x11\x2B\0\0\x08\0"[..], &vec![128; 1 << 19]].concat(),
    );
    sandbox.ok("gallery mod -o site");
    script(&sandbox, "browse.py", &["mod", "site"]);
}

#[test]
#[ignore = "needs Chromium and Playwright"]
fn names_and_text_stay_text_in_a_browser() {
    let (sandbox, markup) = (Sandbox::new(), "</script><i>\"'`${1}\u{2028}&amp;");
    sandbox.archive("inner.wad", &Wad, &[("<i>", b""), ("THINGS", b"")]);
    let inner = sandbox.read("inner.wad");
    let lumps = [("<i>a.txt", markup.as_bytes()), ("<i>b.wad", &inner)];
    sandbox.archive("&lt;.pk3", &Pk3, &lumps);
    sandbox.ok("gallery &lt;.pk3 -o site");
    script(&sandbox, "browse.py", &["markup", "site"]);
}

#[test]
#[ignore = "needs Chromium, Playwright and the Freedoom IWADs"]
fn all_of_freedoom_loads_in_a_browser() {
    let sandbox = Sandbox::new();
    sandbox.copy(&iwad("freedoom2.wad"), "in.wad");
    let said = sandbox.ok("gallery in.wad -o site").stderr;
    assert_eq!(said.lines().count(), 1, "{said}");
    script(&sandbox, "browse.py", &["freedoom", "site"]);
}
