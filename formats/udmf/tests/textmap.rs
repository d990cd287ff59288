//! Reading, editing, comparing and checking TEXTMAP.
#![cfg(test)]

use lumpkit_core::{
    AnyCodec, Finding, Result, Scope, Side,
    json::{Json, json},
};
use lumpkit_map::Action;
use lumpkit_specials::{Slot, Trigger};
use lumpkit_udmf::{Editor, Textmap, Udmf, Value};
use proptest::{prelude::*, test_runner::RngSeed};

const ROOM: &str = r#"// A room
namespace = "zdoom";
thing // 0
{
  x = 8.500; /* east */ y = -0x10;
  Type = 3001;
  my_own = "a \"b\" \\ }";
}
vertex { x = 0; y = 0; } vertex { x = 64; y = 1e2; }
linedef { v1 = 0; v2 = 1; sidefront = 0; }
sidedef { sector = 0; texturemiddle = "STARTAN2"; }
sector { heightceiling = 128; }
"#;

fn json_of(text: &str) -> Result<Json> {
    Udmf.decode_json(text.as_bytes(), &Scope::default().context())
}

fn updated(text: &str, edit: impl FnOnce(&mut Json)) -> Result<String> {
    let mut json = json_of(text)?;
    edit(&mut json);
    let bytes = Udmf.encode_json(json, Some(text.as_bytes()), &Scope::default().context())?;
    Ok(String::from_utf8(bytes).unwrap())
}

fn set(text: &str, key: &str, new: Option<&str>) -> Result<String> {
    let bytes = Udmf.set_in_lump(text.as_bytes(), key, new, &Scope::default().context())?;
    Ok(String::from_utf8(bytes).unwrap())
}

fn findings(text: &str) -> Vec<String> {
    let describe = |it: &Finding| format!("{}: {it}", it.severity);
    Udmf.check_lump(text.as_bytes(), &Scope::default().context()).iter().map(describe).collect()
}

#[test]
fn values_are_read_as_engines_read_them() {
    let thing = json!({"x": 8.5, "y": -16, "type": 3001, "my_own": "a \"b\" \\ }"});
    assert_eq!(json_of(ROOM).unwrap()["thing"], json!([thing]));
    let odd = json_of("a = - /* so */ 5; b = 010; c = .5f; d = TRUE; e = nan; f = 7u;").unwrap();
    assert_eq!(odd, json!({"a": -5, "b": 8, "c": 0.5, "d": true, "e": "nan", "f": 7}));
}

#[test]
fn a_text_means_the_same_however_it_was_saved() {
    let saved = [
        format!("\u{feff}{}\0", ROOM.replace('\n', "\r\n")),
        ROOM.replace('\n', "\r"),
        ROOM.replace("\nthing", "\nTHING").replace("x =", "X\t="),
    ];
    for text in saved {
        assert_eq!(json_of(&text).unwrap(), json_of(ROOM).unwrap());
        assert_eq!(findings(&text), [""; 0]);
    }
    let wide: String = ROOM.chars().flat_map(|it| [it, '\0']).collect();
    assert!(findings(&wide)[0].contains("UTF-16"));
}

#[test]
fn a_mistake_has_its_line_and_column() {
    for (text, expected) in [
        ("vertex {\n  x = 1\n  y = 2; }", "line 2, column 7: expected `;` after the value of `x`"),
        ("\n\nthing { x = 1;", "line 3, column 1: this thing has no closing `}`"),
        ("thing { x = 1;\nthing { }", "line 2, column 7: expected `=` after `thing`"),
        ("a = ;", "line 1, column 5: expected a value for `a`"),
        ("a = \"b;", "line 1, column 5: expected a closing `\"` for this string"),
        ("thing { } }", "line 1, column 11: expected a key or a block's name"),
    ] {
        assert_eq!(json_of(text).unwrap_err().to_string(), expected);
        assert_eq!(findings(text).len(), 1);
        assert!(Udmf.round_trips(text.as_bytes(), &Scope::default().context()).unwrap());
    }
}

#[test]
fn set_changes_one_field_and_no_other_byte() {
    for (key, new, from, to) in [
        ("sidedef/0/texturemiddle", Some("128"), "\"STARTAN2\"", "\"128\""),
        ("sidedef/0/texturetop", Some("a\"b"), "N2\";", "N2\"; texturetop = \"a\\\"b\";"),
        ("THING/0/type", Some(" 9 "), "3001", "9"),
        ("thing/0/type", Some("045"), "3001", "45"),
        ("sector/0/comment", Some("7"), "128;", "128; comment = \"7\";"),
        ("thing/0/ambush", Some("True"), "}\";\n", "}\";\n  ambush = true;\n"),
        ("thing/0/type", None, "  Type = 3001;\n", ""),
        ("vertex/0", None, "vertex { x = 0; y = 0; } ", ""),
        ("namespace", Some("Doom"), "zdoom", "Doom"),
    ] {
        assert_eq!(set(ROOM, key, new).unwrap(), ROOM.replacen(from, to, 1), "{key}");
    }
    for (key, new, expected) in [
        ("thing/0/x", "east", "`x` is a number, not `east`"),
        ("thing/0/type", "1; id = 2", "`type` is a whole number"),
        ("linedef/0/impact", "yes", "`impact` is true or false"),
        ("thing/0", "{\"skill9\": 1}", "`skill9` is true or false"),
        ("thing", "5", "`thing` is a kind of block"),
        ("thing/1/x", "0", "there is no thing 1; the map has 1"),
        ("thing/0/a b", "0", "is not a key"),
        ("thing/0/lumpkit_pain", "Door_Opne(1)", "did you mean Door_Open?"),
    ] {
        let error = set(ROOM, key, Some(new)).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn an_edited_json_form_keeps_comments_and_spellings() {
    assert_eq!(updated(ROOM, |_| ()).unwrap(), ROOM);
    let edited = updated(ROOM, |json| {
        json["vertex"][1]["y"] = json!(100);
        json["sector"][0]["heightceiling"] = json!(96);
        json["sector"].as_array_mut().unwrap().push(json!({"id": 1}));
    });
    assert_eq!(edited.unwrap(), ROOM.replace("128", "96") + "\nsector\n{\nid = 1;\n}\n");
    let error = updated(ROOM, |json| json["thing"][0]["x"] = json!([1])).unwrap_err();
    assert!(error.to_string().starts_with("thing 0: x: a field holds"), "{error}");
}

#[test]
fn an_unknown_block_may_hold_anything_and_stays() {
    let text = format!("{ROOM}notes {{ anything {{ \"}}\" goes }} here }}");
    let edited = updated(&text, |json| json["thing"][0]["type"] = json!(9));
    assert_eq!(edited.unwrap(), text.replace("3001", "9"));
}

#[test]
fn a_comment_stays_with_its_block_when_others_come_and_go() {
    let things = |xs: &[u8]| {
        String::from_iter(xs.iter().map(|x| format!("thing {{ x = {x}; /* at {x} */ }}\n")))
    };
    for kept in [&[2, 4][..], &[2, 3, 4, 5]] {
        let edited = updated(&things(&[1, 2, 3, 4, 5]), |json| {
            json["thing"] = kept.iter().chain(&[9]).map(|x| json!({"x": x})).collect();
        });
        let edited = edited.unwrap();
        assert!(edited.starts_with(&things(kept)), "{edited}");
    }
}

#[test]
fn a_comparison_names_the_block_and_the_field() {
    let new = ROOM.replace("STARTAN2", "BROWN1").replace("8.500", "8.5").replace("// A room", "");
    let new = new.replace("vertex { x = 0;", "vertex { x = 1; y = 1; } vertex { x = 0;");
    let scope = Scope::default();
    let context = scope.context();
    let lines = Udmf
        .compare_lumps(Side::new(ROOM.as_bytes(), &context), Side::new(new.as_bytes(), &context));
    assert_eq!(
        lines.unwrap(),
        ["vertex 0: added (x 1, y 1)", "sidedef 0: texturemiddle STARTAN2 -> BROWN1"]
    );
}

#[test]
fn check_finds_what_stops_an_engine() {
    assert_eq!(findings(ROOM), [""; 0]);
    for (from, to, expected) in [
        ("v2 = 1", "v2 = 2", "error: linedef 0: `v2` is 2, and the last vertex is 1"),
        (
            "sidefront = 0",
            "sidefront = -2",
            "error: linedef 0: `sidefront` is -2, and the last sidedef is 0",
        ),
        ("sector = 0", "sector = 1", "error: sidedef 0: `sector` is 1, and the last sector is 0"),
        ("1e2", "4e4", "error: vertex 1: `y` is more than 32768 from 0"),
        ("128", "4e4", "error: sector 0: `heightceiling` is more than 32768 from 0"),
        ("sector { heightceiling = 128; }", "", "error: the map has no sector"),
        (
            "thing //",
            "thnig //",
            "warning: GZDoom stops at a block called `thnig`; did you mean `thing`?",
        ),
        ("3001", "\"imp\"", "warning: thing 0: `type` should be a whole number"),
        (" sidefront = 0;", "", "warning: linedef 0: it has no `sidefront`"),
        ("namespace", "nameplace", "warning: the map does not begin with its namespace"),
        (
            "my_own",
            "lumpkit_pian",
            "warning: thing 0: `lumpkit_pian` is not the field of a trigger; did you mean `lumpkit_pain`?",
        ),
        (
            "Type",
            "lumpkit_use = \"11(256)\"; Type",
            "error: thing 0: lumpkit_use: an argument is 256, which does not fit its 8-bit field",
        ),
    ] {
        assert_eq!(findings(&ROOM.replacen(from, to, 1)), [expected]);
    }
    let many = findings(&(ROOM.to_owned() + &"sidedef { sector = 9; }".repeat(1500)));
    assert_eq!(
        (many.len(), &*many[1000]),
        (1001, "error: it has 1500 such findings, and 1000 are shown")
    );
}

fn door(target: bool) -> Slot {
    Slot { action: Action::new("Door_Open".parse().unwrap(), &[1, 16]).unwrap(), target }
}

fn one_thing(namespace: &str, fields: &str) -> Textmap {
    format!("namespace = \"{namespace}\"; thing {{ x = 0;{fields} }}").into_bytes().into()
}

#[test]
fn a_slot_is_read_however_it_is_typed() {
    for typed in
        ["Door_Open(1, 16) as target", " door_open ( 1,16, )  AS  Target ", "11(1,16,0) as target"]
    {
        let map = one_thing("Doom", &format!("LumpKit_Pain = \"{typed}\";"));
        assert_eq!(map.things().unwrap()[0].table.get(Trigger::Pain), door(true), "{typed}");
    }
}

#[test]
fn a_death_special_is_the_things_own_where_engines_would_run_that() {
    let own = " special = 11; arg0 = 1; arg1 = 16;";
    let field = " lumpkit_death = \"Door_Open(1, 16)\";";
    let light = " arg0 = 255;";
    for (namespace, before, slot, after) in [
        ("ZDoom", "", door(false), own.to_owned()),
        ("ZDoom", " special = 80; arg0str = \"boss\";", door(false), own.into()),
        ("ZDoom", own, door(true), field.replace(")", ") as target")),
        ("ZDoom", own, Slot::default(), String::new()),
        ("ZDoom", light, door(false), format!("{light}{field}")),
        ("ZDoom", light, Slot::default(), light.into()),
        ("ZDoomTranslated", " special = 23; arg0 = 1;", door(false), field.into()),
    ] {
        let map = one_thing(namespace, before);
        let (thing, mut editor) = (&map.things().unwrap()[0], Editor::new(&map));
        editor.set(&thing.block, thing.changes_for(Trigger::Death, slot));
        let edited = editor.finish();
        let text = |map: &Textmap| String::from_utf8_lossy(map.as_bytes()).into_owned();
        assert_eq!(text(&edited), text(&one_thing(namespace, &after)));
        assert_eq!(edited.things().unwrap()[0].table.get(Trigger::Death), slot);
    }
    assert!(one_thing("ZDoom", &format!("{own}{field}")).things().is_err());
}

#[test]
fn any_bytes_of_a_name_stay_one_string() {
    let name = Value::Text(b"\\\"; }\n\xFF\\".into());
    let mut map = Textmap::new("ZDoom");
    map.push("sidedef", 0, [("texturetop", name.clone())]);
    let blocks = map.blocks().collect::<Result<Vec<_>>>().unwrap();
    assert_eq!(Vec::from_iter(blocks[0].values()), [("texturetop", name)]);
}

fn any_form() -> impl Strategy<Value = Json> {
    let value = prop_oneof![
        (-3_i64..3).prop_map(Json::from),
        (1_i32..9).prop_map(|it| json!(f64::from(it) / 10.0)),
        any::<bool>().prop_map(Json::from),
        "[a\"\\\\/*;} ]{0,4}".prop_map(Json::from),
    ];
    let block = prop::collection::btree_map("[xyz]", value, 0..3).prop_map(|it| json!(it));
    let blocks = || prop::collection::vec(block.clone(), 1..5);
    (blocks(), blocks())
        .prop_map(|(thing, sector)| json!({"namespace": "a", "thing": thing, "sector": sector}))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1993),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_form_can_be_edited_into_any_other(old in any_form(), new in any_form(), gap in "\n|\r\n| ") {
        let text = Udmf.encode_json(old.clone(), None, &Scope::default().context()).unwrap();
        let text = String::from_utf8(text).unwrap().replace('\n', &gap);
        prop_assert_eq!(json_of(&text).unwrap(), old);
        let edited = updated(&text, |json| *json = new.clone()).unwrap();
        prop_assert_eq!(json_of(&edited).unwrap(), new, "{}", edited);
    }
}
