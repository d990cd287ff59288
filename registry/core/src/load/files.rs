//! The order of archives, with those that are embedded in others.

use std::sync::Arc;

use super::{
    setup::Setup,
    visible::{Standing, Visible},
};
use crate::{Archive, Outline, Result};

/// An archive and its outline, shared.
pub type Layer = Arc<(Archive, Outline)>;

/// Opens a lump, by its index, of an archive that is loaded. `None` leaves it shut.
pub type OpenEmbedded<'a> = &'a mut dyn FnMut(&LoadedFile, usize) -> Result<Option<Layer>>;

/// An archive that is given to an engine.
#[derive(Clone)]
#[non_exhaustive]
pub struct Source {
    /// The archive.
    pub layer: Layer,
    /// Its file's name without the extension. A WAD in a folder of that name is embedded.
    pub stem: String,
}

impl Source {
    /// An archive whose file has this name without the extension.
    pub fn new(layer: Layer, stem: &str) -> Self {
        Self { layer, stem: stem.into() }
    }
}

/// An archive that an engine has loaded.
#[derive(Clone)]
#[non_exhaustive]
pub struct LoadedFile {
    /// The archive.
    pub layer: Layer,
    /// The place, among the sources, of the one that it is or is in.
    pub source: usize,
    /// The lump indices that lead to it from there. Empty for the source itself.
    pub route: Vec<usize>,
}

type Lumps = Vec<(u32, Visible)>;

pub(super) fn load(
    sources: &[Source],
    setup: &Setup,
    open: OpenEmbedded<'_>,
) -> Result<(Vec<LoadedFile>, Lumps)> {
    let (mut files, mut lumps) = (Vec::new(), Lumps::new());
    let whole = |(source, it): (usize, &Source)| {
        (LoadedFile { layer: it.layer.clone(), source, route: Vec::new() }, it.stem.clone())
    };
    let mut waiting: Vec<_> = sources.iter().enumerate().map(whole).rev().collect();
    while let Some((file, stem)) = waiting.pop() {
        let (archive, outline) = &*file.layer;
        let visible = archive.container().load(archive, outline, &stem, setup);
        for lump in visible.iter().rev().filter(|lump| lump.standing == Standing::Embedded) {
            if let Some(layer) = open(&file, lump.index)? {
                let route = [&file.route[..], &[lump.index]].concat();
                waiting.push((LoadedFile { layer, source: file.source, route }, String::new()));
            }
        }
        lumps.extend(visible.into_iter().map(|lump| (files.len() as u32, lump)));
        files.push(file);
    }
    Ok((files, lumps))
}
