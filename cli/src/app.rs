//! What every command works through: the dispatcher, the two output streams and the exit status.

use std::{
    fmt::Display,
    io::{self, BufWriter, IsTerminal, Stdout, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use anyhow::Result;
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use lumpkit_core::{Error, ErrorKind, Finding, Severity, json::Json, text::Printable};
use lumpkit_dispatch::{Dispatcher, operation::Operations};

use crate::{wildcards, wording};

const FINDINGS: u8 = 1;
const FAILURE: u8 = 2;

pub(crate) struct App {
    pub(crate) dispatcher: Dispatcher,
    pub(crate) operations: Operations,
    /// For data. What goes here from a file must be [`Printable`] first.
    pub(crate) out: BufWriter<Stdout>,
    pub(crate) is_quiet: bool,
    status: u8,
}

impl App {
    pub(crate) fn new(dispatcher: Dispatcher, operations: Operations) -> Self {
        Self {
            dispatcher,
            operations,
            out: BufWriter::with_capacity(1 << 16, io::stdout()),
            is_quiet: false,
            status: 0,
        }
    }

    /// Prints a line of data, with control characters escaped.
    pub(crate) fn line(&mut self, line: impl Display) -> Result<()> {
        Ok(writeln!(self.out, "{}", Printable(line.to_string()))?)
    }

    /// Prints one JSON value on a line.
    pub(crate) fn json(&mut self, value: &Json) -> Result<()> {
        // JSON leaves DEL and the C1 controls raw, and terminals act on them.
        let mut line = String::new();
        for character in value.to_string().chars() {
            match character.is_control() {
                true => line.push_str(&format!("\\u{:04x}", u32::from(character))),
                false => line.push(character),
            }
        }
        Ok(writeln!(self.out, "{line}")?)
    }

    /// Says what was done, on standard error.
    pub(crate) fn say(&mut self, message: impl Display) {
        self.pass_on_notes();
        if !self.is_quiet {
            self.message(format_args!("{}", Printable(message.to_string())));
        }
    }

    /// Prints a note, warning or error on standard error. It does not change the exit status.
    pub(crate) fn tell(&mut self, finding: &Finding) {
        if !(self.is_quiet && finding.severity == Severity::Note) {
            let (style, text) =
                (style_of(finding.severity), Printable(self.worded(finding).to_string()));
            self.message(format_args!("{style}{}:{style:#} {text}", finding.severity));
        }
    }

    /// The finding, with the flags and commands of its advice as they are typed here.
    pub(crate) fn worded(&self, finding: &Finding) -> Finding {
        finding.clone().worded(&|term| wording::spell(term, &self.operations))
    }

    fn message(&mut self, message: std::fmt::Arguments<'_>) {
        // A stream that cannot be written has nowhere to be reported.
        let _ = self.out.flush();
        let _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
    }

    pub(crate) fn pass_on_notes(&mut self) {
        self.dispatcher.take_notes().iter().for_each(|note| self.tell(note));
    }

    /// Makes the exit status 1, unless something has failed.
    pub(crate) fn mark_findings(&mut self) {
        self.status = self.status.max(FINDINGS);
    }

    /// Makes the exit status 2.
    pub(crate) fn mark_failure(&mut self) {
        self.status = FAILURE;
    }

    /// Makes the exit status a script's own.
    #[cfg(feature = "script")]
    pub(crate) fn set_status(&mut self, status: u8) {
        self.status = status;
    }

    /// Does a job for each file, and goes on past one that fails.
    pub(crate) fn for_each(
        &mut self,
        paths: &[PathBuf],
        mut job: impl FnMut(&mut Self, &Path) -> Result<()>,
    ) -> Result<()> {
        for path in &wildcards::expand(paths)? {
            match job(self, path) {
                Err(error) if is_closed_pipe(&error) => return Err(error),
                Err(error) => self.fail(&error),
                Ok(()) => self.pass_on_notes(),
            }
        }
        Ok(())
    }

    /// Reports a failure and sets the exit status.
    pub(crate) fn fail(&mut self, error: &anyhow::Error) {
        self.pass_on_notes();
        let ours = error.downcast_ref::<Error>();
        match ours {
            Some(ours) if error.chain().len() == 1 => self.tell(&ours.clone().into()),
            _ => self.tell(&Finding::error(format_args!("{error:#}"))),
        }
        let is_no_match = ours.is_some_and(|error| error.kind() == ErrorKind::NotFound);
        self.status = self.status.max(if is_no_match { FINDINGS } else { FAILURE });
    }

    /// Runs a job that prints nothing, with a progress bar if it is long and someone is watching.
    pub(crate) fn watch<T>(&self, job: impl FnOnce() -> T) -> T {
        if self.is_quiet || !io::stderr().is_terminal() {
            return job();
        }
        let progress = self.dispatcher.progress();
        let (running, finished) = mpsc::channel::<()>();
        thread::scope(|scope| {
            scope.spawn(move || {
                let is_running = |millis| {
                    finished.recv_timeout(Duration::from_millis(millis))
                        == Err(RecvTimeoutError::Timeout)
                };
                if !is_running(400) {
                    return;
                }
                let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}");
                let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
                while is_running(80) {
                    let (done, total) = progress.get();
                    bar.set_length(total);
                    bar.set_position(done);
                }
                bar.finish_and_clear();
            });
            let _until_done = running;
            job()
        })
    }

    pub(crate) fn finish(mut self, result: Result<()>) -> ExitCode {
        match result.and_then(|()| Ok(self.out.flush()?)) {
            Err(error) if !is_closed_pipe(&error) => self.fail(&error),
            _ => self.pass_on_notes(),
        }
        self.status.into()
    }
}

pub(crate) fn style_of(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Note => AnsiColor::Cyan,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Error => AnsiColor::Red,
    };
    colour.on_default().bold()
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let ours = error.downcast_ref::<Error>().map(Error::kind);
    let plain = error.downcast_ref::<io::Error>().map(|error| ErrorKind::Io(error.kind()));
    ours.or(plain) == Some(ErrorKind::Io(io::ErrorKind::BrokenPipe))
}
