//! The command line as a whole: which commands there are, and running the one that is named.

use std::{
    panic,
    path::{self, PathBuf},
    process::ExitCode,
    thread,
};

use anyhow::{Result, ensure};
use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use lumpkit_core::Registry;
use lumpkit_dispatch::{Dispatcher, operation::Operations};

use crate::{
    app::App, args::Global, commands::Command, format_options, operation_front, wildcards,
};

/// Extract, edit, convert and repack Doom WAD and PK3 archives without losing a byte.
#[derive(Parser)]
#[command(name = "lumpkit", bin_name = "lumpkit", version, arg_required_else_help = true, after_help = OVERVIEW)]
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

/// Runs the command that the process's arguments name, with these formats.
pub fn run(registry: Registry) -> ExitCode {
    run_with(registry, lumpkit_builtin::operations())
}

/// [`run`] with these operations, which scripts get too.
pub fn run_with(registry: Registry, operations: Operations) -> ExitCode {
    run_on(lumpkit_builtin::dispatcher(registry), operations)
}

/// [`run_with`] for a dispatcher, which may have [checks](Dispatcher::with_check) of its own.
pub fn run_on(dispatcher: Dispatcher, operations: Operations) -> ExitCode {
    /// What Linux gives. Windows gives an eighth, and the limits on scripts assume the whole.
    const STACK_SIZE: usize = 8 << 20;
    let job = move || {
        let mut app = App::new(dispatcher, operations);
        let result = parse_and_run(&mut app);
        app.finish(result)
    };
    if !cfg!(windows) {
        return job();
    }
    let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(job);
    thread.expect("a thread can start").join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// Every command and argument: ours, and those that formats and operations declare.
pub(crate) fn definition(app: &App) -> Result<clap::Command> {
    let mut program = format_options::add_flags(Cli::command(), app.dispatcher.registry());
    for command in operation_front::definitions(&app.operations) {
        let name = command.get_name();
        ensure!(program.find_subcommand(name).is_none(), "the command name `{name}` is taken");
        program = program.subcommand(command);
    }
    Ok(wildcards::expand_single_files(program))
}

fn output_of(matches: &ArgMatches) -> Option<&PathBuf> {
    match matches.subcommand() {
        Some((_, inner)) => output_of(inner),
        None => matches.try_get_one("output").ok()?,
    }
}

fn parse_and_run(app: &mut App) -> Result<()> {
    let matches: ArgMatches = definition(app)?.get_matches();
    let global = Global::from_arg_matches(&matches)?;
    global.limit_threads()?;
    app.dispatcher = app.dispatcher.with_limits(global.limits());
    app.is_quiet = global.quiet;
    for pattern in &global.exclude {
        app.dispatcher = app.dispatcher.with_exclusion(pattern);
    }
    // What an earlier run wrote into a folder is no part of it.
    if let Some(output) = output_of(&matches) {
        app.dispatcher = app.dispatcher.with_pending_files(vec![(path::absolute(output)?, None)]);
    }
    format_options::read_flags(app, &matches);
    match operation_front::named_in(&app.operations, &matches) {
        Some((operation, matches)) => operation_front::run(app, &operation, matches),
        None => Command::from_arg_matches(&matches)?.run(app),
    }
}
