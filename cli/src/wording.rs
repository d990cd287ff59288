//! How the command line spells the options and commands that the library's advice names.

use lumpkit_core::Term;
use lumpkit_dispatch::operation::{Form, Operations, Parameter};

pub(crate) fn spell(term: Term, operations: &Operations) -> String {
    match term {
        Term::Option(name) => {
            let mut parameters = operations.iter().flat_map(|command| command.info().parameters);
            let declared = parameters.find(|parameter| parameter.name == name);
            format!("--{}", declared.map_or_else(|| dashed(name), flag_name))
        }
        Term::Command(name) => format!("`lumpkit {name}`"),
    }
}

/// A parameter's flag, without the leading dashes.
pub(crate) fn flag_name(parameter: &Parameter) -> String {
    match parameter.form {
        Form::NamedAs(flag) => flag.into(),
        _ => dashed(parameter.name),
    }
}

fn dashed(name: &str) -> String {
    name.replace('_', "-")
}
