//! From one kind of archive to another.

mod copies;
mod flatten;
mod lay_out;
mod placing;
mod verdict;

use std::path::Path;

pub(crate) use flatten::{Folders, flatten};
pub(crate) use lay_out::{embedded_name, lay_out, lay_out_plainly};
use lumpkit_core::{Archive, Capabilities, Container, Lump, Result};
pub(crate) use placing::Placing;
pub(crate) use verdict::{Shortcomings, first_that_plays_alike};

use crate::Document;

impl Document {
    /// Makes it another kind of archive, which an engine loads as it did this one. No lump's
    /// bytes change.
    ///
    /// A PK3 made from a WAD carries a manifest, so the way back gives the same WAD. What a WAD
    /// cannot hold of any other PK3, or would load differently, is
    /// [noted](crate::Dispatcher::take_notes) and is an error, unless `lossy` allows it.
    pub fn convert(&mut self, container: &'static dyn Container, lossy: bool) -> Result<()> {
        self.unresolved.settle(self, lossy)?;
        self.unresolved = Shortcomings::default();
        let own = self.archive().container();
        if own.info().id == container.info().id {
            return Ok(());
        }
        let archive = match (own.capabilities().has_paths, container.capabilities().has_paths) {
            (false, true) => lay_out(self, container)?,
            (true, false) => {
                let (archive, shortcomings) = flatten(self, container, Folders::KnownOnly)?;
                shortcomings.settle(self, lossy)?;
                archive
            }
            _ => {
                let plain = |lump: &Lump| Lump::new(lump.name.clone(), lump.data.clone());
                Archive::with_lumps(container, self.archive().lumps.iter().map(plain).collect())
            }
        };
        self.replace_archive(archive);
        Ok(())
    }

    /// [Converts](Self::convert) it to the kind of archive that a file's name says, if it says one.
    pub fn convert_for(&mut self, path: &Path, lossy: bool) -> Result<()> {
        let container = match self.dispatcher.registry().container_for(path) {
            Ok(container) if !self.is_loose() && !self.is_folder_at(path) => container,
            _ => return Ok(()),
        };
        if container.capabilities().has_paths && self.depends_on_its_name(path) {
            let (merged, _) =
                self.dispatcher.merge_as_loaded(vec![self.clone()], container, lossy)?;
            self.replace_archive(merged.archive().clone());
        }
        self.convert(container, lossy)
    }

    /// Its container, or for a plain folder the one that its files would be zipped in.
    pub(crate) fn storable_container(&self) -> Result<&'static dyn Container> {
        match self.archive().capabilities().keeps_order {
            true => Ok(self.archive().container()),
            false => self.dispatcher.container_that(Capabilities::LIKE_ZIP),
        }
    }

    /// Engines load `mod/x.wad` from a zip called `mod`, and from no other.
    fn depends_on_its_name(&self, new_path: &Path) -> bool {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let (old, new) = (stem(Path::new(self.label())), stem(new_path));
        let is_in_own_folder = |lump: &Lump| {
            let is_wad = lump.name.extension().is_some_and(|it| it.eq_ignore_ascii_case(b"wad"));
            is_wad
                && lumpkit_core::paths::fold(&lump.name).to_text().starts_with(&format!("{old}/"))
        };
        old != new && self.archive().lumps.iter().any(is_in_own_folder)
    }
}
