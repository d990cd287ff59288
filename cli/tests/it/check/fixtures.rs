//! A tiny game, a tiny engine, and a mod for them that has no mistake.

use lumpkit_core::{
    Archive, Lump,
    json::{self, Json},
};
use lumpkit_wad::Wad;

use crate::{
    loading::pieces::{between, flat, lump, picture, pk3, textures, wad},
    support::Sandbox,
};

pub(super) const BASES: &str = "--base game.wad --base engine.pk3";

pub(super) const IMP: &str = "actor MyImp : DoomImp replaces DoomImp 15000\r\n{\r\n\
    SeeSound \"myimp/see\"\r\nStates\r\n{\r\nSpawn:\r\nIMPX A 10 A_Look // IMPX\r\nLoop\r\n}\r\n}\r\n";

const LAMP: &str = "class Lamp : Actor {\n\
    Default { Radius 8; }\n\
    States {\nSpawn:\nIMPX A 4 { A_SpawnItemEx(\"DoomImp\"); }\nIMPX A 4 A_StartSound(\"myimp/two\");\nLoop;\n}\n}\n";

/// Some files by their paths.
#[derive(Clone)]
pub(super) struct Files(pub(super) Vec<(String, Vec<u8>)>);

impl Files {
    pub(super) fn with(self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        let mut files = self.without(path);
        files.0.push((path.into(), bytes.as_ref().into()));
        files
    }

    pub(super) fn without(mut self, path: &str) -> Self {
        self.0.retain(|(own, _)| own != path);
        self
    }

    /// Changes the first place in a text that has `old`.
    pub(super) fn edited(self, path: &str, old: &str, new: &str) -> Self {
        let text =
            String::from_utf8(self.0.iter().find(|it| it.0 == path).unwrap().1.clone()).unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        self.with(path, text.replacen(old, new, 1))
    }

    pub(super) fn zipped(&self) -> Vec<u8> {
        pk3(self.0.iter().map(|(path, bytes)| lump(path, bytes)))
    }
}

/// An 8x8 picture, with a chunk of offsets if it is given them.
pub(crate) fn png(offsets: Option<(i32, i32)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 8, 8).write_header().unwrap();
    if let Some((left, top)) = offsets {
        let data = [left.to_be_bytes(), top.to_be_bytes()].concat();
        writer.write_chunk(png::chunk::ChunkType(*b"grAb"), &data).unwrap();
    }
    writer.write_image_data(&[128; 64]).unwrap();
    writer.finish().unwrap();
    bytes
}

pub(crate) fn wav(level: u8) -> Vec<u8> {
    let format = [16, 0x1_0001, 11025, 11025, 0x8_0001].map(u32::to_le_bytes).concat();
    [&b"RIFF\xEC\0\0\0WAVEfmt "[..], &format, b"data\xC8\0\0\0", &[level; 200]].concat()
}

/// A square room in UDMF, with a start and these things.
pub(super) fn textmap(wall: &str, things: &[u16]) -> String {
    let mut text = String::from("namespace = \"zdoom\";\n");
    text += "sector { heightceiling = 128; texturefloor = \"FLOOR4_8\"; textureceiling = \"CEIL3_5\"; }\n";
    for (at, (x, y)) in [(-99, -99), (-99, 99), (99, 99), (99, -99)].into_iter().enumerate() {
        text += &format!(
            "vertex {{ x = {x}.0; y = {y}.0; }}\nsidedef {{ sector = 0; texturemiddle = \"{wall}\"; }}\n"
        );
        text += &format!("linedef {{ v1 = {at}; v2 = {}; sidefront = {at}; }}\n", (at + 1) % 4);
    }
    for kind in things {
        text += &format!(
            "thing {{ x = 0.0; y = 0.0; type = {kind}; skill3 = true; single = true; }}\n"
        );
    }
    text
}

pub(super) fn udmf_map(text: &str) -> Vec<u8> {
    wad([Lump::empty("MAP01"), lump("TEXTMAP", text), Lump::empty("ENDMAP")])
}

pub(super) fn clean_mod() -> Files {
    let files = Files(Vec::new())
        .with("DECORATE.txt", "#include \"actors/imp.dec\"\n")
        .with("actors/imp.dec", IMP)
        .with("zscript.zs", "version \"4.10\"\n#include \"code/all.zs\"\n")
        .with("code/all.zs", "#include \"./lamp.zs\"\n")
        .with("code/lamp.zs", LAMP)
        .with("SNDINFO.txt", "myimp/see sounds/imp/sighting1.wav\nmyimp/two grunt\n")
        .with("sounds/imp/sighting1.wav", wav(1))
        .with("sounds/imp/sighting2.wav", wav(2))
        .with("sounds/grunt.wav", wav(3))
        .with("sprites/face/NTFDEAD0.png", png(None))
        .with("maps/MAP01.wad", udmf_map(&textmap("STARTAN2", &[1, 15000])));
    (1..=8).fold(files, |files, turn| {
        files.with(&format!("sprites/IMPXA{turn}.png"), png(Some((4, 8))))
    })
}

fn game() -> Vec<u8> {
    let sprites = ["TROOA0", "TROOB0"].map(|name| lump(name, picture(1)));
    let mut lumps =
        vec![lump("PLAYPAL", [0; 768]), lump("D_RUNNIN", b"MUS\x1a\0\0\x10\0\0\0\0\0\0\0\0\0")];
    lumps.extend([lump("WALL", picture(2)), lump("TITLEPIC", picture(3))]);
    lumps.extend(textures("AASHITTY STARTAN2 STARTAN3 SKY1 BROWN1", "WALL"));
    lumps.extend(between("S_START", "S_END", sprites));
    lumps.extend(between(
        "F_START",
        "F_END",
        ["FLOOR4_8", "CEIL3_5", "GOO1"].map(|it| flat(it, 1)),
    ));
    let mut archive = Archive::with_lumps(&Wad, lumps);
    archive.properties.set("iwad", true);
    archive.to_bytes().unwrap()
}

/// A sandbox with `game.wad`, `engine.pk3` and `mod.pk3`.
pub(super) fn sandbox_with(files: &Files) -> Sandbox {
    let sandbox = Sandbox::new();
    let classes = "class Actor {} class DoomImp : Actor { States { Spawn: TROO AB 4; Loop; } }";
    let engine = Files(Vec::new())
        .with("zscript.txt", classes)
        .with("sndinfo.txt", "weapons/pistol DSPISTOL");
    sandbox.write(
        "engine.pk3",
        engine.with("mapinfo/doom2.txt", "DoomEdNums { 9001 = Actor }").zipped(),
    );
    sandbox.write("game.wad", game());
    sandbox.write("mod.pk3", files.zipped());
    sandbox
}

pub(crate) fn rows(stdout: &str) -> Vec<Json> {
    stdout.lines().map(|line| json::from_file(line.as_bytes()).unwrap()).collect()
}

/// Each finding as its severity and its code, with commas between.
pub(super) fn findings(sandbox: &Sandbox, arguments: &str) -> String {
    let run = sandbox.run(&format!("check --json {arguments}"));
    let describe = |row: &Json| {
        format!("{} {}", row["severity"].as_str().unwrap(), row["code"].as_str().unwrap())
    };
    let found = Vec::from_iter(rows(&run.stdout).iter().map(describe)).join(", ");
    assert_eq!(run.status, i32::from(found.contains("error")), "{}{}", run.stdout, run.stderr);
    found
}
