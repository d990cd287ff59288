use lumpkit_core::Lump;
use lumpkit_map::{DoomLinedef, Record, Sidedef};
use lumpkit_sketch::Sketch;
use lumpkit_things::DoomThing;

use crate::{
    loading::pieces::{between, lump, pk3, wad},
    support::Sandbox,
};

/// The front side of each line of a bare room after a shrink, given some lines' types and tags.
fn fronts(specials: &[(usize, u16, u16)]) -> Vec<u16> {
    let mut sketch = Sketch::new(&["aaa"]);
    for &(line, kind, tag) in specials {
        (sketch.lines[line].kind, sketch.lines[line].tag) = (kind, tag);
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.wad", wad(sketch.lumps("MAP01", &[DoomThing::default()], &sketch.lines)));
    sandbox.ok("repack a.wad --shrink -o b.wad");
    sandbox.ok("diff a.wad b.wad");
    let lines = DoomLinedef::read_all(&sandbox.lump("b.wad", "LINEDEFS")).unwrap();
    let sides = Sidedef::read_all(&sandbox.lump("b.wad", "SIDEDEFS")).unwrap();
    assert!(lines.iter().all(|line| sides[usize::from(line.front.0)] == sketch.sides[0]));
    lines.iter().map(|line| line.front.0).collect()
}

#[test]
fn sides_are_shared_unless_a_special_can_change_them() {
    assert_eq!(fronts(&[]), [0, 1, 1, 1, 1, 1, 1, 1]);
    // A switch, a scroller, and a teleporter that is walked over.
    assert_eq!(fronts(&[(2, 11, 0), (4, 48, 0), (6, 97, 1)]), [0, 1, 2, 1, 3, 1, 1, 1]);
    // Boom's scroller of tagged walls, with a tag and without.
    assert_eq!(fronts(&[(2, 254, 9), (5, 0, 9)]), [0, 1, 2, 1, 1, 3, 1, 1]);
    assert_eq!(fronts(&[(2, 254, 0)]), [0, 1, 2, 3, 4, 5, 6, 7]);
}

#[test]
fn equal_columns_lists_and_lumps_are_stored_once() {
    let words = |words: &[u16]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let (upper, lower): (&[u8], &[u8]) = (&[0, 1, 7, 7, 7], &[2, 1, 9, 9, 9, 0xFF]);
    let header = |starts: [u16; 3]| words(&[3, 4, 0, 0, starts[0], 0, starts[1], 0, starts[2], 0]);
    let picture = [&header([20, 26, 37]), lower, upper, lower, upper, lower].concat();
    let shared = [&header([25, 20, 20]), upper, lower].concat();
    let mut map = crate::loading::pieces::room("MAP01", "STARTAN2", &[]);
    map[10] = lump("BLOCKMAP", words(&[0, 0, 3, 1, 7, 10, 12, 0, 5, !0, 0, !0, 0, 5, !0]));
    let twins = ["A", "B"].map(|name| lump(name, [3; 5000]));
    let sandbox = Sandbox::new();
    sandbox.write_wad(
        "a.wad",
        [map, twins.into(), between("S_START", "S_END", [lump("LAMPA0", picture)])],
    );

    sandbox.ok("repack a.wad --shrink -o b.wad");
    assert_eq!(sandbox.lump("b.wad", "LAMPA0"), shared);
    assert_eq!(sandbox.lump("b.wad", "BLOCKMAP"), words(&[0, 0, 3, 1, 7, 10, 7, 0, 5, !0, 0, !0]));
    assert!(sandbox.read("b.wad").len() + 5000 < sandbox.read("a.wad").len());
    sandbox.ok("repack b.wad --shrink -o c.wad");
    assert_eq!(sandbox.read("b.wad"), sandbox.read("c.wad"));
}

#[test]
fn a_png_is_recompressed_with_its_other_chunks_kept() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 64, 64);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(vec![9, 9, 9, 1, 1, 1, 9, 9, 9]);
    encoder.set_compression(png::Compression::NoCompression);
    let mut writer = encoder.write_header().unwrap();
    writer.write_chunk(png::chunk::ChunkType(*b"grAb"), &[0, 0, 0, 4, 0, 0, 0, 8]).unwrap();
    let pixels = Vec::from_iter((0..64 * 64).map(|at| (at % 3) as u8));
    writer.write_image_data(&pixels).unwrap();
    writer.finish().unwrap();
    let sandbox = Sandbox::new();
    let inner = wad([Lump::new("LOGO", file.clone())]);
    sandbox.write(
        "a.pk3",
        pk3([lump("a.png", &file), lump("cut.png", &file[..200]), lump("b.wad", inner)]),
    );
    sandbox.write("s.rhai", r#"open("a.pk3").save("b.pk3", #{ shrink: true });"#);
    sandbox.ok("run s.rhai");

    let small = sandbox.lump("b.pk3", "a.png");
    let pixels_at = file.windows(4).position(|bytes| bytes == b"IDAT").unwrap() - 4;
    assert!(small.len() < file.len() / 10 && small[..pixels_at] == file[..pixels_at]);
    let mut decoded = vec![0; pixels.len()];
    png::Decoder::new(std::io::Cursor::new(&small))
        .read_info()
        .unwrap()
        .next_frame(&mut decoded)
        .unwrap();
    assert_eq!(decoded, pixels);
    assert_eq!(sandbox.lump("b.pk3", "b.wad/LOGO"), small);
    assert_eq!(sandbox.lump("b.pk3", "cut.png"), file[..200]);
    sandbox.ok("diff a.pk3 b.pk3");
}
