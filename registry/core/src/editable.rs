use std::collections::BTreeMap;

use crate::{Error, Properties, Result};

/// A lump in the form that people edit.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Editable {
    /// The file or files.
    pub content: Content,
    /// Facts for the manifest, which the files cannot hold or an editor may drop.
    pub properties: Properties,
}

/// The files of an [`Editable`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    /// One file.
    File {
        /// In lower case, without the dot.
        extension: String,
        /// What it holds.
        bytes: Vec<u8>,
    },
    /// Several files side by side, by plain file name.
    Folder(BTreeMap<String, Vec<u8>>),
}

impl Editable {
    /// One file.
    pub fn file(extension: &str, bytes: Vec<u8>) -> Self {
        Content::File { extension: extension.to_ascii_lowercase(), bytes }.into()
    }

    /// Several files.
    pub fn folder(files: BTreeMap<String, Vec<u8>>) -> Self {
        Content::Folder(files).into()
    }

    /// The bytes of the one file that a codec expects.
    pub fn bytes(&self) -> Result<&[u8]> {
        match &self.content {
            Content::File { bytes, .. } => Ok(bytes),
            Content::Folder(_) => Err(Error::invalid("this format takes one file, not a folder")),
        }
    }
}

impl From<Content> for Editable {
    fn from(content: Content) -> Self {
        Self { content, properties: Properties::default() }
    }
}
