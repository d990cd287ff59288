//! Runs [Rhai](https://rhai.rs) scripts on archives.
//!
//! Lumps are read and changed as their codecs' JSON forms, so a new codec needs no binding. No
//! file is written until the script has succeeded.

mod archive;
mod checking;
mod ending;
mod files;
mod modules;
mod nesting;
mod operations;
mod session;
mod values;

use std::{
    cell::{Cell, RefCell},
    panic::{self, AssertUnwindSafe},
    path::{Path, PathBuf},
    rc::Rc,
};

use lumpkit_core::{Error, ErrorKind, Position, Result, ResultExt, json::Json};
use lumpkit_dispatch::{Dispatcher, Document, operation::Operations};
use rhai::{Array, Dynamic, Engine, EvalAltResult, Module};

use crate::{
    modules::{Modules, read_source},
    session::Session,
};

/// The stack that is enough for any value that a script can nest before it is stopped.
pub const STACK_SIZE: usize = 256 << 20;

const OPERATIONS: u64 = 50_000_000;
const CALL_DEPTH: usize = 48;
const EXPRESSION_DEPTH: usize = 64;
const STRING_BYTES: usize = 64 << 20;
const ELEMENTS: usize = 8 << 20;
const MODULES: usize = 64;

/// A plain function that a host adds as a method of scripts' archives. It gets its options, and
/// gives its result, as JSON.
pub type Operation = fn(&mut Document, Json) -> Result<Json>;

/// A script and the way that it is to be run.
pub struct Script {
    path: PathBuf,
    arguments: Vec<String>,
    max_operations: u64,
    operations: Operations,
    methods: Vec<(&'static str, Operation)>,
    print: Rc<dyn Fn(&str)>,
}

/// The files that a script has asked to write.
#[must_use = "nothing is written until it is committed"]
pub struct Pending {
    script: PathBuf,
    session: Session,
    status: u8,
}

impl Script {
    /// The script in this file. Its paths are relative to the file's folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            arguments: Vec::new(),
            max_operations: OPERATIONS,
            operations: Operations::default(),
            methods: Vec::new(),
            print: Rc::new(|_: &str| ()),
        }
    }

    /// Sets what the script sees as `args`.
    #[must_use]
    pub fn with_arguments(self, arguments: Vec<String>) -> Self {
        Self { arguments, ..self }
    }

    /// Sets how many steps the script may take.
    #[must_use]
    pub fn with_max_operations(self, max_operations: u64) -> Self {
        Self { max_operations, ..self }
    }

    /// Makes each operation a method of archives, with `_` between the words of its name.
    #[must_use]
    pub fn with_operations(self, operations: Operations) -> Self {
        Self { operations, ..self }
    }

    /// Adds a method to archives that the command line does not have.
    #[must_use]
    pub fn with_operation(mut self, name: &'static str, operation: Operation) -> Self {
        self.methods.push((name, operation));
        self
    }

    /// Takes what the script prints, which is otherwise dropped.
    #[must_use]
    pub fn on_print(self, print: impl Fn(&str) + 'static) -> Self {
        Self { print: Rc::new(print), ..self }
    }

    /// Runs the script. An error gives its line.
    ///
    /// Rhai recurses through a script's values, so give it a thread of [`STACK_SIZE`].
    pub fn run(&self, dispatcher: &Dispatcher) -> Result<Pending> {
        let source = read_source(&self.path).within(self.path.display())?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let session = Rc::new(RefCell::new(Session::new(dispatcher, folder)));
        let mut engine = self.engine(folder, &session);
        let status = ending::register(&mut engine);
        let steps = Rc::new(Cell::new(0));
        let counted = steps.clone();
        engine.on_progress(move |count| {
            counted.set(count);
            None
        });
        let ran = panic::catch_unwind(AssertUnwindSafe(|| engine.run(&source)));
        let mut ran = ran.unwrap_or_else(|_| Err("Rhai cannot run this script".into()));
        if let Err(error) = &mut ran
            && matches!(**error, EvalAltResult::ErrorDataRace(_, place) if place.is_none())
        {
            error.set_position(self.position_of_step(steps.get(), &source, dispatcher));
        }
        let mut session = session.replace(Session::new(dispatcher, folder));
        match status.get() {
            0 => ran.map_err(|error| explain(*error)).within(self.path.display())?,
            _ => session = Session::new(dispatcher, folder),
        }
        Ok(Pending { script: self.path.clone(), session, status: status.get() })
    }

    /// Rhai gives no line where a value meets a closure that holds it. A silent second run that is
    /// stopped at the same step does give one.
    fn position_of_step(&self, step: u64, source: &str, dispatcher: &Dispatcher) -> rhai::Position {
        let (folder, notes) =
            (self.path.parent().unwrap_or(Path::new("")), dispatcher.take_notes());
        let mut engine = self.engine(folder, &Rc::new(Session::new(dispatcher, folder).into()));
        engine.on_print(|_| ()).on_debug(|_, _, _| ());
        engine.on_progress(move |count| (count >= step).then_some(Dynamic::UNIT));
        let stopped = engine.run(source).err();
        dispatcher.take_notes();
        notes.into_iter().for_each(|note| dispatcher.note(note));
        stopped.map_or(rhai::Position::NONE, |error| error.position())
    }

    fn engine(&self, folder: &Path, session: &Rc<RefCell<Session>>) -> Engine {
        let mut engine = Engine::new();
        let (print, debug) = (self.print.clone(), self.print.clone());
        engine
            .set_max_operations(self.max_operations)
            .set_max_call_levels(CALL_DEPTH)
            .set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH)
            .set_max_string_size(STRING_BYTES)
            .set_max_array_size(ELEMENTS)
            .set_max_map_size(ELEMENTS)
            .set_max_modules(MODULES)
            .set_fail_on_invalid_map_property(true)
            .set_module_resolver(Modules::in_folder(folder))
            .disable_symbol("eval")
            .on_print(move |text| print(text))
            .on_debug(move |text, _, _| debug(text));
        // Waiting takes no operations, and so would have no limit.
        engine.register_fn("sleep", |_: i64| ()).register_fn("sleep", |_: f64| ());

        let mut constants = Module::new();
        constants.set_var("args", self.arguments.iter().map(Into::into).collect::<Array>());
        engine.register_global_module(constants.into());
        nesting::register(&mut engine);
        files::register(&mut engine, session);
        archive::register(&mut engine, &self.methods);
        operations::register(&mut engine, &self.operations);
        engine
    }
}

impl Pending {
    /// The files, in the order of their first mention.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.session.output_paths()
    }

    /// What the script gave to `exit`, or 0. With any other status it has failed, and has no files.
    pub fn status(&self) -> u8 {
        self.status
    }

    /// Writes every file beside its target, and only then puts them all in place.
    pub fn commit(self) -> Result<()> {
        let committed = match self.status {
            0 => self.session.commit(),
            status => Err(Error::invalid(format_args!("it ended with status {status}"))),
        };
        committed.within(self.script.display())
    }
}

fn explain(mut error: EvalAltResult) -> Error {
    let position = error.take_position();
    let explained = match error {
        EvalAltResult::ErrorInFunctionCall(_, _, inner, _) if !inner.position().is_none() => {
            return explain(*inner);
        }
        EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => explain(*inner),
        EvalAltResult::ErrorTooManyOperations(_) => {
            Error::new(ErrorKind::Limit, "the script is past the limit on operations")
                .suggest("raise it with {option max_operations}")
        }
        EvalAltResult::ErrorStackOverflow(_) => {
            Error::new(ErrorKind::Limit, format_args!("calls nest past the limit of {CALL_DEPTH}"))
        }
        EvalAltResult::ErrorDataTooLarge(what, _) => {
            Error::new(ErrorKind::Limit, format_args!("{what} is past the limit"))
        }
        EvalAltResult::ErrorDataRace(..) => {
            Error::invalid("a value is used together with a closure that holds it")
        }
        EvalAltResult::ErrorRuntime(thrown, _) => Error::invalid(thrown),
        EvalAltResult::ErrorParsing(cause, _) => Error::malformed(cause),
        other => Error::invalid(other),
    };
    at(explained, position)
}

fn at(error: Error, position: rhai::Position) -> Error {
    match position.line() {
        Some(line) => {
            error.at_position(Position::Text { line, column: position.position().unwrap_or(1) })
        }
        None => error,
    }
}

/// What a function that scripts call gives back.
type Outcome<T> = std::result::Result<T, Box<EvalAltResult>>;

/// Turns our error into an exception that a script can catch.
fn throw<T>(result: Result<T>) -> Outcome<T> {
    result.map_err(|error| error.to_string().into())
}
