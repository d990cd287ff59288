//! add, replace, remove, rename and move.

use lumpkit_core::{Archive, Container, Limits, Lump, WriteOptions};
use lumpkit_dispatch::{AddOptions, Anchor, Dispatcher, NewFile};
use lumpkit_pk3::Pk3;
use lumpkit_wad::Wad;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::Sandbox;

const MAP: &str = "THINGS LINEDEFS SIDEDEFS VERTEXES SECTORS";

#[test]
fn add_makes_missing_markers_and_uses_those_there() {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "", "FIRST S_START OLDAA0 S_END LAST");
    sandbox.write("newaa0.lmp", crate::loading::pieces::picture(1));
    sandbox.ok("add a.wad newaa0.lmp --namespace sprites");
    sandbox.ok("add a.wad newaa0.lmp --namespace FLATS --name floor");
    sandbox.ok("add a.wad newaa0.lmp --name vile\\1 --before oldaa0");
    sandbox.ok("add a.wad newaa0.lmp --namespace patches --name wall --after first");
    let expected =
        "FIRST PP_START WALL PP_END S_START VILE\\1 OLDAA0 NEWAA0 S_END LAST FF_START FLOOR F_END";
    assert_eq!(sandbox.names("a.wad"), expected);
    sandbox.fails("add a.wad newaa0.lmp --namespace flats --before oldaa0", "among the sprites");
}

#[test]
fn a_name_too_long_for_a_wad_is_an_error() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("demo.wad");
    sandbox.write("ninechars.txt", "x");
    sandbox.fails("add demo.wad ninechars.txt", "ninechars.txt");
    sandbox.fails("rename demo.wad MAPINFO NINECHARS", "8");
    assert_eq!(sandbox.read("demo.wad"), before);
}

#[test]
fn a_map_moves_and_is_renamed_whole_and_is_never_split() {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "", &format!("A MAP01 {MAP} BEHAVIOR SPECIALS GL_MAP01 GL_VERT B"));
    sandbox.write("x.lmp", "x");
    sandbox.fails("add a.wad x.lmp --after MAP01/THINGS", "inside MAP01");
    sandbox.fails("move a.wad B --before MAP01/SECTORS", "inside MAP01");
    sandbox.fails("move a.wad MAP01/THINGS --after B", "as a whole");
    sandbox.ok("rename a.wad map01 map07");
    sandbox.ok("move a.wad MAP07 --after B");
    sandbox.ok("add a.wad x.lmp --after MAP07");
    assert_eq!(
        sandbox.names("a.wad"),
        format!("A B MAP07 {MAP} BEHAVIOR SPECIALS GL_MAP07 GL_VERT X")
    );
    sandbox.ok("remove a.wad MAP07");
    assert_eq!(sandbox.names("a.wad"), "A B X");
}

#[test]
fn lumps_that_share_data_are_edited_apart() {
    let sandbox = Sandbox::new();
    sandbox.archive("a.wad", &Wad, &[("A", b"same"), ("B", b"same")]);
    sandbox.ok("repack a.wad --compact");
    assert_eq!(sandbox.read("a.wad").len(), 12 + 4 + 32);
    sandbox.write("new.lmp", "diff");
    sandbox.ok("replace a.wad A new.lmp");
    assert_eq!(
        (sandbox.ok("cat a.wad A").stdout, sandbox.ok("cat a.wad B").stdout),
        ("diff".into(), "same".into())
    );
}

#[test]
fn edits_reach_inside_a_nested_wad() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("notes.txt", "hello");
    sandbox.ok("add mod.pk3 demo.wad --name MAP01 --namespace maps");
    sandbox.ok("add mod.pk3 notes.txt --inside maps/MAP01.wad");
    sandbox.ok("rename mod.pk3 maps/MAP01.wad/NOTES README");
    sandbox.ok("move mod.pk3 MAP01/README --before MAP01/MAPINFO");
    sandbox.ok("remove mod.pk3 maps/map01.wad/mapinfo");
    sandbox.ok("set mod.pk3 MAP01/THINGS 0/angle -90");
    sandbox.ok("rename mod.pk3 MAP01 MAP05");
    assert_eq!(sandbox.names("mod.pk3"), "maps/MAP05.wad");
    assert_eq!(sandbox.ok("cat mod.pk3 MAP05/@0").stdout, "hello");
    assert!(
        sandbox
            .ok("show mod.pk3 maps/MAP05.wad/MAP05/THINGS --json")
            .stdout
            .contains("\"angle\":-90")
    );
}

#[test]
fn a_selector_that_is_ambiguous_or_matches_nothing_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.archive("a.wad", &Wad, &[("PIC", b"one"), ("pic", b"two"), ("VILE[1", b"three")]);
    sandbox.fails("cat a.wad PIC", "@0 PIC, @1 pic");
    assert_eq!(sandbox.ok("cat a.wad PIC@2").stdout, "two");
    assert_eq!(sandbox.ok("cat a.wad @0").stdout, "one");
    assert_eq!(sandbox.ok("cat a.wad v?le[*").stdout, "three");
    sandbox.expect(1, "remove a.wad PIC NOPE");
    sandbox.expect(1, "cat a.wad PIC@3");
    sandbox.ok("remove a.wad PIC --dry-run");
    assert_eq!(sandbox.names("a.wad"), "PIC pic VILE[1");
}

#[derive(Debug, Clone)]
enum Edit {
    Add(Vec<u8>, Option<(usize, bool)>),
    Replace(usize, Vec<u8>),
    Remove(usize),
    Rename(usize),
    Move(usize, usize, bool),
    Reopen { compact: bool },
}

fn edit() -> impl Strategy<Value = Edit> {
    // Few distinct contents, so that compacting makes lumps share data.
    let (bytes, index) = (|| prop::collection::vec(0..2u8, 0..4), || 0..64usize);
    prop_oneof![
        3 => (bytes(), prop::option::of((index(), any::<bool>()))).prop_map(|(bytes, at)| Edit::Add(bytes, at)),
        2 => (index(), bytes()).prop_map(|(at, bytes)| Edit::Replace(at, bytes)),
        1 => index().prop_map(Edit::Remove),
        1 => index().prop_map(Edit::Rename),
        2 => (index(), index(), any::<bool>()).prop_map(|(from, to, after)| Edit::Move(from, to, after)),
        2 => any::<bool>().prop_map(|compact| Edit::Reopen { compact }),
    ]
}

fn follows_the_model(container: &'static dyn Container, extension: &str, edits: Vec<Edit>) {
    let dispatcher = Dispatcher::new(lumpkit_builtin::registry());
    let mut model = vec![(format!("FIRST{extension}"), vec![1])];
    let first = Lump::new(model[0].0.as_str(), vec![1]);
    let mut document = dispatcher.document(Archive::with_lumps(container, vec![first]), "model");
    let anchor = |at: usize, after| {
        if after { Anchor::After(format!("@{at}")) } else { Anchor::Before(format!("@{at}")) }
    };
    for (step, edit) in edits.into_iter().enumerate() {
        let (len, name) = (model.len(), format!("L{step}"));
        match edit {
            Edit::Add(bytes, place) => {
                let mut options = AddOptions::default();
                options.anchor = place.map(|(at, after)| anchor(at % len, after));
                document
                    .add(vec![NewFile::new(format!("{name}.lmp"), bytes.clone())], &options)
                    .unwrap();
                let at = place.map_or(len, |(at, after)| at % len + usize::from(after));
                model.insert(at, (format!("{name}{extension}"), bytes));
            }
            Edit::Replace(at, bytes) => {
                document
                    .replace(&format!("@{}", at % len), &NewFile::new("new.lmp", bytes.clone()))
                    .unwrap();
                model[at % len].1 = bytes;
            }
            Edit::Remove(_) if len == 1 => {}
            Edit::Remove(at) => {
                assert_eq!(document.remove(&[model.remove(at % len).0]).unwrap(), 1)
            }
            Edit::Rename(at) => {
                document.rename(&model[at % len].0, &name).unwrap();
                model[at % len].0 = format!("{name}{extension}");
            }
            Edit::Move(from, to, after) => {
                let (from, at) = (from % len, to % len + usize::from(after));
                document.move_to(&model[from].0, &anchor(to % len, after)).unwrap();
                let moved = model.remove(from);
                model.insert(at - usize::from(from < at), moved);
            }
            Edit::Reopen { compact } => {
                let (mut out, mut options) =
                    (std::io::Cursor::new(Vec::new()), WriteOptions::default());
                options.compact = compact;
                container.write(document.archive(), &mut out, &options).unwrap();
                document = dispatcher.document(
                    container.read(&out.into_inner().into(), &Limits::default()).unwrap(),
                    "model",
                );
            }
        }
        let lumps = document
            .entries()
            .map(|entry| (entry.name().to_string(), entry.read().unwrap().into_owned()));
        assert_eq!(lumps.collect::<Vec<_>>(), model);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn random_edits_do_what_they_do_to_a_list(edits in prop::collection::vec(edit(), 0..30)) {
        follows_the_model(&Wad, "", edits.clone());
        follows_the_model(&Pk3, ".lmp", edits);
    }
}

#[test]
fn a_slip_in_a_selector_is_told_the_likely_name() {
    let run = Sandbox::with_demo().expect(1, "cat demo.wad MAPINF");
    assert!(run.stderr.contains("did you mean `MAPINFO`?"), "{}", run.stderr);
}

#[test]
fn a_new_sprite_without_offsets_is_noted() {
    let sandbox = Sandbox::new();
    sandbox.copy(&lumpkit_testkit::testdata("samples.wad"), "a.wad");
    sandbox.ok("extract a.wad -o art");
    let is_noted = |file: &str, namespace: &str| {
        let run =
            sandbox.ok(&format!("add a.wad art/{file} --name NEWSA0 --namespace {namespace}"));
        sandbox.ok("remove a.wad NEWSA0");
        run.stderr.contains("no offsets")
    };
    assert!(is_noted("patches/BRICK.png", "sprites"));
    assert!(
        !is_noted("patches/BRICK.png", "patches") && !is_noted("sprites/LAMPA0.png", "sprites")
    );
}
