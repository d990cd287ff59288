//! The folder that commands run in, and the stopwatch.

use std::{
    env, fs,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// What each timed command writes. It is removed before every run.
const OUTPUTS: [&str; 4] = ["out", "out.wad", "out.pk3", "out.zip"];
const MIN_ROUNDS: usize = 3;
const MAX_ROUNDS: usize = 101;
/// Rounds go on for this long, so that quick jobs get more of them.
const BUDGET: Duration = Duration::from_secs(6);

pub(crate) struct Track(TempDir);

/// How one command did.
pub(crate) struct Score {
    pub(crate) median: Duration,
    /// The size of the file that it wrote, if it wrote one.
    pub(crate) bytes: Option<u64>,
}

impl Track {
    pub(crate) fn new() -> Result<Self> {
        let parent = env::var_os("LUMPKIT_BENCH_DIR").unwrap_or_else(|| "/dev/shm".into());
        Ok(Self(TempDir::new_in(parent).context("LUMPKIT_BENCH_DIR must name a tmpfs")?))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs `PROGRAM ARGUMENT...` or `cd FOLDER && PROGRAM ARGUMENT...`, with no shell.
    pub(crate) fn run(&self, line: &str) -> Result<Duration> {
        let in_folder = line.strip_prefix("cd ").and_then(|rest| rest.split_once(" && "));
        let (folder, line) = in_folder.unwrap_or((".", line));
        let word = |word| if word == "lumpkit" { env!("CARGO_BIN_EXE_lumpkit") } else { word };
        let words: Vec<_> = line.split(' ').map(word).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.path(folder));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());

        let start = Instant::now();
        let status = command.status().with_context(|| format!("cannot start `{line}`"))?;
        let elapsed = start.elapsed();
        ensure!(status.success(), "`{line}` ended with {status}");
        Ok(elapsed)
    }

    /// Times two commands in turn, so that a change in the machine's speed meets both.
    pub(crate) fn race(&self, lines: [&str; 2]) -> Result<[Score; 2]> {
        let (mut times, mut sizes) = ([Vec::new(), Vec::new()], [None; 2]);
        let start = Instant::now();
        for round in 0..MAX_ROUNDS {
            if round >= MIN_ROUNDS && start.elapsed() > BUDGET {
                break;
            }
            for (lane, line) in lines.into_iter().enumerate() {
                self.clear()?;
                times[lane].push(self.run(line)?);
                let written = OUTPUTS[1..].iter().find_map(|name| self.path(name).metadata().ok());
                sizes[lane] = written.map(|file| file.len());
            }
        }
        Ok([0, 1].map(|lane| {
            times[lane].sort();
            Score { median: times[lane][times[lane].len() / 2], bytes: sizes[lane] }
        }))
    }

    /// The peak resident memory of a command, in megabytes, by GNU time.
    pub(crate) fn peak_megabytes(&self, line: &str) -> Result<f64> {
        self.clear()?;
        self.run(&format!("time -f %M -o peak {line}"))?;
        let kibibytes: f64 = fs::read_to_string(self.path("peak"))?.trim().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }

    /// Leaves an empty `out` folder, and no output file.
    fn clear(&self) -> Result<()> {
        for path in OUTPUTS.map(|name| self.path(name)).iter().filter(|path| path.exists()) {
            if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        }
        Ok(fs::create_dir(self.path(OUTPUTS[0]))?)
    }
}

impl Score {
    pub(crate) fn milliseconds(&self) -> f64 {
        self.median.as_secs_f64() * 1e3
    }
}
