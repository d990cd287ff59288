//! Subfolders that hold an order.
//!
//! Engines load a PK3 by path, and `~` sorts after every letter. So a file in `flats/~1/` is
//! loaded after those in `flats/`, and before those in `flats/~2/`.

use std::collections::{BTreeMap, BTreeSet};

use lumpkit_core::{Name, Namespace, Result, paths};

use crate::{
    Document, Entry,
    folder::safe,
    loading::{Difference, Origin},
};

/// The lumps that are to be loaded last in a namespace, in the order that they had.
#[derive(Default)]
pub(crate) struct Placing(BTreeMap<Namespace, BTreeSet<Origin>>);

impl Placing {
    /// Takes on the lumps of a difference, and says whether that can be the end of it.
    pub(crate) fn mend(&mut self, difference: &Difference) -> bool {
        let is_placeable = |origin: &Origin| origin.folder.is_some() && !origin.is_embedded;
        if !difference.origins.iter().all(is_placeable) {
            return false;
        }
        let mut is_new = false;
        for (origin, namespace) in difference.origins.iter().filter_map(|it| Some((it, it.folder?)))
        {
            let lumps = self.0.entry(namespace).or_default();
            let is_same =
                |known: &Origin| (known.input, known.index) == (origin.input, origin.index);
            is_new |= !lumps.contains(origin)
                && !lumps.iter().any(is_same)
                && lumps.insert(origin.clone());
        }
        is_new
    }

    /// Each lump with its namespace, its folder and its file's name.
    pub(crate) fn places(&self, inputs: &[Document]) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        for (&namespace, lumps) in &self.0 {
            let named = |it: &Origin| {
                Ok((it.input, it.index, file_name(inputs[it.input].entry(it.index))?))
            };
            let named = lumps.iter().map(named).collect::<Result<Vec<_>>>()?;
            let runs = named.chunk_by(|(.., one), (.., next)| paths::fold(one) < paths::fold(next));
            let width = runs.clone().count().to_string().len();
            for (number, run) in (1..).zip(runs) {
                let folder = format!("{namespace}/~{number:0width$}/");
                let place = |(input, index, file): &(_, _, Name)| Place {
                    input: *input,
                    index: *index,
                    namespace,
                    folder: folder.clone(),
                    file: file.clone(),
                };
                places.extend(run.iter().map(place));
            }
        }
        Ok(places)
    }
}

pub(crate) struct Place {
    pub(crate) input: usize,
    pub(crate) index: usize,
    pub(crate) namespace: Namespace,
    pub(crate) folder: String,
    pub(crate) file: Name,
}

/// What a lump's file is called in a PK3.
pub(super) fn file_name(entry: Entry<'_>) -> Result<Name> {
    if let Some(path) = entry.path() {
        return Ok(path.as_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default().into());
    }
    let extension = entry.format()?.map_or("lmp", |format| format.info().extension);
    Ok(safe(&[entry.name().as_bytes(), b".", extension.as_bytes()].concat()).into())
}
