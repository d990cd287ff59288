//! What an operation can see and ask for while it runs.

use std::path::{Path, PathBuf};

use lumpkit_core::{
    Data, Error, ErrorKind, Finding, Result,
    json::{Json, json},
    text::counted,
};

use super::{
    info::Effect,
    outcome::{Outcome, Product, Remark},
};
use crate::{Dispatcher, Document};

/// One run of an [`Operation`](super::Operation).
pub struct Call<'a> {
    /// There is at least one.
    inputs: Vec<Document>,
    folder: &'a Path,
    output: Option<&'a Path>,
    outcome: Outcome,
    is_input_taken: bool,
}

impl<'a> Call<'a> {
    pub(super) fn new(inputs: Vec<Document>, folder: &'a Path, output: Option<&'a Path>) -> Self {
        Self { inputs, folder, output, outcome: Outcome::default(), is_input_taken: false }
    }

    pub(super) fn finish(self, value: Json, effect: Effect) -> Outcome {
        let is_edited = matches!(effect, Effect::Edits | Effect::Derives)
            || (effect == Effect::MayEdit && self.is_input_taken);
        let edited = self.inputs.into_iter().next().filter(|_| is_edited);
        Outcome { value, edited, ..self.outcome }
    }

    /// The dispatcher that opened the input.
    pub fn dispatcher(&self) -> &Dispatcher {
        self.input().dispatcher()
    }

    /// The input, or the first of several.
    pub fn input(&self) -> &Document {
        &self.inputs[0]
    }

    /// The input, to be changed. If the operation fails, its changes are dropped.
    pub fn input_mut(&mut self) -> &mut Document {
        self.is_input_taken = true;
        &mut self.inputs[0]
    }

    /// All the inputs, in load order.
    pub fn inputs(&self) -> &[Document] {
        &self.inputs
    }

    /// Where the user wants the product.
    pub fn output(&self) -> Result<&'a Path> {
        self.output.ok_or_else(|| {
            Error::invalid("there is nowhere to write").suggest("give {option output}")
        })
    }

    /// Where a path that an option gives leads.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.folder.join(path)
    }

    /// Passes on notes and warnings about the input, to a person and to a script's user alike.
    pub fn note(&self, findings: impl IntoIterator<Item = Finding>) {
        let label = self.input().label();
        self.dispatcher().note_all(findings.into_iter().map(|finding| finding.within(label)));
    }

    /// Adds to what a person is shown. An operation that reports and shows nothing has its output
    /// shown as a table.
    pub fn show(&mut self, remark: Remark) {
        self.outcome.remarks.push(remark);
    }

    /// Hands over what is to be written to the [output](Self::output).
    pub fn make(&mut self, product: Product) {
        self.outcome.product = Some(product);
    }

    /// Hands over a file that is to be written at a path of its own. A later one at the same
    /// path takes its place.
    pub fn make_file(&mut self, path: PathBuf, data: Data) {
        self.outcome.files.insert(path, data);
    }

    /// Opens an archive or a folder that an option names.
    pub fn open(&self, path: &Path) -> Result<Document> {
        let (dispatcher, path) = (self.dispatcher(), self.resolve(path));
        match dispatcher.pending_file(&path) {
            Some(data) => dispatcher.open_data(&path, data.clone()),
            None => dispatcher.open(&path),
        }
    }

    /// Hands over a text that was converted from another, and gives `{text, losses}`.
    ///
    /// Each loss is a warning, and any is an error unless `lossy` allows them.
    pub fn make_text(&mut self, text: Vec<u8>, losses: &[String], lossy: bool) -> Result<Json> {
        self.dispatcher().note_all(losses.iter().map(Finding::warning));
        if !losses.is_empty() && !lossy {
            let lost = format!("{} would be lost", counted(losses.len(), "thing"));
            return Err(Error::lossy(lost).suggest("give {option lossy} to go on"));
        }
        let value = json!({ "text": String::from_utf8_lossy(&text), "losses": losses });
        match self.output {
            Some(path) if self.dispatcher().registry().container_for(path).is_ok() => {
                return Err(Error::invalid("the result is text, not an archive")
                    .suggest("write it to a file, then {command add} that")
                    .within(path.display()));
            }
            Some(_) => self.make(Product::File(text)),
            None => self.show(Remark::Bytes(text)),
        }
        Ok(value)
    }

    /// Sets [`Outcome::has_findings`].
    pub fn mark_findings(&mut self) {
        self.outcome.has_findings = true;
    }

    /// Sets [`Outcome::shortfall`], and marks findings. Show the cause too, for a person is not
    /// shown this error. Of several, the first that is not for want of support is kept.
    pub fn fall_short(&mut self, error: Error) {
        self.mark_findings();
        let shortfall = &mut self.outcome.shortfall;
        if shortfall.as_ref().is_none_or(|known| known.kind() == ErrorKind::Unsupported) {
            *shortfall = Some(error);
        }
    }
}
