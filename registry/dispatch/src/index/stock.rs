//! What games and engines ask for and supply of their own accord.

use lumpkit_core::{
    Name, Namespace, ReferenceKind, ShortName,
    load::{DOOM_SPRITES, Game, usual_namespace},
};

/// The class that all actors descend from. The archive that defines it is the engine's own.
pub(super) const ROOT_CLASS: &str = "Actor";

/// The file of the engine's PK3 that gives a game its editor numbers, and the lump that it is like.
pub(super) fn engine_file_for(game: &Game) -> (String, ShortName) {
    let stem = match game.kind() {
        "doom" if game.is_first_doom() => "ultdoom",
        "doom" => "doom2",
        other => other,
    };
    (format!("mapinfo/{stem}.txt"), ShortName::new("MAPINFO"))
}

/// The sky, the border, and what Doom's texts are shown on.
const DOOM_FLATS: &str = "\
    F_SKY1 FLOOR4_8 FLOOR7_2 GRNROCK MFLR8_3 MFLR8_4 SFLR6_1 SLIME16 RROCK07 RROCK13 RROCK14
    RROCK17 RROCK19";

/// Doom II's songs, without their `D_`, in the order of its maps.
pub(crate) const MAP_SONGS: &str = "\
    runnin stalks countd betwee doom the_da shawn ddtblu in_cit dead stlks2 theda2 doom2 ddtbl2
    runni2 dead2 stlks3 romero shawn2 messag count2 ddtbl3 ampie theda3 adrian messg2 romer2 tense
    shawn3 openin evil ultima";

fn has(list: &str, name: &[u8]) -> bool {
    list.split_whitespace().any(|known| known.as_bytes().eq_ignore_ascii_case(name))
}

/// Whether the program of Doom, or a port of it, draws a sprite.
pub(crate) fn is_doom_sprite(sprite: [u8; 4]) -> bool {
    DOOM_SPRITES.iter().any(|known| known.as_bytes() == sprite)
        || matches!(&sprite, b"DOGS" | b"PLS1" | b"PLS2" | b"BON3" | b"BON4" | b"PLYC")
}

/// Whether Doom or any port asks a namespace for a name, whatever the archives say.
pub(crate) fn asks_for(namespace: Namespace, name: ShortName) -> bool {
    const SOUNDS: &str = "\
        pistol shotgn sgcock dshtgn dbopn dbcls dbload plasma bfg sawup sawidl sawful sawhit rlaunc
        rxplod firsht firxpl pstart pstop doropn dorcls stnmov swtchn swtchx plpain dmpain popain
        vipain mnpain pepain slop itemup wpnup oof telept posit1 posit2 posit3 bgsit1 bgsit2 sgtsit
        cacsit brssit cybsit spisit bspsit kntsit vilsit mansit pesit sklatk sgtatk skepch vilatk
        claw skeswg pldeth pdiehi podth1 podth2 podth3 bgdth1 bgdth2 sgtdth cacdth skldth brsdth
        cybdth spidth bspdth vildth kntdth pedth skedth posact bgact dmact bspact bspwlk vilact
        noway barexp punch hoof metal chgun tink bdopn bdcls itmbk flame flamst getpow bospit boscub
        bossit bospn bosdth manatk mandth sssit ssdth keenpn keendt skeact skesit skeatk radio
        dgsit dgatk dgact dgdth dgpain secret jump empty";
    const OTHER_SONGS: &str = "inter intro bunny victor introa read_m dm2ttl dm2int";
    const GLOBAL: &str = "\
        BLASPHEM BOOTLOGO DBIGFONT DEHSUPP E2PAL ENDSTRF ENDTEXT FREEDM FREEDOOM FSGLOBAL LOADING
        NETNOTCH NOTCH PALETTE SKYBOXES SNDCURVE STARTUP TINTTAB TRANMAP X11R6RGB XLATAB
        PRBOOM BIGFONT BIGUPPER CONFONT SMALLFNT";
    let bytes = name.as_bytes();
    match (namespace, bytes) {
        (Namespace::Sounds, [b'D', b'S' | b'P', rest @ ..]) => {
            has(SOUNDS, rest) || rest.starts_with(b"FRE")
        }
        (Namespace::Music, [b'D' | b'O', b'_', b'E', _, b'M', _]) => true,
        (Namespace::Music, [b'D' | b'O', b'_', rest @ ..]) => {
            has(MAP_SONGS, rest) || has(OTHER_SONGS, rest)
        }
        (Namespace::Graphics, [b'E', b'N', b'D', b'0'..=b'6']) => true,
        (Namespace::Graphics, _) => {
            usual_namespace(name) == Some(Namespace::Graphics)
                || name.is_any(&["AUTOPAGE", "CONBACK", "CURSOR"])
                || ["INVGEM", "SELECTBO", "XHAIR"].iter().any(|start| name.starts_with(start))
        }
        (Namespace::Textures, [b'S', b'K', b'Y', b'1'..=b'4']) => true,
        (Namespace::Flats | Namespace::Textures, _) => has(DOOM_FLATS, bytes),
        (Namespace::Global, _) => has(GLOBAL, bytes),
        _ => false,
    }
}

/// The skies and backdrops that any game's program asks for, whatever the maps use.
pub(crate) fn surfaces_of_games() -> impl Iterator<Item = (ReferenceKind, &'static str)> {
    const SKIES: &str = "SKY1 SKY2 SKY3 SKY4 SKYMNT01 SKYMNT02";
    const OTHER_GAMES_FLATS: &str = "\
        FLAT513 FLATHUH1 FLOOR04 FLOOR08 FLOOR16 FLOOR25 FLOOR28 FLTWAWA2 F_022 F_PAVE01 F_SKY
        F_SKY001";
    let flats = DOOM_FLATS.split_whitespace().chain(OTHER_GAMES_FLATS.split_whitespace());
    let skies = SKIES.split(' ').map(|name| (ReferenceKind::Texture, name));
    skies.chain(flats.map(|name| (ReferenceKind::Flat, name)))
}

/// Whether ports have a lump or file of this name in their own archives.
pub(crate) fn ports_may_supply(kind: ReferenceKind, name: &Name) -> bool {
    const SPRITES: &str =
        "AFLY AMRK DOGS GWAN ICEC MINZ PIST PLS1 PLS2 PLYC RSMK SGRN SPKR TLGL UNKN";
    const SOUNDS: &str = "DSDG DSEMPTY DSQUAKE DSSECRET ICEBRK1A ICEDTH1 RAILGF1 SPARK";
    const PICTURES: &str = "\
        -BADPATC -NOFLAT- ARTIBOX BAL7SCR BFGLITE BFGSCRC BLAST1 BSMEAR BSPLAT CBALSCR CBOWMARK CHIP
        CURSOR INVGEM M_BACK_ PLASMA SCORCH1 SELECTBO STFBANY STKEYS TNT1A0 XHAIR";
    const FILES: &str = "\
        mapinfo/chex mapinfo/common mapinfo/doom mapinfo/eternity mapinfo/heretic mapinfo/hex
        mapinfo/mindefaults mapinfo/plutonia mapinfo/strife mapinfo/tnt mapinfo/ultdoom
        shaders/glsl/ shaders/pp/";
    let starts = |list: &str| {
        let begins = |known: &str| {
            name.as_bytes()
                .get(..known.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(known.as_bytes()))
        };
        list.split_whitespace().any(begins)
    };
    match kind {
        ReferenceKind::SpriteSet => starts(SPRITES),
        ReferenceKind::Sound => starts(SOUNDS),
        ReferenceKind::File => starts(FILES),
        _ => kind.is_picture() && (starts(PICTURES) || starts(SPRITES)),
    }
}

/// Whether an engine has a thing of this editor number in a game. `None` if that is not known.
pub(crate) fn has_thing(game: &Game, engine: Option<&str>, number: u32) -> Option<bool> {
    let is_boom = engine != Some("vanilla") && matches!(number, 5001 | 5002);
    // The helper dog, two items of the press release, and the things that change the music.
    let is_mbf = engine != Some("vanilla") && matches!(number, 888 | 2016 | 2017 | 14100..=14164);
    match game.kind() {
        _ if engine == Some("legacy") => None,
        "doom" | "chex" => Some(
            matches!(number, 1..=89 | 2001..=2008 | 2010..=2015 | 2018 | 2019 | 2022..=2026 | 2028 | 2035 | 2045..=2049 | 3001..=3006)
                || is_boom
                || is_mbf,
        ),
        "heretic" => Some(matches!(
            number,
            1..=56 | 64..=66 | 68..=70 | 73..=76 | 79..=87 | 90 | 92 | 94..=96 | 1200..=1299 | 2001..=2005 | 2035
        )),
        _ => None,
    }
}

/// The name of the picture that a file goes with, if engines join the two by that name.
pub(crate) fn companion_of(
    namespace: Namespace,
    path: Option<&Name>,
    name: ShortName,
) -> Option<ShortName> {
    let mut folders = path.map_or(&[][..], Name::as_bytes).rsplit(|&byte| byte == b'/').skip(1);
    let is_automatic = folders.next() == Some(b"auto")
        && matches!(folders.last(), Some(b"brightmaps" | b"materials"));
    (namespace == Namespace::Hires || is_automatic).then_some(name)
}

/// Whether engines go through a folder by themselves, or join its files to others by their paths.
pub(super) fn is_searched(path: &Name) -> bool {
    const FOLDERS: [&str; 6] =
        ["fonts/", "localized/", "soundfonts/", "fm_banks/", "engine/", "widgets/"];
    FOLDERS.iter().any(|folder| path.as_bytes().starts_with(folder.as_bytes()))
}
