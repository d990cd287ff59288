//! `diff` names each kind of change.

use crate::support::Sandbox;

#[test]
fn each_kind_of_change_is_named_once() {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "\n", "A B C D GONE OLD MAP01 THINGS LINEDEFS");
    sandbox.write("new.txt", "B\nmore\n");
    sandbox.write("extra.txt", "extra");
    sandbox.ok("move a.wad A --after D -o b.wad");
    for edit in [
        "remove b.wad GONE",
        "rename b.wad OLD NEW",
        "rename b.wad MAP01 MAP02",
        "replace b.wad B new.txt",
        "add b.wad extra.txt",
    ] {
        sandbox.ok(edit);
    }
    let expected = "\
removed  GONE
changed  B: +2: more
moved    A: from @0 to @3
renamed  OLD -> NEW
renamed  MAP01 -> MAP02
added    EXTRA
";
    assert_eq!(sandbox.expect(1, "diff a.wad b.wad").stdout, expected);
}

#[test]
fn the_codec_says_what_changed_in_a_folder_or_a_nested_map() {
    let sandbox = Sandbox::with_demo();
    sandbox.ok("extract demo.wad -o folder");
    sandbox.ok("repack demo.wad -o demo.pk3");
    sandbox.ok("diff demo.wad folder");
    sandbox.ok("diff demo.pk3 demo.wad");
    sandbox.ok("set folder/maps/MAP01.wad THINGS 2/angle 45");
    let report = sandbox.expect(1, "diff demo.pk3 folder").stdout;
    assert!(
        report.starts_with("changed  maps/MAP01.wad/MAP01/THINGS: ")
            && report.ends_with("0 -> 45\n"),
        "{report}"
    );
}

#[test]
fn removing_the_first_of_two_duplicates_is_one_change() {
    let sandbox = Sandbox::new();
    sandbox.archive("a.wad", &lumpkit_wad::Wad, &[("X", b"one"), ("X", b"two")]);
    sandbox.ok("remove a.wad X@1 -o b.wad");
    assert_eq!(sandbox.expect(1, "diff a.wad b.wad").stdout, "removed  X\n");
    sandbox.write("empty", "");
    assert_eq!(sandbox.expect(1, "diff empty b.wad").stdout, "added    X\n");
}
