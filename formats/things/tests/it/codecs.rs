use lumpkit_core::{
    AnyCodec, Archive, Candidate, Lump, MapFormat, Name, Registry, Scope, Side, json::json,
};
use lumpkit_map::{Action, Record, Records, Special};
use lumpkit_specials::{Slot, Table, Trigger};
use lumpkit_things::{DoomThing, ExtendedThing, HexenThing};
use lumpkit_wad::Wad;
use proptest::prelude::*;

const EXTENDED: Records<ExtendedThing> = Records::new();

proptest! {
    #[test]
    fn any_things_survive_json(things in prop::collection::vec(any::<[u8; 20]>(), 0..8)) {
        let (bytes, scope) = (things.concat(), Scope::default());
        let codecs: [&dyn AnyCodec; 3] =
            [&Records::<DoomThing>::new(), &Records::<HexenThing>::new(), &EXTENDED];
        for codec in codecs {
            let editable = codec.export_lump(&bytes, &scope.context()).unwrap();
            prop_assert_eq!(&codec.import_lump(&editable, &scope.context()).unwrap(), &bytes);
        }
    }
}

#[test]
fn fields_are_where_the_specification_puts_them() {
    let bytes = [1, 0, 2, 0, 3, 0, 4, 0, 5, 0, 6, 0, 7, 0, 8, 1, 9, 0, 0, 0];
    assert_eq!(
        EXTENDED.decode_json(&bytes, &Scope::default().context()).unwrap(),
        json!([{"tid": 1, "x": 2, "y": 3, "z": 4, "angle": 5, "type": 6, "flags": 7,
                "table": 264, "reserved": [9, 0, 0, 0]}])
    );
}

#[test]
fn the_map_decides_the_layout_and_length_alone_does_not() {
    let mut registry = Registry::default();
    lumpkit_things::register(&mut registry).unwrap();
    let path = Name::from("THINGS.lmp");
    let detect = |map: Option<MapFormat>, len| {
        let mut lump = Candidate::at_path(&path, len, b"");
        (lump.map, lump.is_loose) = (map, map.is_none());
        registry.detect(&lump).map(|handler| handler.info().id)
    };
    assert_eq!(detect(Some(MapFormat::Doom), 40), Some("things"));
    assert_eq!(detect(Some(MapFormat::Hexen), 40), Some("things-hexen"));
    assert_eq!(detect(Some(MapFormat::Extended), 40), Some("things-extended"));
    assert_eq!(detect(None, 40), None);
    assert_eq!(detect(None, 30), Some("things"));
}

/// A map whose things use these tables, and its THINGS and SPECIALS.
fn map(numbers: &[u16], tables: &[Table]) -> (Scope, Vec<u8>, Vec<u8>) {
    let things: Vec<_> = numbers.iter().map(|&n| HexenThing::default().with_table(n)).collect();
    let things = ExtendedThing::write_all(&things).unwrap();
    let tables = Table::write_all(tables).unwrap();
    let lumps = vec![
        Lump::empty("MAP01"),
        Lump::new("THINGS", things.clone()),
        Lump::empty("BEHAVIOR"),
        Lump::new("SPECIALS", tables.clone()),
    ];
    (Scope::default().with_archive(Archive::with_lumps(&Wad, lumps)), things, tables)
}

fn table(trigger: Trigger, special: u8, target: bool) -> Table {
    let mut table = Table::default();
    table.set(trigger, Slot { action: Action::new(Special(special), &[1, 16]).unwrap(), target });
    table
}

#[test]
fn a_comparison_names_the_special_and_not_the_renumbering() {
    let (death, pain) = (table(Trigger::Death, 10, false), table(Trigger::Pain, 11, true));
    let (old_scope, old, _) = map(&[0, 1], &[death]);
    let (new_scope, new, _) = map(&[1, 2], &[pain, death]);
    let (old_context, new_context) = (old_scope.context_of(1), new_scope.context_of(1));
    let lines =
        EXTENDED.compare_lumps(Side::new(&old, &old_context), Side::new(&new, &new_context));
    assert_eq!(lines.unwrap(), ["thing 0: pain special none -> Door_Open(1, 16) as target"]);
}

#[test]
fn check_finds_each_fault_of_an_extended_map() {
    let faulty = [table(Trigger::Spawn, 11, true), table(Trigger::Use, 141, false)];
    let (scope, things, tables) = map(&[0, 2, 3], &faulty);
    let specials = Records::<Table>::new();
    let findings = [
        EXTENDED.check_lump(&things, &scope.context_of(1)),
        specials.check_lump(&tables, &scope.context_of(3)),
        specials.check_lump(&tables[..70], &scope.context_of(3)),
    ];
    let expected = [
        "thing 2: it uses table 3, and SPECIALS holds 2 tables",
        "table 1: spawn has the target bit",
        "table 2: use: special 141 is unknown",
        "table 1: no thing uses it",
        "at byte 64: 70 bytes is not a whole number of 64-byte records",
    ];
    assert_eq!(findings.concat().len(), expected.len());
    for (finding, expected) in findings.concat().iter().zip(expected) {
        assert!(finding.to_string().starts_with(expected), "{finding}");
    }
}
