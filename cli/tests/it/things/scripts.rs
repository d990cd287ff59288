//! The `things_` methods of scripts.

use super::{doom_map, listed, sandbox_with};
use crate::support::Sandbox;

pub(super) const PAIN_SPECIAL: &str = include_str!("../../../../docs/examples/pain-special.rhai");

#[test]
fn the_example_reaches_every_imp_of_every_map() {
    let maps = [("MAP01", &[1, 3001, 3001][..]), ("MAP02", &[1]), ("MAP03", &[3001, 3002])];
    let sandbox = sandbox_with(maps.iter().flat_map(|(map, kinds)| doom_map(map, kinds)).collect());
    sandbox.ok("repack in.wad -o in.pk3");
    sandbox.write("a.rhai", PAIN_SPECIAL);
    assert_eq!(sandbox.ok("run a.rhai in.wad out.wad").stdout, "MAP01: 2\nMAP03: 1\n");
    sandbox.ok("run a.rhai in.pk3 out.pk3");
    for file in ["out.wad", "out.pk3"] {
        let kinds: Vec<_> = listed(&sandbox, file).iter().map(|it| it["type"].clone()).collect();
        assert_eq!(kinds, [1, 20_000, 20_000, 1, 20_000, 3002]);
        assert!(
            sandbox
                .ok(&format!("cat {file} DECORATE"))
                .stdout
                .contains("pain: ThrustThingZ(0, 40)")
        );
    }
}

#[test]
fn a_script_writes_what_the_commands_do() {
    let sandbox = Sandbox::with_demo();
    sandbox.write(
        "a.rhai",
        r#"let wad = open("demo.wad");
        print(wad.things_convert(#{ map: "MAP01" })[0].tables);
        wad.things_set(#{ map: "MAP01", index: 7, on: "use", special: 11, args: [1], target: true });
        wad.things_clear(#{ tid: 1, on: "death" });
        print(wad.things_list()[7].specials["use"].name);
        print(wad.things_bake(#{ classes: #{ "9800": "PointLight" } }).actors);
        wad.save("script.wad");"#,
    );
    let run = sandbox.ok("run a.rhai");
    assert_eq!(run.stdout, "4\nDoor_Open\n1\n");
    assert!(run.stderr.contains("warning: demo.wad: MAP01: thing 7"), "{}", run.stderr);

    sandbox.ok("things convert demo.wad");
    sandbox.ok("things set demo.wad --map MAP01 --index 7 --on use --special 11 --args 1 --target");
    sandbox.ok("things clear demo.wad --map MAP01 --tid 1 --on death");
    sandbox.ok("things bake demo.wad --class 9800=PointLight -o commands.wad");
    assert!(sandbox.lumps("script.wad") == sandbox.lumps("commands.wad"));
}

#[test]
fn a_mistake_stops_the_script_at_its_line() {
    let sandbox = Sandbox::with_demo();
    for (call, message) in [
        (r#"set(#{ type: 9, on: "pain", special: 11 })"#, "no thing of any map has type 9"),
        (r#"set(#{ tid: 1, on: "pain", special: 11, traget: true })"#, "unknown field `traget`"),
        (r#"set(#{ tid: 1, on: "pain", special: 11, args: [256] })"#, "args[0]"),
        (r#"set(#{ tid: 1, on: "pain" })"#, "missing field `special`"),
        ("clear(#{ tid: 1, index: 1 })", "just one of"),
        ("clear()", "just one of"),
        (r#"convert(#{ to: "boom" })"#, "there are specials, hexen, udmf"),
        (r#"bake(#{ classes: #{ imp: "Imp" } })"#, "`imp` is not an editor number"),
    ] {
        sandbox.write(
            "a.rhai",
            format!("let wad = open(\"demo.wad\"); wad.things_convert();\nwad.things_{call};"),
        );
        let report = sandbox.expect(2, "run a.rhai").stderr;
        assert!(report.contains("line 2") && report.contains(message), "{call}: {report}");
    }
}

#[test]
fn a_map_that_is_left_alone_stops_a_script_unless_it_keeps_going() {
    let sandbox = sandbox_with([doom_map("MAP01", &[1]), doom_map("E1M1", &[90, 92])].concat());
    sandbox.write("a.rhai", "open(\"in.wad\").things_convert();");
    sandbox.fails("run a.rhai", "E1M1: it looks like a map for heretic");
    sandbox.write("a.rhai", "print(open(\"in.wad\").things_convert(#{ keep_going: true }).len());");
    assert_eq!(sandbox.ok("run a.rhai").stdout, "1\n");
}
