//! GZDoom's own lookups agree with the load model.
//!
//! `LUMPKIT_MODS` names the archives to load over Freedoom, with `:` between them.
#![cfg(unix)]

use std::{
    collections::BTreeSet,
    env,
    path::{Path, PathBuf},
    sync::Arc,
};

use lumpkit::{
    Namespace, ShortName,
    load::{Family, Game, Loaded, LoadedLump, Setup, Source},
};

use super::pieces::{lump, pk3};
use crate::{gzdoom, support::Sandbox};

/// Those that ZScript can ask in, with its names for them.
const NAMESPACES: [(Namespace, &str); 12] = [
    (Namespace::Global, "ns_global"),
    (Namespace::Sprites, "ns_sprites"),
    (Namespace::Flats, "ns_flats"),
    (Namespace::Colormaps, "ns_colormaps"),
    (Namespace::Acs, "ns_acslibrary"),
    (Namespace::Textures, "ns_newtextures"),
    (Namespace::Hires, "ns_hires"),
    (Namespace::Voxels, "ns_voxels"),
    (Namespace::Sounds, "ns_sounds"),
    (Namespace::Patches, "ns_patches"),
    (Namespace::Graphics, "ns_graphics"),
    (Namespace::Music, "ns_music"),
];

/// For each line of `probe/questions`, prints the name and size of the answer.
const PROBE: &str = r#"version "4.14"
class Probe : StaticEventHandler {
    override void OnRegister() {
        static const int spaces[] = { SPACES };
        Array<String> lines;
        Wads.ReadLump(Wads.CheckNumForFullName("probe/questions")).Split(lines, "\n", TOK_SKIPEMPTY);
        for (int i = 0; i < lines.Size(); i++) {
            int space = lines[i].ByteAt(0) - 65;
            String name = lines[i].Mid(1);
            int found = space < spaces.Size() ? Wads.CheckNumForName(name, spaces[space]) : Wads.CheckNumForFullName(name);
            String answer = "none";
            if (found >= 0) answer = String.Format("%s %d", Wads.GetLumpFullName(found).MakeLower(), Wads.GetLumpLength(found));
            Console.PrintfEx(PRINT_HIGH | PRINT_NONOTIFY, "ANSWER %s", answer);
        }
        Console.PrintfEx(PRINT_HIGH | PRINT_NONOTIFY, "END");
    }
}
"#;

fn load(paths: &[PathBuf]) -> Loaded {
    let dispatcher = lumpkit::dispatcher();
    let layer = |archive: lumpkit::Archive| {
        let outline = archive.outline();
        Arc::new((archive, outline))
    };
    let source = |path: &PathBuf| {
        let stem = path.file_stem().unwrap().to_string_lossy();
        Source::new(layer(dispatcher.open(path).unwrap().archive().clone()), &stem)
    };
    let setup = Setup::new(Family::ZDoom, "doom.freedoom.phase2".parse::<Game>().unwrap());
    let mut open = |file: &lumpkit::load::LoadedFile, index: usize| {
        let data = file.layer.0.lumps[index].data.load()?;
        Ok(Some(layer(dispatcher.open_data(Path::new("inner"), data)?.archive().clone())))
    };
    Loaded::new(&paths.iter().map(source).collect::<Vec<_>>(), &setup, &mut open).unwrap()
}

fn described(lump: Option<LoadedLump<'_>>) -> String {
    let Some(lump) = lump else { return "none".into() };
    let name = lump.visible().path.clone().unwrap_or_else(|| lump.visible().name.into());
    format!("{} {}", name.to_text().to_lowercase(), lump.lump().data.len())
}

#[test]
#[ignore = "needs GZDoom"]
fn every_name_and_path_is_found_as_in_gzdoom() {
    let (program, iwad) = (lumpkit_testkit::gzdoom(), lumpkit_testkit::iwad("freedoom2.wad"));
    let mods: Vec<_> =
        env::split_paths(&env::var_os("LUMPKIT_MODS").expect("LUMPKIT_MODS is set")).collect();
    let sandbox = Sandbox::new();
    let spaces = NAMESPACES.map(|(_, name)| format!("Wads.{name}")).join(", ");
    let probe = |questions: &str| {
        vec![
            lump("zscript.probe", PROBE.replace("SPACES", &spaces)),
            lump("mapinfo.probe", "gameinfo { addeventhandlers = \"Probe\" }"),
            lump("probe/questions", questions),
        ]
    };
    sandbox.write("probe.pk3", pk3(probe("")));
    let own = ["gzdoom.pk3", "game_support.pk3"].map(|name| program.with_file_name(name));
    let loaded = load(
        &[&own[..], std::slice::from_ref(&iwad), &mods, &[sandbox.path("probe.pk3")]].concat(),
    );

    // The mods' names are asked for in every namespace, so that a wrong "none" shows too.
    let of_mods = loaded.lumps().filter(|lump| (3..3 + mods.len()).contains(&lump.file().source));
    let of_mods: Vec<_> =
        of_mods.filter(|lump| lump.place().map.is_none()).map(LoadedLump::visible).collect();
    let names: BTreeSet<ShortName> =
        of_mods.iter().map(|lump| lump.name).filter(|it| *it != "").collect();
    let paths: BTreeSet<_> = of_mods.iter().filter_map(|lump| lump.path.as_ref()).collect();
    let mut questions = Vec::new();
    for (letter, (namespace, _)) in ('A'..).zip(NAMESPACES) {
        let ask = |&name: &ShortName| {
            (format!("{letter}{name}"), described(loaded.find(namespace, name)))
        };
        questions.extend(names.iter().map(ask));
    }
    questions
        .extend(paths.iter().map(|it| (format!("Z{it}"), described(loaded.at_path(it).next()))));
    let asked: String = questions.iter().map(|(it, _)| format!("{it}\n")).collect();
    let log = gzdoom::run(&iwad, &mods, probe(&asked), &[]).join("\n");
    let answers: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("ANSWER ")).collect();
    assert!(!names.is_empty() && answers.len() == questions.len(), "{log}");
    let wrong: Vec<_> =
        questions.iter().zip(answers).filter(|((_, ours), theirs)| ours != theirs).collect();
    println!("{} names and {} paths: {} questions", names.len(), paths.len(), questions.len());
    assert!(wrong.is_empty(), "{} differ: {:#?}", wrong.len(), &wrong[..wrong.len().min(30)]);
}
