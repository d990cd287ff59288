//! An edit of an excerpt gives what the same edit of the whole does.

use fastrand::Rng;
use lumpkit::{AddOptions, Anchor, Archive, Document, Editor, Lump, NewFile, Result};
use lumpkit_indexed::{Image, Palette};
use lumpkit_pk3::Pk3;
use lumpkit_wad::Wad;

use crate::loading::pieces::{between, lump, picture, room, textures, wad};

const WAD_NAMES: [&str; 12] = [
    "MAP01",
    "MAP02",
    "MAP03",
    "THINGS",
    "SCRIPTS",
    "S_START",
    "S_END",
    "FF_START",
    "PLAYPAL",
    "PNAMES",
    "TEXTURE1",
    "MAP01/THINGS",
];
const PK3_NAMES: [&str; 8] = [
    "readme.txt",
    "mod/decorate.txt",
    "decorate",
    "PLAYPAL",
    "in.wad",
    "in.wad/PLAYPAL",
    "sprites/L1",
    "mod/sprites/L2.lmp",
];

fn pictures(numbers: std::ops::Range<usize>, folder: &str) -> Vec<Lump> {
    numbers.map(|number| lump(&format!("{folder}L{number}"), picture(1))).collect()
}

fn start(seed: u64) -> Archive {
    let colours = |level| Vec::from_iter((0..768).map(|at| (at / 3) as u8 ^ level));
    match seed % 4 {
        0 | 1 => {
            let lumps = [
                vec![lump("PLAYPAL", colours(1))],
                textures("WALL", "L1").into(),
                pictures(0..10, ""),
                room("MAP01", "-", &[]),
                room("MAP02", "-", &[]),
                pictures(10..600, ""),
                between("S_START", "S_END", pictures(5..25, "")),
            ];
            Archive::with_lumps(&Wad, lumps.concat())
        }
        kind => {
            let mut lumps = pictures(0..30, "mod/sprites/");
            lumps.push(lump("mod/decorate.txt", ""));
            lumps.push(lump("mod/in.wad", wad([lump("PLAYPAL", colours(2))])));
            lumps.extend((kind == 3).then(|| lump("readme.txt", "")));
            Archive::with_lumps(&Pk3, lumps)
        }
    }
}

fn name(rng: &mut Rng, document: &Document) -> String {
    let special =
        if document.archive().capabilities().has_paths { &PK3_NAMES[..] } else { &WAD_NAMES };
    match rng.u8(..10) {
        0 | 1 => special[rng.usize(..special.len())].into(),
        _ => format!("l{}", rng.u8(..40)),
    }
}

fn selector(rng: &mut Rng, document: &Document) -> String {
    match rng.u8(..10) {
        0 => format!("@{}", rng.usize(..=document.archive().lumps.len())),
        1 => format!("{}@2", name(rng, document)),
        _ => name(rng, document),
    }
}

/// All that a user can see of a step.
fn outcome(result: Result<String>, notes: &Document) -> String {
    let notes: Vec<_> = notes.dispatcher().take_notes().iter().map(ToString::to_string).collect();
    format!("{:?} {notes:?}", result.map_err(|error| error.to_string()))
}

#[test]
fn random_edits() {
    let png = Image::from_indices(2, &[8, 9]).unwrap().to_png(&Palette::grey()).unwrap();
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let mut whole = lumpkit::dispatcher().document(start(seed), "a");
        let mut editor = Editor::new(whole.clone());
        for step in 0..120 {
            let (kind, selector, name) =
                (rng.u8(..9), selector(&mut rng, &whole), name(&mut rng, &whole));
            let file = NewFile::new("new.png", png.clone());
            let mut options = AddOptions::default();
            options.name = Some(name.clone());
            options.namespace = ["sprites", "patches", "global"][rng.usize(..3)].parse().ok();
            options.anchor = (kind == 0).then(|| Anchor::After(selector.clone()));
            let job = |it: &mut Document, lump: &str| match kind {
                0..=2 => it.add(vec![file.clone()], &options).map(|()| String::new()),
                3 => it.remove(&[lump]).map(|count| count.to_string()),
                4 => it.rename(lump, &name).map(|()| String::new()),
                5 => it.set(lump, None, "left", Some("5")).map(|()| String::new()),
                6 => it.replace(lump, &file).map(|()| String::new()),
                _ => it.select(lump).map(|found| found.len().to_string()),
            };
            let expected = outcome(job(&mut whole, &selector), &whole);
            let on_excerpt = |it: lumpkit::Excerpt<'_>| {
                let lump = it.selector(&selector);
                job(it.document, &lump)
            };
            let result = match kind {
                0..=2 => editor.add(file.clone(), &options).map(|()| String::new()),
                3..=6 => editor.edit(&selector, on_excerpt),
                _ => editor.read(&selector, on_excerpt),
            };
            assert_eq!(
                outcome(result, &whole),
                expected,
                "seed {seed}, step {step}: {kind} {selector} {name}"
            );
        }
        assert!(editor.document().to_bytes().unwrap() == whole.to_bytes().unwrap(), "seed {seed}");
    }
}

#[test]
fn an_edit_sees_few_of_many_lumps() {
    let mut editor = Editor::new(lumpkit::dispatcher().document(start(0), "a"));
    let mut options = AddOptions::default();
    options.anchor = Some(Anchor::After("L300".into()));
    for number in 0..600 {
        editor.add(NewFile::new(format!("N{number}"), "x"), &options).unwrap();
    }
    let seen = editor.edit("N7", |it| Ok(it.document.archive().lumps.len())).unwrap();
    assert!(seen < 20, "{seen}");
    let (document, first) =
        (editor.document(), |it: &Document, name| it.select_lump(name).unwrap().1);
    assert_eq!(first(document, "N0") - first(document, "L300"), 600);
}

#[test]
fn many_archives_merge_as_they_do_in_pairs() {
    for (seed, container) in (0..6).zip([&Wad as &dyn lumpkit::Container, &Pk3].into_iter().cycle())
    {
        let (mut rng, dispatcher) = (Rng::with_seed(seed), lumpkit::dispatcher());
        let mut part = |number: u8| {
            let sprite = format!("TRO{}A{}", rng.u8(..3), rng.u8(..2));
            let mut lumps = between("S_START", "S_END", [lump(&sprite, picture(number))]);
            lumps.extend([lump(&format!("L{}", rng.u8(..9)), [number]), lump("DECORATE", "// a")]);
            match rng.u8(..3) {
                0 if !container.capabilities().has_paths => {
                    lumps.extend(textures(&format!("T{}", rng.u8(..4)), &format!("P{number}")))
                }
                1 => lumps.extend(room(&format!("MAP0{}", rng.u8(..3)), "-", &[number.into()])),
                _ => {}
            }
            let mut document =
                dispatcher.document(Archive::with_lumps(&Wad, lumps), &number.to_string());
            document.convert(container, false).map(|()| document).unwrap()
        };
        let parts: Vec<_> = (0..14).map(&mut part).collect();
        let (at_once, overrides) = dispatcher.merge(parts.clone(), container, false).unwrap();
        let mut in_pairs = parts[0].clone();
        let expected: Vec<_> =
            parts[1..].iter().flat_map(|it| in_pairs.merge(it).unwrap()).collect();
        assert_eq!(at_once.diff_loaded(&in_pairs).unwrap(), []);
        if !container.capabilities().has_paths {
            assert_eq!(overrides, expected);
            assert!(at_once.to_bytes().unwrap() == in_pairs.to_bytes().unwrap());
        }
    }
}
