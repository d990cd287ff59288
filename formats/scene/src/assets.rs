//! Looks for the files that a scene loads.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use lumpkit_core::{Context, Name, Result, ShortName};

/// Where assets are sought.
pub(crate) enum Assets {
    Archives(Arc<Names>),
    /// The game's own folder is unknown, so these are the scene's folder and those above it.
    Folders(Vec<PathBuf>),
}

/// The paths of all lumps, and the names of those that have no folder.
pub(crate) struct Names(HashSet<Name>);

impl Assets {
    /// `None` for a scene that is neither a file nor in an archive.
    pub(crate) fn around(context: &Context<'_>) -> Result<Option<Self>> {
        if let Some(folder) = context.option("assets") {
            return Ok(Some(Self::Folders(vec![folder.into()])));
        }
        if let Some(file) = context.file().filter(|_| context.in_archive().is_none()) {
            let file = std::path::absolute(file)?;
            return Ok(Some(Self::Folders(file.ancestors().skip(1).map(Path::to_owned).collect())));
        }
        let names = context
            .cached(|| Ok(Names(context.lumps().map(|(lump, _)| lump.name.clone()).collect())))?;
        Ok((!names.0.is_empty()).then_some(Self::Archives(names)))
    }

    /// Letter case counts in a path, as it does where the engine runs.
    pub(crate) fn has(&self, path: &str) -> bool {
        match self {
            Self::Folders(folders) => folders.iter().any(|folder| folder.join(path).is_file()),
            Self::Archives(names) => {
                let path = Name::from(path.trim_start_matches("./"));
                names.0.contains(&path) || names.0.contains(&ShortName::of_path(&path).into())
            }
        }
    }
}
