//! What `add` and `replace` convert, refuse and keep.

use lumpkit_core::{Lump, json::Json};
use lumpkit_indexed::{Image, Palette, Pixel};

use crate::{
    loading::pieces::{between, lump, picture, pk3, room, wad},
    support::Sandbox,
};

fn grey() -> Lump {
    lump("PLAYPAL", Palette::grey().as_bytes())
}

fn png(width: usize, height: usize) -> Vec<u8> {
    let image = Image::from_pixels(width, vec![Pixel::of(9); width * height]).unwrap();
    image.to_png(&Palette::grey()).unwrap()
}

/// 8x8 and of 24 bits, with each row a lighter grey than the one above.
fn bmp() -> Vec<u8> {
    let header = [54 + 192, 0, 54, 40, 8, 8, 0x18_0001, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    let rows = (0..8).rev().flat_map(|row| [row; 24]);
    b"BM".iter().chain(header.as_flattened()).copied().chain(rows).collect()
}

/// Two pixels: a grey of 7, and a transparent one.
fn gif() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = gif::Encoder::new(&mut file, 2, 1, &[7, 7, 7, 0, 0, 0]).unwrap();
    encoder.write_frame(&gif::Frame::from_indexed_pixels(2, 1, [0, 1], Some(1))).unwrap();
    drop(encoder);
    file
}

fn bytes(sandbox: &Sandbox, archive: &str, name: &str) -> Vec<u8> {
    sandbox.lumps(archive).into_iter().rfind(|it| it.0 == name.as_bytes()).unwrap().1
}

fn value(sandbox: &Sandbox, archive: &str, name: &str) -> Json {
    let document = sandbox.open(archive);
    document.entry(document.select_lump(name).unwrap().1).decode().unwrap()
}

#[test]
fn bmp_and_gif_files_are_converted() {
    let sandbox = Sandbox::new();
    let flats = between("F_START", "F_END", [lump("GOO", [1; 64])]);
    sandbox.write("a.wad", wad([vec![grey(), lump("LAMP", picture(1))], flats].concat()));
    sandbox.write("new.bmp", bmp());
    sandbox.write("new.gif", gif());
    sandbox.ok("replace a.wad GOO new.bmp");
    sandbox.ok("add a.wad new.bmp --namespace flats");
    let rows: Vec<u8> = (0..8).flat_map(|row| [row; 8]).collect();
    assert_eq!([bytes(&sandbox, "a.wad", "GOO"), bytes(&sandbox, "a.wad", "NEW")], [&rows[..]; 2]);
    sandbox.ok("replace a.wad LAMP new.gif");
    assert_eq!(
        value(&sandbox, "a.wad", "LAMP").to_string(),
        r#"{"left":32,"top":64,"rows":[[7,null]]}"#
    );
}

#[test]
fn a_picture_that_replaces_a_png_gets_its_offsets() {
    let sandbox = Sandbox::new();
    let sprites = between("S_START", "S_END", [lump("LAMPA0", png(8, 8))]);
    sandbox.write("a.wad", wad([vec![grey()], sprites].concat()));
    sandbox.write("new.bmp", bmp());
    sandbox.ok("offsets a.wad LAMPA0 --set 3,4");
    sandbox.ok("replace a.wad LAMPA0 new.bmp");
    let picture = value(&sandbox, "a.wad", "LAMPA0");
    assert!(picture["left"] == 3 && picture["top"] == 4, "{picture}");
}

#[test]
fn what_does_not_convert_is_refused_without_raw() {
    let sandbox = Sandbox::with_samples();
    sandbox.write(
        "wide.txt",
        Vec::from_iter("\u{feff}WALL 64 64\n".encode_utf16().flat_map(u16::to_le_bytes)),
    );
    sandbox.write("a.png", png(10, 1));
    sandbox.write("ten.txt", "ten bytes\n");
    sandbox.write("a.jpg", b"\xFF\xD8\xFF\xE0 a photograph");
    let before = sandbox.read("s.wad");
    for line in [
        "replace s.wad TEXTURE1 wide.txt",
        "replace s.wad TERRAIN wide.txt",
        "replace s.wad TERRAIN a.png",
        "replace s.wad DSCHIME a.png",
        "replace s.wad LAMPA0 a.jpg",
        "replace s.wad MAP01/THINGS ten.txt",
        "add s.wad a.jpg --namespace sprites",
        "add s.wad ten.txt --after TILES1",
        "add s.wad wide.txt --name TEXTURE1",
    ] {
        sandbox.fails(line, "--raw");
        assert!(sandbox.read("s.wad") == before);
        sandbox.ok(&format!("{line} --raw -o raw.wad"));
    }
    sandbox.fails("replace s.wad TEXTURE1 wide.txt", "UTF-16");
}

#[test]
fn a_file_in_the_lumps_own_format_is_taken() {
    let sandbox = Sandbox::with_samples();
    for (name, like) in [("LAMPA0", "BRICK"), ("TILES1", "TILES2"), ("TERRAIN", "S_SKIN")] {
        sandbox.write("new.lmp", bytes(&sandbox, "s.wad", like));
        sandbox.ok(&format!("replace s.wad {name} new.lmp"));
        assert_eq!(bytes(&sandbox, "s.wad", name), sandbox.read("new.lmp"));
    }
}

#[test]
fn textures_keep_their_patches_when_pnames_changes() {
    let sandbox = Sandbox::with_samples();
    let textures = value(&sandbox, "s.wad", "TEXTURE1");
    sandbox.write("PNAMES.txt", "BUTTON2\nBUTTON1\nBRICK\n");
    for line in ["replace s.wad PNAMES PNAMES.txt", "unset s.wad PNAMES 0", "add s.wad PNAMES.txt"]
    {
        assert!(
            sandbox
                .ok(&format!("{line} -o new.wad"))
                .stderr
                .contains("TEXTURE1: it is encoded anew")
        );
        assert_eq!(value(&sandbox, "new.wad", "TEXTURE1"), textures, "{line}");
    }
    assert!(sandbox.ok("remove s.wad PNAMES").stderr.contains("TEXTURE1: it refers by number"));
}

/// One column of 200 pixels in one post, under a header that gives this height.
fn sky(height: u8) -> Vec<u8> {
    let header = [1, 0, height, 0, 0, 0, 0, 0, 12, 0, 0, 0, 0, 200, 0];
    header.into_iter().chain(0..200).chain([199, 0xFF]).collect()
}

#[test]
fn a_skys_columns_stay_whole() {
    for height in [200, 128] {
        let sandbox = Sandbox::new();
        sandbox.write("a.wad", wad([grey(), lump("SKY1", sky(height))]));
        let mut expected = sky(height);
        expected[20] = 99;
        sandbox.ok("set a.wad SKY1 rows/5/0 99 -o set.wad");
        sandbox.ok("extract set.wad -o set");
        sandbox.ok("replace a.wad SKY1 set/graphics/SKY1.png -o replaced.wad");
        sandbox.ok("extract a.wad -o a");
        sandbox.copy(&sandbox.path("set/graphics/SKY1.png"), "a/graphics/SKY1.png");
        sandbox.ok("pack a -o packed.wad");
        for archive in ["set.wad", "replaced.wad", "packed.wad"] {
            assert_eq!(bytes(&sandbox, archive, "SKY1"), expected, "{archive}");
        }
    }
}

#[test]
fn a_raw_screen_stays_one_at_any_width() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.wad",
        wad([grey(), lump("TITLE", [200; 560 * 200]), lump("CREDIT", [200; 64_000])]),
    );
    sandbox.write("wide.png", png(560, 200));
    for name in ["TITLE", "CREDIT"] {
        sandbox.ok(&format!("replace a.wad {name} wide.png"));
        assert!(bytes(&sandbox, "a.wad", name) == [9; 560 * 200]);
    }
}

#[test]
fn a_mask_chunk_gets_a_note() {
    let sandbox = Sandbox::new();
    let mut file = png(4, 4);
    file.splice(33..33, [&b"\0\0\0\0alPh"[..], &crc32fast::hash(b"alPh").to_be_bytes()].concat());
    sandbox.write("MASK.png", file);
    sandbox.write("a.wad", wad([grey()]));
    assert!(sandbox.ok("add a.wad MASK.png").stderr.contains("alPh"));
}

#[test]
fn only_a_lone_map_goes_among_the_maps() {
    let sandbox = Sandbox::new();
    sandbox.write("MAP01.wad", wad(room("MAP01", "-", &[])));
    sandbox.write("mod.wad", wad([room("MAP01", "-", &[]), vec![lump("MAPINFO", "")]].concat()));
    sandbox.ok("add rel.zip mod.wad MAP01.wad");
    assert_eq!(sandbox.names("rel.zip"), "mod.wad maps/MAP01.wad");
}

#[test]
fn a_second_map_of_one_name_gets_a_warning() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("MAP02.wad", wad(room("MAP01", "-", &[])));
    for line in ["add s.wad MAP02.wad", "rename s.wad MAP01 MAP02"] {
        let said = sandbox.ok(&format!("{line} -o new.wad")).stderr;
        assert!(said.contains("2 maps are now called MAP02"), "{said}");
        assert!(!said.contains("to s.wad"), "{said}");
    }
    assert_eq!(sandbox.ok("rename s.wad MAP01 MAP09").stderr, "");
}

#[test]
fn slips_in_texts_and_folders_are_understood() {
    let sandbox = Sandbox::with_samples();
    sandbox.write("terrain.txt", "terrain Mud {\n footclip 4\n fotclip 9\n liquid\n}\n");
    sandbox.ok("unset terrain.txt terrain/Mud/fotclip");
    assert_eq!(sandbox.read("terrain.txt"), b"terrain Mud {\n footclip 4\n liquid\n}\n");

    sandbox.write("skindef.txt", "[Info]\nName\u{a0}=\u{a0}\"Lamp\"\n");
    assert!(sandbox.ok("show skindef.txt --json").stdout.contains(r#""name":"Lamp""#));
    sandbox.write("mod/gldefs.txt", "object\u{a0}Lamp { }");
    assert!(sandbox.ok("check mod").stdout.contains("no-break space"));

    sandbox.write("a.pk3", pk3([lump("sprites/DSSAW.lmp", bytes(&sandbox, "s.wad", "DSCHIME"))]));
    assert!(sandbox.ok("list a.pk3").stdout.contains(" dmx "));
}
