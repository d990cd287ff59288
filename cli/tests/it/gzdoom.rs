//! Runs GZDoom, which `LUMPKIT_GZDOOM` names, under Xvfb. No package has it, so CI skips the tests
//! whose names have `in_gzdoom`.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use lumpkit_core::Lump;

use crate::loading::pieces::pk3;

/// A fatal error opens a window and waits, so silence is how a failure shows.
const LONGEST_SILENCE: Duration = Duration::from_secs(90);

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn lines_of(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    let lines = BufReader::new(child.stdout.take().unwrap()).split(b'\n').map_while(Result::ok);
    lines.map(|line| String::from_utf8_lossy(&line).into_owned())
}

/// A screen, and the engine's command line for it up to the last of these files.
fn prepare(home: &Path, iwad: &Path, files: &[PathBuf]) -> (Killed, Command) {
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-nolisten", "tcp"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut server = Killed(server.spawn().expect("Xvfb is installed"));
    let display = lines_of(&mut server.0).next().expect("Xvfb starts");

    let mut engine = Command::new("/usr/bin/stdbuf");
    engine.arg("--output=L").arg(lumpkit_testkit::gzdoom());
    engine.args(["-nosound", "-stdout", "-noautoload", "-nowidescreen", "-config", "own.ini"]);
    engine.args(["-width", "320", "-height", "200", "-rngseed", "1993"]);
    engine.arg("-iwad").arg(iwad).arg("-file").args(files);
    engine.env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"));
    engine.env("HOME", home).env("DISPLAY", format!(":{display}")).current_dir(home);
    engine.stdout(Stdio::piped()).stderr(Stdio::null());
    (server, engine)
}

/// Whether the engine reads all the files and gets as far as its menu, and what it prints.
pub(crate) fn start(iwad: &Path, files: &[PathBuf]) -> (bool, Vec<String>) {
    const STATUS_OF_SUCCESS: i32 = 57;
    let home = tempfile::tempdir().unwrap();
    let (_server, mut engine) = prepare(home.path(), iwad, files);
    // With no programs to find, it opens no window for an error.
    let mut engine = Killed(engine.arg("-norun").env("PATH", "").spawn().unwrap());
    let receiver = listen_to(&mut engine.0);
    let log = Vec::from_iter(std::iter::from_fn(|| receiver.recv_timeout(LONGEST_SILENCE).ok()));
    let has_finished = log.last().is_some_and(|line| line.starts_with("player 1 of 1"));
    (has_finished && engine.0.wait().unwrap().code() == Some(STATUS_OF_SUCCESS), log)
}

fn listen_to(engine: &mut Child) -> mpsc::Receiver<String> {
    let ((sender, receiver), lines) = (mpsc::channel(), lines_of(engine));
    thread::spawn(move || lines.into_iter().try_for_each(|line| sender.send(line)));
    receiver
}

/// Loads the files and then a PK3 of `probe`, and gives the lines that the engine prints before
/// `END`. It panics with them if that never comes.
pub(crate) fn run(iwad: &Path, files: &[PathBuf], probe: Vec<Lump>, more: &[&str]) -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("probe.pk3"), pk3(probe)).unwrap();
    let (_server, mut engine) =
        prepare(home.path(), iwad, &[files, &["probe.pk3".into()]].concat());
    engine.args(["+vid_fullscreen", "0", "+vid_preferbackend", "0", "+disableautosave", "1"]);
    engine.args(["+wipetype", "0", "+i_pauseinbackground", "0", "+win_w", "320", "+win_h", "200"]);
    // The clock can be hurried only once the engine has started.
    engine.args(more).arg("+wait 1; i_timescale 30");
    let mut engine = Killed(engine.spawn().unwrap());
    let receiver = listen_to(&mut engine.0);
    let mut log = Vec::new();
    while let Ok(line) = receiver.recv_timeout(LONGEST_SILENCE) {
        if line == "END" {
            return log;
        }
        let is_fatal = line.contains("VM execution aborted") || line.contains("errors while");
        log.push(line);
        if is_fatal {
            break;
        }
    }
    log.retain(|line| !line.starts_with("FRAME"));
    panic!("the engine stopped:\n{}", log.join("\n"));
}
