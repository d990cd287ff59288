//! What an operation declares about itself.

use lumpkit_core::{Error, Result};

use super::parameter::Parameter;
use crate::Document;

/// The fixed facts about an [`Operation`](super::Operation).
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct OperationInfo {
    /// Its name, or the last word of that in a group: lower case, with `-` between words.
    pub name: &'static str,
    /// What it does, in one line.
    pub about: &'static str,
    /// A command line that uses it.
    pub example: &'static str,
    /// The group whose name comes first.
    pub group: Option<Group>,
    /// What it works on.
    pub input: Input,
    /// What becomes of its work.
    pub effect: Effect,
    /// Its options.
    pub parameters: &'static [Parameter],
    /// Whether it looks in the archives beneath its input, such as the IWAD.
    pub uses_base: bool,
    /// Whether its result depends on the engine and the game, which are the dispatcher's options
    /// `engine` and `game`.
    pub uses_load_order: bool,
}

/// Operations whose names begin with one word, as `things convert` and `things bake` do.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Group {
    /// That word.
    pub name: &'static str,
    /// What they are for, in one line.
    pub about: &'static str,
    /// Command lines that use them.
    pub example: &'static str,
}

/// What an operation works on: its first arguments, or in a script the value before the dot.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Input {
    /// What it may be.
    pub kind: InputKind,
    /// What help calls it, such as `ARCHIVE`.
    pub value_name: &'static str,
    /// What it is, in one line.
    pub help: &'static str,
}

/// What an [`Input`] may be. A folder counts as an archive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// One archive.
    Archive,
    /// One archive or loose file.
    Any,
    /// One or more archives and loose files, in load order.
    Several,
}

/// What becomes of an operation's work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// It only gives its result.
    Reports,
    /// It changes its input. The command line saves that in place, unless it is given an output.
    Edits,
    /// It changes its input into something else. The command line needs an output for that.
    Derives,
    /// It makes an archive at the output.
    MakesArchive,
    /// It makes a file at the output, which this line of help describes.
    MakesFile(&'static str),
    /// It makes a folder at the output.
    MakesFolder,
    /// It makes [text](super::Call::make_text), which goes to an output only if there is one.
    MakesText,
    /// It [edits](Self::Edits) if it takes its input [to change](super::Call::input_mut), and
    /// otherwise it [reports](Self::Reports).
    MayEdit,
    /// It makes an archive at the output, or else [files](super::Call::make_file) that its input
    /// names.
    Builds,
}

impl OperationInfo {
    /// An operation that has no options, and reports on one archive.
    pub const fn new(name: &'static str, about: &'static str, example: &'static str) -> Self {
        Self {
            name,
            about,
            example,
            group: None,
            input: Input::new(InputKind::Archive, "ARCHIVE", "An archive or a folder"),
            effect: Effect::Reports,
            parameters: &[],
            uses_base: false,
            uses_load_order: false,
        }
    }

    /// Sets [`group`](Self::group).
    #[must_use]
    pub const fn in_group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Sets [`input`](Self::input).
    #[must_use]
    pub const fn with_input(self, input: Input) -> Self {
        Self { input, ..self }
    }

    /// Sets [`effect`](Self::effect).
    #[must_use]
    pub const fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    /// Sets [`parameters`](Self::parameters).
    #[must_use]
    pub const fn with_parameters(self, parameters: &'static [Parameter]) -> Self {
        Self { parameters, ..self }
    }

    /// Sets [`uses_base`](Self::uses_base).
    #[must_use]
    pub const fn using_base(self) -> Self {
        Self { uses_base: true, ..self }
    }

    /// Sets [`uses_load_order`](Self::uses_load_order) and [`uses_base`](Self::uses_base).
    #[must_use]
    pub const fn using_load_order(self) -> Self {
        Self { uses_load_order: true, ..self.using_base() }
    }

    /// Its name after its group's, such as `fastspr to-doom`.
    pub fn full_name(&self) -> String {
        self.group.map_or_else(|| self.name.into(), |group| format!("{} {}", group.name, self.name))
    }

    pub(super) fn first_word(&self) -> &'static str {
        self.group.map_or(self.name, |group| group.name)
    }
}

impl Group {
    /// A group.
    pub const fn new(name: &'static str, about: &'static str, example: &'static str) -> Self {
        Self { name, about, example }
    }
}

impl Input {
    /// An input.
    pub const fn new(kind: InputKind, value_name: &'static str, help: &'static str) -> Self {
        Self { kind, value_name, help }
    }

    pub(super) fn check(&self, inputs: &[Document]) -> Result<()> {
        match (self.kind, inputs) {
            (InputKind::Archive, [one]) => one.dispatcher().ensure_archive(one),
            (InputKind::Any, [_]) | (InputKind::Several, [_, ..]) => Ok(()),
            (_, []) => Err(Error::invalid("there is nothing to work on")),
            _ => Err(Error::invalid("this works on one archive at a time")),
        }
    }
}
