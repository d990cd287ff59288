//! Damaged and oversized input gets a message, and spoils nothing else.

use lumpkit_pk3::Pk3;
use lumpkit_wad::Wad;

use crate::support::Sandbox;

#[test]
fn each_limit_names_the_flag_that_raises_it() {
    let sandbox = Sandbox::with_demo();
    sandbox.fails("list demo.wad --max-lumps 12", "raise it with --max-lumps");
    sandbox.ok("list demo.wad --max-lumps 13");
    sandbox.fails("list demo.wad --max-size 1k", "raise it with --max-size");
    sandbox.fails("show demo.wad THINGS --max-lump-size 100", "raise it with --max-lump-size");

    sandbox.copy(&sandbox.path("demo.wad"), "0.wad");
    for level in 1..=5 {
        let inner = sandbox.read(&format!("{}.wad", level - 1));
        sandbox.archive(&format!("{level}.wad"), &Wad, &[("INNER", &inner)]);
    }
    sandbox.ok("list -r 4.wad");
    sandbox.fails("list -r 5.wad", "raise it with --max-nesting");
    sandbox.ok("list -r 5.wad --max-nesting 5");
}

/// The cap is on address space, so one thread keeps the allocator's reserves out of it.
#[cfg(target_os = "linux")]
#[test]
fn a_small_file_that_asks_for_much_is_refused_within_a_gigabyte() {
    let sandbox = Sandbox::with_demo();
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();

    let mut picture = words(&[0x7FFF_7FFF, 0]);
    picture.extend(words(&[8 + 4 * 0x7FFF]).repeat(0x7FFF).into_iter().chain([0xFF]));
    sandbox.archive("picture.wad", &Wad, &[("HUGE", &picture)]);

    let entry = [&words(&[12, 1 << 20])[..], b"SHARED\0\0"].concat();
    let header = [&b"PWAD"[..], &words(&[50_000, 12 + (1 << 20)])].concat();
    sandbox.write("shared.wad", [header, vec![0; 1 << 20], entry.repeat(50_000)].concat());

    sandbox.archive("ratio.pk3", &Pk3, &[("zeros", &[0; 100_000])]);
    let mut zip = sandbox.read("ratio.pk3");
    let size = zip.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + 24;
    zip[size..size + 4].copy_from_slice(&words(&[3 << 30]));
    sandbox.write("ratio.pk3", zip);

    let header = [&b"PWAD"[..], &words(&[1_000_001, 12])].concat();
    sandbox.write("many.wad", [header, vec![0; 16_000_016]].concat());

    for (arguments, flag) in [
        ("show picture.wad HUGE", "--max-pixels"),
        ("extract shared.wad -o out", "--max-size"),
        ("extract ratio.pk3 -o out", "--max-ratio"),
        ("list many.wad", "--max-lumps"),
    ] {
        let capped =
            format!("ulimit -v 1000000 && ulimit -t 10 && exec \"$0\" --threads 1 {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &capped, env!("CARGO_BIN_EXE_lumpkit")]).current_dir(sandbox.path(""));
        let output = shell.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && stderr.contains(flag), "{arguments}: {stderr}");
    }
}

#[test]
fn nesting_does_not_multiply_a_limit() {
    let sandbox = Sandbox::new();
    sandbox.archive("inner.pk3", &Pk3, &[("zeros", &[0; 40_000])]);
    let inner = sandbox.read("inner.pk3");
    sandbox.archive("outer.pk3", &Pk3, &[("a.zip", &inner), ("b.zip", &inner), ("c.zip", &inner)]);
    sandbox.fails("list -r outer.pk3 --max-size 100000", "c.zip: 120000 unpacked bytes");
}

#[test]
fn a_damaged_wad_is_listed_and_salvaged_as_far_as_it_goes() {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "", "GOOD BAD FINE");
    let mut bytes = sandbox.read("a.wad");
    let size_of_bad = bytes.len() - 2 * 16 + 4;
    bytes[size_of_bad + 2] = 1;
    sandbox.write("a.wad", bytes);

    sandbox.fails("extract a.wad -o out", "BAD");
    let listed = sandbox.expect(2, "list a.wad");
    assert!(
        listed.stdout.contains("GOOD")
            && listed.stdout.contains("FINE")
            && listed.stderr.contains("BAD")
    );
    assert!(sandbox.expect(1, "repack a.wad -o b.wad --salvage").stderr.contains("BAD"));
    assert_eq!(sandbox.names("b.wad"), "GOOD FINE");
}

#[test]
fn a_bad_checksum_is_found_and_the_rest_salvaged() {
    let sandbox = Sandbox::new();
    sandbox.archive("a.pk3", &Pk3, &[("a.txt", b"unique"), ("b.txt", b"fine")]);
    let mut bytes = sandbox.read("a.pk3");
    let at = bytes.windows(6).position(|window| window == b"unique").unwrap();
    bytes[at] ^= 1;
    sandbox.write("a.pk3", bytes);
    assert!(sandbox.expect(1, "check a.pk3").stdout.contains("a.txt"));
    assert!(sandbox.expect(1, "verify a.pk3").stdout.contains("a.txt"));
    sandbox.fails("extract a.pk3 -o out", "a.txt");
    assert!(!sandbox.path("out").exists());
    sandbox.expect(1, "repack a.pk3 -o b.pk3 --salvage");
    assert_eq!(sandbox.names("b.pk3"), "b.txt");
}

#[test]
fn commands_on_many_archives_go_on_past_a_bad_one() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("bad.wad", b"PWAD\xFF\xFF\xFF\x7F\x0C\0\0\0");
    sandbox.archive("zipped.zip", &Pk3, &[("DEMO.WAD", &sandbox.read("demo.wad"))]);
    for command in ["list -r", "verify --json", "check"] {
        let run = sandbox.expect(2, &format!("{command} bad.wad absent.wad zipped.zip"));
        assert!(
            run.stderr.contains("bad.wad: ") && run.stderr.contains("absent.wad: "),
            "{}",
            run.stderr
        );
        assert!(
            run.stdout.contains("zipped.zip/DEMO.WAD")
                || run.stderr.contains("zipped.zip: 0 errors")
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let text = b"floor \x1b[2J\xc2\x9b {";
    sandbox.archive(
        "a.wad",
        &Wad,
        &[
            ("\x1b[2J", b"a"),
            ("\u{9b}\x7f", b"b"),
            ("\x1b[2J", b"c"),
            ("TERRAIN", text),
            ("DECORATE", b"#include \"a/\x1b[2J\""),
        ],
    );
    sandbox.archive("\x1b.wad", &Wad, &[("\x1b[2J", b"d\x1b")]);
    sandbox.archive("b.wad", &Wad, &[("TERRAIN", b"floor \x1b[2J\xc2\x9b Water")]);
    let printed = |command: &str| {
        let run = sandbox.run(command);
        let all = format!("{}{}", run.stdout, run.stderr);
        assert!(
            !all.contains(|found: char| found.is_control() && found != '\n'),
            "{command:?}: {all:?}"
        );
        all
    };
    for command in [
        "list a.wad \x1b.wad --explain",
        "list a.wad --json",
        "verify a.wad \x1b.wad",
        "check a.wad",
        "check a.wad --json",
        "show b.wad",
        "show b.wad --json",
        "cat a.wad *",
        "diff a.wad \x1b.wad",
        "merge a.wad \x1b.wad -o \x1b2.pk3",
        "list \x1b",
    ] {
        // Output that quotes none of them, such as a usage message, would prove nothing.
        let all = printed(command);
        let escapes = [r"\x1B", r"\xC2\x9B", r"\u001b", r"\u009b"];
        assert!(escapes.iter().any(|escape| all.contains(escape)), "{command:?}: {all:?}");
    }
    assert!(printed("show a.wad").contains("lacks a name"));
}

#[test]
fn check_covers_the_archive_itself() {
    let sandbox = Sandbox::new();
    sandbox.wad("a.wad", "", "MAP01 THINGS LINEDEFS S_START");
    let twice = [
        ("DSPISTOL", "a"),
        ("DSPISTOL", "b"),
        ("NOBODYS", "a"),
        ("NOBODYS", "b"),
        ("DECORATE", "// a"),
        ("DECORATE", "// b"),
    ];
    sandbox.archive("b.wad", &Wad, &twice.map(|(name, text)| (name, text.as_bytes())));
    let report = sandbox.expect(1, "check a.wad b.wad").stdout;
    for finding in
        ["DSPISTOL: DSPISTOL has the same lump name", "S_START: no marker closes it", "SIDEDEFS"]
    {
        assert!(report.contains(finding), "{report}");
    }
    assert!(!report.contains("DECORATE") && !report.contains("NOBODYS"), "{report}");
}

#[test]
#[ignore = "needs the Freedoom IWADs"]
fn freedoom_has_no_errors_and_decodes() {
    let sandbox = Sandbox::new();
    for iwad in lumpkit_testkit::iwads() {
        sandbox.copy(&iwad, "iwad.wad");
        sandbox.ok("check iwad.wad");
    }
    sandbox.copy(&lumpkit_testkit::iwad("freedoom2.wad"), "iwad.wad");
    let report = sandbox.run("verify iwad.wad --json").stdout;
    let count = |result: &str| report.matches(&format!("\"result\":\"{result}\"")).count();
    assert!(
        count("identical") >= 3350
            && (count("differs") + count("error")) * 100 <= count("identical")
    );
}
