//! Subfolders that hold an order.
//!
//! Engines load a PK3 by path, and `~` sorts after every letter. So a file in `flats/~1/` is
//! loaded after those in `flats/`, and before those in `flats/~2/`.

use std::collections::BTreeMap;

use lumpkit_core::{Name, Namespace, Result, paths};

use crate::{
    Document, Entry,
    folder::safe,
    loading::{Difference, Origin},
};

/// The lumps that are to be loaded last in a namespace. Each goes by its input and its index
/// there, and has the place in load order that it had.
#[derive(Default)]
pub(crate) struct Placing(BTreeMap<Namespace, BTreeMap<(usize, usize), usize>>);

impl Placing {
    /// Takes on the lumps of the differences that a subfolder may end, and gives the others.
    pub(crate) fn mend<'d>(&mut self, differences: &'d [Difference]) -> Vec<&'d Difference> {
        let (mendable, others): (Vec<_>, _) = differences.iter().partition(|it| self.can_mend(it));
        for origin in mendable.iter().flat_map(|difference| &difference.origins) {
            if let Some(namespace) = origin.folder {
                let lumps = self.0.entry(namespace).or_default();
                lumps.entry((origin.input, origin.index)).or_insert(origin.position);
            }
        }
        others
    }

    fn can_mend(&self, difference: &Difference) -> bool {
        let is_placeable = |origin: &Origin| origin.folder.is_some() && !origin.is_embedded;
        let is_placed = |origin: &Origin| {
            let lumps = origin.folder.and_then(|namespace| self.0.get(&namespace));
            lumps.is_some_and(|lumps| lumps.contains_key(&(origin.input, origin.index)))
        };
        difference.origins.iter().all(is_placeable) && !difference.origins.iter().all(is_placed)
    }

    /// Each lump with its namespace, its folder and its file's name.
    pub(crate) fn places(&self, inputs: &[Document]) -> Result<Vec<Place>> {
        let mut places = Vec::new();
        for (&namespace, lumps) in &self.0 {
            let mut in_order: Vec<_> = lumps.iter().collect();
            in_order.sort_by_key(|(_, position)| **position);
            let named = |(&(input, index), _): (&(usize, usize), _)| {
                Ok((input, index, file_name(inputs[input].entry(index))?))
            };
            let named = in_order.into_iter().map(named).collect::<Result<Vec<_>>>()?;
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
