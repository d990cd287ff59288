//! What each keyword does.

use lumpkit_core::{
    Archive, Lump,
    json::{Json, json, to_json},
};
use lumpkit_indexed::{Image, Palette};
use lumpkit_pk3::Pk3;
use lumpkit_terrain::{
    Engine::{self, GzDoom, K8Vavoom, ZDoom},
    Game, TerrainSources,
};

use crate::{files, floor, wad};

/// The properties in which a body leaves a definition different from what `base` alone does.
fn effect(engine: Engine, kind: &str, base: &str, body: &str) -> Json {
    let files = files(&[&format!(
        "splash S {{ }} bootprint B {{ }} {kind} Old {{ {base} }} {kind} New {{ {base} {body} }}"
    )]);
    let world = files.load(engine, Game::Doom);
    let find = |name| match kind {
        "splash" => world.splash(name).unwrap(),
        "terrain" => world.terrain(name).unwrap(),
        _ => world.bootprint(name).unwrap(),
    };
    let changed = find("new")
        .properties
        .iter()
        .filter(|(key, new)| find("old").get(key) != new.value.as_ref());
    changed.map(|(key, new)| (*key, to_json(&new.value).unwrap())).collect()
}

fn sets_itself(
    engines: &[Engine],
    kind: &str,
    wrap: fn(String) -> String,
    keys: &str,
    value: Json,
) {
    for (engine, key) in
        engines.iter().flat_map(|&engine| keys.split(' ').map(move |key| (engine, key)))
    {
        let argument = if value.is_boolean() { String::new() } else { value.to_string() };
        let body = wrap(format!("{} {argument}", key.to_uppercase()));
        assert_eq!(effect(engine, kind, "", &body), json!({key: value}), "{engine}");
    }
}

fn extension(body: String) -> String {
    format!("k8vavoom {{ {body} }}")
}

fn terrain_of(texts: &[&str], engine: Engine, flat: &str) -> Json {
    floor(&files(texts), engine, Game::Doom, flat)["terrain"]["name"].clone()
}

#[test]
fn plain_keys_set_their_own_property() {
    let (all, plain) = (Engine::ALL, |body| body);
    sets_itself(
        all,
        "splash",
        plain,
        "smallclass baseclass chunkclass smallsound sound",
        json!("a/b"),
    );
    sets_itself(all, "splash", plain, "smallclip chunkbasezvel", json!(2.5));
    sets_itself(all, "splash", plain, "chunkxvelshift chunkyvelshift chunkzvelshift", json!(9));
    sets_itself(all, "splash", plain, "noalert", json!(true));
    sets_itself(all, "terrain", plain, "splash damagetype", json!("S"));
    sets_itself(all, "terrain", plain, "footclip friction", json!(2.5));
    sets_itself(all, "terrain", plain, "damageamount damagetimemask", json!(7));
    sets_itself(all, "terrain", plain, "liquid allowprotection", json!(true));
    sets_itself(&[GzDoom, K8Vavoom], "terrain", plain, "damageonland", json!(true));
    sets_itself(&[GzDoom, ZDoom], "terrain", plain, "leftstepsounds rightstepsounds", json!("a"));
    sets_itself(&[GzDoom], "terrain", plain, "stepsounds", json!("a"));
    sets_itself(&[GzDoom], "terrain", plain, "walksteptics runsteptics", json!(9));
    sets_itself(
        &[GzDoom],
        "terrain",
        plain,
        "stepvolume stepdistance stepdistanceminvel",
        json!(0.5),
    );
    sets_itself(
        &[ZDoom],
        "terrain",
        plain,
        "stepvolume walkingsteptime runningsteptime",
        json!(0.5),
    );

    let k8 = &[K8Vavoom];
    sets_itself(k8, "terrain", extension, "playeronly optout", json!(true));
    sets_itself(
        k8,
        "terrain",
        extension,
        "bootprint leftstepsound rightstepsound landsound smalllandsound",
        json!("B"),
    );
    sets_itself(
        k8,
        "terrain",
        extension,
        "walkingstepvolume runningstepvolume crouchingstepvolume",
        json!(0.5),
    );
    sets_itself(
        k8,
        "terrain",
        extension,
        "walkingsteptime runningsteptime crouchingsteptime",
        json!(0.5),
    );
    sets_itself(k8, "terrain", extension, "landvolume smalllandvolume", json!(0.5));
    sets_itself(k8, "bootprint", plain, "optional", json!(true));
    sets_itself(k8, "bootprint", plain, "animator shade", json!("red"));
    sets_itself(k8, "bootprint", plain, "translucent", json!(0.5));
}

#[test]
fn extension_keys_clear_flags_and_write_groups() {
    let base = "liquid allowprotection damageonland k8vavoom { playeronly optout bootprint B }";
    for (body, expected) in [
        ("noprotection", json!({"allowprotection": false})),
        ("notliqid", json!({"liquid": false})),
        ("notliquid", json!({"liquid": false})),
        ("nodamageonland", json!({"damageonland": false})),
        ("everybody", json!({"playeronly": false})),
        ("nooptout", json!({"optout": false})),
        ("bootprint none", json!({"bootprint": null})),
        (
            "allstepvolume 0",
            json!({"walkingstepvolume": 0, "runningstepvolume": 0, "crouchingstepvolume": 0}),
        ),
        (
            "walkingsteptime 1 allsteptime 2 runningsteptime 3",
            json!({"walkingsteptime": 2, "runningsteptime": 3, "crouchingsteptime": 2}),
        ),
        ("allstepsound a", json!({"leftstepsound": "a", "rightstepsound": "a"})),
        ("alllandvolume 0", json!({"landvolume": 0, "smalllandvolume": 0})),
        ("alllandsound a", json!({"landsound": "a", "smalllandsound": "a"})),
    ] {
        assert_eq!(effect(K8Vavoom, "terrain", base, &extension(body.into())), expected);
    }
}

#[test]
fn bootprint_values_are_kept_as_the_engine_keeps_them() {
    for (body, expected) in [
        ("time 8 4", json!({"time": [4.0, 8.0]})),
        ("time default", json!({"time": [3.8, 4.2]})),
        ("shade fromdecal", json!({"shade": "fromdecal"})),
        ("shade flatpic", json!({"shade": {"flatpic": true, "maxout": 2}})),
        ("shade flatpic maxout 300", json!({"shade": {"flatpic": true, "maxout": 255}})),
        ("translucent random 0.2 7", json!({"translucent": [0.2, 1.0]})),
        ("usesourcedecalalpha solid", json!({"translucent": 1})),
        ("solid usesourcedecalalpha", json!({"translucent": "usesourcedecalalpha"})),
        ("animator \"\"", json!({"animator": "none"})),
        ("required", json!({"optional": false})),
    ] {
        assert_eq!(
            effect(K8Vavoom, "bootprint", "time 1 2 shade red translucent .5 optional", body),
            expected
        );
    }
}

#[test]
fn engines_differ_in_defaults_and_values() {
    let text = "splash S { chunkxvelshift 255 chunkyvelshift 4 } terrain T { splash S damagetype lava } floor F T";
    let pick = |engine| {
        let Json::Object(found) = floor(&files(&[text]), engine, Game::Doom, "f") else {
            unreachable!()
        };
        let splash =
            ["smallclip", "chunkbasezvel", "chunkxvelshift", "chunkyvelshift", "chunkzvelshift"];
        json!([
            splash.map(|key| &found["splash"][key]),
            found["terrain"]["damagetimemask"],
            found["terrain"]["damagetype"]
        ])
    };
    assert_eq!(pick(GzDoom), json!([[12, 1, -1, 4, 8], 31, "Fire"]));
    assert_eq!(pick(K8Vavoom), json!([[0, 0, 255, -1, -1], 0, "lava"]));
}

#[test]
fn redefining_resets_and_modify_keeps() {
    let first = "terrain T { liquid footclip 3 }\nfloor F T";
    let with = |second| floor(&files(&[first, second]), GzDoom, Game::Doom, "F");
    assert_eq!(with("terrain t { footclip 4 }")["terrain"]["liquid"], false);
    let modified = with("\n\nterrain t modify { footclip 4 }");
    assert_eq!(modified["terrain"]["liquid"], true);
    assert_eq!(modified["terrain"]["set_at"]["footclip"], json!({"file": "b", "line": 3}));
    assert_eq!(modified["terrain_from"], json!({"file": "a", "line": 2}));
}

#[test]
fn the_last_assignment_wins_and_the_default_takes_the_rest() {
    let base = "terrain A { } terrain B { } floor optional F A";
    assert_eq!(terrain_of(&[base], GzDoom, "G"), Json::Null);
    assert_eq!(terrain_of(&[base, "floor f B"], GzDoom, "F"), "B");
    assert_eq!(terrain_of(&[base, "floor F None defaultterrain B"], GzDoom, "F"), "B");
    assert_eq!(terrain_of(&[base, "floorglob \"?\" B"], K8Vavoom, "F"), "B");
    assert_eq!(
        terrain_of(&[base, "assign_terrain B { flat \"*\" } floor F A"], K8Vavoom, "F"),
        "A"
    );
    assert_eq!(terrain_of(&[base, "assign_terrain \"\" { flat f }"], K8Vavoom, "F"), Json::Null);
    assert_eq!(
        terrain_of(&[base, "terrain C { k8vavoom { detectfloorflat f* } }"], K8Vavoom, "F"),
        "C"
    );
    assert_eq!(terrain_of(&[base, "defaultterrain D { liquid }"], K8Vavoom, "G"), "D");
}

#[test]
fn only_k8vavoom_looks_ahead_and_cuts_long_names() {
    let text = ["floor LONGFLATNAME A terrain A { }"];
    assert_eq!(terrain_of(&text, GzDoom, "LONGFLATNAME"), Json::Null);
    assert_eq!(terrain_of(&text, K8Vavoom, "LONGFLAT"), "A");
}

#[test]
fn patterns_match_as_in_k8vavoom() {
    for (pattern, hit, miss) in [
        ("a*1", "AB11", "AB12"),
        ("a?", "AB", "A"),
        ("[a-cx]1", "X1", "D1"),
        ("[^a-c]", "D", "B"),
        ("a\\*", "A*", "AB"),
        ("*a*b", "XAAB", "XBA"),
    ] {
        let text = format!("terrain T {{ }} assign_terrain T {{ flat \"{pattern}\" }}");
        assert_eq!(
            [hit, miss].map(|flat| terrain_of(&[&text], K8Vavoom, flat)),
            [json!("T"), Json::Null]
        );
    }
}

#[test]
fn sections_follow_the_game() {
    let text: String = Game::ALL
        .iter()
        .map(|game| format!("if{game}\nterrain {game} {{ }} floor F {game}\nendif\n"))
        .collect();
    for (&game, &engine) in Game::ALL.iter().zip(Engine::ALL.iter().cycle()) {
        assert_eq!(floor(&files(&[&text]), engine, game, "F")["terrain"]["name"], game.as_str());
    }
}

#[test]
fn vterrain_comes_last_and_only_in_k8vavoom() {
    let mut files = TerrainSources::default();
    let archive = wad(&[("VTERRAIN", b"floor F Solid"), ("TERRAIN", b"terrain T { } floor F T")]);
    files.add_archive("mod.wad", &archive).unwrap();
    assert_eq!(files.engine(), K8Vavoom);
    assert_eq!(
        floor(&files, K8Vavoom, Game::Doom, "F")["terrain_from"]["file"],
        "mod.wad: VTERRAIN"
    );
    assert_eq!(floor(&files, GzDoom, Game::Doom, "F")["terrain"]["name"], "T");
}

#[test]
fn locks_outlast_the_lump_and_the_switch_does_not() {
    let first = "terrain B { } k8vavoom { GlobalDisableOverride } terrain A { liquid } floor F A floor F B \
        k8vavoom { GlobalEnableOverride } terrain C { liquid } floor G C k8vavoom { GlobalDisableOverride }";
    let at = |second, flat| {
        floor(&files(&[first, second]), K8Vavoom, Game::Doom, flat)["terrain"].clone()
    };
    assert_eq!(at("terrain A { }", "F")["liquid"], true);
    assert_eq!(at("terrain C { }", "G")["liquid"], false);
    assert_eq!(at("floor F B", "F")["name"], "B");
}

#[test]
fn a_flats_bootprint_beats_its_terrains_until_it_is_redefined() {
    let first = "terrain T { k8vavoom { bootprint A } } floor F T bootprint A { } bootprint B flat f } bootprint C { }";
    let with = |second| {
        floor(&files(&[first, second]), K8Vavoom, Game::Doom, "F")["bootprint"]["name"].clone()
    };
    assert_eq!(with("bootprint B modify { solid }"), "B");
    assert_eq!(with("bootprint B { solid }"), "A");
    assert_eq!(with("assign_bootprint C { flat \"*\" }"), "C");
}

#[test]
fn flatpic_brightens_the_flats_mean_colour() {
    let palette = [&[0, 20, 100, 40, 60, 140][..], &[0; 762]].concat();
    let flat = [0, 1].repeat(2048);
    for (shade, colour) in [
        ("flatpic maxout 0", "14 28 78"),
        ("flatpic maxout 1", "1e 3c b4"),
        ("flatpic", "28 50 f0"),
        ("flatpic maxout 6", "50 a0 ff"),
        ("flatpic maxout 60", "0a 14 3c"),
        ("\"0 f 4f\"", "00 ff 4f"),
    ] {
        let text = format!("bootprint B {{ flat f shade {shade} }}");
        let lumps = [
            ("PLAYPAL", &palette[..]),
            ("TERRAIN", text.as_bytes()),
            ("F_START", b""),
            ("F", &flat),
            ("F_END", b""),
        ];
        let mut files = TerrainSources::default();
        files.add_archive("mod.wad", &wad(&lumps)).unwrap();
        assert_eq!(floor(&files, K8Vavoom, Game::Doom, "F")["colour"], colour);
    }
}

#[test]
fn players_and_decals_are_read_with_their_defaults() {
    let decorate =
        b"const int X = 1; #include \"MORE\"\nactor Imp { states { TROO A 1 { A_Look(); } } }\n\
        actor Walker : DoomPlayer { Player.BootPrintMinDist 20 -Player.BootPrintFlip }";
    let more = b"#include \"more\"\nactor Runner:Walker { Player.BaseBootPrintDecal \"Hoof\" }";
    let decaldef =
        b"decal Hoof { pic bootprint }\ndecal Goo 12 { pic G k8vavoom { BootPrint VanillaAcid } }";
    let mut files = TerrainSources::default();
    files
        .add_archive("m", &wad(&[("DECORATE", decorate), ("MORE", more), ("DECALDEF", decaldef)]))
        .unwrap();
    let world = files.load(K8Vavoom, Game::Doom);
    let keys = [
        "name",
        "Player.BootPrintMinDist",
        "Player.BootPrintFlip",
        "Player.BaseBootPrintDecal",
        "Player.BootPrintRadiusMult",
    ];
    let players: Json = world
        .players()
        .iter()
        .map(|player| json!(keys.map(|key| to_json(player).unwrap()[key].clone())))
        .collect();
    assert_eq!(
        players,
        json!([
            ["PlayerPawn", 12, true, "BaseBootPrintDecal", 0.4],
            ["Walker", 20, false, "BaseBootPrintDecal", 0.4],
            ["Runner", 20, false, "Hoof", 0.4]
        ])
    );
    let decals = to_json(&world.decals()).unwrap();
    assert_eq!((&decals[0]["BootPrint"], &decals[1]), (&json!("VanillaAcid"), &Json::Null));
    assert!(world.problems().is_empty());
}

#[test]
fn a_pk3_has_filter_folders_and_png_flats() {
    let flat = Image::from_indices(2, &[10, 30]).unwrap().to_png(&Palette::grey()).unwrap();
    let lumps = vec![
        Lump::new("flats/f.png", flat),
        Lump::new("filter/game-hexen/terrain.txt", "bootprint B { flat f shade flatpic }"),
    ];
    let mut files = TerrainSources::default();
    files.add_archive("mod.pk3", &Archive::with_lumps(&Pk3, lumps)).unwrap();
    assert_eq!(floor(&files, K8Vavoom, Game::Hexen, "F")["colour"], "28 28 28");
    assert_eq!(floor(&files, K8Vavoom, Game::Doom, "F")["bootprint"], Json::Null);
}
