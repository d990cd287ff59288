//! The options that formats declare, on the command line.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command, builder::PossibleValuesParser};
use lumpkit_core::{Finding, FormatOption, Handler, Registry};

use crate::app::App;

/// Any option can follow `--option`. `encode` has flags for the switches as well.
fn is_flag_of(command: &str, option: &FormatOption) -> bool {
    command == "encode" && option.is_switch()
}

/// A command's flags by key, each with the declarations of the formats that share it.
fn flags_of(command: &str, registry: &Registry) -> BTreeMap<&'static str, Vec<FormatOption>> {
    let mut flags = BTreeMap::<_, Vec<_>>::new();
    for option in registry.options().filter(|option| is_flag_of(command, option)) {
        flags.entry(option.key).or_default().push(*option);
    }
    flags
}

pub(crate) fn add_flags(program: Command, registry: &Registry) -> Command {
    program.mut_subcommands(|command| {
        let flags = flags_of(command.get_name(), registry);
        command.args(flags.into_iter().map(|(key, declared)| flag(key, &declared)))
    })
}

fn flag(key: &'static str, declared: &[FormatOption]) -> Arg {
    let arg = Arg::new(key).long(key).help(declared[0].help);
    if declared[0].is_switch() {
        return arg.action(ArgAction::SetTrue);
    }
    let mut values: Vec<_> = declared.iter().flat_map(|option| option.values).collect();
    values.sort();
    values.dedup();
    arg.value_name(key.to_uppercase())
        .ignore_case(true)
        .value_parser(PossibleValuesParser::new(values))
}

pub(crate) fn read_flags(app: &mut App, matches: &ArgMatches) {
    let Some((command, matches)) = matches.subcommand() else { return };
    for (key, declared) in flags_of(command, app.dispatcher.registry()) {
        let value = match declared[0].is_switch() {
            true => matches.get_flag(key).then(|| "true".into()),
            false => matches.get_one::<String>(key).map(|value| value.to_ascii_lowercase()),
        };
        if let Some(value) = value {
            app.dispatcher = app.dispatcher.with_option(key, &value);
        }
    }
}

/// Sets an option that the user gave by its key.
pub(crate) fn set(app: &mut App, key: &str, value: &str) -> Result<()> {
    let registry = app.dispatcher.registry();
    let is_declared = registry.options().any(|option| option.key == key);
    let value = match registry.check_option(key, value) {
        Err(error) if !is_declared && may_read_undeclared_options(registry) => {
            app.tell(&Finding::warning(error));
            value
        }
        checked => checked?,
    };
    app.dispatcher = app.dispatcher.with_option(key, value);
    Ok(())
}

/// A plugin's codec need not declare its options, and must get them all the same.
fn may_read_undeclared_options(registry: &Registry) -> bool {
    let ours = lumpkit_builtin::registry();
    let is_silent_plugin =
        |format: &Handler| format.info().options.is_empty() && ours.get(format.info().id).is_err();
    registry.handlers().any(is_silent_plugin)
}
