//! `run`.

use crate::support::Sandbox;

#[test]
fn paths_are_relative_to_the_script_and_values_go_through_the_codec() {
    let sandbox = Sandbox::with_demo();
    let script = r#"#!/usr/bin/env -S lumpkit run
        fn turn(wad, selector) {
            let things = wad.decode(selector);
            things[0].angle = parse_int(args[0]);
            wad.encode(selector, things);
        }
        let wad = open("../demo.wad");
        wad.convert("pk3");
        for map in wad.maps() { turn(wad, `${map.selector}/THINGS`); }
        wad.add_data("readme.txt", "hello");
        wad.save("out/mod.pk3", #{ level: 12 });
        print(open("out/mod.pk3").text("README"));
    "#;
    sandbox.write("build/a.rhai", format!("\u{feff}{}", script.replace('\n', "\r\n")));
    assert_eq!(sandbox.ok("run build/a.rhai -45").stdout, "hello\n");
    assert!(
        sandbox.ok("show build/out/mod.pk3 MAP01/THINGS --json").stdout.contains("\"angle\":-45")
    );
}

#[test]
fn a_script_that_fails_writes_nothing_and_names_its_line() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("demo.wad");
    let start = "let wad = open(\"demo.wad\");\nwad.remove(\"MAP01\"); wad.save(); wad.save(\"new/a.wad\");\n";
    for (rest, message) in [
        ("throw \"stop\";", "a.rhai: line 3, column 1: stop"),
        (
            "fn f(wad) {\n wad.decode(\"NOPE\") }\nf(wad);",
            "line 4, column 6: demo.wad: no lump matches `NOPE`",
        ),
        ("wad.add_data(\"a\", \"\", #{ nmae: 1 });", "unknown field `nmae`"),
        ("let = ;", "line 3"),
    ] {
        sandbox.write("a.rhai", format!("{start}{rest}"));
        sandbox.fails("run a.rhai", message);
        assert!(sandbox.read("demo.wad") == before && !sandbox.path("new").exists());
    }
}

#[test]
fn no_file_is_put_in_place_unless_all_can_be_written() {
    let sandbox = Sandbox::with_demo();
    sandbox.write(
        "a.rhai",
        "write_text(\"first.txt\", \"x\");\nwrite_text(\"demo.wad/second.txt\", \"x\");",
    );
    sandbox.fails("run a.rhai", "line 2");
    assert!(!sandbox.path("first.txt").exists());
}

#[test]
fn runaway_scripts_meet_a_limit() {
    let sandbox = Sandbox::new();
    for (script, message) in [
        ("loop {}", "--max-operations"),
        ("fn f() { f() } f()", "calls nest"),
        ("let s = \"x\"; loop { s += s; }", "past the limit"),
        ("[].pad(1 << 40, 0)", "past the limit"),
        ("import \"a\" as a;", "imports itself"),
    ] {
        sandbox.write("a.rhai", script);
        sandbox.fails("run a.rhai --max-operations 100000", message);
    }
}

#[test]
fn a_module_is_read_as_a_script_is_and_its_errors_name_it() {
    let sandbox = Sandbox::new();
    sandbox.write("build/a.rhai", "import \"tools\" as tools;\nprint(tools::twice(21));");
    sandbox.write("build/tools.rhai", "\u{feff}fn twice(n) {\r\n 2 * n }\r\n");
    assert_eq!(sandbox.ok("run build/a.rhai").stdout, "42\n");
    sandbox.write("build/tools.rhai", "\nlet = ;");
    sandbox.fails("run build/a.rhai", "tools.rhai: line 2");
}

#[test]
fn the_status_is_the_scripts_and_only_success_writes() {
    let sandbox = Sandbox::with_demo();
    let start = r#"create("new/a.wad").save(); open("demo.wad").gallery(#{ output: "new/site" });"#;
    for (end, status) in
        [("exit(1);", 1), ("try { exit(7) } catch {}", 7), ("exit(\"no\");", 2), ("exit(256)", 2)]
    {
        sandbox.write("a.rhai", format!("{start} {end}"));
        sandbox.expect(status, "run a.rhai");
        assert_eq!(sandbox.files(), "a.rhai demo.wad", "{end}");
    }
    sandbox.write("a.rhai", format!("{start} exit(0); throw 1;"));
    sandbox.ok("run a.rhai");
    assert_eq!(sandbox.files(), "a.rhai demo.wad new");
}

#[test]
fn one_handle_does_not_undo_anothers_save() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("mod/a.txt", "a");
    for (first, second) in [("demo.wad", "mod/../demo.wad"), ("mod", "mod")] {
        let script = format!(
            "let a = open({first:?}); let b = open({second:?});
            a.add_data(\"AA\", \"x\"); a.save(); a.save(); b.add_data(\"BB\", \"y\"); b.save();"
        );
        sandbox.write("a.rhai", &script);
        sandbox.fails("run a.rhai", "line 2");
        sandbox.write("a.rhai", script.replace("b.add", &format!("b = open({second:?}); b.add")));
        sandbox.ok("run a.rhai");
        sandbox.ok(&format!("list {first} --select AA --select BB"));
    }
}

#[test]
fn circles_and_deep_values_are_errors_with_a_line() {
    let sandbox = Sandbox::new();
    let circle = "let o = #{ level: 12 }; o.show = || o.level;\n";
    for script in [
        &format!(r#"{circle}create("a.wad").save("b.pk3", o);"#),
        &format!("{circle}print(o.to_json());"),
        "let a = [1];\na.push(|| a);\nprint(a);",
        "let a = [];\nloop { a = [take(a)]; }",
        "let a = #{};\nloop { try { a = #{ a: a }; } catch {} }",
        "let f = || 1;\nloop { let g = f; f = || g; }",
        "let f = Fn(\"abs\");\nloop { f = Fn(\"abs\").curry(take(f)); }",
    ] {
        sandbox.write("a.rhai", script);
        sandbox.fails("run a.rhai", "line 2");
    }
    sandbox.write(
        "a.rhai",
        format!("{circle}print(o); print(call(o.show)); print(#{{ a: 1 }}.to_json());"),
    );
    assert!(sandbox.ok("run a.rhai").stdout.ends_with("12\n{\"a\":1}\n"));
}

#[test]
fn many_archives_are_merged_at_once() {
    let sandbox = Sandbox::new();
    (0..8).for_each(|it| sandbox.wad(&format!("parts/{it}.wad"), "", &format!("SAME L{it}")));
    let script =
        r#"let all = create("all.wad"); all.merge(files("parts").map(|it| open(it))); all.save();"#;
    sandbox.write("a.rhai", script);
    sandbox.ok("run a.rhai");
    assert_eq!(sandbox.names("all.wad"), "SAME L0 L1 L2 L3 L4 L5 L6 L7");
}
