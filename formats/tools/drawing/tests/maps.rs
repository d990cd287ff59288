//! Drawings of small maps in each format, and of real ones.
#![allow(clippy::unwrap_used, reason = "a failure should end the test")]

use std::collections::HashSet;

use lumpkit_core::{Archive, Container, Data, Limits, Lump, Result, Scope};
use lumpkit_drawing::Drawing;
use lumpkit_map::{Action, Record};
use lumpkit_specials::{Slot, Table, Trigger};
use lumpkit_testkit::{corpus, files_in, iwads};
use lumpkit_things::ExtendedThing;
use lumpkit_wad::Wad;

/// The first map's drawing, and the notes on it.
fn draw(lumps: &[(&str, &[u8])]) -> Result<(Drawing, String)> {
    let lumps = lumps.iter().map(|&(name, bytes)| Lump::new(name, bytes)).collect();
    let scope = Scope::default().with_archive(Archive::with_lumps(&Wad, lumps));
    let context = scope.context_of(0);
    let drawing = Drawing::of(&context)?;
    Ok((drawing, context.into_notes().iter().map(ToString::to_string).collect()))
}

fn udmf(text: &str) -> Result<(Drawing, String)> {
    draw(&[("MAP01", b""), ("TEXTMAP", text.as_bytes()), ("ENDMAP", b"")])
}

fn path<'a>(svg: &'a str, class: &str) -> &'a str {
    let line = svg.lines().find(|line| line.contains(&format!("class=\"{class}\""))).unwrap();
    line.rsplit('"').nth(1).unwrap()
}

#[test]
fn north_is_up_and_lines_are_drawn_by_kind() {
    let words = |words: &[u16]| words.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let none = u16::MAX;
    let lines =
        [[0, 1, 0, 0, 0, 0, none], [1, 2, 0, 0, 0, 0, 1], [2, 0, 0, 11, 0, 0, none], [9; 7]];
    let (drawing, notes) = draw(&[
        ("<A&\x01", b""),
        ("THINGS", b""),
        ("LINEDEFS", &words(lines.as_flattened())),
        ("VERTEXES", &words(&[0, 0, 0, 64, 32, 64])),
    ])
    .unwrap();
    let svg = drawing.to_svg();
    let paths = ["wall", "open", "special"].map(|class| path(&svg, class));
    assert_eq!(paths, ["M0 0L0 -64", "M0 -64L32 -64", "M32 -64L0 0"]);
    let bare = drawing.to_preview().media.unwrap().data;
    assert!(String::from_utf8_lossy(&bare.bytes().unwrap()).contains(r#"viewBox="-16 -80 64 96""#));
    assert!(svg.contains(r"<title>&lt;A&amp;\x01</title>"), "{svg}");
    assert!(notes.contains("1 line cannot be drawn"), "{notes}");
}

#[test]
fn a_thing_with_a_table_is_marked_with_its_triggers() {
    let mut table = Table::default();
    let action = Action::new("Door_Open".parse().unwrap(), &[1, 16]).unwrap();
    table.set(Trigger::Pain, Slot { action, target: true });
    table.set(Trigger::Use, Slot { action, target: false });
    let plain = ExtendedThing { x: 8, y: -16, kind: 3001, ..ExtendedThing::default() };
    let with_table = |number| {
        let things = [plain, ExtendedThing { tid: 5, table: number, ..plain }];
        draw(&[
            ("MAP01", b""),
            ("THINGS", &ExtendedThing::write_all(&things).unwrap()),
            ("LINEDEFS", b""),
            ("VERTEXES", b""),
            ("BEHAVIOR", b""),
            ("SPECIALS", &Table::write_all(&[table]).unwrap()),
        ])
    };
    let (drawing, _) = with_table(1).unwrap();
    let (svg, preview) = (drawing.to_svg(), drawing.to_preview());
    assert_eq!(svg.matches("class=\"marked\"").count(), 1);
    assert!(svg.contains(">pain: Door_Open(1, 16) as target</tspan>"), "{svg}");
    assert_eq!(preview.caption, "extended format, 0 lines, 2 things, 1 with specials");
    assert_eq!((&*preview.marks[0].name, preview.marks[0].at), ("DoomImp", [0.5, 0.5]));
    assert_eq!(
        preview.marks[0].text,
        "thing 1, type 3001, tid 5, at 8,-16\npain: Door_Open(1, 16) as target\nuse: Door_Open(1, 16)"
    );
    assert!(with_table(2).unwrap_err().to_string().starts_with("thing 1: it uses table 2"));
}

#[test]
fn udmf_is_read_as_editors_write_it() {
    let text = "\u{feff}namespace = \"zdoom\"; // a map\r\n\
        LineDef { v1 = 0; v2 = 0x1; sideback = -1; comment = \"} \\\" {\"; }\n\
        vertex /* 0 */ { x = -1.5; y = 1e2; } vertex{X=+3;y=0;}\n\
        thing { x = 0; y = 0; type = 9; special = 80; arg0 = 300; arg2 = 1; skill1 = true; }";
    let (drawing, _) = udmf(text).unwrap();
    assert_eq!(path(&drawing.to_svg(), "wall"), "M-1.5 -100L3 0");
    assert_eq!(
        drawing.to_preview().marks[0].text,
        "thing 0, type 9, at 0,0\ndeath: ACS_Execute(300, 0, 1)"
    );

    for (text, expected) in [
        ("\nvertex { x = 1 }", "TEXTMAP: line 2, column 14: expected `;`"),
        ("vertex { x = nan; y = 0; }", "TEXTMAP: line 1, column 1: the block has no usable x"),
    ] {
        let error = udmf(text).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn things_in_one_place_get_numbers_apart_and_their_games_names() {
    let ettin = "thing { x = 0; y = 0; type = 10030; special = 80; }";
    let (drawing, _) = udmf(&format!("namespace = \"hexen\"; {}", ettin.repeat(30))).unwrap();
    let svg = drawing.to_svg();
    let labels = svg.lines().filter(|line| line.contains("class=\"marked\""));
    let places: HashSet<_> =
        labels.map(|line| line.split("<circle").nth(1)?.split(" r=").next()).collect();
    assert_eq!(places.len(), 30);
    assert!(svg.contains(">30</tspan> Ettin (thing 29, type 10030, at 0,0)"), "{svg}");
}

#[test]
#[ignore = "needs the Freedoom IWADs and the corpus"]
fn every_real_map_is_drawn_whole() {
    let is_udmf = |path: &std::path::PathBuf| path.to_string_lossy().contains("udmf-");
    let mut drawn = 0;
    for path in files_in(&corpus("wads")).into_iter().filter(is_udmf).chain(iwads()) {
        let archive = Wad.read(&Data::open(&path).unwrap(), &Limits::default()).unwrap();
        let maps = archive.outline().maps;
        let scope = Scope::default().with_archive(archive);
        for map in maps {
            let context = scope.context_of(map.lumps.start);
            let lines = match (context.map_lump("LINEDEFS"), context.map_lump("TEXTMAP")) {
                (Some(lump), _) => lump.len() as usize / 14,
                (_, text) => {
                    let text = String::from_utf8(text.unwrap().bytes().unwrap().into()).unwrap();
                    text.lines().filter(|line| line.starts_with("linedef")).count()
                }
            };
            assert!(lines > 0, "{} {}", path.display(), map.name);
            let svg = Drawing::of(&context).unwrap().to_svg();
            let segments = ["wall", "open", "special"].map(|it| self::path(&svg, it)).concat();
            assert_eq!(segments.matches('M').count(), lines, "{} {}", path.display(), map.name);
            drawn += 1;
        }
    }
    assert!(drawn > 100, "{drawn}");
}
