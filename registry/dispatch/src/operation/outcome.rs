//! What an operation hands back to a front.

use std::{collections::BTreeMap, path::PathBuf};

use lumpkit_core::{Data, Error, Finding, json::Json};

use crate::{Destination, Document};

/// All that an operation did. Nothing of it is on disk or on screen yet.
#[derive(Debug, Default)]
#[non_exhaustive]
#[must_use = "nothing is written until a front delivers it"]
pub struct Outcome {
    /// Its [output](super::Operation::Output).
    pub value: Json,
    /// Its input as it now is, if its [effect](super::Effect) is to change that.
    pub edited: Option<Document>,
    /// What it made for the output.
    pub product: Option<Product>,
    /// The [files](super::Call::make_file) that it made at other paths.
    pub files: BTreeMap<PathBuf, Data>,
    /// What a person is shown. A script has the value instead.
    pub remarks: Vec<Remark>,
    /// Whether it found or left something that a person should look at: exit status 1.
    pub has_findings: bool,
    /// Why a part of the work is undone. A script has no exit status, so this stops it.
    pub shortfall: Option<Error>,
}

/// What an operation makes.
#[derive(Debug)]
pub enum Product {
    /// An archive, to be converted to the kind that the output names.
    Archive(Box<Document>),
    /// A file's bytes.
    File(Vec<u8>),
    /// A folder that is filled, and not yet in place.
    Folder(Destination),
}

/// One part of what a person is shown.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Remark {
    /// A line of data.
    Line(String),
    /// Rows of data, in aligned columns.
    Table {
        /// Spaces before each row.
        indent: usize,
        /// The cells of each row.
        rows: Vec<Vec<String>>,
    },
    /// Data that goes out as it is.
    Bytes(Vec<u8>),
    /// What was done, such as "converted MAP01". It is shown only once that is saved.
    Done(String),
    /// A word on the work that is true whether or not anything is saved.
    Status(String),
    /// A note, warning or error.
    Finding(Finding),
}
