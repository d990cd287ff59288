use lumpkit_core::Scope;
use lumpkit_skindef::{SkinLump, Skindef};

use crate::{check, sample, wad};

#[test]
fn the_samples_are_clean() {
    assert_eq!(check(Skindef, &sample("skindef"), &Scope::default().context()), [""; 0]);
    for engine in ["gzdoom", "legacy"] {
        let scope = Scope::default().with_option("engine", engine);
        assert_eq!(check(SkinLump::SSkin, &sample("s_skin"), &scope.context()), [""; 0]);
    }
}

#[test]
fn one_run_reports_all_that_is_wrong_with_a_skindef() {
    let text = "[Info]\nNmae = x\nColorRange = 9,1\n[Runing]\n[Firing]\nSprite = AB\nRate = fast\n[Falling]\nFrames = A#B%?C)\n";
    assert_eq!(
        check(Skindef, text, &Scope::default().context()),
        [
            "error at [Info]: [Info] needs `Name`",
            "warning at Nmae: [Info] has no key `Nmae`; did you mean `Name`?",
            "error at 9,1: the ends of this range are reversed",
            "warning at [Runing]: SKINDEF has no section `Runing`; did you mean `Running`?",
            "error at [Firing]: [Firing] needs `Frames`",
            "error at AB: the name of a sprite has 4 characters",
            "error at fast: Rate takes a whole number of tics, not `fast`",
            "error at [Falling]: [Falling] has no sprite; give `Sprite` here or in [Info]",
            "error at A#: `#` is for death animations only",
            "error at B%: `%` needs [HeadFlying] and [HeadOnGround]",
            "error at ?: `?` is neither a frame nor a modifier",
            "warning at C): `)` ends a frozen death that no `(` began",
            "error at : a skin needs an [Idle] animation",
        ]
    );
}

#[test]
fn s_skin_syntax_in_a_skindef_is_named() {
    let found = check(Skindef, &sample("s_skin"), &Scope::default().context());
    assert!(matches!(&found[..], [only] if only.contains("S_SKIN's syntax")), "{found:?}");
}

#[test]
fn what_the_archive_lacks_is_reported() {
    let text = "[Info]\nName = B\nSprite = bob1\nFace = BOB\n[Sounds]\nfist = HIT\nsplat = PLOP\n[Idle]\nFrames = A^BCC";
    let scope = Scope::default().with_archive(wad(
        &[("SKINDEF", text)],
        "HIT BOBST00 BOB1A0 BOB1^0 BOB1B1 BOB1B2B8 BOB1B3B7 BOB1B5",
    ));
    assert_eq!(
        check(Skindef, text, &scope.context_of(0)),
        [
            "warning at BOB: the face lacks BOBST01, BOBST02, BOBTR00, BOBTL00, BOBOUCH0, BOBEVL0 and 35 more",
            "warning at PLOP: there is no sound `PLOP`; if another archive has it, name that with `base`",
            "warning at A^: this `^` plays the gib sound, though the sprite has a frame `^`",
            "error at B: frame B of sprite bob1 lacks rotations 4, 6",
            "error at C: frame C of sprite bob1 is missing; if another archive has it, name that with `base`",
        ]
    );
}

#[test]
fn an_s_skin_takes_its_frames_from_the_lumps_after_it() {
    let archive = wad(&[("BOB1B0", "x"), ("SKINDEF", ""), ("S_SKIN1", "name = B")], "BOB1A0");
    assert_eq!(
        check(SkinLump::SSkin, "name = B", &Scope::default().with_archive(archive).context_of(2)),
        [
            "warning at : sprite BOB1 lacks the player's frames BCDEFGHIJKLMNOPQRSTUVW",
            "warning at : GZDoom skips a skin that fewer than 23 lumps follow, counting those of later archives",
            "note at : the archive's SKINDEF takes this lump's place wherever SKINDEF is read",
        ]
    );
}

#[test]
fn zdoom_and_legacy_have_different_complaints() {
    let text = "name = Old Sarge\nsprite BOB1\ngender = femal\ndsjump = HOP\ndsouch = DSOW\n*jmup = HOP\ngame = strife\nface\t= BOB";
    assert_eq!(
        check(SkinLump::SSkin, text, &Scope::default().with_option("game", "doom").context()),
        [
            "error at Sarge: ZDoom stops reading here, for a value is one word; put the value in quotes",
            "error at sprite: ZDoom stops reading here, for want of `=`",
            "warning at femal: `femal` is read as male; did you mean `female`?",
            "note at dsouch: only Doom Legacy reads `dsouch`",
            "warning at *jmup: `*jmup` is no stock player sound; did you mean `*jump`?",
            "error at strife: this skin is for strife, so doom drops it",
        ]
    );
    assert_eq!(
        check(SkinLump::SSkin, text, &Scope::default().with_option("engine", "legacy").context()),
        [
            "error at Sarge: Doom Legacy rejects `Sarge`",
            "error at gender: Doom Legacy rejects `gender`",
            "error at HOP: Doom Legacy needs the name of a sound to begin with DS",
            "error at *jmup: Doom Legacy rejects `*jmup`",
            "error at game: Doom Legacy rejects `game`; did you mean `name`?",
            "error at face\t: Doom Legacy rejects `face\\x09`; it takes a tab as part of a word",
        ]
    );
}
