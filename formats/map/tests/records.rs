//! The geometry codecs and the names of specials.
#![cfg(test)]

use lumpkit_core::{AnyCodec, Archive, Editable, Lump, Scope};
use lumpkit_map::{DoomLinedef, HexenLinedef, Record, Records, Sector, Sidedef, Special, Vertex};
use lumpkit_wad::Wad;
use proptest::prelude::*;

fn survives_json<R: Record>(bytes: &[u8]) {
    let (codec, scope) = (Records::<R>::new(), Scope::default());
    let whole = &bytes[..bytes.len() - bytes.len() % R::SIZE];
    let editable = codec.export_lump(whole, &scope.context()).unwrap();
    assert_eq!(codec.import_lump(&editable, &scope.context()).unwrap(), whole);
    assert_eq!(R::read_all(bytes).is_ok(), whole == bytes);
}

proptest! {
    #[test]
    fn any_bytes_survive_json(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        survives_json::<DoomLinedef>(&bytes);
        survives_json::<HexenLinedef>(&bytes);
        survives_json::<Sidedef>(&bytes);
        survives_json::<Vertex>(&bytes);
        survives_json::<Sector>(&bytes);
    }
}

fn lines(json: &str) -> lumpkit_core::Result<Vec<u8>> {
    let file = Editable::file("json", json.into());
    Records::<DoomLinedef>::new().import_lump(&file, &Scope::default().context())
}

#[test]
fn an_index_that_overflows_names_its_field() {
    let error = lines(r#"[{"start":0,"end":1,"flags":0,"front":65536}]"#).unwrap_err();
    assert!(error.to_string().starts_with("[0].front: line 1"), "{error}");
}

#[test]
fn indices_are_unsigned_and_checked_against_the_map() {
    let linedefs = lines(
        r#"[{"start":0,"end":1,"flags":0,"front":40000,"back":null},
            {"start":2,"end":1,"flags":0,"front":null,"back":40001}]"#,
    )
    .unwrap();
    let lumps = vec![
        Lump::empty("MAP01"),
        Lump::empty("THINGS"),
        Lump::new("LINEDEFS", linedefs.clone()),
        Lump::new("SIDEDEFS", vec![0; 40_001 * Sidedef::SIZE]),
        Lump::new("VERTEXES", vec![0; 2 * Vertex::SIZE]),
    ];
    let scope = Scope::default().with_archive(Archive::with_lumps(&Wad, lumps));
    let findings = Records::<DoomLinedef>::new().check_lump(&linedefs, &scope.context_of(2));
    assert_eq!(
        findings.iter().map(ToString::to_string).collect::<Vec<_>>(),
        [
            "line 1: `start` is vertex 2, and VERTEXES holds 2",
            "line 1: it has no front side",
            "line 1: `back` is side 40001, and SIDEDEFS holds 40001",
        ]
    );
}

#[test]
fn specials_go_by_number_or_name() {
    for special in (0..=255).map(Special) {
        assert_eq!(special.to_string().to_lowercase().parse::<Special>().unwrap(), special);
    }
    assert_eq!(Special(80).name(), Some("ACS_Execute"));
    assert!("256".parse::<Special>().is_err());
    assert!("DoorOpen".parse::<Special>().unwrap_err().message().ends_with("mean Door_Open?"));
}
