//! Random pairs of small mods: the engine sees their merge as it sees them, or the merge stops.

use std::env;

use fastrand::Rng;
use lumpkit_core::{Archive, Container, Limits, Lump};
use lumpkit_wad::Wad;

use super::pieces::*;

struct Maker {
    rng: Rng,
    /// Gives each actor and colour a number of its own.
    count: u8,
}

impl Maker {
    fn sometimes(&mut self) -> bool {
        self.rng.u8(0..5) < 2
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn colour(&mut self) -> u8 {
        self.count += 1;
        self.count.wrapping_mul(37)
    }

    /// Files, by PK3 convention.
    fn files(&mut self) -> Vec<Lump> {
        let mut files = Vec::new();
        if self.sometimes() {
            let (sprite, name) = (self.one_of(&["COLU", "ELEC", "CAND"]), self.colour());
            let text = format!(
                "actor A{name} replaces Column {{ states {{ Spawn: {sprite} A -1\n stop }} }}\n"
            );
            files.push(lump("decorate.txt", text));
        }
        if self.sometimes() {
            let name = self.one_of(&["mapinfo.txt", "zmapinfo.txt"]);
            let (number, class) =
                (self.one_of(&[15000, 15001]), self.one_of(&["Candelabra", "Stalagmite"]));
            files.push(lump(name, format!("DoomEdNums {{ {number} = {class} }}\n")));
        }
        if self.sometimes() {
            let names = self.one_of(&[
                "COLUA0",
                "COLUA5",
                "COLUA4A6 COLUA5",
                "COLUA0 COLUA4",
                "ELECA0",
                "COLUA6",
            ]);
            for name in names.split(' ') {
                files.push(lump(&format!("sprites/{name}.lmp"), picture(self.colour())));
            }
        }
        if self.sometimes() {
            let names = self.one_of(&[
                "GOO1 GOO2 GOO3",
                "GOO1 ROCK GOO3",
                "GOO1 GOO3",
                "GOO1 GOO3 GOO2",
                "GOO3 GOO9 GOO1",
            ]);
            files.extend(
                names.split(' ').map(|name| flat(&format!("flats/{name}.lmp"), self.colour())),
            );
            files.push(animated("GOO1", "GOO3"));
        }
        match self.rng.u8(0..6) {
            0 => files.push(lump("textures/STARTAN2.lmp", picture(self.colour()))),
            1 => files.push(lump("patches/P1.lmp", picture(self.colour()))),
            2 | 3 => {
                let patch = self.one_of(&["P1", "P2"]);
                files.extend(textures(
                    self.one_of(&["NULL STARTAN2", "NULL OTHER STARTAN2", "NULL OTHER"]),
                    patch,
                ));
                files.push(lump(&format!("patches/{patch}.lmp"), picture(self.colour())));
            }
            _ => {}
        }
        if self.rng.u8(0..4) == 0 {
            let kinds = [self.one_of(&[15000, 15001, 2028]), 2028, self.one_of(&[15001, 34])];
            files.push(lump(
                "maps/MAP01.wad",
                wad(room("MAP01", self.one_of(&["STARTAN2", "OTHER"]), &kinds)),
            ));
        }
        files
    }

    fn wad(&mut self) -> Vec<u8> {
        let mut wad = Archive::with_lumps(&Wad, vec![lump("README", "never empty")]);
        Wad.admit(&mut wad, self.files(), &Limits::default()).unwrap();
        wad.to_bytes().unwrap()
    }

    fn pk3(&mut self) -> Vec<u8> {
        let mut files = vec![lump("readme.txt", "never empty")];
        for mut file in self.files() {
            let path = file.name.to_string();
            // A texture list needs its PNAMES beside it.
            let filters = ["", "", "", "filter/game-doom/", "filter/game-heretic/"];
            let filter =
                if ["PNAMES", "TEXTURE1"].contains(&&*path) { "" } else { self.one_of(&filters) };
            let folder =
                if path.starts_with("maps/") { "/" } else { self.one_of(&["/", "/a/", "/z/"]) };
            file.name = format!("{filter}{}", path.replace('/', folder)).into();
            files.push(file);
        }
        if self.rng.u8(0..3) == 0 {
            files.push(lump(self.one_of(&["a.wad", "z.wad"]), self.wad()));
        }
        self.rng.shuffle(&mut files);
        pk3(files)
    }
}

#[test]
#[ignore = "needs the engine"]
fn the_engine_sees_a_merge_as_its_pair_or_the_merge_stops() {
    let pairs =
        if env::var_os("LUMPKIT_EXHAUSTIVE").is_some_and(|it| it == "1") { 150 } else { 12 };
    let (mut stops, mut wrong, mut sights) = ([0; 2], Vec::new(), Vec::new());
    for seed in 0..pairs {
        let (mut maker, sandbox) =
            (Maker { rng: Rng::with_seed(seed), count: 0 }, sandbox_with(&[]));
        let inputs = ["a", "b"].map(|stem| {
            let (kind, bytes) =
                if maker.rng.bool() { ("wad", maker.wad()) } else { ("pk3", maker.pk3()) };
            sandbox.write(&format!("{stem}.{kind}"), bytes);
            format!("{stem}.{kind}")
        });
        let (inputs, mut expected) = (inputs.join(" "), None);
        for (output, stops) in ["m.pk3", "m.wad"].into_iter().zip(&mut stops) {
            let run = sandbox.run(&format!("merge {inputs} -o {output}"));
            if run.status != 0 {
                assert!(
                    run.stderr.contains("--lossy") && !sandbox.path(output).exists(),
                    "{seed}: {}",
                    run.stderr
                );
                *stops += 1;
            } else if *expected.get_or_insert_with(|| film(&sandbox, &inputs))
                != film(&sandbox, output)
            {
                wrong.push(format!(
                    "seed {seed}: {inputs} -> {output}, in {:?}",
                    sandbox.keep_copy()
                ));
            }
        }
        sights.extend(expected.filter(|film| !sights.contains(film)));
    }
    println!("of {pairs} pairs, {} stopped as a PK3 and {} as a WAD", stops[0], stops[1]);
    assert_eq!(wrong, [""; 0]);
    assert_eq!(stops[0], 0, "a PK3 can express every merge");
    assert!(stops[1] < pairs && sights.len() as u64 > pairs / 2, "too little was seen");
}
