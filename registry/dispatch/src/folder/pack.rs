//! Builds an archive from a folder.

use std::{fs, path::Path};

use lumpkit_core::{
    Archive, Container, Data, Error, Finding, Limit, Lump, Name, Namespace, Naming, Properties,
    Result, ResultExt, text::counted,
};

use super::{
    Import, Input, MANIFEST, PRIVATE, Tree, apply_amendments,
    manifest::{EditableSource, Manifest, Source},
    tree::relative,
};
use crate::{Dispatcher, Document, document::label_of};

impl Dispatcher {
    /// Reads a folder as an archive, which is not yet written anywhere.
    ///
    /// With a manifest, the archive is of the kind that was extracted; [`Document::convert`]
    /// makes it another. Without one, it is of the kind that `output` names, and files are placed
    /// by PK3 folder convention. If `output` is in the folder, it is not packed.
    pub fn pack(&self, folder: impl AsRef<Path>, output: impl AsRef<Path>) -> Result<Document> {
        let (folder, output) = (folder.as_ref(), output.as_ref());
        let container = self.registry().container_for(output)?;
        let mut tree = Tree::of_folder(folder, usize::MAX, self.limits())?;
        if let (Ok(folder), Ok(output)) = (fs::canonicalize(folder), fs::canonicalize(output))
            && output.starts_with(&folder)
        {
            tree.take(&relative(&folder, &output).to_text())?;
        }
        self.pack_tree(tree, folder, Some(container))
    }

    /// Opens an archive, a loose file, or an extracted folder as the archive that it packs to.
    pub fn open_file_or_folder(&self, path: impl AsRef<Path>) -> Result<Document> {
        let path = path.as_ref();
        match path.is_dir() {
            true => self.pack_tree(Tree::of_folder(path, usize::MAX, self.limits())?, path, None),
            false => self.open_any(path),
        }
    }

    fn pack_tree(
        &self,
        mut tree: Tree,
        folder: &Path,
        wanted: Option<&'static dyn Container>,
    ) -> Result<Document> {
        let mut packer = Packer { dispatcher: self, tree: &mut tree, skips_missing: false };
        let archive = packer.folder("", wanted, 0).within(folder.display())?;
        let left_out: Vec<_> = tree.left_out().collect();
        if let Some(first) = left_out.first() {
            let count = counted(left_out.len(), "hidden file");
            self.note(
                Finding::note(format_args!("left out {count}, such as {first}"))
                    .within(folder.display()),
            );
        }
        Ok(Document::new(self, archive, label_of(folder)))
    }

    /// Rebuilds the archive that was converted to these files, if its manifest is among them.
    /// What was added since stays in the tree.
    pub(crate) fn restore(&self, tree: &mut Tree) -> Result<Option<Archive>> {
        let path = format!("{PRIVATE}/{MANIFEST}");
        let Some(manifest) = tree.take(&path)? else { return Ok(None) };
        let mut packer = Packer { dispatcher: self, tree, skips_missing: true };
        let manifest = packer.manifest("", &manifest).within(path)?;
        packer.listed("", manifest, 0).map(Some)
    }
}

pub(super) struct Packer<'a, 't> {
    pub(super) dispatcher: &'a Dispatcher,
    pub(super) tree: &'t mut Tree,
    /// A file that is gone was removed on purpose, as from a PK3.
    pub(super) skips_missing: bool,
}

impl<'a> Packer<'a, '_> {
    fn folder(
        &mut self,
        prefix: &str,
        wanted: Option<&'static dyn Container>,
        depth: u64,
    ) -> Result<Archive> {
        let dispatcher = self.dispatcher;
        dispatcher.limits().check(Limit::Nesting, depth)?;
        let path = format!("{prefix}{MANIFEST}");
        let (mut archive, memory) = match (self.tree.take(&path)?, wanted) {
            (Some(manifest), _) => {
                let manifest = self.manifest(prefix, &manifest).within(&path)?;
                let memory = manifest.memory.clone();
                (self.listed(prefix, manifest, depth)?, memory)
            }
            (None, Some(container)) => (Archive::new(container), Properties::default()),
            (None, None) => return Err(Error::invalid(format_args!("there is no {path}"))),
        };

        let mut added = self.tree.take_rest(prefix)?;
        if archive.container().naming() == Naming::Short {
            added.iter().try_for_each(ensure_not_in_map_folder)?;
        }
        let amendments = dispatcher.adopt(&archive, &mut added, &memory)?;
        archive.container().admit(&mut archive, added, dispatcher.limits())?;
        apply_amendments(&mut archive, amendments, dispatcher.limits())?;
        Ok(archive)
    }

    pub(super) fn manifest(&mut self, prefix: &str, data: &Data) -> Result<Manifest> {
        self.dispatcher.limits().check(Limit::LumpSize, data.len())?;
        Manifest::parse(&data.bytes()?, &mut |path| self.tree.require(&format!("{prefix}{path}")))
    }

    fn listed(&mut self, prefix: &str, manifest: Manifest, depth: u64) -> Result<Archive> {
        let dispatcher = self.dispatcher;
        let container =
            dispatcher.registry().get(&manifest.container)?.container().ok_or_else(|| {
                Error::invalid(format_args!("`{}` is not a kind of archive", manifest.container))
            })?;
        let mut archive = Archive::new(container);
        archive.properties = manifest.layout;
        let (mut imports, mut missing) = (Vec::new(), Vec::new());
        // The lumps of the latest map that no `part` line has passed yet.
        let mut parts = 0..0;
        for line in manifest.lines {
            let mut lump = Lump::empty(line.name);
            lump.properties = line.layout;
            let mut take = |path: &str| -> Result<Option<Data>> {
                let path = format!("{prefix}{path}");
                let data = self.tree.take(&path)?;
                missing.extend(data.is_none().then_some(path));
                Ok(data)
            };
            match line.source {
                Source::Empty => {}
                Source::File(path) => {
                    let Some(data) = take(&path)? else { continue };
                    lump.data = data;
                }
                Source::Map(path) => {
                    let lumps = take(&path)?.map(|data| self.map(&data, lump).within(&path));
                    let start = archive.lumps.len();
                    archive.lumps.extend(lumps.transpose()?.into_iter().flatten());
                    parts = start + 1..archive.lumps.len();
                    continue;
                }
                Source::Part => {
                    if let Some(at) = parts.clone().find(|&at| archive.lumps[at].name == lump.name)
                    {
                        (archive.lumps[at].properties, parts.start) = (lump.properties, at + 1);
                    }
                    continue;
                }
                Source::Archive(path) => {
                    let inner = self.folder(&format!("{prefix}{path}/"), None, depth + 1)?;
                    lump.data = inner.to_bytes().within(&path)?.into();
                }
                Source::Editable(source) => {
                    let path = format!("{prefix}{}", source.path);
                    match self.import(prefix, archive.lumps.len(), source).within(&lump.name)? {
                        Some(import) => imports.push(import),
                        None => missing.push(path),
                    }
                }
            }
            archive.lumps.push(lump);
        }
        if !self.skips_missing {
            ensure_none_missing(&missing)?;
        }
        let amendments = dispatcher.import_all(&mut archive, &imports, &manifest.memory)?;
        apply_amendments(&mut archive, amendments, dispatcher.limits())?;
        Ok(archive)
    }

    /// `None` means that the input is missing.
    pub(super) fn import(
        &mut self,
        prefix: &str,
        index: usize,
        source: EditableSource,
    ) -> Result<Option<Import<'a>>> {
        let format = self.dispatcher.registry().get(&source.format)?;
        let path = format!("{prefix}{}", source.path);
        let input = match source.is_folder {
            true => Some(self.tree.take_rest(&path)?)
                .filter(|files| !files.is_empty())
                .map(Input::Folder),
            false => self.tree.take(&path)?.map(Input::File),
        };
        let mut original = None;
        if let Some(kept) = source.original {
            original = self.tree.take(&format!("{prefix}{kept}"))?;
            if original.is_none() {
                let message = format!("{kept} is gone, so the lump is encoded anew");
                self.dispatcher.note(Finding::warning(message).within(&path));
            }
        }
        let (path, properties) = (path.into(), source.properties);
        Ok(input.map(|input| Import { index, format, path, input, properties, original }))
    }

    /// All the lumps of a map's file, under the name that the manifest gives the map.
    fn map(&self, data: &Data, marker: Lump) -> Result<Vec<Lump>> {
        let no_map = || Error::invalid("this file holds no map");
        let container = self.dispatcher.registry().container_of(data)?.ok_or_else(no_map)?;
        self.dispatcher.limits().check(Limit::LumpSize, data.len())?;
        let seekable = if data.is_packed() { data.load()? } else { data.clone() };
        let mut inner = container.read(&seekable, self.dispatcher.limits())?;
        let start = match inner.lumps.first() {
            Some(first) if first.name == marker.name => 0,
            _ => {
                let start = inner.outline().maps.first().ok_or_else(no_map)?.lumps.start;
                container.rename(&mut inner, start, marker.name)?;
                start
            }
        };
        let mut lumps: Vec<_> =
            inner.lumps.into_iter().map(|lump| Lump::new(lump.name, lump.data)).collect();
        lumps[start].properties = marker.properties;
        Ok(lumps)
    }
}

fn ensure_none_missing(missing: &[String]) -> Result<()> {
    const NAMED: usize = 10;
    let mut names: Vec<_> =
        missing.iter().take(NAMED).map(|path| Name::from(&**path).to_string()).collect();
    names.extend((missing.len() > NAMED).then(|| format!("and {} more", missing.len() - NAMED)));
    match missing {
        [] => Ok(()),
        _ => Err(Error::invalid(format_args!(
            "listed in {MANIFEST} and missing: {}",
            names.join(", ")
        ))
        .advise("restore each file, or delete its line")),
    }
}

/// The order of a map's lumps matters, and only the user knows where a new one goes.
fn ensure_not_in_map_folder(file: &Lump) -> Result<()> {
    let is_archive =
        file.name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(b"wad"));
    if Namespace::of_path(&file.name) == Namespace::Maps && !is_archive {
        let error = Error::invalid("only a map's WAD is picked up from maps/");
        let advice = format!("move the file away, or give it a line at its place in {MANIFEST}");
        return Err(error.advise(advice).within(&file.name));
    }
    Ok(())
}
