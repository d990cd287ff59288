//! Whatever goes wrong in a write, the old file stays whole and keeps its permissions.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::{Command, Stdio},
};

use lumpkit_wad::Wad;

use crate::support::{BINARY, Sandbox};

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    fs::metadata(sandbox.path(name)).unwrap().permissions().mode() & 0o777
}

fn file_count(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.path(".")).unwrap().count()
}

/// Runs an edit under a cap on file size, which stops it in the middle of its write.
fn edit_under_a_cap(preamble: &str) -> (Sandbox, std::process::Output) {
    let sandbox = Sandbox::new();
    sandbox.archive("a.wad", &Wad, &[("BIG", &[7; 1 << 20]), ("SMALL", b"x")]);
    fs::set_permissions(sandbox.path("a.wad"), Permissions::from_mode(0o640)).unwrap();
    let before = sandbox.read("a.wad");
    let script = format!("{preamble} ulimit -c 0; ulimit -f 100; exec \"$0\" remove a.wad SMALL");
    let output = Command::new("sh")
        .args(["-c", &script, BINARY])
        .current_dir(sandbox.path("."))
        .output()
        .unwrap();
    assert!(sandbox.read("a.wad") == before);
    assert_eq!(mode(&sandbox, "a.wad"), 0o640);
    (sandbox, output)
}

#[test]
fn a_kill_in_mid_write() {
    let (_, output) = edit_under_a_cap("");
    assert_eq!(output.status.code(), None, "the cap's signal kills the process");
}

#[test]
fn no_room_for_the_file() {
    let (sandbox, output) = edit_under_a_cap("trap '' XFSZ;");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("a.wad"));
    assert_eq!(file_count(&sandbox), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_device() {
    let sandbox = Sandbox::with_demo();
    let mut cat = Command::new(BINARY);
    cat.args(["cat", "demo.wad", "MAPINFO"]).current_dir(sandbox.path("."));
    let output = cat.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("No space left"));
}

#[test]
fn a_read_only_target_is_refused() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.read("demo.wad");
    fs::set_permissions(sandbox.path("demo.wad"), Permissions::from_mode(0o444)).unwrap();
    sandbox.fails("remove demo.wad MAPINFO", "demo.wad: the file is read-only");
    assert_eq!((sandbox.read("demo.wad"), mode(&sandbox, "demo.wad")), (before, 0o444));
}

#[test]
fn the_output_may_be_the_input() {
    let sandbox = Sandbox::with_demo();
    let before = sandbox.lumps("demo.wad");
    fs::set_permissions(sandbox.path("demo.wad"), Permissions::from_mode(0o604)).unwrap();
    sandbox.ok("repack demo.wad -o ./demo.wad --compact");
    assert_eq!((sandbox.lumps("demo.wad"), mode(&sandbox, "demo.wad")), (before, 0o604));
}

#[test]
fn a_target_that_is_a_link_stays_one() {
    let sandbox = Sandbox::with_demo();
    symlink("demo.wad", sandbox.path("link.wad")).unwrap();
    symlink("later.wad", sandbox.path("dangling.wad")).unwrap();
    sandbox.ok("remove link.wad MAP01");
    sandbox.ok("repack link.wad -o dangling.wad");
    assert!(sandbox.path("link.wad").is_symlink() && sandbox.path("dangling.wad").is_symlink());
    assert_eq!(
        (sandbox.names("demo.wad"), sandbox.names("later.wad")),
        ("MAPINFO".into(), "MAPINFO".into())
    );
}

#[test]
fn pack_follows_links_only_inside_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("private/secret.txt", "secret");
    sandbox.write("mod/a.txt", "a");
    symlink("a.txt", sandbox.path("mod/b.txt")).unwrap();
    sandbox.ok("pack mod -o mod.pk3");
    assert_eq!(sandbox.ok("cat mod.pk3 b.txt").stdout, "a");
    for target in ["../private/secret.txt", "../private", "."] {
        symlink(target, sandbox.path("mod/link")).unwrap();
        sandbox.fails("pack mod -o mod.pk3", "link");
        fs::remove_file(sandbox.path("mod/link")).unwrap();
    }
}

#[test]
fn extract_writes_through_no_link() {
    let sandbox = Sandbox::with_demo();
    sandbox.write("elsewhere/precious.txt", "precious");
    fs::create_dir(sandbox.path("out")).unwrap();
    symlink("../elsewhere", sandbox.path("out/maps")).unwrap();
    symlink("../elsewhere/precious.txt", sandbox.path("out/MAPINFO.txt")).unwrap();
    sandbox.fails("extract demo.wad -o out --force", "out/maps: this is a link");
    fs::remove_file(sandbox.path("out/maps")).unwrap();
    sandbox.ok("extract demo.wad -o out --force");
    assert_eq!(sandbox.read("elsewhere/precious.txt"), b"precious");
    assert_eq!(fs::read_dir(sandbox.path("elsewhere")).unwrap().count(), 1);
}

#[test]
fn a_file_that_changed_since_it_was_read_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.archive("a.pk3", &lumpkit_pk3::Pk3, &[("a.txt", b"a"), ("b.txt", b"b")]);
    let mut document = sandbox.open("a.pk3");
    document.remove(&["a.txt"]).unwrap();
    sandbox.write("a.pk3", "another program's work");
    assert!(document.save().unwrap_err().to_string().contains("changed on disk"));
    assert_eq!(sandbox.read("a.pk3"), b"another program's work");
    assert_eq!(file_count(&sandbox), 1);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new();
    sandbox.archive("a.wad", &Wad, &[("BIG", &[7; 1 << 20])]);
    let mut cat = Command::new(BINARY);
    cat.args(["cat", "a.wad", "BIG"]).current_dir(sandbox.path("."));
    let mut child = cat.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
