//! How `--help` is laid out.

use std::fmt::Write;

use clap::{Arg, Command};

use crate::args::LIMITS_HEADING;

/// Commands by what a user wants to do. One that is not here, such as a plugin's, comes last.
const GROUPS: [(&str, &[&str]); 7] = [
    ("Look inside", &["list", "show", "cat", "diff", "stats", "gallery", "draw"]),
    ("Take apart and put together", &["extract", "pack", "decode", "encode", "build", "run"]),
    (
        "Edit",
        &[
            "add",
            "replace",
            "remove",
            "rename",
            "move",
            "set",
            "unset",
            "retexture",
            "convert",
            "offsets",
        ],
    ),
    ("Find mistakes", &["check", "refs", "unused", "which", "conflicts", "verify"]),
    ("Make a release", &["merge", "trim", "repack"]),
    ("Work with one format", &["things", "terrain", "skin", "fastspr"]),
    ("About this program", &["formats", "completions", "man"]),
];

const TEMPLATE: &str = "\
{about-with-newline}
{usage-heading} {usage}

{before-help}Options:
{options}{after-help}";

/// Lists the commands in groups, and leaves the limits out of each command's own help.
pub(crate) fn arrange(program: Command) -> Command {
    let is_limit = |arg: &&Arg| arg.get_help_heading() == Some(LIMITS_HEADING);
    let limits = program.get_arguments().filter(is_limit);
    let hidden: Vec<_> = limits.map(|arg| arg.clone().hide(true)).collect();
    let commands = grouped_commands(&program);
    program.help_template(TEMPLATE).before_help(commands).mut_subcommands(|it| it.args(&hidden))
}

fn grouped_commands(program: &Command) -> String {
    let is_grouped = |name: &str| GROUPS.iter().any(|(_, names)| names.contains(&name));
    let names = || program.get_subcommands().map(Command::get_name);
    let others: Vec<_> = names().filter(|name| !is_grouped(name)).collect();
    let width = names().map(str::len).max().unwrap_or_default();
    let mut text = String::new();
    for (heading, names) in GROUPS.into_iter().chain([("Other commands", &others[..])]) {
        let commands = Vec::from_iter(names.iter().filter_map(|it| program.find_subcommand(it)));
        if !commands.is_empty() {
            _ = writeln!(text, "\n{heading}:");
        }
        for command in commands {
            let about = command.get_about().unwrap_or_default();
            _ = writeln!(text, "  {:width$}  {about}", command.get_name());
        }
    }
    text.trim().to_owned()
}
