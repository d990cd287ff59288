use std::{
    collections::HashSet,
    fs,
    path::Path,
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use lumpkit_core::{Finding, Result, text::counted};

use super::{Destination, Existing, Export, Style, Tree, plan::Selection};
use crate::Document;

const ATTRIBUTES: &str = ".gitattributes";
const KEEP_BYTES: &str = "* -text";

/// Choices for [`Document::extract`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// Extracts only what these [select](Document::select).
    pub selectors: Vec<String>,
    /// Writes each lump's own bytes, and converts nothing.
    pub raw: bool,
    /// The form of maps. Without it they are WADs, or raw lumps if all else is raw.
    pub maps: Option<MapStyle>,
    /// Writes into a folder that is not empty.
    pub force: bool,
    /// The id of a format to write lumps in that have no editable form, but do have a
    /// [conversion](lumpkit_core::Conversion) to it and back. `midi` is one.
    pub convert_to: Option<String>,
}

/// The form that maps are extracted in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapStyle {
    /// `maps/NAME.wad`, which a map editor opens.
    Wad,
    /// `maps/NAME/`, with the records as JSON.
    Json,
    /// `maps/NAME/`, with each lump's own bytes.
    Raw,
}

/// What [`Document::extract`] did.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Extracted {
    /// Lumps in all.
    pub lumps: usize,
    /// Those written in an editable form.
    pub converted: usize,
    /// Those whose original is kept too, because the encoder packs them differently.
    pub kept: usize,
}

impl Document {
    /// Writes lumps as files that people can edit, with a manifest from which
    /// [`pack`](crate::Dispatcher::pack) rebuilds the archive exactly.
    pub fn extract(&self, folder: impl AsRef<Path>, options: &ExtractOptions) -> Result<Extracted> {
        let folder = folder.as_ref();
        let matches = self.select_all(&options.selectors)?;
        let selection = (!matches.is_empty()).then(|| Selection::of(&matches));
        let maps = options.maps.unwrap_or(if options.raw { MapStyle::Raw } else { MapStyle::Wad });
        let convert_to = options.convert_to.as_deref();
        let style = Style { converts: !options.raw, convert_to, maps, for_engine: None };

        let existing = if options.force { Existing::Replace } else { Existing::RefuseAny };
        let destination = Destination::new(folder, existing)?;
        let written = destination.has_other_files().then(Mutex::<HashSet<String>>::default);
        let has_own_attributes = AtomicBool::new(false);
        let put = |_, path: &str, data| {
            if let Some(written) = &written {
                written.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into());
            }
            has_own_attributes.fetch_or(path.eq_ignore_ascii_case(ATTRIBUTES), Ordering::Relaxed);
            destination.put(path, &data)
        };
        let extracted = Export::new(self, &put).for_people().all(selection.as_ref(), style)?;
        let has_attributes = has_own_attributes.into_inner() || folder.join(ATTRIBUTES).exists();
        if !has_attributes {
            let text = format!(
                "# Git must not convert line ends: they are the lumps' own bytes.\n{KEEP_BYTES}\n"
            );
            destination.put(ATTRIBUTES, &text.as_str().into())?;
        }
        self.ensure_source_unchanged()?;
        destination.commit()?;
        let keeps_bytes = |text: String| text.lines().any(|line| line.trim() == KEEP_BYTES);
        if has_attributes && !fs::read_to_string(folder.join(ATTRIBUTES)).is_ok_and(keeps_bytes) {
            let note = Finding::note("git may convert the line ends of text lumps");
            let help = format_args!("to stop that, end {ATTRIBUTES} with the line `{KEEP_BYTES}`");
            self.dispatcher.note(note.with_help(help).within(folder.display()));
        }
        if let Some(written) = written {
            self.warn_of_strays(
                folder,
                &written.into_inner().unwrap_or_else(PoisonError::into_inner),
            );
        }
        Ok(extracted)
    }

    fn warn_of_strays(&self, folder: &Path, written: &HashSet<String>) {
        let Ok(tree) = Tree::of_folder(folder, usize::MAX, &self.dispatcher) else {
            return;
        };
        let strays: Vec<_> =
            tree.visible().filter(|path| !written.contains(&*path.to_text())).collect();
        if let Some(first) = strays.first() {
            let count = counted(strays.len(), "other file");
            let message = format!("it also holds {count}, such as {first}, which `pack` would add");
            self.dispatcher.note(Finding::warning(message).within(folder.display()));
        }
    }
}
