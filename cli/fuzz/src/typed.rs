//! Text that people type, and that is no lump.

use std::{path::Path, time::UNIX_EPOCH};

use lumpkit_core::{Archive, Container, Lump};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Trigger};
use lumpkit_triggers::Pick;
use lumpkit_wadmerge::{Script, Setting};

use crate::{DISPATCHER, SAMPLES, Target, open};

pub(crate) fn targets() -> [Target; 7] {
    [manifest(), selector(), renaming(), recipe(), wadmerge(), actors(), languages()]
}

/// A PK3 that is made from a WAD carries a manifest, which is read on the way back.
fn manifest() -> Target {
    let mut demo = open("demo.wad");
    demo.convert(container("a.pk3"), false).expect("the demo converts");
    let (_, index) = demo.select_lump(".lumpkit/lumpkit.toml").expect("the PK3 has a manifest");
    let seeds = vec![demo.entry(index).read().expect("the manifest can be read").into()];
    let run = move |input: &[u8]| {
        let mut archive = demo.archive().clone();
        archive.lumps[index].data = input.into();
        let mut document = DISPATCHER.document(archive, "input");
        if document.convert(container("a.wad"), true).is_ok()
            && let Ok(bytes) = document.to_bytes()
        {
            let read = document.archive().container().read(&bytes.into(), &Default::default());
            let count = read.expect("what is written can be read").lumps.len();
            assert_eq!(count, document.archive().lumps.len());
        }
        DISPATCHER.take_notes();
    };
    Target { name: "manifest", seeds, run: Box::new(run) }
}

fn selector() -> Target {
    let seeds = ["PLAYPAL", "sprites/*A?", "MAP01/THINGS@1", "@12", "maps/MAP01.wad/THINGS"];
    let run = |input: &[u8]| {
        for found in SAMPLES.select(&String::from_utf8_lossy(input)).unwrap_or_default() {
            let document = SAMPLES.follow(&found.route).expect("a match can be followed");
            assert!(found.lumps.end <= document.archive().lumps.len());
        }
    };
    Target { name: "selector", seeds: seeds.map(Vec::from).into(), run: Box::new(run) }
}

/// A selector, a space, and a new name.
fn renaming() -> Target {
    let seeds = ["LAMP* POST*", "sprites/L?MP*0 sprites/a/?x*.png", "MAP01 E1M1"];
    let run = |input: &[u8]| {
        if let Some((selector, name)) = String::from_utf8_lossy(input).split_once(' ') {
            _ = SAMPLES.clone().rename(selector, name);
            DISPATCHER.take_notes();
        }
    };
    Target { name: "renaming", seeds: seeds.map(Vec::from).into(), run: Box::new(run) }
}

/// A script that names a file is only read, so that no input reaches the disk.
fn wadmerge() -> Target {
    let seed = b"# A\ncreate a iwad\ncreatebuffer b 9 0\nmarker a \"F_\\x53TART\"\ndatemarker a $0\nmarker a F_END\n\
        marker a THINGS\nmergenamespace b a f amend\nmergemap b F_END a X\nmergeentry b Y a X$$\nmerge a a\nfinish b $1";
    let run = |input: &[u8]| {
        let Ok(script) = Script::parse(input, &["X".into()]) else { return };
        let (folder, limits) = (Path::new(""), *DISPATCHER.limits());
        if script.inputs().next().is_none() {
            _ = script.run(&Setting { folder, pending: &[], time: UNIX_EPOCH, limits });
        }
    };
    Target { name: "wadmerge", seeds: vec![seed.into()], run: Box::new(run) }
}

fn recipe() -> Target {
    let seed =
        b"; A mod\n[levels]\nMAP01\n[sprites]\nLAMPA0 5 24 = lamp\nLAMPB0 *\n[texture1]\nWALLS";
    let run = |input: &[u8]| _ = lumpkit_wadinfo::Recipe::parse(input);
    Target { name: "recipe", seeds: vec![seed.into()], run: Box::new(run) }
}

/// `check` and `things bake` look into these languages without decoding them.
fn actors() -> Target {
    let seeds = [
        "actor Newt : DoomImp replaces Demon 3001 { +SOLID states { Pain: TROO H 2 \n goto See } }",
        "actor Hiker : DoomPlayer { Player.BootPrintDistance 24 } decal Mud { BootPrint Muddy }",
        "DoomEdNums { 3001 = \"Newt\" } #include \"TERRAIN\"",
    ];
    let mut archive = SAMPLES.archive().clone();
    let action = "Door_Open".parse().and_then(|special| Action::new(special, &[1, 16]));
    let slot = Slot { action: action.expect("the special is known"), target: true };
    let limits = DISPATCHER.limits();
    lumpkit_triggers::set(
        &mut archive,
        Some("MAP03"),
        Pick::Type(3001),
        Trigger::Pain,
        slot,
        limits,
    )
    .expect("the sample has an imp");
    let run = move |input: &[u8]| {
        let mut archive = archive.clone();
        archive
            .lumps
            .extend(["DECORATE", "DECALDEF", "MAPINFO"].map(|name| Lump::new(name, input)));
        let document = DISPATCHER.document(archive.clone(), "input");
        let terrain = document.select_lump("TERRAIN").expect("the sample has one").1;
        let terrain = document.entry(terrain);
        let (codec, text) = (terrain.codec(), terrain.read().expect("it can be read"));
        codec.expect("it has a codec").check_lump(&text, &terrain.context());
        _ = lumpkit_triggers::bake(&mut archive, &Default::default());
    };
    Target { name: "actors", seeds: seeds.map(Vec::from).into(), run: Box::new(run) }
}

/// The first byte chooses a text lump, and the rest is that lump in a mod.
fn languages() -> Target {
    const SEEDS: [(&str, &str); 12] = [
        (
            "DECORATE",
            "#include \"DECORATE\" actor A : B replaces C 1 { DropItem \"D\" States { S: LAMP A 1 A_Saw(\"x\")\n goto S } }",
        ),
        (
            "ZSCRIPT",
            "version \"4.0\" class A : B { Default { Decal 'X'; } States { S: LAMP A 1 { F(\"a\" .. b); } Loop; } }",
        ),
        ("SNDINFO", "a/b LAMPA0\n$random a/c { a/b }\n$ifheretic $alias a/d a/c\n$endif"),
        (
            "MAPINFO",
            "map MAP01 \"A\" { next = endpic, \"LAMPA0\" music = \"B:1\" exitpic = \"$C\" } DoomEdNums { 1 = A }",
        ),
        ("UMAPINFO", "map MAP01 { next = \"MAP02\" bossaction = A, 1, 2 endgame = true }"),
        (
            "ANIMDEFS",
            "flat optional A range B tics 1 texture C pic 2 tics 1 switch doom 1 D on sound E pic F tics 0",
        ),
        (
            "TEXTURES",
            "Sprite LAMPB0, 1, 1 { Patch LAMPA0, 0, 0 { FlipX } } remap wall A B define C 1 1",
        ),
        (
            "GLDEFS",
            "pointlight L { size 1 } object A { frame LAMPA { light L } } material sprite LAMPA0 { shader \"a/b\" }",
        ),
        (
            "MODELDEF",
            "Model A { Path \"m\" Model 0 \"a_d.3d\" Skin 0 \"LAMPA0\" FrameIndex LAMP AB 0 0 }",
        ),
        ("DECALDEF", "decal A { pic LAMPA0 } decalgroup B { A 1 } generator C B"),
        (
            "DEHACKED",
            "Thing 1\nID # = 5\n\nFrame 4000\nSprite number = 0\n\nText 4 4\nTROOLAMP\n[SOUNDS]\na = b\n",
        ),
        ("MUSINFO", "MAP01 1 D_A"),
    ];
    let seeds = (0..).zip(SEEDS).map(|(choice, (_, text))| [&[choice], text.as_bytes()].concat());
    let run = |input: &[u8]| {
        let Some((&choice, text)) = input.split_first() else { return };
        let lump = Lump::new(SEEDS[usize::from(choice) % SEEDS.len()].0, text);
        let sprites = ["S_START", "LAMPA0", "S_END"].map(|name| Lump::new(name, vec![0; 8]));
        let archive =
            Archive::with_lumps(container("a.wad"), sprites.into_iter().chain([lump]).collect());
        let mut document = DISPATCHER.document(archive, "input");
        document.check(&mut |problem| {
            assert!(problem.finding.span.as_ref().is_none_or(|span| span.end <= text.len()));
        });
        _ = document.rename_with_uses("LAMP*", "POST*");
        DISPATCHER.take_notes();
    };
    Target { name: "languages", seeds: seeds.collect(), run: Box::new(run) }
}

pub(crate) fn container(file: &str) -> &'static dyn Container {
    DISPATCHER.registry().container_for(Path::new(file)).expect("the container is registered")
}
