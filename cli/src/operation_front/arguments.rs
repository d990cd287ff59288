//! From what an operation declares to its arguments, and from those to its options.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Args, value_parser};
use lumpkit_core::json::Json;
use lumpkit_dispatch::operation::{
    Command, Effect, Form, InputKind, OperationInfo, Operations, Parameter, ValueKind,
};

use crate::{
    args::{Loading, Surroundings},
    saving::{InPlace, NewArchive},
    wildcards,
    wording::flag_name,
};

pub(crate) const INPUT: &str = "input";
pub(super) const OUTPUT: &str = "output";
pub(super) const JSON: &str = "json";

/// A command for each operation that stands alone, and for each group.
pub(crate) fn definitions(operations: &Operations) -> Vec<clap::Command> {
    let mut commands: Vec<clap::Command> = Vec::new();
    for info in operations.iter().map(Command::info) {
        let Some(group) = info.group else {
            commands.push(definition(info));
            continue;
        };
        match commands.iter_mut().find(|known| known.get_name() == group.name) {
            Some(known) => *known = std::mem::take(known).subcommand(definition(info)),
            None => {
                let command = clap::Command::new(group.name).subcommand(definition(info));
                let command = command.subcommand_required(true).arg_required_else_help(true);
                commands.push(described(command, group.about, group.example));
            }
        }
    }
    commands
}

/// The operation that a command line names, if it names one, and its arguments.
pub(crate) fn named_in<'m>(
    operations: &Operations,
    matches: &'m ArgMatches,
) -> Option<(Command, &'m ArgMatches)> {
    let (first, matches) = matches.subcommand()?;
    let (name, matches) = match matches.subcommand() {
        Some((second, matches)) => (format!("{first} {second}"), matches),
        None => (first.into(), matches),
    };
    Some((operations.get(&name).ok()?.clone(), matches))
}

/// The words that were typed. The operation checks them, as it does a script's values.
pub(super) fn options(parameters: &[Parameter], matches: &ArgMatches) -> Result<Json> {
    let value = |&Parameter { name, kind, is_list, .. }: &Parameter| {
        let words = || matches.get_many::<String>(name).into_iter().flatten().cloned();
        let value = match kind {
            ValueKind::Switch => Json::from(matches.get_flag(name)),
            ValueKind::Path if is_list => {
                let paths = wildcards::expand(&Vec::from_iter(words().map(PathBuf::from)))?;
                paths.iter().map(|path| path.to_string_lossy()).collect()
            }
            _ if is_list || kind == ValueKind::Pairs => words().collect(),
            _ => words().next().into(),
        };
        Ok((name, value))
    };
    parameters.iter().map(value).collect()
}

fn definition(info: &OperationInfo) -> clap::Command {
    let input = path(INPUT, info.input.value_name, info.input.help).required(true);
    let input = match info.input.kind {
        InputKind::Several => input.action(ArgAction::Append).num_args(1..),
        _ => input,
    };
    let (leading, others): (Vec<_>, Vec<_>) =
        info.parameters.iter().partition(|it| it.form == Form::Leading);
    let command = clap::Command::new(info.name).args(leading.into_iter().map(arg)).arg(input);
    let command = command.args(others.into_iter().map(arg));
    let command = if info.uses_load_order { Loading::augment_args(command) } else { command };
    let command = with_output(command, info.effect);
    let command = if info.uses_base { Surroundings::augment_args(command) } else { command };
    // Last, because shared arguments bring their own doc comments.
    described(command, info.about, info.example)
}

fn described(command: clap::Command, about: &'static str, example: &str) -> clap::Command {
    command.about(about).after_help(format!("Example:\n  {}", example.replace('\n', "\n  ")))
}

fn with_output(command: clap::Command, effect: Effect) -> clap::Command {
    let output = |value_name, help| path(OUTPUT, value_name, help).short('o').long(OUTPUT);
    let json = Arg::new(JSON).long(JSON).action(ArgAction::SetTrue);
    let json = json.help("Print JSON, one object a line");
    match effect {
        Effect::Edits => InPlace::augment_args(command),
        Effect::Derives | Effect::MakesArchive => NewArchive::augment_args(command),
        Effect::MakesFile(help) => command.arg(output("FILE", help).required(true)),
        Effect::MakesFolder => command.arg(output("DIR", "The folder to write").required(true)),
        Effect::MakesText => {
            command.arg(output("FILE", "The text file to write [default: standard output]"))
        }
        Effect::MayEdit => InPlace::augment_args(command).arg(json),
        Effect::Builds => {
            NewArchive::augment_args(command).mut_arg(OUTPUT, |it| it.required(false))
        }
        _ => command.arg(json),
    }
}

fn path(id: &'static str, value_name: &'static str, help: &'static str) -> Arg {
    Arg::new(id).value_name(value_name).help(help).value_parser(value_parser!(PathBuf))
}

fn arg(parameter: &Parameter) -> Arg {
    let mut arg = Arg::new(parameter.name).help(parameter.help).required(parameter.is_required);
    arg = match parameter.form {
        Form::Leading | Form::Positional => arg,
        Form::Trailing => arg.last(true),
        _ => arg.long(flag_name(parameter)),
    };
    if parameter.is_list && (arg.is_positional() || parameter.kind == ValueKind::Path) {
        arg = arg.num_args(1..);
    }
    if parameter.kind == ValueKind::Switch {
        return arg.action(ArgAction::SetTrue);
    }
    if parameter.is_list || parameter.kind == ValueKind::Pairs {
        arg = arg.action(ArgAction::Append);
    }
    if let ValueKind::Number(least, _) = parameter.kind {
        arg = arg.allow_hyphen_values(least < 0).value_delimiter(parameter.is_list.then_some(','));
    }
    arg.value_name(parameter.value_name).default_value(parameter.default)
}
