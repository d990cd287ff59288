use lumpkit_core::{Candidate, Codec, Format, Name, Scope};
use lumpkit_terrain::Terrain;

use crate::{check, swamp, wad};

#[test]
fn one_run_reports_each_mistake_once() {
    let text = "terain A {\nfootclpi 3\nfootclip deep\ndamageamount\nliquid\n\
        terrain B { playeronly }\nnonsense x { y { } }\n}\nfloor F Wter\nsplash S { sound = a }";
    assert_eq!(
        check(text, &[]),
        [
            "1 error: `terain` is no top-level keyword; did you mean `terrain`?",
            "2 error: `footclpi` is no terrain keyword; did you mean `footclip`?",
            "3 error: `deep` is not a number",
            "4 error: `damageamount` lacks a whole number",
            "6 error: `playeronly` is no terrain keyword; it belongs in a `k8vavoom` block",
            "7 error: `nonsense` is no top-level keyword",
            "8 error: this `}` belongs to nothing",
            "9 warning: no terrain is called `Wter`; did you mean `Water`?",
            "10 error: TERRAIN has no `=` between a keyword and its value",
        ]
    );
}

#[test]
fn each_engine_has_its_own_complaints() {
    // The text, then the start of the one finding in GZDoom and in k8vavoom, if there is one.
    for (text, gzdoom, k8vavoom) in [
        ("splash S modify { }", "", "error: k8vavoom rejects `modify`"),
        ("terrain T { k8vavoom { optout } }", "error: GZDoom rejects `k8vavoom`", ""),
        ("terrain T { stepsounds a }", "", "error: k8vavoom rejects `stepsounds`"),
        ("terrain T { walkingsteptime 1 }", "error: GZDoom rejects", "error: k8vavoom rejects"),
        ("defaultterrain Solid { }", "error: GZDoom rejects a body", ""),
        (
            "terrain T { liquid",
            "error: this `terrain` block lacks",
            "warning: this `terrain` block",
        ),
        ("terrain T { damageamount MAXINT }", "", "error: k8vavoom rejects `MAXINT`"),
        ("/+ a +/", "error: GZDoom has no `/+", ""),
        ("#region a", "", "error: k8vavoom has no `#region`"),
        ("floor F T terrain T { }", "warning: the terrain `T` is not defined yet", ""),
        ("floor F None", "", "warning: no terrain is called `None`"),
        ("ifdoom ifdoom\nendif", "warning: sections do not nest", "error: sections do not nest"),
        ("ifdoom\nENDIF", "", "warning: in other games"),
        ("endif", "warning: this `endif` closes", "warning: this `endif` closes"),
        ("splash S { chunkxvelshift 255 }", "", "warning: `chunkxvelshift` is out of range"),
        ("terrain T { damagetimemask 34 }", "", "warning: k8vavoom takes this as a bit mask"),
        ("splash S { sound\nnoalert }", "warning: `sound` takes the", "warning: `sound` takes the"),
    ] {
        for (engine, expected) in [("gzdoom", gzdoom), ("k8vavoom", k8vavoom)] {
            let found = check(text, &[("engine", engine)]);
            assert_eq!(found.len(), usize::from(!expected.is_empty()), "{text}: {found:?}");
            assert!(found.iter().all(|line| line[2..].starts_with(expected)), "{text}: {found:?}");
        }
    }
}

#[test]
fn k8vavoom_extensions_are_checked() {
    for (text, expected) in [
        ("terrain T { k8vavoom { notliquid } }", "takes only `notliqid`"),
        ("terrain T { k8vavoom { bootprint B } }", "error: no bootprint is called `B`"),
        ("terrain T { k8vavoom { bootprinttime 1 2 } }", "retired"),
        ("terrain T { k8vavoom { landvolume 2 } }", "from 0 to 1"),
        ("assign_bootprint B { } bootprint B { }", "error: the bootprint `B` is not defined yet"),
        ("bootprint none { }", "error: k8vavoom rejects this name"),
        ("bootprint B { decal D }", "retired"),
        ("bootprint B { basedecal D { pic P } }", "retired"),
        ("bootprint B { stade flatpic }", "did you mean `shade`?"),
        ("bootprint B { shade \"00 zz\" }", "not a colour"),
        ("bootprint B { shade flatpic maxout 256 }", "from 0 to 255"),
        ("bootprint B { time 2 1 }", "reversed"),
        ("bootprint B { flat \"a[\" }", "unfinished"),
        ("bootprint B { animator LiquidBootPrintFade }", "did you mean `LiquidBootPrintFader`?"),
        ("floorglob a Water", "obsolete"),
    ] {
        let found = check(text, &[]);
        assert!(matches!(&found[..], [only] if only.contains(expected)), "{text}: {found:?}");
    }
}

#[test]
fn a_game_leaves_out_the_other_sections() {
    let text = "ifhexen\nbogus\nendif\nfloor F Ice";
    assert_eq!(check(text, &[]), ["2 error: `bogus` is no top-level keyword"]);
    assert_eq!(check(text, &[("game", "doom")]), ["4 warning: no terrain is called `Ice`"]);
}

#[test]
fn the_way_a_file_is_saved_changes_nothing_or_is_named() {
    let text = swamp();
    for saved in
        [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n")), text.trim_end().into()]
    {
        assert_eq!(check(saved, &[]), [""; 0]);
    }
    let wide: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(
        check(wide, &[]),
        ["1 error: the text is UTF-16, which engines do not read; save it as UTF-8"]
    );
}

#[test]
fn lumps_see_each_other_and_the_last_speaks_for_decals_and_players() {
    let lumps: [(_, &[u8]); 4] = [
        ("TERRAIN", b"terrain Bog { } bootprint Muddy { animator Dry }"),
        ("DECALDEF", b"fader Dry { }\ndecal D { k8vavoom { BootPrint Mudy } }"),
        ("DECORATE", b"actor P { Player.BaseBootPrintDecal E\n+Player.BootPrintFlipp\nPlayer.BootPrintDelayTime0 1 }"),
        ("TERRAIN", b"floor F Bog"),
    ];
    let scope = Scope::default().with_archive(wad(&lumps));
    let found = |index: usize| Terrain.check(lumps[index].1, &scope.context_of(index));
    assert_eq!(found(0), []);
    let lines: Vec<_> =
        found(3).iter().map(|finding| format!("{}: {}", finding.place, finding.message)).collect();
    assert_eq!(
        lines,
        [
            "DECORATE:2: k8vavoom has no `Player.BootPrintFlipp`",
            "DECORATE:3: this is one end of a range",
            "DECORATE:1: no decal is called `E`",
            "DECALDEF:2: no bootprint is called `Mudy`",
        ]
    );
}

#[test]
fn it_is_found_by_name_or_as_a_loose_file() {
    let is_found = |path: &str, text: &str, is_loose| {
        let path = Name::from(path);
        let mut file = Candidate::at_path(&path, text.len() as u64, text.as_bytes());
        file.is_loose = is_loose;
        Terrain.detect(&file).is_some()
    };
    assert!(is_found("Terrain.mud", "", false) && is_found("vterrain", "", false));
    assert!(is_found("swamp.txt", &swamp(), true) && !is_found("swamp.txt", &swamp(), false));
    assert!(!is_found("notes.txt", "Floor plans are in the zip.", true));
}
