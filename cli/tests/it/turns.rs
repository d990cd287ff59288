//! Commands that run at once, or are stopped.

use std::process::{Child, Command, Stdio};

use crate::support::{BINARY, Sandbox};

fn start(sandbox: &Sandbox, mut program: Command, line: &str) -> Child {
    program.args(line.split(' ')).current_dir(sandbox.path("."));
    program.stderr(Stdio::null()).spawn().unwrap()
}

/// Has several commands at once each add a lump, to a new archive and then to one that exists.
pub(crate) fn assert_no_edit_is_lost(program: impl Fn() -> Command, rounds: usize) {
    let sandbox = Sandbox::new();
    sandbox.write("x.txt", "x");
    let script = "let wad = if exists(args[0]) { open(args[0]) } else { create(args[0]) };
        wad.add_data(args[1], \"x\"); wad.save();";
    sandbox.write("add.rhai", script);
    for round in 0..2 * rounds {
        let archive = format!("new{}/a.wad", round / 2);
        let add = |number: usize| {
            let name = format!("L{round}N{number}");
            let (line, may_fail) = match number % 3 {
                2 => (format!("run add.rhai {archive} {name}"), true),
                _ => (format!("add {archive} x.txt --name {name}"), false),
            };
            (start(&sandbox, program(), &line), name, may_fail)
        };
        let running: Vec<_> = (0..6).map(add).collect();
        let wait =
            |(mut child, name, may_fail): (Child, _, _)| (child.wait().unwrap(), name, may_fail);
        for (status, name, may_fail) in running.into_iter().map(wait).collect::<Vec<_>>() {
            assert!(status.success() || may_fail, "{name}: {status}");
            assert_eq!(sandbox.names(&archive).contains(&name), status.success(), "{name}");
        }
    }
}

#[test]
fn commands_that_write_one_archive_take_turns() {
    assert_no_edit_is_lost(|| Command::new(BINARY), 8);
}

#[test]
fn a_command_that_fails_leaves_no_folder_and_no_lock() {
    let sandbox = Sandbox::with_demo();
    sandbox.expect(1, "extract demo.wad NOPE -o a/b/c");
    sandbox.expect(1, "remove demo.wad NOPE -o a/b/c.wad");
    assert_eq!(sandbox.files(), "demo.wad");
}

#[test]
fn what_a_kill_left_does_not_stop_the_next_try() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("out/.lumpkit-abcdef.tmp/half.txt", "x");
    sandbox.ok("extract demo.wad -o out");
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_nothing_behind() {
    use std::{fs, os::unix::process::ExitStatusExt, thread};

    use crate::loading::pieces::{lump, wad};

    let sandbox = Sandbox::new();
    sandbox.write("a.wad", wad((0..60_000).map(|it| lump(&format!("L{it}"), [0]))));
    let mut child = start(&sandbox, Command::new(BINARY), "extract a.wad -o new/out");
    let has_files =
        |it: fs::DirEntry| fs::read_dir(it.path()).is_ok_and(|mut it| it.next().is_some());
    while !fs::read_dir(sandbox.path("new")).is_ok_and(|it| it.flatten().any(has_files)) {
        assert!(child.try_wait().unwrap().is_none());
        thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert_eq!(sandbox.files(), "a.wad");
}
