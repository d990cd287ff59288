//! The layout of a table, and its JSON form.
#![cfg(test)]

use lumpkit_core::{AnyCodec, Editable, Scope};
use lumpkit_map::Records;
use lumpkit_specials::Table;
use proptest::prelude::*;

const CODEC: Records<Table> = Records::new();

fn import(json: &str) -> lumpkit_core::Result<Vec<u8>> {
    CODEC.import_lump(&Editable::file("json", json.into()), &Scope::default().context())
}

proptest! {
    #[test]
    fn any_tables_survive_json(
        tables in prop::collection::vec(prop::collection::vec(prop_oneof![Just(0), any::<u8>()], 64), 0..4),
    ) {
        let (bytes, scope) = (tables.concat(), Scope::default());
        let editable = CODEC.export_lump(&bytes, &scope.context()).unwrap();
        prop_assert_eq!(CODEC.import_lump(&editable, &scope.context()).unwrap(), bytes);
    }
}

#[test]
fn each_slot_has_its_offset_and_its_bit() {
    let slots = ["spawn", "see", "melee", "missile", "pain", "death", "use"];
    for ((bit, slot), offset) in slots.into_iter().enumerate().zip([4, 10, 16, 22, 28, 34, 40]) {
        let json =
            format!(r#"[{{"{slot}":{{"special":"door_open","args":[1,2],"target":true}}}}]"#);
        let mut expected = [0; 64];
        expected[2] = 1 << bit;
        expected[offset..offset + 3].copy_from_slice(&[11, 1, 2]);
        assert_eq!(import(&json).unwrap(), expected);
    }
}

#[test]
fn mistakes_name_their_field() {
    let error = |json| import(json).unwrap_err().to_string();
    assert!(error(r#"[{"pain":{"args":[1,256]}}]"#).starts_with("[0].pain.args[1]: "));
    assert!(error(r#"[{"pain":{"args":[1,2,3,4,5,6]}}]"#).contains("at most 5 arguments"));
    assert!(error(r#"[{"pian":{}}]"#).contains("unknown field `pian`"));
    assert!(error(r#"[{"unknown_bits":129}]"#).contains("set `target`"));
}
