//! The command line as a whole: which commands there are, and running the one that is named.

use std::{
    env, panic,
    path::{self, PathBuf},
    process::ExitCode,
    thread,
};

use anyhow::{Result, ensure};
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Parser};
use lumpkit_core::Registry;
use lumpkit_dispatch::{Dispatcher, Turn, operation::Operations};

use crate::{
    app::App, args::Global, commands::Command, format_options, help, interruption, operation_front,
    wildcards,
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

`lumpkit COMMAND --help` describes a command, with an example.

A selector names lumps. Letter case is ignored, and * and ? are wildcards:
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
    Ok(help::arrange(wildcards::expand_single_files(program)))
}

/// The arguments of the command itself, which may be in a group.
fn innermost(matches: &ArgMatches) -> &ArgMatches {
    matches.subcommand().map_or(matches, |(_, inner)| innermost(inner))
}

fn path_in<'m>(matches: &'m ArgMatches, id: &str) -> Option<&'m PathBuf> {
    matches.try_get_one(id).ok()?
}

/// The output, or else the input of a command that edits in place, as those with a dry run do.
fn written_by(command: &ArgMatches) -> Option<&PathBuf> {
    let inputs = ["archive", "file", operation_front::INPUT];
    let edited = || inputs.into_iter().find_map(|id| path_in(command, id));
    match command.try_get_one::<bool>("dry_run") {
        Ok(Some(true)) => None,
        Ok(Some(false)) => path_in(command, "output").or_else(edited),
        _ => path_in(command, "output"),
    }
}

/// Defining every command takes as long as a small job, so the one that is named is tried alone.
fn parse(app: &App) -> Result<ArgMatches> {
    let named = env::args_os().nth(1).and_then(|name| Command::definition_of(name.to_str()?));
    let alone = named.filter(|it| app.operations.get(it.get_name()).is_err()).and_then(|command| {
        let program = Global::augment_args(clap::Command::new("lumpkit").subcommand(command));
        let program = format_options::add_flags(program, app.dispatcher.registry());
        wildcards::expand_single_files(program).try_get_matches().ok()
    });
    alone.map_or_else(|| Ok(definition(app)?.get_matches()), Ok)
}

fn parse_and_run(app: &mut App) -> Result<()> {
    let matches = parse(app)?;
    let global = Global::from_arg_matches(&matches)?;
    global.limit_threads()?;
    app.dispatcher = app.dispatcher.with_limits(global.limits());
    app.is_quiet = global.quiet;
    for pattern in &global.exclude {
        app.dispatcher = app.dispatcher.with_exclusion(pattern);
    }
    // What an earlier run wrote into a folder is no part of it.
    if let Some(output) = path_in(innermost(&matches), "output") {
        app.dispatcher = app.dispatcher.with_pending_files(vec![(path::absolute(output)?, None)]);
    }
    format_options::read_flags(app, &matches);
    let written = written_by(innermost(&matches));
    if written.is_some() || matches.subcommand_name() == Some("run") {
        interruption::tidy_up_when_stopped();
    }
    let _turn = written.map(|path| {
        Turn::take(path, || {
            app.say(format_args!("waiting for another command to write {}", path.display()))
        })
    });
    match operation_front::named_in(&app.operations, &matches) {
        Some((operation, matches)) => operation_front::run(app, &operation, matches),
        None => Command::from_arg_matches(&matches)?.run(app),
    }
}
