//! The command line and scripts are two fronts on the same operations.

use std::fs;

use lumpkit_testkit::testdata;

use crate::support::Sandbox;

fn with_samples() -> Sandbox {
    let sandbox = Sandbox::with_demo();
    sandbox.copy(&testdata("samples.wad"), "s.wad");
    sandbox.copy(&testdata("terrain/swamp.txt"), "terrain.txt");
    sandbox.write("skindef.txt", "[Info]\nName = Lamp\nSprite = LAMP\n[Idle]\nFrames = AB\n");
    sandbox.write("wadinfo.txt", "[lumps]\nREADME\n");
    sandbox.write("lumps/readme.lmp", "hello");
    sandbox
}

#[test]
fn a_script_makes_the_same_files_as_the_commands() {
    let sandbox = with_samples();
    let jobs = [
        ("a.svg", "draw s.wad --map MAP03", r#"open("s.wad").draw(#{ map: "MAP03""#),
        ("b.pk3", "build wadinfo.txt --iwad", r#"open("wadinfo.txt").build(#{ iwad: true"#),
        (
            "c.png",
            "fastspr sheet s.wad --select GEMS",
            r#"open("s.wad").fastspr_sheet(#{ select: "GEMS""#,
        ),
        (
            "d.png",
            "fastspr animate s.wad --select GEMS --sprite 0 --delay 40",
            r#"open("s.wad").fastspr_animate(#{ select: "GEMS", sprite: 0, delay: 40"#,
        ),
        (
            "e.wad",
            "fastspr to-doom s.wad --select GEMS --sprite 0 --name GEMS",
            r#"open("s.wad").fastspr_to_doom(#{ select: "GEMS", sprite: [0], name: "GEMS""#,
        ),
        (
            "f",
            "fastspr from-doom s.wad LAMP --hammer",
            r#"open("s.wad").fastspr_from_doom(#{ name: "LAMP", hammer: true"#,
        ),
        (
            "g.txt",
            "skin convert skindef.txt --lossy",
            r#"open("skindef.txt").skin_convert(#{ lossy: true"#,
        ),
        (
            "h.png",
            "skin preview skindef.txt --base s.wad",
            r#"base("s.wad"); open("skindef.txt").skin_preview(#{ rotation: 1"#,
        ),
        (
            "i.txt",
            "terrain export demo.wad terrain.txt --engine gzdoom --lossy",
            r#"[open("demo.wad"), open("terrain.txt")].terrain_export(#{ engine: "gzdoom", lossy: true"#,
        ),
    ];
    for (file, command, call) in jobs {
        sandbox.ok(&format!("{command} -o typed/{file}"));
        sandbox.write("job.rhai", format!(r#"{call}, output: "scripted/{file}" }});"#));
        sandbox.ok("run job.rhai");
        let typed = sandbox.read(&format!("typed/{file}"));
        assert!(
            !typed.is_empty() && typed == sandbox.read(&format!("scripted/{file}")),
            "{command}"
        );
    }
}

#[test]
fn a_script_gets_what_json_prints() {
    let sandbox = with_samples();
    let word = r#"open("s.wad").fastspr_resolve(#{ select: "GEMS", word: "0x10000" })"#;
    for (command, call) in [
        ("fastspr resolve s.wad 0x10000 --select GEMS", word),
        (
            "terrain resolve s.wad --flat TILES1",
            r#"open("s.wad").terrain_resolve(#{ flat: "TILES1" })"#,
        ),
        ("things list demo.wad", r#"open("demo.wad").things_list()[0]"#),
    ] {
        sandbox.write("job.rhai", format!("print({call}.to_json());"));
        let first_row = |line: &str| {
            let printed = sandbox.ok(line).stdout;
            serde_json::from_str::<serde_json::Value>(printed.lines().next().unwrap()).unwrap()
        };
        assert_eq!(first_row("run job.rhai"), first_row(&format!("{command} --json")));
    }
}

#[test]
fn a_scripts_gallery_is_written_only_if_the_script_succeeds() {
    let sandbox = with_samples();
    let files = || fs::read_dir(sandbox.path(".")).unwrap().count();
    let gallery = r#"print(open("s.wad").gallery(#{ output: "site" }).cards);"#;
    sandbox.write("job.rhai", format!(r#"{gallery} throw "no";"#));
    let before = files();
    sandbox.fails("run job.rhai", "no");
    assert_eq!(files(), before);

    sandbox.write("job.rhai", format!(r#"{gallery} write_text("site/CNAME", "x");"#));
    let cards = sandbox.ok("run job.rhai").stdout;
    let said = sandbox.ok("gallery s.wad -o typed").stderr;
    assert!(said.contains(&format!("wrote {} cards", cards.trim())), "{said}");
    assert_eq!(sandbox.read("site/cards.js"), sandbox.read("typed/cards.js"));
    assert_eq!(sandbox.read("site/CNAME"), b"x");
}

#[test]
fn neither_front_bakes_over_the_tables() {
    let sandbox = Sandbox::with_demo();
    sandbox.ok("things convert demo.wad -o source.wad");
    let source = sandbox.read("source.wad");
    let refusal =
        "baking drops the special tables that this file holds; the output must name another file";
    sandbox.fails("things bake source.wad -o ./source.wad", refusal);
    sandbox.fails("things bake source.wad -o source.wad --dry-run", refusal);
    for edit in ["", r#"wad.remove("MAPINFO");"#] {
        let script =
            format!(r#"let wad = open("source.wad"); {edit} wad.things_bake(); wad.save();"#);
        sandbox.write("job.rhai", script);
        sandbox.fails("run job.rhai", refusal);
    }
    assert_eq!(sandbox.read("source.wad"), source);

    // Here the tables were the script's own, so the file loses none.
    let script =
        r#"let wad = open("demo.wad"); wad.things_convert(); wad.things_bake(); wad.save();"#;
    sandbox.write("job.rhai", script);
    sandbox.ok("run job.rhai");
}

#[test]
fn each_front_spells_advice_in_its_own_way() {
    let sandbox = with_samples();
    sandbox.fails("fastspr sheet s.wad -o a.png", "name its FastSpr lump with --select");
    sandbox.write("job.rhai", r#"open("s.wad").fastspr_sheet(#{ output: "a.png" });"#);
    sandbox.fails("run job.rhai", "name its FastSpr lump with `select`");
    sandbox.write("job.rhai", r#"open("s.wad").draw(#{ output: "a.svg", mpa: "MAP01" });"#);
    sandbox.fails("run job.rhai", "unknown field `mpa` in the options; did you mean `map`?");
}

#[test]
fn a_misspelt_codec_option_is_an_error() {
    let sandbox = with_samples();
    sandbox.fails("check s.wad --option egnine=x", "`egnine`; did you mean `engine`?");
    sandbox.fails("check s.wad --option engine=gzdom", "`gzdom`; did you mean `gzdoom`?");
    sandbox.fails("show s.wad --option colour=red", "there are assets, engine, game, hammer");
    sandbox.ok("check demo.wad --option Engine=GZDoom --option game=doom2");
}

#[test]
fn a_value_of_another_type_is_refused_by_name() {
    use lumpkit::formats::things::DoomThing;

    let mut wad = lumpkit::open(testdata("demo.wad")).unwrap();
    let read = wad.value::<Vec<DoomThing>>("MAP01/THINGS").unwrap_err();
    let written = wad.set_value("MAP01/THINGS", &vec![DoomThing::default()]).unwrap_err();
    for error in [read, written] {
        assert!(error.to_string().contains("HexenThing"), "{error}");
    }
    assert!(!wad.is_changed());
}
