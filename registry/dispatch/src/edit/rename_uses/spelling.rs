//! How a use is written after a rename: as much as can be of how it was.

use lumpkit_core::{
    Name, Namespace, Reference, ShortName,
    load::LoadedLump,
    paths::{self, split_file_name},
};

use crate::{Entry, index::is_path};

/// What a lump or a definition is to be called.
#[derive(Clone)]
pub(super) struct NewName {
    pub(super) short: ShortName,
    /// Its name in its own letter case, and at its whole length.
    name: Name,
    /// Its path, without any top folder or filter.
    path: Option<Name>,
}

fn are_same(one: &[u8], other: &[u8]) -> bool {
    paths::fold(&one.into()) == paths::fold(&other.into())
}

impl NewName {
    pub(super) fn of(entry: Entry<'_>, stored: &Name) -> Self {
        if !entry.has_path() {
            return Self::of_definition(stored);
        }
        let top = entry.document().outline().top_folder.as_bytes();
        let is_inside =
            stored.as_bytes().get(..top.len()).is_some_and(|start| are_same(start, top));
        let path =
            paths::split_filter(&stored.as_bytes()[if is_inside { top.len() } else { 0 }..]).1;
        let name = stored.stem().iter().map(|&byte| if byte == b'^' { b'\\' } else { byte });
        Self {
            short: ShortName::of_path(stored),
            name: Vec::from_iter(name).into(),
            path: Some(path.into()),
        }
    }

    pub(super) fn of_definition(name: &Name) -> Self {
        Self { short: ShortName::new(name), name: name.clone(), path: None }
    }

    /// Whether it is not moved out of the sprites' folder.
    pub(super) fn may_be_sprite(&self) -> bool {
        self.path.as_ref().is_none_or(|path| Namespace::of_path(path) == Namespace::Sprites)
    }

    /// What takes the place of `written` in a use of the `old` lump, or of a definition. `None` if
    /// nothing there can name the new one.
    pub(super) fn spell(
        &self,
        reference: &Reference,
        written: &[u8],
        old: Option<LoadedLump<'_>>,
    ) -> Option<Vec<u8>> {
        let whole = reference.name.as_bytes();
        let implied = &whole[..whole.len().saturating_sub(written.len())];
        let old_path = old.and_then(|lump| lump.visible().path.as_ref());
        let new = match (old_path, &self.path) {
            (Some(old), Some(new))
                if is_path(&reference.name) || are_same(whole, old.as_bytes()) =>
            {
                let ((old_folder, _), (folder, file)) =
                    (split_file_name(old.as_bytes()), split_file_name(new.as_bytes()));
                if are_same(old_folder, folder) {
                    return Some([split_file_name(written).0, file].concat());
                }
                new.as_bytes().to_vec()
            }
            // Engines cut a file's name at eight letters, and look for a longer one among paths.
            (Some(_), Some(_)) if reference.kind != lumpkit_core::ReferenceKind::Map => {
                self.cased_like(written).into_iter().take(8).collect()
            }
            _ if old.is_some() => self.cased_like(written),
            _ => self.name.as_bytes().into(),
        };
        let (start, rest) = new.split_at_checked(implied.len())?;
        are_same(start, implied).then(|| rest.into())
    }

    fn cased_like(&self, written: &[u8]) -> Vec<u8> {
        let name = self.name.as_bytes();
        match (
            written.iter().any(u8::is_ascii_lowercase),
            written.iter().any(u8::is_ascii_uppercase),
        ) {
            (true, false) => name.to_ascii_lowercase(),
            (false, _) => name.to_ascii_uppercase(),
            (true, true) => name.into(),
        }
    }
}
