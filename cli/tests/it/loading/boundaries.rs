//! Rules that go by which archive a lump is in, and names that the game has a use for.

use lumpkit_core::Lump;

use super::pieces::*;
use crate::support::Sandbox;

type Files<'a> = &'a [(&'a str, &'a str)];

fn lumps(files: Files<'_>) -> Vec<Lump> {
    files.iter().map(|(path, content)| lump(path, content)).collect()
}

fn pair(a: Files<'_>, b: Files<'_>) -> Sandbox {
    let with_readme = |files| pk3([vec![lump("readme.txt", "a mod")], lumps(files)].concat());
    sandbox_with(&[("a.pk3", &with_readme(a)), ("b.pk3", &with_readme(b))])
}

#[test]
fn what_a_later_archive_escapes_stays_in_a_later_one() {
    let sprite = ("sprites/TROOA1.png", "b's picture");
    let font = ("fonts/bigfont/0041.png", "b's letter");
    let cases: [(Files<'_>, _); 9] = [
        (&[("hires/TROOA1.png", "a's picture")], sprite),
        (&[("hires/TITLEPIC.png", "a's picture")], ("graphics/TITLEPIC.png", "b's picture")),
        (&[("hirestex.txt", "remap flat FLOOR4_8 BIG")], ("flats/FLOOR4_8.png", "b's picture")),
        (&[("gldefs.txt", "brightmap sprite TROOA1 { map T thiswad }")], sprite),
        (&[("sprofs.txt", "TROOA1, 1, 2")], sprite),
        (&[("sndinfo.txt", "$musicalias D_RUNNIN OTHER")], ("music/d_runnin.ogg", "b's song")),
        (
            &[("mapinfo.txt", "GameInfo { StatusBarClass = \"Bar\" }")],
            ("sbarinfo.txt", "height 0;"),
        ),
        (&[("fonts/bigfont/font.inf", "Scale 2")], font),
        (&[("bigfont.lmp", "FON2")], font),
    ];
    for (a, b) in cases {
        let sandbox = pair(a, &[b]);
        sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
        let names = sandbox.names("m.pk3");
        assert!(names.contains(a[0].0) && names.ends_with(" b.wad"), "{names}");
        assert!(sandbox.ok("cat m.pk3 b.wad").stdout.len() > b.1.len());
    }
    // The other way round, one archive has the same effect as two.
    let sandbox = pair(&[sprite], &[("hires/TROOA1.png", "large")]);
    sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
    assert_eq!(sandbox.names("m.pk3"), "readme.txt sprites/TROOA1.png hires/TROOA1.png");
}

#[test]
fn lumps_that_a_script_walks_are_all_kept() {
    let script =
        "l = Wads.FindLump(\"LOOTDEFS\", l + 1); Wads.FindLumpFullName(\"data/loot.json\");";
    let (a, b) = (("lootdefs.txt", "imp clip"), ("lootdefs.txt", "demon shell"));
    let sandbox = pair(&[("zscript.zs", script), a], &[b]);
    sandbox.ok("merge a.pk3 b.pk3 -o m.wad");
    assert_eq!(sandbox.ok("cat m.wad LOOTDEFS@1").stdout, a.1);
    assert_eq!(sandbox.ok("cat m.wad LOOTDEFS@2").stdout, b.1);
    sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
    assert_eq!(sandbox.ok("which LOOTDEFS m.pk3").stdout.matches("taken").count(), 2);

    let sandbox =
        pair(&[("zscript.zs", script), ("data/loot.json", "a")], &[("data/loot.json", "b")]);
    sandbox.ok("merge a.pk3 b.pk3 -o m.pk3");
    assert_eq!(sandbox.ok("which data/loot.json m.pk3").stdout.matches("taken").count(), 2);
}

#[test]
fn a_file_does_not_become_a_lump_that_hides_one_of_the_game() {
    for (path, hidden) in [
        ("music/map01.ogg", "map MAP01"),
        ("graphics/E1M1.png", "map E1M1"),
        ("graphics/playpal.png", "lump PLAYPAL"),
        ("music/credit.ogg", "CREDIT among the graphics"),
    ] {
        let sandbox = sandbox_with(&[("a.pk3", &pk3([lump(path, ogg(9))]))]);
        sandbox.fails("repack a.pk3 -o a.wad", &format!("{hidden} would come alive"));
    }
    let song = pk3([lump("music/logo.ogg", ogg(9))]);
    let sandbox = sandbox_with(&[("a.pk3", &song), ("game.wad", &wad([lump("LOGO", picture(1))]))]);
    sandbox.ok("repack a.pk3 -o a.wad");
    sandbox.fails("repack a.pk3 -o a.wad --base game.wad", "LOGO among the graphics");
}

#[test]
fn songs_and_pictures_that_only_the_engine_knows_go_where_it_looks() {
    let rare = [("TUNE", "Vgm \0\x01"), ("XHAIRS1", "IMGZ\0\x01"), ("BEEP", "FORM\0\0\0\0AIFF")];
    let sandbox = sandbox_with(&[("a.wad", &wad(lumps(&rare)))]);
    sandbox.ok("repack a.wad -o a.pk3");
    let expected = "music/TUNE.lmp XHAIRS1.lmp graphics/XHAIRS1.lmp sounds/BEEP.lmp ";
    assert!(sandbox.names("a.pk3").starts_with(expected), "{}", sandbox.names("a.pk3"));
    sandbox.ok("repack a.pk3 -o back.wad");
    assert!(sandbox.read("back.wad") == sandbox.read("a.wad"));
}

#[test]
fn which_and_conflicts_go_by_rotation_and_by_what_is_read() {
    let sandbox = pair(
        &[("sprites/TROOA1.png", "from the front"), ("decorate.txt", "//a")],
        &[("sprites/TROOA0.png", "from all sides"), ("decorate.txt", "//b")],
    );
    assert_eq!(
        sandbox.ok("which TROOA1 a.pk3 b.pk3").stdout,
        "taken   sprites  b.pk3  sprites/TROOA0.png\nhidden  sprites  a.pk3  sprites/TROOA1.png\n"
    );
    assert!(!sandbox.ok("which decorate.txt a.pk3 b.pk3").stdout.contains("hidden"));
    assert_eq!(sandbox.expect(1, "conflicts b.pk3 a.pk3 --json").stdout.lines().count(), 1);
}
