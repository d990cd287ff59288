use std::{
    io::{self, Write},
    panic,
    path::PathBuf,
    thread,
};

use anyhow::Result;
use lumpkit_core::text::Printable;
use lumpkit_script::{STACK_SIZE, Script};

use crate::{app::App, args::Surroundings};

/// Run a Rhai script; its files are written only if it succeeds
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lumpkit run release.rhai 1.2")]
pub(crate) struct Run {
    /// The file of the script
    script: PathBuf,
    /// What the script sees as `args`; put -- before any that begins with a dash
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// Run the script, and only name the files that it would write
    #[arg(long)]
    dry_run: bool,
    /// Limit on the script's steps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_operations: Option<u64>,
    #[command(flatten)]
    surroundings: Surroundings,
}

impl Run {
    pub(crate) fn run(self, app: &mut App) -> Result<()> {
        thread::scope(|scope| {
            let deep = thread::Builder::new().stack_size(STACK_SIZE);
            let ran = deep.spawn_scoped(scope, || self.run_here(app))?.join();
            ran.unwrap_or_else(|cause| panic::resume_unwind(cause))
        })
    }

    fn run_here(self, app: &mut App) -> Result<()> {
        self.surroundings.load(app)?;
        let mut script = Script::new(self.script)
            .with_operations(app.operations.clone())
            .with_arguments(self.arguments)
            .on_print(print);
        if let Some(operations) = self.max_operations {
            script = script.with_max_operations(operations);
        }
        let pending = script.run(&app.dispatcher)?;
        if pending.status() != 0 {
            app.set_status(pending.status());
            return Ok(());
        }
        let paths: Vec<PathBuf> = pending.paths().map(Into::into).collect();
        if !self.dry_run {
            app.watch(|| pending.commit())?;
        }
        let verb = if self.dry_run { "dry run: would write" } else { "wrote" };
        let here = std::env::current_dir().unwrap_or_default();
        for path in &paths {
            app.say(format_args!("{verb} {}", path.strip_prefix(&here).unwrap_or(path).display()));
        }
        Ok(())
    }
}

fn print(text: &str) {
    for line in text.split('\n') {
        let cells: Vec<_> = line
            .trim_end_matches('\r')
            .split('\t')
            .map(|cell| Printable(cell).to_string())
            .collect();
        // A reader that has gone away does not stop a build.
        let _ = writeln!(io::stdout(), "{}", cells.join("\t"));
    }
}
