//! Runs the build scripts of WadMerge, one of DoomTools, as they are.
//!
//! A [`Script`] reads files and writes none. It gives the WADs that it saved, to be written once
//! all of it has succeeded.

mod command;
mod files;
mod names;
mod run;
mod textures;
mod wad;
mod words;

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use command::Command;
use indexmap::IndexMap;
use lumpkit_core::{Data, Error, Finding, Limits, Position, Result, text};

/// A script whose every line has been understood.
#[derive(Debug)]
pub struct Script {
    commands: Vec<(Position, Command)>,
}

/// What a script runs in.
#[derive(Debug)]
pub struct Setting<'a> {
    /// The folder that its paths are relative to.
    pub folder: &'a Path,
    /// Files to take as written, or with `None` as gone, by their absolute paths.
    pub pending: &'a [(PathBuf, Option<Data>)],
    /// What `DATEMARKER` writes.
    pub time: SystemTime,
    /// The limits on each WAD.
    pub limits: Limits,
}

/// What a script did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Built {
    /// The WADs that it saved, by their paths.
    pub files: IndexMap<PathBuf, Data>,
    /// The lines of its `ECHO` commands.
    pub echoed: Vec<String>,
    /// Warnings of what it does and its author may not mean.
    pub findings: Vec<Finding>,
}

impl Script {
    /// Whether a text is such a script: its first word, past any comments, is a command.
    pub fn is_one(text: &[u8]) -> bool {
        let text = String::from_utf8_lossy(text::without_mark(text));
        let first = lines(&text).next().and_then(|(_, line)| line.split_whitespace().next());
        first.is_some_and(command::is_known)
    }

    /// Reads a script up to its `END`. `$0`, `$1` and so on stand for the arguments.
    pub fn parse(text: &[u8], arguments: &[String]) -> Result<Self> {
        text::ensure_no_conflict(text)?;
        let mut commands = Vec::new();
        for (position, line) in lines(text::utf8(text)?) {
            let command = words::of(line, arguments).and_then(Command::parse);
            match command.map_err(|error| error.at_position(position))? {
                Command::End => break,
                command => commands.push((position, command)),
            }
        }
        Ok(Self { commands })
    }

    /// The files and folders that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.commands.iter().filter_map(|(_, command)| command.input())
    }

    /// Runs it. The first command that fails ends it, with that command's line.
    pub fn run(&self, setting: &Setting<'_>) -> Result<Built> {
        let mut runner = run::Runner::new(setting);
        for (position, command) in &self.commands {
            let explain = |error: Error| match command.input().is_some_and(words::lacks_argument) {
                true => error.advise("give the script's arguments after `--`"),
                false => error,
            };
            runner.run(command).map_err(explain).map_err(|error| match error.position() {
                // It has a line of its own, in a file that the command reads.
                Some(_) => error.within(position),
                None => error.at_position(*position),
            })?;
        }
        runner.finish()
    }
}

/// The lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = (Position, &str)> {
    let all = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    let numbered = (1..).zip(all).map(|(line, text)| (Position::Text { line, column: 1 }, text));
    numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}
