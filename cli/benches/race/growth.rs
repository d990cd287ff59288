//! How time and memory grow with ten times the archive.

use std::fs;

use anyhow::Result;
use lumpkit_core::{Archive, Lump, Role};
use lumpkit_dispatch::Dispatcher;
use lumpkit_pk3::Pk3;
use lumpkit_testkit::testdata;
use lumpkit_wad::Wad;

use crate::track::Track;

/// `{}` is a WAD, or with `.d` the folder that it was extracted to.
const JOBS: [(&str, &str); 4] = [
    ("list", "lumpkit list {}"),
    ("extract", "lumpkit extract {} -o out"),
    ("pack", "lumpkit pack {}.d -o out.wad"),
    ("WAD to PK3", "lumpkit repack {} -o out.pk3"),
];

/// `{}` is a PK3.
const MOD_JOBS: [(&str, &str); 3] = [
    ("check", "lumpkit check {}"),
    ("unused", "lumpkit unused {}"),
    ("rename with uses", "lumpkit rename {} sounds/* s* --refs -o out.pk3"),
];

/// Makes lumps, so many times as much as the smallest archive has.
type Maker = fn(usize) -> Result<Vec<Lump>>;

pub(crate) fn measure(track: &Track, is_chosen: &dyn Fn(&str) -> bool) -> Result<()> {
    println!("\n| Growth | Job | Once | Ten times | Time | Peak memory |");
    println!("|---|---|--:|--:|--:|--:|");
    let kinds: [(_, Maker); 2] =
        [("growth in bytes", freedoom_repeated), ("growth in lumps", small_lumps)];
    for (kind, make) in kinds.into_iter().filter(|(kind, _)| is_chosen(kind)) {
        let wads = [(1, "once.wad"), (10, "tenfold.wad")];
        for (times, name) in wads {
            fs::write(track.path(name), Archive::with_lumps(&Wad, make(times)?).to_bytes()?)?;
            track.run(&format!("lumpkit extract {name} -o {name}.d"))?;
        }
        for (job, line) in JOBS {
            print_growth(track, kind, job, wads.map(|(_, name)| line.replace("{}", name)))?;
        }
        for (_, name) in wads {
            fs::remove_dir_all(track.path(&format!("{name}.d")))?;
        }
    }
    if is_chosen("growth in actors") {
        for (times, name) in [(1, "once.pk3"), (10, "tenfold.pk3")] {
            fs::write(track.path(name), Archive::with_lumps(&Pk3, actors(times)?).to_bytes()?)?;
        }
        for (job, line) in MOD_JOBS {
            print_growth(
                track,
                "growth in actors",
                job,
                ["once.pk3", "tenfold.pk3"].map(|it| line.replace("{}", it)),
            )?;
        }
    }
    Ok(())
}

pub(crate) fn print_growth(
    track: &Track,
    kind: &str,
    job: &str,
    [small, large]: [String; 2],
) -> Result<()> {
    let [once, tenfold] = track.race([&small, &large])?.map(|score| score.milliseconds());
    let (ratio, peak) = (tenfold / once, track.peak_megabytes(&large)?);
    println!("| {kind} | {job} | {once:.0} ms | {tenfold:.0} ms | {ratio:.1}x | {peak:.0} MB |");
    Ok(())
}

/// A mod of a thousand actors, each with its own file, sound and eight pictures.
fn actors(times: usize) -> Result<Vec<Lump>> {
    let (picture, sound) = ("lamp/sprites/LAMPA0.png", "lamp/sounds/humm.wav");
    let (picture, sound) = (fs::read(testdata(picture))?, fs::read(testdata(sound))?);
    let (mut lumps, mut includes, mut sounds) = (Vec::new(), String::new(), String::new());
    for name in (0..1000 * times).map(|number| format!("{number:04}")) {
        includes += &format!("#include \"actors/{name}.txt\"\n");
        sounds += &format!("actor/{name} sounds/{name}.wav\n");
        let actor = format!(
            "actor A{name} {{ SeeSound \"actor/{name}\" States {{ Spawn: \"{name}\" A 4\nLoop }} }}"
        );
        lumps.push(Lump::new(format!("actors/{name}.txt"), actor.as_str()));
        lumps.push(Lump::new(format!("sounds/{name}.wav"), sound.clone()));
        lumps.extend(
            (1..=8).map(|turn| Lump::new(format!("sprites/{name}A{turn}.png"), picture.clone())),
        );
    }
    lumps.extend([Lump::new("decorate.txt", &*includes), Lump::new("sndinfo.txt", &*sounds)]);
    Ok(lumps)
}

/// Freedoom's lumps so many times over, each copy under names of its own where names are free.
fn freedoom_repeated(times: usize) -> Result<Vec<Lump>> {
    let iwad = lumpkit_testkit::iwad("freedoom2.wad");
    let iwad = Dispatcher::new(lumpkit_builtin::registry()).open(iwad)?;
    let copies = (0..times).flat_map(|copy| iwad.entries().map(move |entry| (copy, entry)));
    let lumps = copies.map(|(copy, entry)| {
        let name = match (entry.place().role, entry.map()) {
            (Role::Content, None) | (Role::MapMarker, _) if copy > 0 => {
                format!("X{copy}{:06}", entry.index()).into()
            }
            _ => entry.name().clone(),
        };
        Lump::new(name, entry.data().clone())
    });
    Ok(lumps.collect())
}

fn small_lumps(times: usize) -> Result<Vec<Lump>> {
    let lump = |number| Lump::new(format!("L{number}"), format!("lump {number}\n").as_str());
    Ok((0..10_000 * times).map(lump).collect())
}
