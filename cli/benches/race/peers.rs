//! Each job on Freedoom, against the tool that people use for it.

use std::fs;

use anyhow::Result;

use crate::track::{Score, Track};

const SETUP: [&str; 9] = [
    "lumpkit extract doom2.wad --raw -o raw",
    "lumpkit extract doom2.wad -o editable",
    "cp -r editable mod",
    "rm mod/lumpkit.toml mod/.gitattributes",
    "tar cf raw.tar -C raw .",
    "cd raw && zip -q -r -6 ../raw.pk3 .",
    "mkdir deutex",
    "cd deutex && deutex -doom2 .. -png -xtract ../doom2.wad",
    "cp raw/sounds/DSSHOTGN.lmp new.lmp",
];

/// The job, our command, and the peer's.
const JOBS: [(&str, &str, &str); 10] = [
    ("list, with formats", "lumpkit list doom2.wad", "deutex -doom2 . -wadir doom2.wad"),
    ("extract raw", "lumpkit extract doom2.wad --raw -o out", "tar xf raw.tar -C out"),
    (
        "extract to PNG and WAV",
        "lumpkit extract doom2.wad -o out",
        "cd out && deutex -doom2 .. -png -xtract ../doom2.wad",
    ),
    (
        "pack that to a WAD",
        "lumpkit pack editable -o out.wad",
        "cd deutex && deutex -doom2 .. -iwad -build wadinfo.txt ../out.wad",
    ),
    ("pack a PK3", "lumpkit pack raw -o out.pk3", "cd raw && zip -q -r -6 ../out.zip ."),
    (
        "pack a mod of PNG files",
        "lumpkit pack mod -o out.pk3",
        "cd mod && zip -q -r -6 ../out.zip .",
    ),
    (
        "pack a small PK3",
        "lumpkit pack raw -o out.pk3 --level 12",
        "cd raw && 7z a -tzip -mx9 ../out.zip .",
    ),
    ("extract a PK3", "lumpkit extract raw.pk3 --raw -o out", "unzip -q raw.pk3 -d out"),
    (
        "replace one entry",
        "lumpkit replace raw.pk3 sounds/DSPISTOL.lmp new.lmp -o out.pk3",
        "cp raw.pk3 out.zip",
    ),
    ("check a PK3", "lumpkit check raw.pk3 --base doom2.wad", "unzip -tq raw.pk3"),
];

pub(crate) fn race(track: &Track, is_chosen: &dyn Fn(&str) -> bool) -> Result<()> {
    // DeuTex knows an IWAD by this name alone.
    fs::copy(lumpkit_testkit::iwad("freedoom2.wad"), track.path("doom2.wad"))?;
    SETUP.iter().try_for_each(|line| track.run(line).map(drop))?;

    println!("| Job | lumpkit | Peer | Peer's command | Speed |\n|---|--:|--:|---|--:|");
    for (job, ours, theirs) in JOBS.into_iter().filter(|(job, ..)| is_chosen(job)) {
        let [our, their] = track.race([ours, theirs])?;
        let ratio = their.milliseconds() / our.milliseconds();
        let command = theirs.rsplit(" && ").next().unwrap_or(theirs);
        println!("| {job} | {} | {} | `{command}` | {ratio:.2}x |", cell(&our), cell(&their));
    }
    Ok(())
}

fn cell(score: &Score) -> String {
    let size = score.bytes.map(|bytes| format!(", {:.2} MB", bytes as f64 / 1e6));
    format!("{:.1} ms{}", score.milliseconds(), size.unwrap_or_default())
}
