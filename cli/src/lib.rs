//! The `lumpkit` command line as a function, so that a program can run it with formats of its own.
//!
//! To work on archives from Rust, use [`lumpkit_dispatch`] with the registry of
//! [`lumpkit_builtin`], as these examples do.
//!
//! # Extract lumps, and pack them back
//!
//! ```
//! use lumpkit_dispatch::Dispatcher;
//! # let temporary = tempfile::tempdir()?;
//! # let (folder, output) = (temporary.path().join("demo"), temporary.path().join("again.wad"));
//! # let input = lumpkit_testkit::testdata("demo.wad");
//!
//! let dispatcher = Dispatcher::new(lumpkit_builtin::registry());
//! dispatcher.open(&input)?.extract(&folder, &Default::default())?;
//! dispatcher.pack(&folder, &output)?.save_as(&output, &Default::default())?;
//! assert_eq!(std::fs::read(input)?, std::fs::read(output)?);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```
//!
//! # Convert things to special tables
//!
//! ```
//! # let dispatcher = lumpkit_dispatch::Dispatcher::new(lumpkit_builtin::registry());
//! # let input = lumpkit_testkit::testdata("demo.wad");
//! let mut wad = dispatcher.open(&input)?;
//! wad.edit(|archive| lumpkit_triggers::convert(archive, &Default::default()))?;
//! assert_eq!(wad.select("MAP01/SPECIALS")?.len(), 1);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```
//!
//! # Edit and repack
//!
//! ```
//! use lumpkit_dispatch::NewFile;
//! # let dispatcher = lumpkit_dispatch::Dispatcher::new(lumpkit_builtin::registry());
//! # let temporary = tempfile::tempdir()?;
//! # let (input, output) = (lumpkit_testkit::testdata("demo.wad"), temporary.path().join("a.pk3"));
//!
//! let mut archive = dispatcher.open(&input)?;
//! archive.add(vec![NewFile::new("readme.txt", "Have fun.")], &Default::default())?;
//! archive.convert(&lumpkit_pk3::Pk3, false)?;
//! archive.save_as(&output, &Default::default())?;
//! assert_eq!(dispatcher.open(&output)?.select("maps/MAP01.wad")?.len(), 1);
//! # Ok::<(), lumpkit_core::Error>(())
//! ```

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
