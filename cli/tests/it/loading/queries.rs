//! `which`, `conflicts` and `diff`.

use lumpkit_core::Lump;

use super::pieces::*;

#[test]
fn which_puts_the_winner_first() {
    let a =
        pk3([lump("sprites/z/PISGA0.lmp", picture(1)), lump("sprites/a/PISGA0.lmp", picture(2))]);
    let b = wad([lump("PISGA0", "not between the markers")]);
    let sandbox = sandbox_with(&[("a.pk3", &a), ("b.wad", &b)]);
    assert_eq!(
        sandbox.ok("which sprites/pisga0 a.pk3 b.wad").stdout,
        "taken   sprites  a.pk3  sprites/z/PISGA0.lmp\nhidden  sprites  a.pk3  sprites/a/PISGA0.lmp\n"
    );
    assert_eq!(
        sandbox.ok(r"which SPRITES\A\pisga0.lmp a.pk3 --json").stdout,
        "{\"archive\":\"a.pk3\",\"name\":\"sprites/a/PISGA0.lmp\",\"index\":1,\"asked_as\":\"path\",\"is_taken\":true}\n"
    );
    sandbox.expect(1, "which sprites/NOPE a.pk3");
    assert_eq!(
        sandbox.ok("check a.pk3").stdout,
        "warning: a.pk3: sprites/a/PISGA0.lmp: sprites/z/PISGA0.lmp has the same lump name, and hides it; \
         that is @0 [name-clash]\n"
    );
}

#[test]
fn which_follows_the_engine_and_the_game() {
    let infos = wad([lump("UMAPINFO", "// u"), lump("MAPINFO", "// m")]);
    let filtered = pk3([
        lump("filter/doom.freedoom/playpal.lmp", "a"),
        lump("filter/game-raven/playpal.lmp", "b"),
    ]);
    let mut iwad = wad(room("MAP01", "-", &[]).into_iter().chain([Lump::empty("FREEDOOM")]));
    iwad[0] = b'I';
    let sandbox = sandbox_with(&[("a.wad", &infos), ("b.pk3", &filtered), ("iwad.wad", &iwad)]);
    assert!(sandbox.ok("which UMAPINFO a.wad").stdout.starts_with("hidden"));
    assert!(sandbox.ok("which UMAPINFO a.wad --engine mbf21").stdout.starts_with("taken"));
    sandbox.expect(1, "which PLAYPAL b.pk3");
    assert!(sandbox.ok("which PLAYPAL b.pk3 --game hexen").stdout.contains("game-raven"));
    assert!(sandbox.ok("which PLAYPAL b.pk3 --base iwad.wad").stdout.contains("doom.freedoom"));
    sandbox.fails("which PLAYPAL b.pk3 --game hexxen", "no game is called `hexxen`");
}

#[test]
fn conflicts_lists_what_is_taken_away_and_not_what_adds_up() {
    let shared = || [lump("DECORATE", LAMP), lump("DSSAME", "same")];
    let a = [textures("NULL WALL OWN", "A").to_vec(), room("MAP01", "A", &[]), shared().into()]
        .concat();
    let a = a.into_iter().chain(between("SS_START", "SS_END", [lump("IMPSA1", picture(1))]));
    let b =
        [textures("NULL WALL", "B").to_vec(), room("MAP01", "B", &[]), shared().into()].concat();
    let c = pk3([lump("sprites/IMPSA0.lmp", picture(2)), lump("decorate.txt", "// more")]);
    let sandbox = sandbox_with(&[("a.wad", &wad(a)), ("b.wad", &wad(b)), ("c.pk3", &c)]);
    assert_eq!(
        sandbox.expect(1, "conflicts a.wad b.wad c.pk3").stdout,
        "map MAP01: b.wad's MAP01, instead of a.wad's MAP01\n\
         frame A of sprite IMPS: c.pk3's sprites/IMPSA0.lmp, instead of a.wad's IMPSA1\n\
         texture WALL: b.wad's TEXTURE1, instead of a.wad's TEXTURE1\n\
         class Lamp: defined by a.wad: DECORATE:1, and again by b.wad: DECORATE:1\n"
    );
    assert_eq!(sandbox.ok("conflicts b.wad c.pk3").stdout, "");
}

#[test]
fn diff_passes_over_how_things_are_stored() {
    let unshared = {
        let column = &picture(7)[8 + 256..];
        let starts = (0..64).flat_map(|at| (8 + 256 + at * column.len() as u32).to_le_bytes());
        [&picture(7)[..8], &starts.collect::<Vec<_>>(), &column.repeat(64)].concat()
    };
    let one =
        pk3([lump("b.txt", "b"), lump("sprites/", ""), lump("sprites/IMPSA0.lmp", picture(7))]);
    let other = pk3([lump(r"sprites\IMPSA0.lmp", unshared), lump("b.txt", "b")]);
    let sandbox = sandbox_with(&[("one.pk3", &one), ("other.pk3", &other)]);
    assert_eq!(sandbox.ok("diff one.pk3 other.pk3").stdout, "");
}

#[test]
fn lines_may_share_a_sidedef_unless_one_has_a_special() {
    let shared = |special: u8, shares: bool| {
        let mut map = room("MAP01", "A", &[]);
        let mut lines = map[2].data.bytes().unwrap().into_owned();
        lines[6] = special;
        if shares {
            lines.chunks_mut(14).for_each(|line| line[10..12].fill(0));
            map[3].data = map[3].data.slice(0, 30).unwrap();
        }
        map[2].data = lines.into();
        wad(map)
    };
    for (special, status) in [(0, 0), (48, 1)] {
        let sandbox =
            sandbox_with(&[("a.wad", &shared(special, false)), ("b.wad", &shared(special, true))]);
        assert!(sandbox.read("a.wad") != sandbox.read("b.wad"));
        sandbox.expect(status, "diff a.wad b.wad");
    }
}

#[test]
fn diff_loaded_sees_what_the_engine_would() {
    let old = pk3([lump("sounds/DSPISTOL.ogg", ogg(1)), lump("a/decorate.txt", LAMP)]);
    let new = pk3([
        lump("sounds/guns/dspistol.ogg", ogg(1)),
        lump("filter/heretic/decorate.txt", LAMP),
        lump("a/decorate.txt", LAMP),
    ]);
    let sandbox = sandbox_with(&[("old.pk3", &old), ("new.pk3", &new)]);
    assert_eq!(
        sandbox.expect(1, "diff old.pk3 new.pk3 --loaded").stdout,
        "added    lump DECORATE: new.pk3's filter/heretic/decorate.txt, in heretic\n"
    );
}
