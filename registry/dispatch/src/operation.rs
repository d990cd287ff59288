//! Commands that a library crate defines, and that the command line and scripts both reach.
//!
//! An [`Operation`] declares its input, its options and its effect. A front makes its arguments
//! from that, [invokes](Command::invoke) it, and delivers the [`Outcome`]. The operation writes
//! and prints nothing itself, so a dry run or a failing script leaves no trace.

mod call;
mod info;
mod outcome;
mod parameter;

use std::{fmt, path::Path, sync::Arc};

pub use call::Call;
pub use info::{Effect, Group, Input, InputKind, OperationInfo};
use lumpkit_core::{
    Error, Result,
    json::{self, Json},
};
pub use outcome::{Outcome, Product, Remark};
pub use parameter::{Form, Parameter, Parsed, ValueKind};
use serde::{Serialize, de::DeserializeOwned};

use crate::Document;

/// A command that works on one or more [`Document`]s.
pub trait Operation: Send + Sync + 'static {
    /// Has a field for each of its [parameters](OperationInfo::parameters).
    type Options: DeserializeOwned;
    /// What a script gets back, and what the command line prints as JSON.
    type Output: Serialize;

    /// Its name, and all that a front needs to offer it.
    fn info(&self) -> OperationInfo;

    /// Does the work.
    fn run(&self, call: &mut Call<'_>, options: Self::Options) -> Result<Self::Output>;
}

/// The operations that a program offers. Nothing is in it until it is registered.
#[derive(Debug, Clone, Default)]
pub struct Operations(Vec<Command>);

/// A registered [`Operation`].
#[derive(Clone)]
pub struct Command {
    info: OperationInfo,
    run: Arc<Run>,
}

type Run = dyn Fn(&mut Call<'_>, Json) -> Result<Json> + Send + Sync;

impl Operations {
    /// Adds an operation. A name that is taken is an error.
    pub fn register(&mut self, operation: impl Operation) -> Result<()> {
        let info = operation.info();
        let name = info.full_name();
        let clashes = |known: &Command| match (known.info.group, info.group) {
            (Some(_), Some(_)) => known.info.full_name() == name,
            _ => known.info.first_word() == info.first_word(),
        };
        if self.0.iter().any(clashes) {
            return Err(Error::invalid(format_args!("the command name `{name}` is taken")));
        }
        let run = move |call: &mut Call<'_>, options| {
            json::to_json(&operation.run(call, json::from_json(options)?)?)
        };
        self.0.push(Command { info, run: Arc::new(run) });
        Ok(())
    }

    /// Every operation, in the order of registration.
    pub fn iter(&self) -> impl Iterator<Item = &Command> {
        self.0.iter()
    }

    /// The operation with this [full name](OperationInfo::full_name).
    pub fn get(&self, name: &str) -> Result<&Command> {
        let unknown = || Error::invalid(format_args!("no command is called `{name}`"));
        self.iter().find(|command| command.info.full_name() == name).ok_or_else(unknown)
    }
}

impl Command {
    /// What the operation declares.
    pub fn info(&self) -> &OperationInfo {
        &self.info
    }

    /// Runs it. `options` is a JSON object, in which paths are relative to `folder`. `output`
    /// is where its [product](Outcome::product) is to go.
    pub fn invoke(
        &self,
        inputs: Vec<Document>,
        options: Json,
        folder: &Path,
        output: Option<&Path>,
    ) -> Result<Outcome> {
        self.info.input.check(&inputs)?;
        let options = parameter::settle(self.info.parameters, options)?;
        let mut call = Call::new(inputs, folder, output);
        let value = (self.run)(&mut call, options)?;
        Ok(call.finish(value, self.info.effect))
    }
}

impl fmt::Debug for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.info.full_name())
    }
}
