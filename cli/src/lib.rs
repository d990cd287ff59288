//! The `lumpkit` command line as a function, so that a program can run it with formats of its own.
//!
//! To work on archives from Rust, use `lumpkit-dispatch` with the registry of `lumpkit-builtin`.

mod app;
mod args;
mod commands;
mod snippet;
mod table;

use std::process::ExitCode;

use clap::Parser;
use lumpkit_core::Registry;
use lumpkit_dispatch::Dispatcher;

use crate::{app::App, args::Global, commands::Command};

/// Extract, edit, convert and repack Doom WAD and PK3 archives without losing a byte.
#[derive(Parser)]
#[command(name = "lumpkit", version, arg_required_else_help = true, after_help = OVERVIEW)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

const OVERVIEW: &str = "\
Example:
  lumpkit extract mod.wad -o mod && lumpkit pack mod -o mod.pk3

Selectors ignore case, and only * and ? are wild:
  PLAYPAL  'DS*'  'sprites/TROO*'  MAP01  MAP01/THINGS  @12  TITLEPIC@2  maps/MAP01.wad/THINGS

Exit status: 0 done, 1 findings (a difference, a check error, no match), 2 failure.";

/// Runs the command that the process's arguments name.
pub fn run(registry: Registry) -> ExitCode {
    let Cli { command, global } = Cli::parse();
    let mut app = App::new(Dispatcher::new(registry).with_limits(global.limits()), global.quiet);
    let result = global.limit_threads().and_then(|()| command.run(&mut app));
    app.finish(result)
}
