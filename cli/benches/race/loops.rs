//! How time grows with ten times as many edits, to ten times as many lumps.

use std::fs;

use anyhow::Result;
use lumpkit_core::{Archive, Container, Lump};
use lumpkit_pk3::Pk3;
use lumpkit_testkit::testdata;
use lumpkit_wad::Wad;

use crate::{growth::print_growth, track::Track};

const LUMPS: usize = 2000;
/// Maps, archives to merge, or skins.
const UNITS: usize = 100;

/// What a script does for each `name` of a sprite.
const LOOPS: [(&str, &str); 7] = [
    ("add", r#"wad.add("lamp.png", #{ name: `N${name}`, namespace: "sprites" })"#),
    ("add_data", r#"wad.add_data(`N${name}`, "text")"#),
    ("rename", "wad.rename(name, `N${name}`)"),
    ("remove", "wad.remove(name)"),
    ("set", r#"wad.set(name, "left", 5)"#),
    ("encode", "let picture = wad.decode(name); picture.top = 5; wad.encode(name, picture)"),
    ("read", "wad.bytes(name)"),
];

const MAP_LOOP: &str = r#"let wad = open(args[0]);
    for map in wad.maps() { wad.set(`${map.name}/THINGS`, "0/angle", 45); wad.decode(`${map.selector}/THINGS`); }
    wad.save("out.wad");"#;

pub(crate) fn measure(track: &Track, is_chosen: &dyn Fn(&str) -> bool) -> Result<()> {
    const KIND: &str = "growth in edits";
    if !is_chosen(KIND) {
        return Ok(());
    }
    fs::copy(testdata("lamp/sprites/LAMPA0.png"), track.path("lamp.png"))?;
    fs::write(track.path("maps.rhai"), MAP_LOOP)?;
    [1, 10].into_iter().try_for_each(|times| write_inputs(track, times))?;
    let time = |job: &str, line: &dyn Fn(usize) -> String| {
        print_growth(track, KIND, job, [1, 10].map(line))
    };
    for (kind, (job, step)) in
        ["wad", "pk3"].into_iter().flat_map(|kind| LOOPS.map(|it| (kind, it)))
    {
        let script = format!(
            "let wad = open(args[0]);
            for number in 0..parse_int(args[1]) {{ let name = `L${{number}}`; {step}; }}
            wad.save(\"out.{kind}\");"
        );
        fs::write(track.path("loop.rhai"), script)?;
        let line = |times| format!("lumpkit run loop.rhai sprites{times}.{kind} {}", LUMPS * times);
        time(&format!("Rhai {job}, {}", kind.to_uppercase()), &line)?;
    }
    let words =
        |count, word: &dyn Fn(usize) -> String| Vec::from_iter((0..count).map(word)).join(" ");
    time("Rhai over maps", &|times| format!("lumpkit run maps.rhai maps{times}.wad"))?;
    time("merge WADs", &|times| {
        format!("lumpkit merge {} -o out.wad", words(UNITS * times, &|it| format!("part{it}.wad")))
    })?;
    time("remove names", &|times| {
        let names = words(LUMPS * times, &|it| format!("L{it}"));
        format!("lumpkit remove sprites{times}.wad {names} -o out.wad")
    })?;
    time("check skins", &|times| format!("lumpkit check skins{times}.wad"))
}

fn write_inputs(track: &Track, times: usize) -> Result<()> {
    let samples = lumpkit::open(testdata("samples.wad"))?;
    let named = |name| -> Result<_> {
        Ok(samples.archive().lumps[samples.select_one(name)?.lumps].to_vec())
    };
    let (palette, picture, map) =
        (named("PLAYPAL")?, named("LAMPA0")?[0].data.clone(), named("MAP01")?);
    let write = |name: String, container: &'static dyn Container, lumps: Vec<Lump>| -> Result<()> {
        Ok(fs::write(track.path(&name), Archive::with_lumps(container, lumps).to_bytes()?)?)
    };
    let pictures = |names: &mut dyn Iterator<Item = String>| -> Vec<_> {
        names.map(|name| Lump::new(name, picture.clone())).collect()
    };
    let as_sprites =
        |lumps| [vec![Lump::empty("S_START")], lumps, vec![Lump::empty("S_END")]].concat();
    let map_called = |number| [&[Lump::empty(format!("M{number}"))], &map[1..]].concat();

    let sprites = pictures(&mut (0..LUMPS * times).map(|it| format!("L{it}")));
    write(format!("sprites{times}.wad"), &Wad, [palette, as_sprites(sprites)].concat())?;
    let files = pictures(&mut (0..LUMPS * times).map(|it| format!("sprites/L{it}.lmp")));
    write(format!("sprites{times}.pk3"), &Pk3, files)?;
    write(format!("maps{times}.wad"), &Wad, (0..UNITS * times).flat_map(map_called).collect())?;
    let frames =
        |number: usize| pictures(&mut ('A'..='W').map(|frame| format!("{number:04}{frame}0")));
    for number in 0..UNITS * times {
        write(
            format!("part{number}.wad"),
            &Wad,
            [map_called(number), as_sprites(frames(number))].concat(),
        )?;
    }
    let skin = |number| {
        let text = format!("name = \"Skin {number}\"\nsprite = {number:04}\n");
        [vec![Lump::new("S_SKIN", text.as_str())], frames(number)].concat()
    };
    write(format!("skins{times}.wad"), &Wad, (0..UNITS * times).flat_map(skin).collect())
}
