//! Other people's archives.

use std::process::Command;

use super::fixtures::findings;
use crate::support::Sandbox;

#[test]
#[ignore = "needs Freedoom and ViZDoom"]
fn released_games_and_an_engines_own_pk3_have_no_error() {
    let sandbox = Sandbox::new();
    let locate = "import vizdoom, os; print(os.path.dirname(vizdoom.__file__), end='')";
    let package =
        Command::new(lumpkit_testkit::python()).args(["-c", locate]).output().unwrap().stdout;
    sandbox.copy(
        &std::path::Path::new(str::from_utf8(&package).unwrap()).join("vizdoom.pk3"),
        "engine.pk3",
    );
    for iwad in lumpkit_testkit::iwads() {
        sandbox.copy(&iwad, "game.wad");
        assert!(!findings(&sandbox, "game.wad --engine vanilla").contains("error"), "{iwad:?}");
        assert_eq!(findings(&sandbox, "game.wad --engine zdoom --base engine.pk3"), "", "{iwad:?}");
    }
    assert_eq!(findings(&sandbox, "engine.pk3 --base game.wad"), "note dmx");
}

/// `LUMPKIT_MODS` names the mod first. Its largest sprite and its first sound are renamed.
#[test]
#[cfg(unix)]
#[ignore = "needs GZDoom and a mod"]
fn a_mod_less_what_is_unused_and_renamed_has_no_new_message_in_gzdoom() {
    use std::collections::{BTreeMap, BTreeSet};

    use lumpkit::Namespace;

    let (sandbox, iwad) = (Sandbox::new(), lumpkit_testkit::iwad("freedoom2.wad"));
    let mods = std::env::var_os("LUMPKIT_MODS").expect("this test needs LUMPKIT_MODS to be set");
    sandbox.copy(&std::env::split_paths(&mods).next().unwrap(), "mod.pk3");
    sandbox.copy(&iwad, "game.wad");
    sandbox.copy(&lumpkit_testkit::gzdoom().with_file_name("gzdoom.pk3"), "engine.pk3");
    let messages = || {
        let (has_started, log) = crate::gzdoom::start(&iwad, &[sandbox.path("mod.pk3")]);
        assert!(has_started, "{log:#?}");
        // Counts of lumps and times differ from run to run.
        BTreeSet::from_iter(log.iter().map(|line| line.replace(|it: char| it.is_ascii_digit(), "")))
    };
    let known = messages();
    let assert_no_news = || assert_eq!(Vec::from_iter(messages().difference(&known)), [""; 0]);

    let unused = super::fixtures::rows(
        &sandbox.ok("unused mod.pk3 --json --base game.wad --base engine.pk3").stdout,
    );
    let indices: Vec<_> = unused.iter().map(|row| format!("@{}", row["index"])).collect();
    sandbox.ok(&format!("remove mod.pk3 {}", indices.join(" ")));
    assert_no_news();

    let (document, mut sizes) = (sandbox.open("mod.pk3"), BTreeMap::<_, usize>::new());
    let files = |namespace| {
        document
            .entries()
            .filter(move |it| it.place().namespace == namespace && !it.data().is_empty())
    };
    files(Namespace::Sprites)
        .for_each(|it| *sizes.entry(it.place().name.to_string()[..4].to_owned()).or_default() += 1);
    let (sprite, _) = sizes.into_iter().max_by_key(|(_, size)| *size).unwrap();
    for (old, new) in [
        (format!("sprites/{sprite}*"), "ZZZ9*"),
        (format!("@{}", files(Namespace::Sounds).next().unwrap().index()), "ZZZSOUND"),
    ] {
        let done = sandbox.ok(&format!("rename mod.pk3 {old} {new} --refs --base game.wad")).stderr;
        assert!(done.contains("changed") && !done.contains(" 0 uses"), "{done}");
    }
    assert_no_news();
}
