use lumpkit_core::{Archive, Lump, Scope, ShortName, sprite::slots};
use lumpkit_picture::sprite::check_rotations;
use lumpkit_wad::Wad;

fn findings(archives: &[&str]) -> Vec<String> {
    let scope = archives.iter().fold(Scope::default(), |scope, names| {
        let names = format!("S_START {names} S_END");
        scope.with_archive(Archive::with_lumps(&Wad, names.split(' ').map(Lump::empty).collect()))
    });
    let count = scope.top().map_or(0, |(archive, _)| archive.lumps.len());
    (0..count)
        .flat_map(|index| check_rotations(&scope.context_of(index)))
        .map(|f| f.message)
        .collect()
}

#[test]
fn a_name_fills_one_or_two_slots() {
    let views = |name| {
        slots(ShortName::new(name))
            .map(|s| (s.frame, s.rotation, s.is_mirrored))
            .collect::<Vec<_>>()
    };
    assert_eq!(views("trooa2b8"), [(b'A', 2, false), (b'B', 8, true)]);
    assert_eq!(views("VILE\\0"), [(b'\\', 0, false)]);
    assert_eq!(views("TROOAG"), [(b'A', 16, false)]);
    for name in ["TROO", "TROOA", "TROOAH", "TROO11A1"] {
        assert_eq!(views(name), [], "{name}");
    }
}

#[test]
fn missing_rotations_are_reported_once_a_frame() {
    assert_eq!(
        findings(&["TROOA1 TROOA2A8 TROOA3A7 TROOB0"]),
        ["frame A of sprite TROO lacks rotations 4, 5, 6"]
    );
}

#[test]
fn an_archive_beneath_supplies_rotations_and_is_not_itself_checked() {
    assert_eq!([findings(&["TROOA1"]).len(), findings(&["POSSA1"]).len()], [1, 1]);
    assert_eq!(findings(&["TROOA2A8 TROOA3A7 TROOA4A6 TROOA5 POSSA1", "TROOA1"]), [""; 0]);
}
